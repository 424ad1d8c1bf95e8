"""One study, in a process whose data folder is throwaway. Started again on that folder, it carries on."""

import gc
import logging
import os
import pickle
import random
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Any
from unittest import mock

from django.conf import settings
from django.db import connection

from acquisition import backup
from acquisition.background import errands, work
from acquisition.models import Campaign
from acquisition.simulation.world import World
from benchmarks.paid.crowd import BETWEEN_ARRIVALS, Crowd
from tests.support import migrated
from tests.support.campaigns import api_client, assert_verified, make_campaign
from tests.support.prolific import StandIn

MINUTES, REWARD = 20, Decimal("4.00")
BACKGROUND_EVERY, SWEEP_EVERY, DOWNTIME, PATIENCE = 5, 60, 60, 900  # seconds
START = datetime(2027, 1, 4, 9, tzinfo=UTC)
ROUTE = "/api/v1/campaigns/study/"
PIECE_RATES = {"paraphrase": "0.03", "grammaticality": "0.004", "equivalence": "0.007"}  # beside a writer


@dataclass
class State:
    """What lies outside the site, and so outlives it."""

    crowd: Crowd
    study: str  # on Prolific
    estimate: dict[str, str]
    confirmed: int  # the length of the log
    now: int = 0


def run(
    *,
    sources: int,
    seed: int,
    preset: str | None,
    returning: bool,
    kill: bool,
    writer: dict[str, str] | None = None,
    texts: str = "",
    arrivals: int = BETWEEN_ARRIVALS,
) -> dict[str, Any]:
    """With a `writer`, tasks also earn piece rates, the study is backed up midway, and any kill comes from outside.

    With `texts`, which is short or long, task times follow the length of the text on the page.
    """
    migrated.fill_sqlite(Path(connection.settings_dict["NAME"]))
    connection.cursor().execute("PRAGMA synchronous=OFF")  # it survives the death of a process all the same
    saved, copy, state = settings.DATA_DIR / "crowd.pickle", settings.DATA_DIR / "midway.backup", None
    with outside_world(lambda: state.now if state else 0, lasting=kill or bool(writer)) as prolific:
        if was_killed := saved.exists():
            state = pickle.loads(saved.read_bytes())  # noqa: S301
            state.now += DOWNTIME
        else:
            state = _confirm(prolific, sources, seed, preset, returning, writer, texts)
        campaign, state.crowd.between_arrivals = Campaign.objects.get(), arrivals
        while state.crowd.at_work or (state.now < state.crowd.last_left + PATIENCE and not _is_over(state, prolific)):
            state.now += 1
            state.crowd.act(state.now, prolific, state.study)
            if state.now % BACKGROUND_EVERY:
                continue
            midway = len(state.crowd.lengths) >= sources * 0.7
            if kill and not was_killed and (midway or writer):
                saved.write_bytes(pickle.dumps(state))
                if not writer:
                    _die_when_places_are_bought(prolific, state.study)
            if writer and midway and not copy.exists():
                with copy.open("wb") as file:
                    backup.save(file)
            background(state.now)
        assert_verified()
        return _figures(campaign, state, prolific) | {"killed": was_killed}


@contextmanager
def outside_world(seconds: Callable[[], int], *, lasting: bool = True) -> Iterator[StandIn]:
    """The virtual clock, and a Prolific. If `lasting`, its state is kept in the data folder."""
    logging.disable(logging.INFO)
    gc.set_threshold(200_000)
    # Nobody fetches a static file, and each simulated browser would list them all anew.
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "whitenoise" not in name]

    class Clock(datetime):
        @classmethod
        def now(cls, tz: tzinfo | None = None) -> Any:
            return START + timedelta(seconds=seconds())

    with (
        mock.patch("django.utils.timezone.datetime", Clock),
        StandIn(settings.DATA_DIR / "prolific.pickle" if lasting else None) as prolific,
    ):
        os.environ["RETOLD_PROLIFIC_URL"], prolific.largest_page = prolific.api_url, 100
        yield prolific


def background(now: int) -> None:
    """Most of the time there is nothing to do, which plain SQL finds out much faster."""
    if not now % SWEEP_EVERY:
        work.sweep()
    elif _exists("SELECT 1 FROM hits_change"):
        work.drain()
    while _exists("SELECT 1 FROM acquisition_errand WHERE state IN ('waiting', 'running')") and errands.run_next():
        pass


def _exists(query: str) -> bool:
    with connection.cursor() as cursor:
        return cursor.execute(f"{query} LIMIT 1").fetchone() is not None


def request(method: str, route: str, **data: Any) -> Any:
    return getattr(api_client(), method)(ROUTE + route, data, format="json", HTTP_HOST="localhost")


def call(method: str, route: str, **data: Any) -> Any:
    response = request(method, route, **data)
    if response.status_code >= 300:
        raise RuntimeError(f"{route}: {response.content.decode()}")
    return response.json()


def _confirm(
    prolific: StandIn,
    sources: int,
    seed: int,
    preset: str | None,
    returning: bool,
    writer: dict[str, str] | None,
    texts: str,
) -> State:
    """All that the researcher does. The budget and the cap are the high end of the launch check."""
    short = [f"Please book table {number} for dinner tomorrow evening." for number in range(sources)]
    campaign = make_campaign(short if texts == "short" else sources, preset=preset, launch=False, min_words=1)
    length = {"work_minutes": MINUTES} if preset == "paid" else {"tasks": None, "minutes": MINUTES}
    call("put", "recruiter/", platform="prolific", reward=str(REWARD), repeat=returning, **length)
    call("put", "prolific/token/", token=prolific.token)
    if writer:
        call("patch", "", prices=PIECE_RATES)
        call("post", "writers/", **writer)
    check = call("get", "launch-check/")
    estimate = check["cost"] | {"likely": check["likely"]["cost"]}
    call("patch", "", budget=estimate["high"])
    call("post", "launch/")
    study = call("post", "prolific/draft/", description="Rewrite and judge sentences.")["study_id"]
    call("post", "prolific/autopilot/", cap=estimate["high"])
    crowd = Crowd(World(campaign, {}), random.Random(seed), returning, by_length=bool(texts))
    return State(crowd, study, estimate, campaign.actions.exclude(researcher="").count())


def _die_when_places_are_bought(prolific: StandIn, study: str) -> None:
    """The worst moment: Prolific has acted, and the site has not heard so."""
    places = prolific.studies[study]["total_available_places"]

    def store() -> None:
        StandIn._store(prolific)
        if prolific.studies[study]["total_available_places"] > places:
            os.kill(os.getpid(), signal.SIGKILL)

    prolific._store = store  # type: ignore[method-assign]


def _is_over(state: State, prolific: StandIn) -> bool:
    return prolific.studies[state.study]["status"] == "COMPLETED" and Campaign.objects.get().state == "finished"


def _figures(campaign: Campaign, state: State, prolific: StandIn) -> dict[str, Any]:
    report = call("get", "report/")
    truth, crowd = state.crowd.world.truth, state.crowd
    accepted = list(campaign.sentences.filter(status="accepted").values_list("chain__source", "text"))
    paid = Decimal(prolific.paid(state.study)) / 100
    bought = prolific.studies[state.study]["total_available_places"]
    later = campaign.sentences.filter(round__gt=1)
    return {
        "finished": _is_over(state, prolific),
        "braked": bool(Campaign.objects.get().brake),
        "later_actions": campaign.actions.filter(researcher="researcher").count() - state.confirmed,
        "accepted": len(accepted),
        "good": sum(truth(text, None) and truth(source, text) for source, text in accepted),
        "later_rounds": later.count(),
        "blind": later.filter(assignment__saw_source=False).count(),
        "judges": campaign.workers.filter(gold_seen__gt=0).count(),
        "likely": float(state.estimate["likely"]),
        "sittings": int(paid / REWARD),
        "bought": bought,
        "returning": crowd.returns / crowd.arrivals,
        "longest": max(crowd.lengths) / 60,
        "hours": state.now / 3600,
        "cost": float(report["cost"]["spent"]),
        "spent": report["cost"]["spent"],
        "cost_on_prolific": str(prolific.charged(state.study)),
        "estimate": [float(state.estimate[end]) for end in ("low", "high")],
        "by_use": {use: float(amount) for use, amount in report["cost"]["by_use"].items()},
        "ends": sorted(campaign.sittings.values_list("end", flat=True)),
    }
