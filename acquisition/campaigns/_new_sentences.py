"""Turning submitted paraphrases into scored sentences."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

import scoring
from acquisition.campaigns import _slots, _variety, _windows, verdicts
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.campaign import WRITE
from hits import changes, rows
from hits.models import Assignment
from scoring import meaning

METRICS = {"pinc": "pinc", "bleu": "bleu_divergence", "lesk": "lesk_divergence"}


def _unscored(campaign: Campaign, numbers: Iterable[int]) -> QuerySet[Assignment]:
    """The paraphrases that have no sentence yet. In long chains, their Changes say where to look."""
    where = Q(hit__topic__in=list(numbers))
    if _windows.are_used(campaign):
        news = changes.subjects(campaign.pk, numbers)
        narrow = {number: subjects for number, subjects in news.items() if subjects}
        where = Q(hit__topic__in=news.keys() - narrow.keys())
        where |= Q(hit__topic__in=narrow, hit__subject__in=set().union(*narrow.values()))
    submitted = Assignment.objects.filter(hit__pool=campaign.pk, hit__kind=WRITE, state=Assignment.State.SUBMITTED)
    return submitted.filter(where, sentence=None)


def waiting(campaign: Campaign, numbers: Iterable[int]) -> list[int]:
    """Those of these chains that have a paraphrase to score, in the order given."""
    numbers = list(dict.fromkeys(numbers))
    found = set(_unscored(campaign, numbers).values_list("hit__topic", flat=True))
    return [number for number in numbers if number in found]


def score(campaign: Campaign, numbers: Iterable[int], most: int | None = None) -> dict[int, Sentence]:
    """Unsaved sentences, by assignment, oldest first. It may be slow, so call it outside the lock."""
    columns = ("id", "worker", "answer", "hit__topic", "hit__subject", "hit__payload")
    found = list(_unscored(campaign, numbers).order_by("ended_at", "id").values_list(*columns)[:most])
    chains = {chain.pk: chain for chain in rows.among(Chain, "id", [row[3] for row in found])}
    scored = {}
    for pk, worker, answer, number, parent, payload in found:
        source, text = chains[number].source, answer["text"]
        kept = _slots.of(campaign, chains[number])
        wording = kept.wording(text)
        from_source = scoring.divergence(kept.wording(source), wording)
        if campaign.metric == Campaign.Metric.NOVELTY:
            ranking = _variety.novelty(campaign, chains[number], parent, wording)
        elif campaign.measure_from == Campaign.MeasureFrom.PARENT and parent:
            ranking = getattr(scoring.divergence(kept.wording(payload["input"]), wording), METRICS[campaign.metric])
        else:
            ranking = getattr(from_source, METRICS[campaign.metric])
        scored[pk] = Sentence(
            campaign_id=campaign.pk,
            chain_id=number,
            parent_id=parent or None,
            assignment_id=pk,
            worker_id=worker,
            text=text,
            key=verdicts.key_of(chains[number], text),
            pinc=from_source.pinc,
            bleu_divergence=from_source.bleu_divergence,
            lesk_divergence=from_source.lesk_divergence,
            length_ratio=len(scoring.tokenize(text)) / max(len(scoring.tokenize(source)), 1),
            score=ranking,
            signature=from_source.signature + ("|values:out" if kept.kept else ""),
        )
    if scored and campaign.meaning_check:
        model = meaning.load()  # if it cannot load, the chain waits and the dashboard says why
        pairs = [(chains[sentence.chain_id].source, sentence.text) for sentence in scored.values()]
        for sentence, score in zip(scored.values(), model.scores(pairs), strict=True):
            sentence.meaning, sentence.flagged = score, score < meaning.THRESHOLD
            sentence.meaning_signature = model.signature
    return scored


def save(scored: dict[int, Sentence]) -> None:
    """Under the lock, as another process may have scored the same paraphrases."""
    saved = {sentence.assignment_id for sentence in rows.among(Sentence, "assignment_id", list(scored))}
    parents = rows.among(Sentence, "id", [each.parent_id for each in scored.values() if each.parent_id])
    round_of = {parent.pk: parent.round for parent in parents}
    for sentence in (sentence for pk, sentence in scored.items() if pk not in saved):
        sentence.round = round_of.get(sentence.parent_id or 0, 0) + 1
        rows.insert(sentence)
