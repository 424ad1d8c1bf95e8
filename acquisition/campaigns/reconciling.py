"""Bringing chains up to date: score new paraphrases, then plan and write the difference under the lock."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import scoring
from acquisition.campaigns import rounds
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.campaign import WRITE
from hits import board, changes, rows, states
from hits.locking import locked_again
from hits.models import Assignment
from scoring import meaning

METRICS = {"pinc": "pinc", "bleu": "bleu_divergence", "lesk": "lesk_divergence"}
CHAIN_STATE = ("round", "attempt", "end")
SENTENCE_STATE = ("status", "advanced", "grammaticality_yes", "grammaticality_no", "equivalence_yes", "equivalence_no")


def reconcile(campaign: Campaign, numbers: Sequence[int], *, score: bool = True) -> None:
    """Without `score`, a chain that has new paraphrases is left for later."""
    scored = _score_new(campaign, numbers) if score else {}
    with locked_again(campaign) as campaign:
        topics = board.read(campaign.pk, numbers)
        chains = {chain.pk: chain for chain in rows.among(Chain, "id", numbers)}
        sentences = read_sentences(numbers)
        # A paraphrase that came in during scoring has a Change of its own, which brings its chain back.
        ready = [number for number in numbers if _adopt(sentences[number], topics[number], scored)]
        planned: list[Chain | Sentence] = [chains[number] for number in ready]
        planned += [sentence for number in ready for sentence in sentences[number]]
        old = {row: state(row) for row in planned}
        plans = {number: rounds.plan(campaign, chains[number], sentences[number], topics[number]) for number in ready}
        changed = [row for row, before in old.items() if state(row) != before]
        rows.update_all([row for row in changed if isinstance(row, Chain)], *CHAIN_STATE)
        rows.update_all([row for row in changed if isinstance(row, Sentence)], *SENTENCE_STATE)
        board.apply(campaign, topics, plans)
        changes.clear(campaign.pk, ready)
        states.review(campaign)


def state(row: Chain | Sentence) -> list[object]:
    """What planning may change."""
    return [getattr(row, name) for name in (CHAIN_STATE if isinstance(row, Chain) else SENTENCE_STATE)]


def read_sentences(numbers: Sequence[int]) -> dict[int, list[Sentence]]:
    sentences = defaultdict(list)
    for sentence in sorted(rows.among(Sentence, "chain_id", numbers), key=lambda sentence: sentence.pk):
        sentences[sentence.chain_id].append(sentence)
    return sentences


def _score_new(campaign: Campaign, numbers: Sequence[int]) -> dict[int, Sentence]:
    """Unsaved sentences for the paraphrases that have none yet, by assignment."""
    chains = {chain.pk: chain for chain in rows.among(Chain, "id", numbers)}
    new: Any = Assignment.objects.filter(
        hit__pool=campaign.pk, hit__topic__in=chains, hit__kind=WRITE, state=Assignment.State.SUBMITTED, sentence=None
    )
    scored = {}
    for pk, worker, answer, number, parent, payload in new.values_list(
        "id", "worker", "answer", "hit__topic", "hit__subject", "hit__payload"
    ):
        source, text = chains[number].source, answer["text"]
        from_source = scoring.divergence(source, text)
        from_parent = campaign.measure_from == Campaign.MeasureFrom.PARENT and parent
        ranked = scoring.divergence(payload["input"], text) if from_parent else from_source
        scored[pk] = Sentence(
            campaign_id=campaign.pk,
            chain_id=number,
            parent_id=parent or None,
            assignment_id=pk,
            worker_id=worker,
            text=text,
            key=scoring.token_key(text),
            pinc=from_source.pinc,
            bleu_divergence=from_source.bleu_divergence,
            lesk_divergence=from_source.lesk_divergence,
            length_ratio=len(scoring.tokenize(text)) / max(len(scoring.tokenize(source)), 1),
            score=getattr(ranked, METRICS[campaign.metric]),
            signature=from_source.signature,
        )
    if scored and campaign.meaning_check:
        model = meaning.load()  # if it cannot load, the chain waits and the dashboard says why
        pairs = [(chains[sentence.chain_id].source, sentence.text) for sentence in scored.values()]
        for sentence, score in zip(scored.values(), model.scores(pairs), strict=True):
            sentence.meaning, sentence.flagged = score, score < meaning.THRESHOLD
            sentence.meaning_signature = model.signature
    return scored


def _adopt(sentences: list[Sentence], topic: board.Topic, scored: dict[int, Sentence]) -> bool:
    """Save the chain's new sentences. False if one of its paraphrases has not been scored."""
    saved = {sentence.assignment_id for sentence in sentences}
    new = [answer.id for answer in topic.of_kind(WRITE) if answer.id not in saved]
    if any(pk not in scored for pk in new):
        return False
    round_of = {sentence.pk: sentence.round for sentence in sentences}
    for pk in new:
        scored[pk].round = round_of.get(scored[pk].parent_id or 0, 0) + 1
        sentences.append(rows.insert(scored[pk]))
    return True
