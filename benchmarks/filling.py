"""Fill a campaign quickly: a simulated crowd works through a few sources, and SQL copies all that it did.

    retold shell -c "from benchmarks.filling import fill; fill('large', 100_000)"

A source has about 6 paraphrases, 15 HITs and 30 answers, and `retold verify` finds the result sound. Texts repeat.
Use a throwaway database that nothing else writes to; on PostgreSQL its user must be a superuser.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Count, F, Max, Min, Model, QuerySet, Sum

from acquisition.campaigns import sources as importing
from acquisition.models import Campaign, Chain, Sentence
from acquisition.reading import SourceRow
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from hits.models import Assignment, Hit, Pool, Worker

SEED_SOURCES = 10
CROWD = Mix(careful=8, sloppy=2)
MOST_CREWS = 100  # copies of the crowd, among which the copied work is shared
COPIES_AT_ONCE = 500
PRICES = {"paraphrase": 150_000, "grammaticality": 20_000, "equivalence": 30_000}


def fill(slug: str, sources: int, *, unstarted: int = 0, owner: str = "researcher", **settings: Any) -> Campaign:
    """A campaign with so many finished chains. With `unstarted` more sources it is still running."""
    if sources < SEED_SOURCES or sources % SEED_SOURCES:
        raise ValueError(f"The number of sources must be a multiple of {SEED_SOURCES}, not {sources}.")
    user, _ = User.objects.get_or_create(username=owner, defaults={"is_staff": True})
    # Harvested gold would take ids among those of the work, where the copies go.
    values = {"name": slug, "slug": slug, "prices": PRICES, "harvest_gold": False}
    campaign = lifecycle.create(Campaign, values | settings, user)
    _add_sources(campaign, range(SEED_SOURCES))
    campaign = lifecycle.launch(campaign, user)
    if simulate(campaign, CROWD).state != Campaign.State.FINISHED:
        raise RuntimeError("The simulated crowd did not finish the sources that are to be copied.")
    with transaction.atomic():
        _multiply(campaign, sources // SEED_SOURCES - 1)
        _settle(campaign)
    _run("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")
    _add_sources(campaign, range(SEED_SOURCES, SEED_SOURCES + unstarted))
    return Campaign.objects.get(pk=campaign.pk)


def _add_sources(campaign: Campaign, numbers: range) -> None:
    text = "The old stone bridge number {} was built across the wide river in 1850 and still carries heavy traffic."
    rows = [SourceRow(number + 1, text.format(number), "", {"intent": f"intent {number % 5}"}) for number in numbers]
    importing.add(campaign, importing.screen(campaign, rows), None)


def _run(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)


class _Seed:
    """The rows of one table that the crowd made. Copy k of a row has the row's id plus k times `span`."""

    def __init__(self, rows: QuerySet) -> None:
        self.model: type[Model] = rows.model
        self.first, self.last = rows.aggregate(Min("id"), Max("id")).values()
        self.span = self.last - self.first + 1

    def moved(self, column: str, copy: str = "k") -> str:
        return f"{column} + ({copy}) * {self.span}"

    def copy(self, numbers: Sequence[int], where: str = "TRUE", **changed: str) -> None:
        table, names = self.model._meta.db_table, [field.column for field in self.model._meta.concrete_fields]
        quoted = {name: f'"{name}"' for name in names}
        values = quoted | {"id": self.moved("id")} | changed
        for start in range(0, len(numbers), COPIES_AT_ONCE):
            copies = ", ".join(f"({k})" for k in numbers[start : start + COPIES_AT_ONCE])
            _run(
                f"INSERT INTO {table} ({', '.join(quoted.values())}) WITH copies(k) AS (VALUES {copies}) "
                f"SELECT {', '.join(values.values())} FROM copies, {table} "
                f"WHERE id BETWEEN {self.first} AND {self.last} AND {where} ORDER BY k, id"
            )


def _multiply(campaign: Campaign, times: int) -> None:
    if connection.vendor == "postgresql":
        _run("SET LOCAL session_replication_role = replica")  # checking foreign keys would take most of the time
    work = campaign.hits.filter(role=Hit.Role.WORK)
    chains, sentences, hits = _Seed(campaign.chains.all()), _Seed(campaign.sentences.all()), _Seed(work)
    workers, answers = _Seed(campaign.workers.all()), _Seed(campaign.assignments.all())
    copies, crews = range(1, times + 1), range(1, min(times + 1, MOST_CREWS))
    worker, key = workers.moved("worker_id", f"k % {MOST_CREWS}"), """SUBSTR("key", 1, 20) || '-' || k"""
    is_work = f"hit_id BETWEEN {hits.first} AND {hits.last}"

    workers.copy(crews, token="SUBSTR(token, 1, 50) || '-' || k", pseudonym="pseudonym || k")
    chains.copy(copies, key=key)
    subject = f"CASE WHEN subject = 0 THEN 0 ELSE {sentences.moved('subject')} END"
    hits.copy(copies, topic=chains.moved("topic"), subject=subject)
    # A worker answers a gold unit once, so only each crew's first copy of the work has gold in it.
    answers.copy(crews, hit_id=f"CASE WHEN {is_work} THEN {hits.moved('hit_id')} ELSE hit_id END", worker_id=worker)
    no_gold = {"gold_id": "NULL", "gold_correct": "NULL"}
    answers.copy(copies[len(crews) :], is_work, hit_id=hits.moved("hit_id"), worker_id=worker, **no_gold)
    sentences.copy(
        copies,
        chain_id=chains.moved("chain_id"),
        parent_id=sentences.moved("parent_id"),
        assignment_id=answers.moved("assignment_id"),
        worker_id=worker,
        key=key,
    )
    for statement in connection.ops.sequence_reset_sql(no_style(), [Worker, Chain, Hit, Assignment, Sentence]):
        _run(statement)


def _settle(campaign: Campaign) -> None:
    """Bring the counters and the workers into line with the copied answers."""
    submitted = campaign.assignments.filter(state=Assignment.State.SUBMITTED)
    spent = 0
    for worker, done, earned, cost in submitted.values_list("worker").annotate(Count("id"), Sum("pay"), Sum("cost")):
        Worker.objects.filter(pk=worker).update(done=done, earned=earned)
        spent += cost
    campaign.workers.update(joined_at=F("joined_at") - timedelta(minutes=1))  # or they would use up the joining rate
    Pool.objects.filter(pk=campaign.pk).update(spent=spent, committed=spent)
