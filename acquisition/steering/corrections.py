"""Mending a paraphrase's text. Its votes, its status and its meaning score stay those of the text as it was written."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

import scoring
from acquisition.accounts import access
from acquisition.campaigns import candidate_checks, machine_chains, new_sentences, payloads
from acquisition.campaigns.utterances import slot_values
from acquisition.models import Campaign, Sentence
from acquisition.steering import chains, exclusions
from hits.errors import Refused
from hits.models import Hit
from hits.trust import gold

_FOLLOWING = ("pinc", "bleu_divergence", "lesk_divergence", "length_ratio", "score", "signature", "lacks_details")
_OUT = (Sentence.Status.DUPLICATE, Sentence.Status.WITHDRAWN)


def correctable(campaign: Campaign) -> QuerySet[Sentence]:
    return machine_chains.corpus(campaign).filter(worker__withdrawn_at=None).exclude(status__in=_OUT)


def editor(sentence: Sentence) -> str | None:
    """Who made the correction that stands."""
    return sentence.corrections.latest("id").editor if sentence.corrected_from else None


def correct(
    campaign: Campaign, sentence: Sentence, text: str | None, user: User | None, was: str | None = None
) -> Sentence:
    """None undoes the correction, and so does the text as it was written. `was` is the text that the editor saw."""
    with chains.changing(campaign, sentence.chain_id) as campaign:
        sentence = Sentence.objects.select_related("chain", "worker").get(pk=sentence.pk)
        if sentence.worker and sentence.worker.withdrawn_at:
            raise Refused("Its writer has withdrawn or been erased, so this text is in no file.")
        if sentence.chain.system_id and not campaign.drafts_only:
            raise Refused("A machine's text is compared with people's as it was written, so it cannot be corrected.")
        written = sentence.as_written
        text = written if text in (None, written) else _checked(campaign, sentence, text or "")
        if text == sentence.text:
            return sentence
        if was is not None and was != sentence.text:
            raise Refused("Nothing was done: someone has changed this text since the page was opened.")
        if text != written:
            for unit in gold_to_retire(campaign, sentence):
                exclusions.retire_under_lock(campaign, unit, user)
            sentence.corrections.create(text=text, editor=user.username if user else "")
        shown = sentence.assignment.hit.payload["input"] if sentence.assignment else sentence.chain.source
        scored = new_sentences.measured(campaign, sentence.chain, text, sentence.parent_id or 0, shown)
        Sentence.objects.filter(pk=sentence.pk).update(
            text=text,
            corrected_from="" if text == written else written,
            **{name: getattr(scored, name) for name in _FOLLOWING},
        )
        verb = "undo_correction" if text == written else "correct"
        access.log(campaign, user, verb, chain=sentence.chain.original_id or sentence.chain_id, paraphrase=sentence.pk)
    return Sentence.objects.get(pk=sentence.pk)


def _checked(campaign: Campaign, sentence: Sentence, text: str) -> str:
    """As a worker's form would store it. Taboo words are not looked at: they only steer writers."""
    chain = sentence.chain
    if sentence.status in _OUT:
        raise Refused(f"Its status is {sentence.status}, so it is no part of the corpus.")
    text = slot_values.plain(campaign, text)
    if not scoring.tokenize(text):
        raise ValidationError({"text": "Give the corrected text. To take a paraphrase out, overrule its verdict."})
    if scoring.tokenize(text) == scoring.tokenize(chain.source):
        raise ValidationError({"text": "That would make it a copy of the source."})
    text, fault = candidate_checks.as_a_worker(text, payloads.to_write(campaign, chain, chain.source))
    if fault:
        raise ValidationError({"text": fault})
    key = scoring.identity_key(text)
    if key != scoring.identity_key(sentence.as_written):  # or its own duplicates would be in the way
        for other in chain.sentences.exclude(pk=sentence.pk).order_by("id"):
            is_its_copy = other.status == Sentence.Status.DUPLICATE and key == scoring.identity_key(sentence.text)
            if key in map(scoring.identity_key, {other.text, other.as_written}) and not is_its_copy:
                raise ValidationError({"text": f"That would make it a duplicate of paraphrase {other.pk}."})
    return text


def gold_to_retire(campaign: Campaign, sentence: Sentence) -> list[Hit]:
    """A unit that wants a yes for the faulty text would fail the workers who spot the fault."""
    units = gold.units(campaign.pk).filter(subject=sentence.pk, open=True)
    return [unit for unit in units if unit.expected and unit.expected["answer"]]
