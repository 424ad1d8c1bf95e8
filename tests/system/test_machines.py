"""A crowd, an uploaded system and an endpoint on a real site, whose background is killed in mid-call."""

import gzip
import json
import threading
from decimal import Decimal

import pytest

from tests.acquisition.machines import helpers as h
from tests.support import chat as stand_in
from tests.support import crowd
from tests.support.servers import Site

PRICES = {"paraphrase": 0.05, "grammaticality": 0.01, "equivalence": 0.02}


@pytest.mark.parametrize("stack", ["sqlite", "celery"])
def test_a_comparison_survives_a_kill_and_finishes_by_itself(stack, request, tmp_path):
    servers = []
    if stack == "celery":
        servers = [request.getfixturevalue("postgres").create_database(), request.getfixturevalue("redis_server").url]
    called, killed = threading.Event(), threading.Event()

    def hang(_):
        called.set()
        killed.wait(120)
        return stand_in.completion("Nobody is left to hear this.")

    with stand_in.running() as chat, Site(tmp_path, *servers, env={"RETOLD_OUTBOUND_ALLOW": chat.place}) as site:
        chat.script += [chat.rewrite, stand_in.error(429, Retry_After="1"), hang]
        api = site.api()
        crowd.launch(site, 4, rounds=2, prices={kind: str(price) for kind, price in PRICES.items()})
        writer = {"name": "Tiny", "base_url": chat.url, "model": "tiny", "api_key": h.KEY, "output_price": "10"}
        api.post("campaigns/study/writers/", json=writer).raise_for_status()
        api.post("campaigns/study/candidates/", files={"file": h.table(h.candidates(4))}).raise_for_status()
        assert called.wait(120)
        kill, start = (site.kill_worker, site.start_worker) if servers else (site.kill_web, site.start_web)
        kill()
        killed.set()
        start()

        done = site.command("simulate", "study", "--careful", 5, "--spoiling", 1)
        assert "is finished" in done.stdout, done.stdout + done.stderr + site.log()[-5000:]
        crowd.assert_verified(site)
        rows = crowd.export(site, "corpus.jsonl?include=all&origin=all")
        assert sorted(row["paraphrase"] for row in rows if row["system"] == "Tiny") == sorted(chat.given)
        systems = (report := api.get("campaigns/study/report/").json())["systems"]
        made = {outcome: count for outcome, count in systems[1]["writer"]["calls"].items() if count}
        assert made == {"written": 16, "failed": 1, "lost": 1} and len(chat.requests) == 18
        lost, spent = 1024 * 10 / 1e6, Decimal(report["cost"]["by_use"]["tokens"])  # the killed call's whole limit
        assert chat.charged(0, 10) == Decimal("0.0034") < spent == Decimal("0.01344")
        h.assert_recomputed(systems, rows, crowd.export(site, "votes.jsonl?origin=all"), PRICES, (0, 10), lost)
        assert h.KEY not in site.log()

        assert site.command("backup", tmp_path / "backup").returncode == 0
        assert h.KEY.encode() not in gzip.decompress((tmp_path / "backup").read_bytes())
    restored = Site(tmp_path / "restored")  # never started, so it calls nobody
    assert restored.command("restore", tmp_path / "backup").returncode == 0
    again = restored.command("export", "study", "--include", "all", "--origin", "all").stdout
    assert [json.loads(line) for line in again.splitlines()] == rows
