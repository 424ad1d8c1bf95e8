from django.db import models

from hits.models.pool import Pool
from hits.models.worker import Worker


class Payout(models.Model):
    """Amounts that are set aside to be paid together. Until it is cancelled, no other payout holds them."""

    class State(models.TextChoices):
        READY = "ready", "To be paid"
        SENDING = "sending", "Being sent"
        UNKNOWN = "unknown", "Outcome unknown"
        PAID = "paid", "Paid"
        CANCELLED = "cancelled", "Not paid"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="payouts")
    through_prolific = models.BooleanField(default=False)
    batch_id = models.CharField(max_length=64, blank=True)  # Prolific's
    state = models.CharField(max_length=10, choices=State, default=State.READY)
    total = models.BigIntegerField()
    charge = models.BigIntegerField(null=True)  # Prolific's price for the batch, with its fee and VAT
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)
    check_at = models.DateTimeField(null=True)  # when to see whether an order that Prolific took has arrived


class Payment(models.Model):
    """One worker's line in a payout, in whole cents."""

    payout = models.ForeignKey(Payout, models.CASCADE, related_name="payments")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="payments")
    rewards = models.BigIntegerField(default=0)  # for sittings
    pay = models.BigIntegerField(default=0)  # piece rates and bonuses


class Payee(models.Model):
    """The id of an erased person who is still owed pay. The row goes once they have been paid."""

    worker = models.OneToOneField(Worker, models.CASCADE, related_name="payee")
    sealed_id = models.TextField()


class Bill(models.Model):
    """What Prolific charges beyond the cost booked on a pool's tasks, sittings and bonuses, as last read."""

    pool = models.OneToOneField(Pool, models.CASCADE, related_name="bill")
    place = models.BigIntegerField(default=0)  # its price with the fee and VAT, while the reward is `priced_reward`
    priced_reward = models.BigIntegerField(null=True)
    all_bonuses = models.BigIntegerField(default=0)  # that Prolific has paid, wherever they were ordered
    all_bonuses_cost = models.BigIntegerField(default=0)  # the same, with the fee

    spent = models.BigIntegerField(default=0)  # part of the pool's; negative where the real fee is lower
    rewards = models.BigIntegerField(default=0)  # of `spent`: for people with no rewarded sitting, such as decliners
    bonuses = models.BigIntegerField(default=0)  # of `spent`: those paid on Prolific's own site
    reserved = models.BigIntegerField(default=0)  # for decliners, whom Prolific pays unless they are reviewed
    over_budget = models.BigIntegerField(default=0)  # left out of `spent` and `reserved`, as it does not fit

    strays = models.PositiveIntegerField(default=0)  # the places that `rewards` and `reserved` are for
    undecided = models.PositiveIntegerField(default=0)  # submissions that await review with no reward due here
    timed_out = models.PositiveIntegerField(default=0)  # finished here, and only Prolific's own site can approve them
