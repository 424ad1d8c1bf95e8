"""Real processes are killed in the middle of a campaign. No acknowledged answer may be lost or doubled."""

import threading
from contextlib import closing, contextmanager

import psycopg2
import pytest
import redis

from tests.support import crowd
from tests.support.servers import Postgres, Site, wait_until


class Study:
    """A campaign with five people at work on it."""

    def __init__(self, site, sources):
        self.site, self.stop = site, threading.Event()
        values = {"rounds": 2, "max_votes": 3, "gold_min_seen": 2, "prices": {"paraphrase": "0.05"}}
        url = crowd.launch(site, sources, **values)["worker_url"]
        self.people = [crowd.Remote(site, url) for _ in range(5)]
        self.threads = [threading.Thread(target=person.work, args=[self.stop, 0.15]) for person in self.people]

    def answers(self):
        return sum(len(person.acknowledged) for person in self.people)

    def go_on(self, more=10):
        target = self.answers() + more
        wait_until(lambda: self.answers() >= target, 90, f"{more} more answers")

    def assert_finishes_whole(self, sources):
        state = lambda: self.site.api().get("campaigns/study/").json()  # noqa: E731
        wait_until(lambda: state()["state"] == "finished", 180, "the campaign to finish")
        for thread in self.threads:
            thread.join(60)
        acknowledged = {task: sent for person in self.people for task, sent in person.acknowledged.items()}
        with closing(psycopg2.connect(self.site.database_url)) as database, database.cursor() as cursor:
            cursor.execute("SELECT id, answer FROM hits_assignment WHERE state = 'submitted'")
            stored = dict(cursor.fetchall())
        assert stored == {
            task: {name: value == "yes" if name == "answer" else value for name, value in sent.items()}
            for task, sent in acknowledged.items()
        }
        written = sorted(sent["text"] for sent in acknowledged.values() if "text" in sent)
        assert sorted(row["paraphrase"] for row in crowd.export(self.site)) == written
        assert len(written) == sources * 4 and float(state()["spent"]) == pytest.approx(0.05 * len(written))
        crowd.assert_verified(self.site)


@contextmanager
def studying(site, sources):
    study = Study(site, sources)
    for thread in study.threads:
        thread.start()
    try:
        study.go_on(15)
        yield study
        study.assert_finishes_whole(sources)
    finally:
        study.stop.set()
        for thread in study.threads:
            thread.join()


def test_gunicorn_the_worker_redis_and_postgres_are_killed_in_turn(postgres, redis_server, tmp_path):
    with (
        Postgres() as database,
        Site(tmp_path, database.create_database(), redis_server.url) as site,
        studying(site, 12) as study,
    ):
        site.kill_web()
        site.start_web()
        study.go_on()

        site.kill_worker()
        study.go_on(5)
        assert site.api().get("campaigns/study/corpus.jsonl").ok
        site.start_worker()
        study.go_on()

        redis_server.kill()
        study.go_on()
        redis_server.start()
        study.go_on()

        database.kill()
        assert site.api().get(site.url + "/healthz").status_code == 503
        database.start()
        study.go_on()


def test_answers_are_taken_and_the_campaign_finishes_while_redis_is_frozen(celery_site, redis_server):
    with studying(celery_site, 3):
        redis_server.freeze()


def test_the_campaign_finishes_when_every_message_is_dropped(postgres, redis_server, tmp_path):
    with Site(tmp_path, postgres.create_database(), redis_server.url) as site:
        site.kill_worker()
        site.env["REDIS_URL"] = redis_server.url.removesuffix("0") + "1"  # the worker listens where nothing is sent
        site.start_worker()
        with studying(site, 3):
            pass
        with redis.Redis.from_url(redis_server.url) as unread:
            assert unread.llen("celery") > 0


def test_the_campaign_finishes_when_every_message_reaches_two_workers(postgres, redis_server, tmp_path):
    url, queues = postgres.create_database(), [redis_server.url.removesuffix("0") + n for n in "012"]
    inbox, *outboxes = map(redis.Redis.from_url, queues)
    copied, stop = [], threading.Event()

    def duplicate():
        while not stop.is_set():
            if message := inbox.brpop("celery", timeout=0.2):
                copied.append([outbox.lpush("celery", message[1]) for outbox in outboxes])

    with Site(tmp_path, url, queues[0]) as site, Site(tmp_path, url, queues[2]) as second_machine:
        site.kill_worker()
        second_machine.kill_web()
        site.env["REDIS_URL"] = queues[1]
        site.start_worker()
        relay = threading.Thread(target=duplicate)
        relay.start()
        try:
            with studying(site, 4):
                pass
        finally:
            stop.set()
            relay.join()
        assert copied
        wait_until(
            lambda: not any(outbox.llen("celery") for outbox in outboxes), 60, "both workers to read their copies"
        )
