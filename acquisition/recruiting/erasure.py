"""Erasing a person from a study. Their rows stay, blank, so that counts and money still add up."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from acquisition.accounts import access
from acquisition.models import Action, JobPair, Sentence, Study
from acquisition.studies import lifecycle
from hits import changes, gold, joining, leasing, practice, rows
from hits.locking import locked
from hits.models import Assignment, Hit, Invitation, Pool, Sitting, Worker

BATCH = 40  # topics reconciled under one hold of the lock
_PROLIFIC_MAIL = "@email.prolific.com"  # after the id, in the address that its people write from


def records(worker: Worker) -> list[Worker]:
    """The worker, and those who brought the same platform id to this study in other browsers."""
    if worker.way != Worker.Way.PLATFORM or not worker.platform_id:
        return [worker]
    return list(Worker.objects.filter(pool=worker.pool_id, way=worker.way, platform_id=worker.platform_id))


def find(pools: Collection[int], quoted: str) -> QuerySet[Worker]:
    """Those who go by this pseudonym, platform id, submission id, invitation's name or own completion code."""
    visits = Sitting.objects.filter(pool__in=pools, submission__iexact=quoted)
    named = Q(pseudonym__iexact=quoted) | Q(platform_id__iexact=quoted) | Q(code__iexact=quoted)
    if quoted.endswith(_PROLIFIC_MAIL):
        named |= Q(platform_id=quoted.removesuffix(_PROLIFIC_MAIL)) & ~Q(platform_id="")
    return Worker.objects.filter(named | Q(pk__in=visits.values("worker")), pool__in=pools).order_by("id")


def erase(study: Study, worker: Worker, user: User | None) -> None:
    """Withdraw the person, then blank their id, answers and text. What others wrote from their text stays.

    Their identity goes last, so an erasure that is interrupted can be asked for again.
    """
    workers = records(worker)
    for each in workers:
        joining.withdraw(each)
    answers = Assignment.objects.filter(worker__in=workers, state=Assignment.State.SUBMITTED)
    written: Any = answers.filter(answer__has_key="text")
    topics = sorted(set(written.exclude(hit__topic=None).values_list("hit__topic", flat=True)))
    _reconcile(study, topics)  # they can add nothing now, so after this no background step holds text to store
    persons, stranger = {each.person for each in workers}, secrets.token_hex(16)
    texts = {a.get(name) for a in written.values_list("answer", flat=True) for name in ("first", "text")}
    sentences = Sentence.objects.filter(worker__in=workers)
    blanker = _Blanker(persons, stranger, texts)
    _blank_drawn_pairs(sentences, blanker)
    _blank_cloned_gold(study, blanker)
    with locked(study.pk) as pool:
        shown_in = pool.hits.filter(Q(topic__in=written.values("hit__topic")) | Q(topic=None))
        blanker.blank(pool, shown_in)
        answers.exclude(answer__has_key="text").update(answer={}, signals=None)
        written.update(answer={"text": ""}, signals=None)
        sentences.update(text="", key="")
        _blank_reasons(pool, workers)
        _blank_identity(workers, stranger)
        changes.report(pool.pk, topics)
        access.log(pool, user, "erase_worker", workers=[each.pseudonym for each in workers])
    _reconcile(study, topics)


def _reconcile(study: Study, topics: Sequence[int]) -> None:
    for start in range(0, len(topics), BATCH):
        lifecycle.method(study).reconcile(study, topics[start : start + BATCH])


class _Blanker:
    """Takes a person's texts out of the HITs that show them."""

    def __init__(self, persons: set[str], stranger: str, texts: set[str]) -> None:
        self.persons, self.stranger, self.texts = persons, stranger, texts

    def authors(self, authors: list[str]) -> list[str]:
        return [self.stranger if person in self.persons else person for person in authors]

    def text(self, value: object) -> object:
        return "" if isinstance(value, str) and value in self.texts else value

    def shown_by(self, hit: Hit) -> bool:
        return bool(self.persons.intersection(hit.authors)) and any(self.text(v) != v for v in hit.payload.values())

    def blank(self, pool: Pool, hits: Iterable[Hit]) -> None:
        theirs = {hit.pk for hit in hits if self.persons.intersection(hit.authors)}
        for lease in pool.assignments.filter(state=Assignment.State.LEASED):
            if theirs.intersection((lease.hit_id, lease.gold_id)):
                leasing.release(pool, lease, Assignment.State.EXPIRED)
                Worker.objects.filter(pk=lease.worker_id).update(wait=Worker.Wait.EXPIRED)
        for pk in theirs:
            hit = rows.get(Hit, pk)
            hit.payload = {name: self.text(value) for name, value in hit.payload.items() if name != "proposals"}
            hit.authors, hit.explanation = self.authors(hit.authors), ""  # which may quote the text
            rows.update(hit, "payload", "authors", "explanation")
            if hit.role == Hit.Role.PRACTICE:
                _drop_from_practice(pool, hit)
            leasing.give_up(pool, hit)  # a closed one too, or a lost vote would reopen it
        gold.reshuffle(pool)


def _drop_from_practice(pool: Pool, unit: Hit) -> None:
    unit.role = Hit.Role.GOLD
    rows.update(unit, "role")
    pool.workers.filter(practice_step__gte=2 * len(practice.units(pool.pk))).update(practice_step=None)


def _blank_cloned_gold(study: Study, blanker: _Blanker) -> None:
    """A clone takes along the gold that was made from paraphrases. What they wrote in the clone itself stays."""
    others = list(Pool.objects.exclude(pk=study.pk).values_list("pk", flat=True))
    units = Hit.objects.filter(pool__in=others, topic=None).exclude(authors=[])
    copies = [unit for unit in units if blanker.shown_by(unit)]
    for pool_id in {unit.pool_id for unit in copies}:
        with locked(pool_id) as pool:
            blanker.blank(pool, [unit for unit in copies if unit.pool_id == pool_id])


def _blank_drawn_pairs(sentences: QuerySet[Sentence], blanker: _Blanker) -> None:
    """Jobs hold copies of the paraphrases that were drawn from a campaign."""
    drawn = JobPair.objects.filter(Q(sentence__in=sentences) | Q(other_sentence__in=sentences))
    for job_id in set(drawn.values_list("job", flat=True)):
        with locked(job_id) as pool:
            pairs = drawn.filter(job=job_id)
            blanker.blank(pool, pool.hits.filter(topic__in=pairs.values("id")))
            for pair in pairs:
                JobPair.objects.filter(pk=pair.pk).update(
                    state=JobPair.State.DROPPED,
                    key=secrets.token_hex(16),
                    paraphrase=blanker.text(pair.paraphrase),
                    other=blanker.text(pair.other),
                    authors=blanker.authors(pair.authors),
                )


def _blank_reasons(pool: Pool, workers: Sequence[Worker]) -> None:
    """What a researcher typed into the log about them may well name them."""
    pseudonyms = {worker.pseudonym for worker in workers}
    for action in Action.objects.filter(pool=pool.pk, detail__has_keys=["worker", "reason"]):
        if action.detail["worker"] in pseudonyms:
            action.detail["reason"] = ""
            action.save(update_fields=["detail"])


def _blank_identity(workers: Sequence[Worker], stranger: str) -> None:
    Invitation.objects.filter(worker__in=workers).delete()
    Sitting.objects.filter(worker__in=workers).update(submission="")
    for worker in workers:
        Worker.objects.filter(pk=worker.pk).update(
            platform_id="", declaration="", token=secrets.token_hex(32), person=stranger, erased_at=timezone.now()
        )
