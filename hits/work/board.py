"""Posting HITs and reading their answers: all that a study needs to know about the marketplace."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from hits.db import rows
from hits.db.locking import needs_lock
from hits.models import Assignment, Hit, Pool
from hits.pay import money
from hits.payloads import Payload


class Key(NamedTuple):
    """Which HIT of a topic. What `subject` and `attempt` mean is up to whoever posts it."""

    kind: str
    subject: int = 0
    attempt: int = 1


@dataclass
class Wanted:
    """A HIT that should be open, with the number of counted answers that it should end up with."""

    kind: str
    payload: Payload
    seats: int
    subject: int = 0
    attempt: int = 1
    queue: int = Hit.Queue.START
    authors: list[str] = field(default_factory=list)
    reveals: int = 0
    blind_below: int = 0
    reserve: list[list[int]] = field(default_factory=list)
    held: bool = False
    from_topic: int | None = None  # the chain whose source it shows, if that is another

    @property
    def key(self) -> Key:
        return Key(self.kind, self.subject, self.attempt)


class Answer(NamedTuple):
    id: int
    worker: int
    person: str
    value: dict[str, Any]
    counted: bool


@dataclass
class Topic:
    """A topic's HITs and their submitted answers, oldest first."""

    hits: dict[Key, Hit] = field(default_factory=dict)
    answers: dict[Key, list[Answer]] = field(default_factory=dict)

    def counted(self, key: Key) -> list[Answer]:
        return [answer for answer in self.answers.get(key, ()) if answer.counted]

    def of_kind(self, kind: str) -> list[Answer]:
        """The answers to all HITs of this kind, counted or not."""
        return [answer for key, answers in self.answers.items() if key.kind == kind for answer in answers]

    def given_up(self, key: Key) -> bool:
        return key in self.hits and self.hits[key].given_up


def read(pool_id: int, numbers: Sequence[int]) -> dict[int, Topic]:
    hits = rows.select(Hit, f"pool_id = %s AND topic IN ({_marks(numbers)})", pool_id, *numbers) if numbers else []
    return _with_answers(numbers, hits)


def read_part(pool_id: int, number: int, kinds: Sequence[str], subjects: Collection[int]) -> Topic:
    """Only the topic's HITs about these subjects. Naming the kinds lets the database use its index."""
    where = f"pool_id = %s AND topic = %s AND kind IN ({_marks(kinds)}) AND subject IN ({_marks(subjects)})"
    return _with_answers([number], rows.select(Hit, where, pool_id, number, *kinds, *subjects))[number]


def _marks(values: Collection[object]) -> str:
    return ", ".join(["%s"] * len(values))


def _with_answers(numbers: Sequence[int], hits: list[Hit]) -> dict[int, Topic]:
    topics: dict[int, Topic] = {number: Topic() for number in numbers}
    answers = defaultdict(list)
    submitted = Assignment.objects.filter(hit__in=[hit.pk for hit in hits], state=Assignment.State.SUBMITTED)
    for hit_id, pk, worker, person, value, counted in submitted.order_by("ended_at", "id").values_list(
        "hit", "id", "worker", "worker__person", "answer", "counted"
    ):
        answers[hit_id].append(Answer(pk, worker, person, value or {}, counted))
    for hit in hits:
        assert hit.topic is not None
        key = Key(hit.kind, hit.subject, hit.attempt)
        topics[hit.topic].hits[key] = hit
        topics[hit.topic].answers[key] = answers[hit.pk]
    return topics


@needs_lock
def requeue(pool: Pool, hit: Hit) -> None:
    """If the HIT needs an answer, move it to the end of its queue, where workers who passed it by will meet it."""
    hit.ticket = None
    if hit.open and hit.taken < hit.seats and not hit.held:
        hit.ticket = pool.next_ticket
        pool.next_ticket += 1


@needs_lock
def post(pool: Pool, wanted: Iterable[tuple[int, Wanted]]) -> None:
    """Add HITs that do not exist yet, each given with its topic."""

    def hits() -> Iterator[Hit]:
        for topic, want in wanted:
            hit = Hit(pool_id=pool.pk, topic=topic, **vars(want))
            requeue(pool, hit)
            yield hit

    rows.insert_all(hits())


@needs_lock
def post_alike(pool: Pool, want: Wanted, payloads: Sequence[tuple[int, Payload]]) -> None:
    """As `post`, and much faster, for HITs that differ only in their topic and payload."""
    tickets = range(pool.next_ticket, pool.next_ticket + len(payloads))
    pool.next_ticket = tickets.stop
    varying = ((ticket, *item) for ticket, item in zip(tickets, payloads, strict=True))
    rows.insert_like(Hit(pool_id=pool.pk, **vars(want)), ("ticket", "topic", "payload"), varying)


class Plan(NamedTuple):
    """Every HIT of a topic that should be open, and the share of the topic's cost that is still ahead."""

    wanted: list[Wanted]
    share_left: float = 1


@needs_lock
def apply(pool: Pool, topics: dict[int, Topic], plans: dict[int, Plan]) -> None:
    """Write the difference between topics and their plans. Call it under the lock that they were read under."""
    new, changed = [], []
    for number, plan in plans.items():
        wanted = {want.key: want for want in plan.wanted}
        earmark = round(money.topic_cost(pool) * plan.share_left) if wanted else 0
        for key, hit in topics[number].hits.items():
            if _adjust(pool, hit, wanted.pop(key, None), earmark):
                changed.append(hit)
        held = any(hit.held for hit in topics[number].hits.values())  # see `reporting.hold`
        new += [(number, replace(want, held=True) if held else want) for want in wanted.values()]
    rows.update_all(changed, "open", "seats", "ticket", "reserve", "earmark")
    post(pool, new)


def _adjust(pool: Pool, hit: Hit, want: Wanted | None, earmark: int) -> bool:
    before = (hit.open, hit.seats, hit.reserve, hit.earmark)
    # Seats under a live lease stay: that person finishes the task and is paid.
    hit.open, hit.seats = want is not None, max(hit.taken, want.seats if want else 0)
    if want:
        hit.reserve = want.reserve
    if before[:2] != (hit.open, hit.seats):
        requeue(pool, hit)
    if hit.earmark:
        pool.earmarked += earmark - hit.earmark
        hit.earmark = earmark
    return before != (hit.open, hit.seats, hit.reserve, hit.earmark)
