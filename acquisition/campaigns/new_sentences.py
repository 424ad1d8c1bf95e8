"""Turning submitted paraphrases into scored sentences."""

from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

import scoring
from acquisition.campaigns import long_chains, machine_chains, meaning_trial, verdicts
from acquisition.campaigns.utterances import slot_values, variety
from acquisition.models import WRITE, Campaign, Chain, Output, Sentence
from hits import changes
from hits.db import rows
from hits.models import Assignment
from hits.texts import entry
from scoring import details, meaning

METRICS = {"pinc": "pinc", "bleu": "bleu_divergence", "lesk": "lesk_divergence"}


def _unscored(campaign: Campaign, numbers: Iterable[int]) -> QuerySet[Assignment]:
    """The paraphrases that have no sentence yet. In long chains, their Changes say where to look."""
    where = Q(hit__topic__in=list(numbers))
    if long_chains.are_used(campaign):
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
    if campaign.has_machines:
        found.update(chain.pk for chain, _ in machine_chains.unscored(campaign, numbers))
    return [number for number in numbers if number in found]


def score(campaign: Campaign, numbers: Sequence[int], most: int | None = None) -> dict[int, Sentence]:
    """Unsaved sentences, oldest first, by assignment or by minus a machine's output.

    It may be slow, so call it outside the lock.
    """
    columns = ("id", "worker", "answer", "hit__topic", "hit__subject", "hit__payload", "signals")
    found = list(_unscored(campaign, numbers).order_by("ended_at", "id").values_list(*columns)[:most])
    chains = {chain.pk: chain for chain in rows.among(Chain, "id", [row[3] for row in found])}
    scored = {}
    for pk, worker, answer, number, parent, payload, counts in found:
        sentence = scored[pk] = measured(campaign, chains[number], answer["text"], parent, payload["input"])
        sentence.campaign_id, sentence.assignment_id, sentence.worker_id = campaign.pk, pk, worker
        sentence.entry = entry.of(sentence.text, counts)
    for chain, output in machine_chains.unscored(campaign, numbers)[:most] if campaign.has_machines else ():
        parent, shown = (output.hit.subject, output.hit.payload["input"]) if output.hit else (0, chain.source)
        chains[chain.pk], scored[-output.pk] = chain, measured(campaign, chain, output.text, parent, shown)
    if scored and campaign.meaning_check:
        model = meaning_trial.load(campaign)  # if it cannot load, the chain waits and the dashboard says why
        pairs = [(chains[sentence.chain_id].source, sentence.text) for sentence in scored.values()]
        for sentence, score in zip(scored.values(), model.scores(pairs), strict=True):
            sentence.meaning, sentence.flagged = score, score < meaning.threshold(meaning_trial.model_name(campaign))
            sentence.meaning_signature = model.signature
        meaning_trial.keep(campaign)
    return scored


def measured(campaign: Campaign, chain: Chain, text: str, parent: int, shown: str) -> Sentence:
    """`shown` is what was rewritten: the text of `parent`, or the source if that is 0."""
    kept = slot_values.of(campaign, chain)
    wording = kept.wording(text)
    from_source = scoring.divergence(kept.wording(chain.source), wording)
    if campaign.metric == Campaign.Metric.NOVELTY:
        ranking = variety.novelty(campaign, chain, parent, wording)
    elif campaign.measure_from == Campaign.MeasureFrom.PARENT and parent:
        ranking = getattr(scoring.divergence(kept.wording(shown), wording), METRICS[campaign.metric])
    else:
        ranking = getattr(from_source, METRICS[campaign.metric])
    return Sentence(
        chain_id=chain.pk,
        parent_id=parent or None,
        text=text,
        key=verdicts.key_of(chain, text),
        pinc=from_source.pinc,
        bleu_divergence=from_source.bleu_divergence,
        lesk_divergence=from_source.lesk_divergence,
        length_ratio=len(scoring.tokenize(text)) / max(len(scoring.tokenize(chain.source)), 1),
        score=ranking,
        lacks_details=campaign.guard_details and details.lacks_details(chain.source, text, campaign.language),
        signature=from_source.signature + ("|values:out" if kept.kept else ""),
    )


def save(scored: dict[int, Sentence]) -> None:
    """Under the lock, as another process may have scored the same paraphrases."""
    saved = {sentence.assignment_id for sentence in rows.among(Sentence, "assignment_id", list(scored))}
    parents = rows.among(Sentence, "id", [each.parent_id for each in scored.values() if each.parent_id])
    round_of = {parent.pk: parent.round for parent in parents}
    for pk, sentence in scored.items():
        sentence.round = round_of.get(sentence.parent_id or 0, 0) + 1
        if pk > 0 and pk not in saved:
            rows.insert(sentence)
        elif pk < 0 and (output := Output.objects.filter(pk=-pk, sentence=None)).exists():
            output.update(sentence=rows.insert(sentence))
