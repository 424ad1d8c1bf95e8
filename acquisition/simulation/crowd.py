"""A seeded crowd that works through the real pages, each member taking a turn in random order."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db.models import Q
from django.utils import timezone

from acquisition.background import errands, work
from acquisition.machines import calls
from acquisition.models import Campaign
from acquisition.simulation import writing_rules
from acquisition.simulation.visitor import Visitor
from acquisition.simulation.world import World
from hits.errors import Refused
from hits.models import Assignment, Worker

MOST_WORKERS = 1000
PATIENCE_SECONDS = 120  # for background work that makes no progress
SLOPPY_ERRORS, SLOPPY_SPOILS, ABANDONS, TURNS_AFTER = 0.15, 0.3, 0.3, 12
_SLOPPY_DROPS, _MOST_REFUSALS = 0.3, 3


def _count(default: int, text: str) -> Any:
    return field(default=default, metadata={"help": f"{text} (default {default})"})


@dataclass(frozen=True)
class Mix:
    """How many workers of each kind take part."""

    careful: int = _count(12, "workers who are always right")
    sloppy: int = _count(0, "workers who misjudge 15 in 100 questions and spoil 30 in 100 rewrites")
    spoiling: int = _count(0, "workers who always judge rightly, and spoil every rewrite")
    always_yes: int = _count(0, "workers who answer yes to everything")
    abandoning: int = _count(0, "workers who let 30 in 100 tasks run out of time")
    turning: int = _count(0, f"workers who are careful for {TURNS_AFTER} real tasks, and always wrong after that")


@dataclass(frozen=True)
class Outcome:
    state: str  # still running means that it stalled
    tasks: int
    workers: int
    excluded: int


class _Bot:
    def __init__(self, campaign: Campaign, temper: str, world: World, seed: str) -> None:
        self.temper, self.world, self.rng = temper, world, random.Random(seed)
        self.visitor = Visitor(campaign.worker_url, secret=seed, simulated=True)
        self.turns_at = campaign.gold_min_seen + TURNS_AFTER
        self.language, self.done = campaign.language, 0

    def turn(self, campaign: Campaign) -> bool:
        """Take one step. False if there was nothing to do."""
        page = self.visitor.page
        if page.kind in ("wait", "done"):
            # A finished campaign reopens when a verdict is lost, so the end page is worth a reload.
            page = self.visitor.send() if page.kind == "wait" else self.visitor.open(campaign.worker_url)
            return page.kind not in ("wait", "done")
        if page.kind == "welcome":
            self.visitor.send(consent="yes")
        elif page.kind == "practice":
            self.visitor.send()
        elif self.temper == "abandoning" and self.rng.random() < ABANDONS:
            Assignment.objects.filter(pk=page.hidden["task"]).update(expires_at=timezone.now())
            work.tidy(campaign.pk)
            self.visitor.open(page.action)
        else:
            self._do(page.kind, page.texts, page.hidden.get("task"))
        if self.visitor.status != 200:
            raise Refused(f"A worker page answered {self.visitor.status}, so the simulation stopped.")
        return True

    def _do(self, kind: str, texts: dict[str, str], task: str | None) -> None:
        """A refused text brings the same task back. They try again, and in the end skip it."""
        fields = self._answer(kind, texts)
        if texts.get("keep") and self.temper == "sloppy" and self.rng.random() < _SLOPPY_DROPS:
            careless = writing_rules.of_page(texts, self.language).without_a_value(fields["text"])
            self.visitor.send(**fields | {"text": careless})
        for _ in range(_MOST_REFUSALS):
            if self.visitor.page.hidden.get("task") != task or self.visitor.send(**fields).hidden.get("task") != task:
                self.done += 1
                return
            fields = self._answer(kind, texts)
        self.visitor.send(skip="1")

    def _answer(self, kind: str, texts: dict[str, str]) -> dict[str, str]:
        bad = self.temper == "turning" and self.done >= self.turns_at
        sloppy = self.temper == "sloppy"
        fields = {}
        if "input" in texts:
            spoil = bad or self.temper == "spoiling" or (sloppy and self.rng.random() < SLOPPY_SPOILS)
            rules = writing_rules.of_page(texts, self.language)
            fields["text"] = self.world.rewrite(texts["input"], self.rng, spoil=spoil, rules=rules)
        if "a" in texts:
            wrong = bad or (sloppy and self.rng.random() < SLOPPY_ERRORS)
            answer = self.world.answer(kind, texts["a"], texts.get("b"), self.rng, right=not wrong)
            fields["answer"] = "yes" if self.temper == "always_yes" else answer
        return fields


def simulate(
    campaign: Campaign,
    mix: Mix,
    *,
    seed: int = 0,
    rewrites: Mapping[str, Sequence[str]] | None = None,
    drain: bool = True,
    on_pass: Callable[[], None] = lambda: None,
) -> Outcome:
    """Work until the campaign finishes, pauses or stalls.

    Each source's `rewrites` are replayed in the order given. Without `drain`, Celery does the background work.
    """
    tempers = [temper for temper, count in asdict(mix).items() for _ in range(min(count, MOST_WORKERS + 1))]
    if not 1 <= len(tempers) <= MOST_WORKERS:
        raise Refused(f"A simulated crowd has 1 to {MOST_WORKERS:,} workers.")
    if campaign.workers.filter(simulated=False).exists():
        raise Refused("People have worked on this campaign, so it takes no simulated workers. Clone it first.")
    if campaign.state != Campaign.State.RUNNING:
        raise Refused(f"The campaign is {campaign.state}. Only a running one can be simulated.")
    campaign.workers.update(left_at=timezone.now())  # those of an earlier run, or work would be kept for them
    world, rng, earlier = World(campaign, rewrites or {}), random.Random(seed), campaign.workers.count()
    bots = [_Bot(campaign, t, world, f"simulated-{seed}-{earlier + n}") for n, t in enumerate(tempers)]
    idle_passes = 0
    while idle_passes < 2:
        rng.shuffle(bots)
        busy = sum(bot.turn(campaign) for bot in bots)
        if drain:
            work.drain(campaign.pk)
        if not busy:
            _await_background(campaign, drain)
            busy = campaign.has_machines and _await_writers(campaign, drain)
        idle_passes = 0 if busy else idle_passes + 1
        on_pass()
    work.tidy(campaign.pk)
    campaign.refresh_from_db()
    excluded = campaign.workers.filter(trust=Worker.Trust.UNTRUSTED).count()
    return Outcome(campaign.state, sum(bot.done for bot in bots), len(bots), excluded)


def _await_background(campaign: Campaign, drain: bool) -> None:
    pending, since = -1, time.monotonic()
    while now_pending := campaign.changes.count():
        if failing := campaign.changes.exclude(error="").first():
            raise Refused(f"Background work is failing: {failing.error}")
        if now_pending != pending:
            pending, since = now_pending, time.monotonic()
        if time.monotonic() - since > PATIENCE_SECONDS:
            raise Refused("Background work is not being done. Start `retold worker`, and run this again.")
        if drain:
            work.drain(campaign.pk)
        time.sleep(0.05)


def _await_writers(campaign: Campaign, drain: bool) -> bool:
    """Whether machine writers still owed texts. If so, they have now made a call, which is not simulated."""
    writers, since = campaign.systems.filter(dropped=False), time.monotonic()
    before = list(writers.values_list("calls", flat=True).order_by("id"))
    owed = calls.owing().filter(system__in=writers, system__campaign__state=Campaign.State.RUNNING)
    if not owed.exists():
        return False
    while owed.exists() and before == list(writers.values_list("calls", flat=True).order_by("id")):
        if not owed.filter(system__waits_for=0).exists() and campaign.pk not in calls.campaigns_to_serve():
            return False  # they wait for money
        failing = owed.filter(Q(system__halted=True) | Q(system__failures__gte=calls.FAILURES_TO_TELL))
        if (stuck := failing.first()) and stuck.system and not owed.exclude(pk__in=failing).exists():
            raise Refused(f"The writer “{stuck.system.name}” cannot finish: {stuck.system.error}")
        if time.monotonic() - since > PATIENCE_SECONDS + max(writer.timeout_seconds for writer in writers.all()):
            raise Refused("The machine writers are not being called. Check the Results tab, and run this again.")
        if drain and campaign.pk in calls.campaigns_to_serve():
            errands.schedule(campaign.pk, calls.ERRAND)
            errands.run_next(pool=campaign.pk, kind=calls.ERRAND)
        time.sleep(0.05)
        _await_background(campaign, drain)
    return True
