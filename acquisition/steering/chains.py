"""Ending a chain, and giving every chain another round."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from acquisition.accounts import access
from acquisition.campaigns import estimates, machine_chains, method, reconciling, rounds
from acquisition.models import Campaign, Chain, Sentence
from acquisition.studies import lifecycle
from hits import changes, states
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Hit
from hits.pay import money
from hits.trust import gold

EMPTIED = Q(end=Chain.End.NO_SURVIVOR, attempt=1)  # it had finished, and then lost its survivors


@contextmanager
def changing(campaign: Campaign, chain_id: int) -> Iterator[Campaign]:
    """Hold the lock for a change to one chain, and bring that chain up to date afterwards."""
    with locked_again(campaign) as campaign:
        if campaign.state == Campaign.State.DRAFT:
            raise Refused("The campaign has not been launched, so no chain has started.")
        yield campaign
        changes.report(campaign.pk, [chain_id])
    # A new paraphrase would load the meaning model, which belongs in the background worker.
    reconciling.reconcile(campaign, [chain_id], score=not campaign.meaning_check)


def end(campaign: Campaign, chain: Chain, user: User | None) -> None:
    """Offer no more tasks for this chain. Its paraphrases stay, and tasks under way are paid."""
    with changing(campaign, chain.pk) as campaign:
        if not machine_chains.with_peoples(campaign).filter(pk=chain.pk, end="").update(end=Chain.End.ENDED):
            raise Refused("This chain has already ended.")
        machines = chain.twins.filter(end="")  # a source that is not worth people's time is not worth judging either
        changes.report(campaign.pk, list(machines.values_list("id", flat=True)))
        machines.update(end=Chain.End.ENDED)
        access.log(campaign, user, "end_chain", chain=chain.pk)


def reopenable(campaign: Campaign) -> QuerySet[Chain]:
    """With fresh eyes, a chain whose text has become gold stays ended: any worker may have seen that text.

    So does one whose source was shown to the judges of a machine's texts.
    """
    if campaign.independence != Campaign.Independence.FRESH_EYES:
        return campaign.chains.all()
    shown = Sentence.objects.filter(pk__in=gold.units(campaign.pk).values("subject"))
    judged = machine_chains.chains(campaign).filter(held=False)
    return campaign.chains.exclude(pk__in=shown.values("chain")).exclude(pk__in=judged.values("original"))


def going_on(campaign: Campaign) -> QuerySet[Chain]:
    """The ended chains that a new round reopens. One that lost its survivors after it finished still has its retry."""
    return reopenable(campaign).filter(Q(end=Chain.End.FINISHED) | EMPTIED)


def add_round(campaign: Campaign, user: User | None, *, number: int, crowd_size: int | None = None) -> int:
    """Make round `number` the last, and say how many finished chains reopen. Naming it makes a repeat harmless."""
    with locked_again(campaign) as campaign:
        check_running(campaign)
        if number != campaign.rounds + 1:
            raise Refused(f"The last round is {campaign.rounds}, so the one to add is {campaign.rounds + 1}.")
        campaign.rounds, campaign.crowd_size = number, crowd_size or campaign.crowd_size
        _check(campaign)
        campaign.topic_cost = min(estimates.topic_cost(campaign), money.LARGEST)
        campaign.save(update_fields=["rounds", "crowd_size", "topic_cost"])
        lifecycle.reprice(campaign)
        writers = campaign.systems.filter(dropped=False).exclude(base_url="")
        machines = Chain.objects.filter(Q(end=Chain.End.FINISHED) | EMPTIED, system__in=writers)
        machines = machines.filter(Q(original__in=reopenable(campaign)) | Q(held=True))
        reopened, rewriting = going_on(campaign).update(end=""), machines.update(end="")
        _replan(campaign)
        if reopened or rewriting:
            states.reopen(campaign)
        access.log(campaign, user, "add_round", round=number, reopened=reopened)
    return reopened


def check_running(campaign: Campaign) -> None:
    if campaign.closed:
        raise Refused("The campaign is closed. Clone it to collect more.")
    if campaign.state == Campaign.State.DRAFT:
        raise Refused("The campaign has not been launched. Change its rounds in the set-up.")
    if campaign.drafts_only:
        raise Refused("Nobody writes in this campaign, so it has no further rounds.")


def _check(campaign: Campaign) -> None:
    campaign.clean_fields(exclude={field.name for field in Campaign._meta.fields} - {"rounds", "crowd_size"})
    method.check_settings(campaign)
    smallest = estimates.smallest_crowd(campaign)
    if campaign.crowd_size is not None and campaign.crowd_size < smallest:
        raise Refused(
            f"{campaign.rounds} rounds need at least {smallest} people, and the crowd size is {campaign.crowd_size}. "
            "Expect more people."
        )


def _replan(campaign: Campaign) -> None:
    """Queue every started chain for planning. The others only need more writers kept free, for fresh eyes."""
    unstarted = states.open_work(campaign.pk).filter(queue=Hit.Queue.START)
    if reserve := rounds.first_hit(campaign, Chain(source="")).reserve:
        unstarted.update(reserve=reserve)
    waiting = set(unstarted.values_list("topic", flat=True))
    numbers = machine_chains.with_peoples(campaign).order_by("id").values_list("id", flat=True)
    started = [pk for pk in numbers if pk not in waiting]
    changes.report_gradually(campaign.pk, started, machine_chains.CHAINS_A_SECOND)
