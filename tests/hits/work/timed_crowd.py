"""A seeded crowd on a virtual clock, in which tasks take time and whoever waits asks again."""

import heapq
import itertools
import random
from contextlib import contextmanager
from datetime import datetime, timedelta
from unittest import mock

from django.utils import timezone

from acquisition.background import work
from acquisition.campaigns import sources
from acquisition.reading import SourceRow
from acquisition.studies import lifecycle
from hits.models import Worker
from hits.work import answering, joining, leasing
from tests.support.campaigns import make_campaign

SECONDS = {"paraphrase": 90, "grammaticality": 15, "equivalence": 25, "check": 30}
BETWEEN_ASKS = 10
_numbers = itertools.count()


@contextmanager
def virtual_clock():
    """Gives the clock, whose `seconds` can be set."""
    start = timezone.now()

    class Clock(datetime):
        seconds = 0

        @classmethod
        def now(cls, tz=None):
            return start + timedelta(seconds=cls.seconds)

    with mock.patch("django.utils.timezone.datetime", Clock):
        yield Clock


def questions(count, **values):
    """A running campaign whose answers only judges see."""
    campaign = make_campaign([], preset="benchmark", launch=False, **values)
    rows = [SourceRow(n, f"How many legs have {n} cats?", "", {"answer": str(4 * n)}) for n in range(1, count + 1)]
    sources.add(campaign, sources.screen(campaign, rows), None)
    return lifecycle.launch(campaign, None)


def next_task(worker):
    """Past any practice."""
    while not (task := answering.ask(worker)):
        if not Worker.objects.filter(pk=worker.pk).exclude(practice_step=None).update(practice_step=None):
            return None
    return task


def answer(task, *, junk=False, errs=False):
    """Right on gold. A judge fails the texts that say they are junk."""
    shown = task.hit.payload
    passes = "junk" not in shown.get("b", shown.get("a", "")) or task.hit.kind == "grammaticality"
    given = dict(task.gold.expected) if task.gold else {"answer": passes != errs}
    if "input" in shown:
        kept = " ".join(word for word in shown["input"].split() if word.isdigit())
        given["text"] = f"{'This is junk' if junk else 'A wording'} {kept} w{next(_numbers)}."
    answering.submit(task, given)


def run(campaign, junk, seed, *, errors=0.0):
    """Work until it finishes or nobody has had a task for five minutes. `junk` is each person's share of bad texts."""
    chance = random.Random(seed)
    with virtual_clock() as clock:
        people, last_task = {}, 0
        due = [(5.0 * number, number) for number in range(len(junk))]
        while clock.seconds < last_task + 300:
            clock.seconds, number = heapq.heappop(due)
            if number not in people:
                people[number] = joining.join(campaign, f"{campaign.slug} {seed} {number}", simulated=True)
            elif task := leasing.current(people[number]):
                answer(task, junk=chance.random() < junk[number], errs=chance.random() < errors)
                work.drain()
            if task := next_task(people[number]):
                last_task = clock.seconds
            elif not campaign.hits.filter(open=True, topic__isnull=False).exists():
                break
            seconds = SECONDS[task.hit.kind] * chance.uniform(0.5, 1.5) if task else BETWEEN_ASKS
            heapq.heappush(due, (clock.seconds + seconds, number))
    campaign.refresh_from_db()
    return [Worker.objects.get(pk=people[number].pk) for number in sorted(people)]


def blind(campaign):
    """How many later-round texts were written without sight of the source, and how many there are."""
    later = campaign.sentences.filter(round__gt=1)
    return later.filter(assignment__saw_source=False).count(), later.count()
