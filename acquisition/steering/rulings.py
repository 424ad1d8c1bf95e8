"""A researcher's word on a paraphrase: overruling its votes, making it gold, deciding a HIT that waits."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from acquisition.accounts import access
from acquisition.campaigns import gold as campaign_gold
from acquisition.campaigns import majority
from acquisition.models import GRAMMAR, Campaign, Chain, Sentence
from acquisition.steering import chains, exclusions, queues
from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.models import Hit
from hits.trust import gold
from hits.work import leasing


def texts(campaign: Campaign) -> QuerySet[Sentence]:
    """What can be ruled on: people's paraphrases and machines'."""
    return Sentence.objects.filter(Q(campaign=campaign.pk) | Q(chain__system__campaign=campaign.pk))


def rule(campaign: Campaign, sentence: Sentence, kind: str, answer: bool | None, user: User | None) -> None:
    """Answer a question in place of the crowd. None hands it back to the votes.

    Gold that was made from another answer is retired, or it would fail the workers who agree with this one.
    """
    with chains.changing(campaign, sentence.chain_id) as campaign:
        _rule(campaign, sentence, kind, answer)
        for unit in campaign_gold.outdated_by(campaign, sentence, kind, answer):
            exclusions.retire_under_lock(campaign, unit, user)
        detail = {"chain": sentence.chain_id, "paraphrase": sentence.pk, "kind": kind}
        if answer is None:
            access.log(campaign, user, "undo_ruling", **detail)
        else:
            access.log(campaign, user, "overrule", **detail, answer=answer)


def _rule(campaign: Campaign, sentence: Sentence, kind: str, answer: bool | None) -> None:
    Sentence.objects.filter(pk=sentence.pk).update(**{f"{kind}_ruling": answer})
    revived(campaign, sentence, answer).update(end="")


def revived(campaign: Campaign, sentence: Sentence, answer: bool | None) -> QuerySet[Chain]:
    """The paraphrase's chain, if this ruling may give it the survivor that it lacks. If not, planning ends it again."""
    if answer is False or campaign.closed:
        return Chain.objects.none()
    writers = Chain.objects.filter(system__dropped=False).exclude(system__base_url="")
    able = chains.reopenable(campaign) if sentence.campaign_id else writers
    barren = able.filter(end__in=[Chain.End.NO_SURVIVOR, Chain.End.SKIPPED])
    # One that lost its survivors after it had finished would start its retry. Planning alone puts that one right.
    return barren.filter(pk=sentence.chain_id, round=sentence.round).exclude(chains.EMPTIED)


def gold_obstacle(campaign: Campaign, chain: Chain) -> str | None:
    """Why this chain's paraphrases cannot become gold just now."""
    if not campaign.uses_gold:
        return "Gold is off in this campaign, so no worker would see the unit."
    if campaign.independence == Campaign.Independence.FRESH_EYES and not chain.end:
        return "With fresh eyes, gold would show this chain's text to its later writers. Wait until the chain ends."
    if campaign.guards_answers and not chain.end:
        return "Gold would show this chain's later writers what only judges may see. Wait until the chain ends."
    return None


def make_gold(
    campaign: Campaign, sentence: Sentence, kind: str, answer: bool, user: User | None, explanation: str = ""
) -> Hit:
    """Rule on a question, and ask it of other workers as gold. The paraphrase's author never gets it."""
    with chains.changing(campaign, sentence.chain_id) as campaign:
        chain = campaign.chains.get(pk=sentence.chain_id)
        if obstacle := gold_obstacle(campaign, chain):
            raise Refused(obstacle)
        if campaign.workers.filter(sentences=sentence.pk).exclude(withdrawn_at=None).exists():
            raise Refused("Its writer has withdrawn or been erased, so this text may be shown to nobody.")
        if Sentence.objects.filter(pk=sentence.pk).exclude(corrected_from="").exists():
            raise Refused("An editor has corrected this text, and gold is made only from texts as they were written.")
        new = campaign_gold.from_ruling(
            campaign, chain, Sentence.objects.get(pk=sentence.pk), kind, answer, explanation
        )
        unit = gold.units(campaign.pk).latest("id") if gold.add(campaign, [new]) == [True] else _revive(campaign, new)
        unit.subject, unit.from_topic = sentence.pk, chain.pk
        unit.reveals = sentence.round if unit.kind == GRAMMAR else 0
        unit.save(update_fields=["subject", "from_topic", "reveals"])
        _rule(campaign, sentence, kind, answer)
        access.log(
            campaign, user, "make_gold", chain=chain.pk, paraphrase=sentence.pk, kind=kind, answer=answer, unit=unit.pk
        )
    return unit


@needs_lock
def _revive(campaign: Campaign, new: gold.Unit) -> Hit:
    """Use a retired unit again, as after an undo. Its old grades stay struck, and nobody is dealt it twice."""
    same = [unit for unit in gold.given_units(campaign.pk).filter(kind=new.kind) if unit.payload == new.payload]
    if any(unit.open for unit in same):
        raise Refused("This question is already a gold unit. See Quality › Gold.")
    unit = next(unit for unit in same if unit.expected == new.expected)
    unit.open, unit.explanation, unit.origin, unit.authors = True, new.explanation, new.origin, list(new.authors)
    unit.save(update_fields=["open", "explanation", "origin", "authors"])
    gold.reshuffle(campaign)
    return unit


def decide(campaign: Campaign, hit: Hit, user: User | None) -> bool | None:
    """Settle an open HIT on the answers in hand, and return the majority, which becomes a ruling.

    A writing HIT, or one without a majority, is given up: its chain goes on with what it has.
    """
    assert hit.topic is not None
    with chains.changing(campaign, hit.topic) as campaign:
        hit = Hit.objects.get(pk=hit.pk)
        if not hit.open:
            raise Refused("This task needs no more answers, so there is nothing to decide.")
        (votes,) = queues.in_hand([hit])
        decided = None
        if votes.yes != votes.no:
            sentence = Sentence.objects.get(pk=hit.subject)
            for question, decided in majority.rulings(campaign, sentence, hit.kind, votes.answers).items():
                _rule(campaign, sentence, question, decided)
        if decided is None:
            leasing.give_up(campaign, hit)
        access.log(campaign, user, "decide_task", chain=hit.topic, task=hit.pk, kind=hit.kind, answer=decided)
    return decided
