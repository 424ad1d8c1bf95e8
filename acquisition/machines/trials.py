"""“Try it”: a few of a writer's outputs, before any is paid to be judged."""

from django.contrib.auth.models import User
from django.db.models import F

from acquisition.accounts import access
from acquisition.machines import prompts, systems, tokens
from acquisition.models import Campaign, Errand, System
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.pay import charges, money

ERRAND, OUTPUTS = "writer_trial", 3
UNDER_WAY = (Errand.State.WAITING, Errand.State.RUNNING)


def latest(writer: System) -> Errand | None:
    return (
        Errand.objects.filter(pool=writer.campaign_id, kind=ERRAND, arguments__writer=writer.pk).order_by("id").last()
    )


def request(campaign: Campaign, writer: System, user: User) -> Errand:
    """One that is under way serves for both."""
    with locked_again(campaign) as campaign:
        systems.require_open(campaign)
        if writer.dropped:
            raise Refused("This writer has been dropped.")
        if not campaign.chains.exists():
            raise Refused("There is nothing to try it on. Upload some sources first.")
        if (last := latest(writer)) and last.state in UNDER_WAY:
            return last
        access.log(campaign, user, "try_writer", system=writer.name)
        return Errand.objects.create(pool_id=campaign.pk, user=user, kind=ERRAND, arguments={"writer": writer.pk})


def begin_call(campaign: Campaign, writer: System, asked: prompts.Request) -> tokens.Reservation | None:
    cap = systems.cap(campaign, writer)
    with locked_again(campaign) as campaign:
        systems.require_open(campaign)
        if not System.objects.filter(pk=writer.pk, calls__lt=cap).update(calls=F("calls") + 1):
            raise Refused(f"It has made the {cap:,} calls that it may. Raise “Most calls” (max_calls).")
        if (most := tokens.most(writer, asked)) and not charges.affordable(campaign, most):
            raise Refused(
                f"A call may cost up to {money.to_text(most)} {campaign.currency}, which the budget does not have to "
                "spare. Raise the budget, or allow fewer tokens in a reply."
            )
        return tokens.reserve(campaign, writer, asked, tokens.TRIAL)
