"""Queueing what is due on Prolific. The rows say what that is, so an errand that dies is simply queued again."""

from django.utils import timezone

from acquisition.background import errands
from acquisition.models import Errand
from hits.models import Payout
from hits.pay import autopilot_permission, payees


def schedule() -> None:
    payees.forget_paid()
    ordered = Payout.objects.filter(check_at__lte=timezone.now()).values_list("pool", flat=True)
    for kind, pools in (("autopilot", set(autopilot_permission.due())), ("bonuses", set(ordered))):
        in_hand = Errand.objects.filter(kind=kind, pool__in=pools).values_list("pool", flat=True)
        for pool_id in pools.difference(in_hand):
            errands.schedule(pool_id, kind)
