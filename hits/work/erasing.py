"""Taking a person's texts, answers and identity out of the marketplace. Their rows stay, so that money adds up."""

import secrets
from collections.abc import Iterable, Sequence

from django.db.models import Q
from django.utils import timezone

from hits import payloads
from hits.db.locking import needs_lock
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Invitation, Pool, Questionnaire, Sitting, Worker
from hits.recruiting import platforms
from hits.trust import gold
from hits.work import leasing, practice

_ANNOTATING = ("rating", "audit", "comparison", "alignment")  # these may show the texts of another pool


class Person:
    """Someone who has withdrawn from one pool, with the record of each browser that they used there."""

    def __init__(self, workers: Sequence[Worker], corrections: Iterable[str] = ()) -> None:
        """`corrections` are the versions that editors made of their texts."""
        self.workers = workers
        self._names = {worker.person for worker in workers}
        self.stranger = secrets.token_hex(16)  # takes their place as an author
        self.answers = Assignment.objects.filter(worker__in=workers, state__in=Assignment.ANSWERED)
        self.written = self.answers.filter(hit__kind__in=[name for name, kind in KINDS.items() if kind.written])
        found = list(self.written.values_list("hit__kind", "hit__topic", "answer"))
        self._texts = {(answer or {}).get(field) for kind, _, answer in found for field in KINDS[kind].written}
        self._texts.update(corrections)
        self.topics = sorted({topic for _, topic, _ in found if topic is not None})  # in which they wrote

    def text_without(self, text: str) -> str:
        return "" if text in self._texts else text

    def authors_without(self, authors: list[str]) -> list[str]:
        return [self.stranger if author in self._names else author for author in authors]

    def is_author(self, hit: Hit) -> bool:
        return not self._names.isdisjoint(hit.authors)

    def is_quoted(self, hit: Hit) -> bool:
        return any(hit.payload[name] in self._texts for name in payloads.TEXTS if hit.payload.get(name))


@needs_lock
def blank_hits(pool: Pool, person: Person, which: Q) -> None:
    """Take the person's texts out of these HITs, which are then given up. Whoever holds one loses the lease."""
    theirs = {hit.pk for hit in pool.hits.filter(which) if person.is_author(hit)}
    for lease in pool.assignments.filter(state=Assignment.State.LEASED):
        if theirs.intersection((lease.hit_id, lease.gold_id)):
            leasing.take_back(pool, lease, Assignment.Loss.ERASURE)
    for pk in theirs:
        hit = Hit.objects.get(pk=pk)  # afresh, as releasing has changed its seats
        hit.payload |= {name: person.text_without(hit.payload[name]) for name in payloads.TEXTS if name in hit.payload}
        hit.payload.pop("proposals", None)
        hit.authors, hit.explanation = person.authors_without(hit.authors), ""  # an explanation may quote the text
        hit.save(update_fields=["payload", "authors", "explanation"])
        if hit.role == Hit.Role.PRACTICE:
            _drop_from_practice(pool, hit)
        leasing.give_up(pool, hit)  # a closed one too, or a lost vote would reopen it
    gold.reshuffle(pool)


def _drop_from_practice(pool: Pool, unit: Hit) -> None:
    unit.role = Hit.Role.GOLD
    unit.save(update_fields=["role"])
    pool.workers.filter(practice_step__gte=2 * len(practice.units(pool.pk))).update(practice_step=None)


def quoting(pool: Pool, person: Person) -> list[Hit]:
    """The HITs that show their texts: tasks in their topics, open tasks of jobs, and gold, with clones' copies."""
    pools = list(Pool.objects.values_list("pk", flat=True)) if person.topics else []
    places = (
        Hit.objects.filter(pool=pool.pk, topic__in=person.written.values("hit__topic")),
        Hit.objects.filter(pool__in=pools, topic__isnull=False, open=True, kind__in=_ANNOTATING),
        Hit.objects.filter(pool__in=pools, topic=None),
    )
    written = (hit for place in places for hit in place.exclude(authors=[]).iterator())
    return [hit for hit in written if person.is_author(hit) and person.is_quoted(hit)]


@needs_lock
def erase(pool: Pool, person: Person) -> None:
    """Blank their texts wherever this pool shows them, their answers, and all that could name them."""
    blank_hits(pool, person, Q(topic__in=person.written.values("hit__topic")) | Q(topic=None))
    person.answers.exclude(pk__in=person.written.values("pk")).update(answer={}, signals=None)
    person.written.update(answer={"text": ""}, signals=None)
    Invitation.objects.filter(worker__in=person.workers).delete()
    Questionnaire.objects.filter(worker__in=person.workers).delete()
    pool.exposures.filter(person__in=[worker.person for worker in person.workers]).delete()
    for sitting in Sitting.objects.filter(worker__in=person.workers):  # a link that has earned must not earn again
        trace = platforms.trace(pool.pk, sitting.submission) if sitting.earned else ""
        unchecked = "" if sitting.late_check == Sitting.Check.DUE else sitting.late_check
        Sitting.objects.filter(pk=sitting.pk).update(submission=trace, late_check=unchecked)
    blank = {"platform_id": "", "declaration": "", "person": person.stranger, "erased_at": timezone.now()}
    for worker in person.workers:
        Worker.objects.filter(pk=worker.pk).update(token=secrets.token_hex(32), former_token="", **blank)
