import threading
from contextlib import closing

import psycopg2
import pytest

from tests.support import crowd
from tests.support.servers import Site


def test_without_prepared_statements_a_campaign_runs_through_a_transaction_pooler(pooler, tmp_path):
    with Site(tmp_path / "site", pooler.url, env={"RETOLD_PREPARED_STATEMENTS": "off"}, from_nothing=True) as site:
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


def test_control_the_pooler_does_lose_a_prepared_statement(pooler):
    with closing(psycopg2.connect(pooler.url)) as first, closing(psycopg2.connect(pooler.url)) as second:
        first.cursor().execute("PREPARE one AS SELECT 1")
        first.commit()
        second.cursor().execute("SELECT 1")  # which now holds the server's connection that `first` had
        with pytest.raises(psycopg2.errors.InvalidSqlStatementName):
            first.cursor().execute("EXECUTE one")
