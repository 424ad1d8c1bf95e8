"""One study, in a process whose data folder is throwaway. Started again on that folder, it carries on."""

import logging
import os
import pickle
import random
import signal
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Any
from unittest import mock

from django.conf import settings
from django.db import connection

from acquisition.background import errands, work
from acquisition.management.base import migrate
from acquisition.models import Campaign
from acquisition.simulation.world import World
from benchmarks.paid.crowd import Crowd
from tests.support.campaigns import api_client, assert_verified, make_campaign
from tests.support.prolific import StandIn

MINUTES, REWARD, FEE = 20, Decimal("4.00"), Decimal("0.3334")
BACKGROUND_EVERY, SWEEP_EVERY, DOWNTIME, LONGEST = 3, 30, 60, 48 * 3600  # seconds
START = datetime(2027, 1, 4, 9, tzinfo=UTC)
ROUTE = "/api/v1/campaigns/study/"


@dataclass
class State:
    """What lies outside the site, and so outlives it."""

    crowd: Crowd
    study: str  # on Prolific
    estimate: dict[str, str]
    confirmed: int  # the length of the log
    now: int = 0


def run(*, sources: int, seed: int, preset: str | None, returning: bool, kill: bool) -> dict[str, Any]:
    logging.disable(logging.INFO)
    connection.cursor().execute("PRAGMA synchronous=OFF")  # it survives the death of a process all the same
    migrate()
    saved, state = settings.DATA_DIR / "crowd.pickle", None

    class Clock(datetime):
        @classmethod
        def now(cls, tz: tzinfo | None = None) -> Any:
            return START + timedelta(seconds=state.now if state else 0)

    with (
        mock.patch("django.utils.timezone.datetime", Clock),
        StandIn(settings.DATA_DIR / "prolific.pickle") as prolific,
    ):
        os.environ["RETOLD_PROLIFIC_URL"], prolific.largest_page = prolific.api_url, 100
        if was_killed := saved.exists():
            state = pickle.loads(saved.read_bytes())  # noqa: S301
            state.now += DOWNTIME
        else:
            state = _confirm(prolific, sources, seed, preset, returning)
        campaign = Campaign.objects.get()
        while state.now < LONGEST and not _is_over(state, prolific):
            state.now += 1
            state.crowd.act(state.now, prolific, state.study)
            if state.now % BACKGROUND_EVERY:
                continue
            if kill and not was_killed and len(state.crowd.lengths) >= sources * 0.7:
                saved.write_bytes(pickle.dumps(state))
                _die_when_places_are_bought(prolific, state.study)
            work.drain() if state.now % SWEEP_EVERY else work.sweep()
            while errands.run_next():
                pass
        assert_verified()
        return _figures(campaign, state, prolific) | {"killed": was_killed}


def _confirm(prolific: StandIn, sources: int, seed: int, preset: str | None, returning: bool) -> State:
    """All that the researcher does. The budget and the cap are the high end of the launch check."""
    campaign, api = make_campaign(sources, preset=preset, launch=False, fee=FEE), api_client()

    def call(method: str, route: str, **data: Any) -> Any:
        response = getattr(api, method)(ROUTE + route, data, format="json", HTTP_HOST="localhost")
        if response.status_code >= 300:
            raise RuntimeError(f"{route}: {response.content.decode()}")
        return response.json()

    length = {"work_minutes": MINUTES} if preset == "paid" else {"tasks": None, "minutes": MINUTES}
    call("put", "recruiter/", platform="prolific", reward=str(REWARD), repeat=returning, **length)
    estimate = call("get", "launch-check/")["cost"]
    call("patch", "", budget=estimate["high"])
    call("post", "launch/")
    call("put", "prolific/token/", token=prolific.token)
    study = call("post", "prolific/draft/", description="Rewrite and judge sentences.")["study_id"]
    call("post", "prolific/autopilot/", cap=estimate["high"])
    crowd = Crowd(World(campaign, {}), random.Random(seed), returning)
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
    if state.crowd.at_work or prolific.studies[state.study]["status"] != "COMPLETED":
        return False
    return not Campaign.objects.filter(state=Campaign.State.RUNNING).exists()


def _figures(campaign: Campaign, state: State, prolific: StandIn) -> dict[str, Any]:
    report = api_client().get(f"{ROUTE}report/", HTTP_HOST="localhost").json()
    truth, crowd = state.crowd.world.truth, state.crowd
    accepted = list(campaign.sentences.filter(status="accepted").values_list("chain__source", "text"))
    paid = Decimal(prolific.paid(state.study)) / 100
    bought = prolific.studies[state.study]["total_available_places"]
    return {
        "finished": report["state"] == "finished" and state.now < LONGEST,
        "later_actions": campaign.actions.filter(researcher="researcher").count() - state.confirmed,
        "accepted": len(accepted),
        "good": sum(truth(text, None) and truth(source, text) for source, text in accepted),
        "sittings": int(paid / REWARD),
        "bought": bought,
        "returning": crowd.returns / crowd.arrivals,
        "longest": max(crowd.lengths) / 60,
        "hours": state.now / 3600,
        "cost": float(report["cost"]["spent"]),
        "cost_on_prolific": float(paid * (1 + FEE)),
        "estimate": [float(state.estimate[end]) for end in ("low", "high")],
        "by_use": {use: float(amount) for use, amount in report["cost"]["by_use"].items()},
        "ends": sorted(campaign.sittings.values_list("end", flat=True)),
    }
