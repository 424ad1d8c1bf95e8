"""Who has been shown what of a chain, even on a task that they skipped or let run out.

Each text of a chain has a level, 0 being the source, and a HIT `reveals` the lowest level on its page. A person's
exposure is the lowest level revealed to them. It is one row, so looking it up costs the same in a chain of any length.
"""

from typing import NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections

from hits.db import statements
from hits.db.locking import needs_lock
from hits.models import Exposure, Hit, Pool, Worker

UNEXPOSED = 1_000_000
_KINDS = ("paraphrase", "grammaticality", "equivalence", "check")  # a job's tasks belong to no chain
_NOTE = """
    INSERT INTO hits_exposure (pool_id, topic, person, level, answer) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (pool_id, topic, person) DO UPDATE SET level = excluded.level, answer = excluded.answer
"""


class Seen(NamedTuple):
    """What one person has seen of one chain."""

    level: int = UNEXPOSED
    answer: bool = False

    @property
    def source(self) -> bool:
        return self.level == 0


def topic_shown(hit: Hit) -> int | None:
    """Gold and a machine's texts show the source of a chain that is not their own topic."""
    return hit.from_topic or hit.topic


def shows_answer(hit: Hit) -> bool:
    return "judge_context" in hit.payload


def of(worker: Worker, hit: Hit) -> Seen:
    rows = Exposure.objects.filter(pool=hit.pool_id, topic=topic_shown(hit) or 0, person=worker.person)
    return next((Seen(*row) for row in rows.values_list("level", "answer")), Seen())


def of_everyone(hit: Hit) -> dict[str, Seen]:
    rows = Exposure.objects.filter(pool=hit.pool_id, topic=topic_shown(hit) or 0)
    return {person: Seen(level, answer) for person, level, answer in rows.values_list("person", "level", "answer")}


@needs_lock
def note(pool: Pool, worker: Worker, hit: Hit, before: Seen | None = None) -> None:
    """The worker is about to be shown this HIT or gold unit. Only fresh eyes care about texts after the source."""
    if hit.kind not in _KINDS or not topic_shown(hit):
        return
    if hit.reveals and pool.independence != Pool.Independence.FRESH_EYES:
        return
    before = before or of(worker, hit)
    after = Seen(min(before.level, hit.reveals), before.answer or (pool.guards_answers and shows_answer(hit)))
    if after != before:
        statements.write(connections[DEFAULT_DB_ALIAS], _NOTE, [pool.pk, topic_shown(hit), worker.person, *after])
