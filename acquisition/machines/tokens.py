"""What a writer's calls cost. Each reserves the most that it can, and is settled by the usage in its reply."""

import json
import math
import unicodedata
from datetime import timedelta
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Sum

from acquisition.machines.prompts import Request
from acquisition.models import Campaign, System
from hits.db.locking import needs_lock
from hits.models import Charge, Hit
from hits.pay import charges, money

WRITING, TRIAL = "writing", "trial"  # the purposes of charges
MILLION = 10**6
TEMPLATE_TOKENS = 256  # for the roles and the preamble that a server puts round the messages
_GRACE_SECONDS = 30  # from a call's time-out until its process is taken for dead


class Usage(NamedTuple):
    """Tokens. None stands for a count that is not known."""

    prompt: int | None = None
    completion: int | None = None


FREE, UNKNOWN = Usage(0, 0), Usage()


class Limit(NamedTuple):
    prompt: int
    completion: int


class Reservation(NamedTuple):
    writer: System  # as it was at the call, whose prices hold even if they are changed meanwhile
    limit: Limit
    charge: Charge


def limit(writer: System, request: Request) -> Limit:
    """No token is shorter than a byte, though some tokenizers first spell out signs such as ½."""
    sent = request.prompt + request.text + json.dumps(request.settings)
    size = max(len(form.encode(errors="replace")) for form in (sent, unicodedata.normalize("NFKC", sent)))
    return Limit(size + TEMPLATE_TOKENS + writer.prompt_overrun, writer.max_tokens + writer.completion_overrun)


def price(writer: System, prompt: float, completion: float) -> Fraction:
    """In millionths, unrounded."""
    return (Fraction(prompt) * writer.input_price + Fraction(completion) * writer.output_price) / MILLION


def most(writer: System, request: Request) -> int:
    return min(math.ceil(price(writer, *limit(writer, request))), money.LARGEST)


def for_people_first(campaign: Campaign, writer: System, source: int, *, after: int = 0) -> int:
    """What people would need for the chains that they have not begun, up to and with the one numbered `source`.

    A writer is much faster than they are, and would otherwise spend the budget on sources that they then never reach.
    """
    if campaign.budget is None or not writer.is_priced or not (each := money.topic_cost(campaign)):
        return 0
    unstarted = Hit.objects.filter(pool=campaign.pk, queue=Hit.Queue.START, ticket__isnull=False)
    return each * unstarted.filter(topic__gt=after, topic__lte=source).count()


@needs_lock
def reserve(campaign: Campaign, writer: System, request: Request, purpose: str) -> Reservation | None:
    """None for a writer without prices."""
    if not writer.is_priced:
        return None
    lasting = timedelta(seconds=writer.timeout_seconds + _GRACE_SECONDS)
    charge = charges.reserve(campaign, purpose, most(writer, request), lasting)
    return Reservation(writer, limit(writer, request), charge)


@needs_lock
def settle(campaign: Campaign, reservation: Reservation, usage: Usage) -> int:
    """Says what the call has cost."""
    writer, limits, charge = reservation
    now = System.objects.filter(pk=writer.pk).first() or writer  # a draft's may have been deleted
    prompt, completion = (allowed if used is None else used for used, allowed in zip(usage, limits, strict=True))
    # What one call was rounded up by is taken off the next, so that the sum is the provider's to the millionth.
    owed = price(writer, prompt, completion) - Fraction(now.rounded_up, MILLION)
    cost = math.ceil(owed)
    if not charges.settle(campaign, charge, min(cost, money.LARGEST)):
        return charge.cost
    over_prompt = _overrun(writer.prompt_overrun, prompt, limits.prompt)
    over_completion = _overrun(writer.completion_overrun, completion, limits.completion)
    System.objects.filter(pk=writer.pk).update(
        rounded_up=int((cost - owed) * MILLION),
        prompt_overrun=max(now.prompt_overrun, over_prompt),
        completion_overrun=max(now.completion_overrun, over_completion),
    )
    return min(cost, money.LARGEST)


def _overrun(allowed_for: int, used: int, limit: int) -> int:
    return allowed_for + used - limit if used > limit else 0


@needs_lock
def spend_unanswered(campaign: Campaign, purpose: str) -> None:
    """Spend what a process that died left reserved. Call it before the first call of a background run."""
    left = charges.reserved().filter(purpose=purpose) | charges.overdue()
    for charge in left.filter(pool=campaign.pk):
        charges.settle(campaign, charge, charge.cost)


@needs_lock
def charge_earlier_calls(campaign: Campaign, writer: System) -> None:
    """Those that were made before it had any price were not free: they are charged at the first that it is given."""
    if not writer.is_priced:
        return
    unpriced = writer.outputs.filter(cost=None).exclude(prompt_tokens=None, completion_tokens=None)
    outputs, exact, total = list(unpriced.only("prompt_tokens", "completion_tokens", "system")), Fraction(0), 0
    for output in outputs:
        exact += price(writer, output.prompt_tokens or 0, output.completion_tokens or 0)
        output.cost = min(math.ceil(exact), money.LARGEST) - total
        total += output.cost
    writer.outputs.bulk_update(outputs, ["cost"], batch_size=500)
    if total:
        charges.spend_unreserved(campaign, WRITING, total)


def spent_on_trials(campaign: Campaign) -> int:
    trials = campaign.charges.filter(purpose=TRIAL, reserved_until=None)
    return trials.aggregate(cost=Sum("cost", default=0))["cost"]
