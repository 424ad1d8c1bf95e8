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
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)
    check_at = models.DateTimeField(null=True)  # when to see whether an order that Prolific took has arrived


class Payment(models.Model):
    """One worker's line in a payout, in whole cents."""

    payout = models.ForeignKey(Payout, models.CASCADE, related_name="payments")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="payments")
    rewards = models.BigIntegerField(default=0)  # for sittings
    pay = models.BigIntegerField(default=0)  # piece rates and bonuses
