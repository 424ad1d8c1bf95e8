"""The texts behind a figure of the comparison: those of people, or of one system."""

from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from acquisition.campaigns import machine_chains, verdicts
from acquisition.models import GRAMMAR, MEANING, Campaign, Output, Sentence, System

Status = Sentence.Status
VOTES = ("flagged", *(f"{kind}_{part}" for kind in (GRAMMAR, MEANING) for part in ("yes", "no", "ruling")))
UNUSABLE = "unusable"
CHOICES = {
    "written": "All that were written",
    "accepted": "Accepted",
    "rejected": "Rejected",
    "judged": "Accepted or rejected",
    GRAMMAR: "With a verdict on grammar",
    MEANING: "With a verdict on meaning",
    "undecided": "Undecided",
    "duplicate": "Duplicates",
    "withdrawn": "Withdrawn",
    "kept": "Not withdrawn",
    "ruled": "With a researcher's ruling",
    UNUSABLE: "Unusable outputs",
}
_REJECTED = [Status.UNGRAMMATICAL, Status.NOT_EQUIVALENT]
STATUSES: dict[str, list[str]] = {
    "written": Status.values,
    "accepted": [Status.ACCEPTED],
    "rejected": [*_REJECTED],
    "judged": [Status.ACCEPTED, *_REJECTED],
    "undecided": [Status.PENDING, Status.UNJUDGED],
    "duplicate": [Status.DUPLICATE],
    "withdrawn": [Status.WITHDRAWN],
    "kept": [status for status in Status.values if status != Status.WITHDRAWN],
}


def decided(campaign: Campaign, sentence: Sentence) -> dict[str, bool]:
    """Its verdicts, by kind. An ungrammatical text has none on meaning."""
    found = {kind: verdicts.verdict(campaign, sentence, kind) for kind in (GRAMMAR, MEANING)}
    if found[GRAMMAR] is False:
        return {GRAMMAR: False}
    return {kind: verdict for kind, verdict in found.items() if verdict is not None}


def sentences(campaign: Campaign, system: System | None, choice: str) -> QuerySet[Sentence]:
    found = Sentence.objects.filter(chain__system=system) if system else machine_chains.corpus(campaign)
    if choice in STATUSES:
        return found.filter(status__in=STATUSES[choice])
    if choice == "ruled":
        return found.exclude(grammaticality_ruling=None, equivalence_ruling=None)
    found = found.exclude(status__in=[Status.WITHDRAWN, Status.DUPLICATE])
    tallies = (votes for votes in found.values(*VOTES).distinct() if choice in decided(campaign, Sentence(**votes)))
    return found.filter(reduce(or_, (Q(**votes) for votes in tallies), Q(pk__in=[])))


def unusable(system: System | None) -> QuerySet[Output]:
    """People have none: their form sends such a text back."""
    return system.outputs.filter(outcome__in=Output.UNUSABLE) if system else Output.objects.none()
