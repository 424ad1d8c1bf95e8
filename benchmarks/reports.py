"""Measure the CPU time of a launch with taboo words, and of `GET report/`, on a throwaway SQLite database.

retold shell -c "from benchmarks.reports import measure; measure(5000)"
"""

import random
import string
import time
from collections.abc import Callable

from acquisition.campaigns import sources as importing
from acquisition.reading import SourceRow
from acquisition.studies import lifecycle
from benchmarks.filling import fill
from hits.db.locking import locked_again
from tests.support.campaigns import api_client, make_campaign


def _seconds(work: Callable[[], object]) -> str:
    started = time.process_time()
    work()
    return f"{time.process_time() - started:.2f} s"


def launch(sources: int) -> str:
    """Each source has three slot values that no other has."""
    chance = random.Random(0)
    campaign = make_campaign(0, preset="utterances", taboo_words=3, launch=False, slug="taboo")
    text = "Please book a quiet table at [{} House](place) in [{}](city) for my friend [{}](person) tomorrow evening"
    names = (["".join(chance.sample(string.ascii_lowercase, 8)).title() for _ in range(3)] for _ in range(sources))
    rows = [SourceRow(n, text.format(*each), "", {"intent": f"intent {n % 50}"}) for n, each in enumerate(names, 1)]
    importing.add(campaign, importing.screen(campaign, rows), None)
    return _seconds(lambda: lifecycle.launch(campaign, None))


def report(slug: str) -> str:
    client = api_client()
    client.credentials(HTTP_HOST="localhost")

    def call() -> None:
        if (answer := client.get(f"/api/v1/campaigns/{slug}/report/")).status_code != 200:
            raise RuntimeError(answer.content)

    return f"{_seconds(call)} at first, then {_seconds(call)}"


def measure(sources: int) -> None:
    print("Launch with taboo words:", launch(sources))
    campaign = fill("intents", sources, group_column="intent")
    print("Report with intents:", report(campaign.slug))
    with locked_again(campaign) as campaign:
        campaign.systems.create(name="Uploaded")
        campaign.has_machines = True
        campaign.save(update_fields=["has_machines"])
    print("Report with intents and a comparison:", report(campaign.slug))
