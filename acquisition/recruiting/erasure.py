"""Erasing a person from a study. Their rows stay, blank, so that counts and money still add up."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from acquisition.accounts import access
from acquisition.db import scrubbing
from acquisition.jobs import drawing
from acquisition.models import Action, Correction, Sentence, Study
from acquisition.studies import lifecycle
from hits import changes
from hits.db.batches import batches
from hits.db.locking import locked
from hits.models import Pool, Sitting, Worker
from hits.pay import payees
from hits.recruiting.platforms import records
from hits.work import erasing, joining

__all__ = ["erase", "find", "records"]

BATCH = 40  # topics reconciled under one hold of the lock
_PROLIFIC_MAIL = "@email.prolific.com"  # after the id, in the address that its people write from


def find(pools: Collection[int], quoted: str) -> QuerySet[Worker]:
    """Those who go by this pseudonym, platform id, submission id, invitation's name or own completion code."""
    visits = Sitting.objects.filter(pool__in=pools, submission__iexact=quoted)
    named = Q(pseudonym__iexact=quoted) | Q(platform_id__iexact=quoted) | Q(code__iexact=quoted)
    if quoted.endswith(_PROLIFIC_MAIL):
        named |= Q(platform_id=quoted.removesuffix(_PROLIFIC_MAIL)) & ~Q(platform_id="")
    return Worker.objects.filter(named | Q(pk__in=visits.values("worker")), pool__in=pools).order_by("id")


def erase(study: Study, worker: Worker, user: User | None) -> None:
    """Withdraw the person, then blank their id, answers and text. What others wrote from their text stays.

    Their identity goes last, so an erasure that is interrupted can be asked for again. If they are owed pay, a
    payout can name them until it is paid.
    """
    workers = records(worker)
    for each in workers:
        joining.withdraw(each)
    corrections = Correction.objects.filter(sentence__worker__in=workers)
    person = erasing.Person(workers, corrections.values_list("text", flat=True))
    _reconcile(study, person.topics)  # they can add nothing now, so after this no background step holds text to store
    sentences = Sentence.objects.filter(worker__in=workers)
    drawing.blank_drawn(sentences, person)
    with locked(study.pk) as pool:
        payees.keep(pool, workers)
        erasing.erase(pool, person)
        sentences.update(text="", key="", corrected_from="", entry=Sentence.Entry.UNKNOWN)
        corrections.delete()
        _blank_reasons(pool, workers)
        changes.report(pool.pk, person.topics)
        scrubbing.ask()
        access.log(pool, user, "erase_worker", workers=[each.pseudonym for each in workers])
    _reconcile(study, person.topics)


def _reconcile(study: Study, topics: Sequence[int]) -> None:
    for batch in batches(topics, BATCH):
        lifecycle.method(study).reconcile(study, batch)


def _blank_reasons(pool: Pool, workers: Sequence[Worker]) -> None:
    """What a researcher typed into the log about them may well name them."""
    pseudonyms = {worker.pseudonym for worker in workers}
    for action in Action.objects.filter(pool=pool.pk, detail__has_keys=["worker", "reason"]):
        if action.detail["worker"] in pseudonyms:
            action.detail["reason"] = ""
            action.save(update_fields=["detail"])
