from django.db import models
from django.db.models import Q

from hits.models.pool import Pool


class Charge(models.Model):
    """What one call to a paid service costs a pool. See `hits.pay.charges`."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="charges")
    purpose = models.CharField(max_length=20)  # the caller's own word
    cost = models.BigIntegerField()  # while it is reserved, the most that the call can cost
    reserved_until = models.DateTimeField(null=True)  # when the call must be over; null once it is spent

    class Meta:
        # Every sweep looks for reservations that a dead process has left.
        indexes = [models.Index(name="charge_reserved", fields=["pool"], condition=Q(reserved_until__isnull=False))]
