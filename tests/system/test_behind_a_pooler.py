import threading

from tests.support import crowd
from tests.support.servers import Site


def test_without_prepared_statements_a_campaign_runs_through_a_transaction_pooler(pooler, tmp_path):
    with Site(tmp_path / "site", pooler.url, env={"RETOLD_PREPARED_STATEMENTS": "off"}) as site:
        url = crowd.launch(site, 4, preset="pilot", rounds=2)["worker_url"]
        people, stop = [crowd.Remote(site, url) for _ in range(4)], threading.Event()
        timer = threading.Timer(90, stop.set)
        timer.start()
        crowd.at_once(lambda person=person: person.work(stop) for person in people)
        timer.cancel()
        assert len(crowd.export(site, "corpus.jsonl")) == 8
        assert site.command("backup", tmp_path / "backup").returncode == 0
        crowd.assert_verified(site)
        assert "ERROR" not in site.log()


def test_control_with_them_the_pooler_breaks_the_site(pooler, tmp_path):
    with Site(tmp_path / "site", pooler.url) as site:
        url = crowd.launch(site, 4, preset="pilot")["worker_url"]
        people, stop = [crowd.Remote(site, url) for _ in range(4)], threading.Event()
        threading.Timer(2, stop.set).start()
        crowd.at_once(lambda person=person: person.work(stop) for person in people)
        assert "prepared statement" in site.log()
