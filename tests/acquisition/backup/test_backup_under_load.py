import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.support.driving import launch_pilot, work
from tests.support.servers import Api, Site, wait_until

FILES = ("corpus.jsonl?include=all", "corpus.csv?include=all", "votes.jsonl")


def export(api, slug):
    return [api.get(f"campaigns/{slug}/{name}").content for name in FILES]


def votes(api):
    return api.get("campaigns/busy/votes.jsonl").text.splitlines()


@contextmanager
def load(link):
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        crowd = [pool.submit(work, link, until=lambda done: stop.wait(0.1) or done > 1000) for _ in range(2)]
        try:
            yield
        finally:
            stop.set()
        assert all(worker.result() for worker in crowd)


def back_up_under_load(site, api, file):
    """The busy campaign's votes just before and just after."""
    earlier = len(votes(api))
    with load(api.get("campaigns/busy/").json()["worker_url"]):
        wait_until(lambda: len(votes(api)) > earlier, 60, "the crowd to start")
        before = votes(api)
        done = site.command("backup", file)
        assert done.returncode == 0, done.stderr
        meanwhile = len(votes(api))
        assert meanwhile > len(before)
        wait_until(lambda: len(votes(api)) > meanwhile, 60, "a vote that the backup cannot hold")
    return before, votes(api)


def test_a_backup_under_load_moves_to_postgresql_and_back_with_identical_exports(tmp_path, site, postgres):
    api = site.api()
    work(launch_pilot(api, "quiet", 2))
    launch_pilot(api, "busy", 400)
    quiet = export(api, "quiet")
    assert json.loads(quiet[0].splitlines()[-1])["source_columns"] == {"note": "né 😀 1"}

    with Site(tmp_path / "b", postgres.create_database()) as second, Site(tmp_path / "c") as third:
        for origin, target in ((site, second), (second, third)):
            before, after = back_up_under_load(origin, api, tmp_path / "backup")
            done = target.command("restore", tmp_path / "backup")
            assert done.returncode == 0, done.stderr
            api = Api(f"{target.url}/api/v1/", api.token)
            assert export(api, "quiet") == quiet
            assert set(before) <= set(votes(api)) < set(after)
            verified = target.command("verify")  # counters agree with rows only if all tables are of one moment
            assert verified.returncode == 0, verified.stdout
