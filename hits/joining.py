"""Becoming a worker. A browser's secret cookie is all the account there is."""

import hashlib
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from hits import gold, leasing, rows, trust
from hits.errors import Refused
from hits.locking import locked
from hits.models import Hit, Pool, Worker

# Counted for the pool and not by address, so a classroom behind one address is like any other crowd.
MOST_JOINS_A_MINUTE = 1000


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def find(pool: Pool, secret: str) -> Worker | None:
    return rows.first(Worker, "pool_id = %s AND token = %s", pool.pk, digest(secret))


def join(pool: Pool, secret: str, *, simulated: bool = False) -> Worker:
    """Record consent, and lease a first task unless practice comes before it. Joining again changes nothing."""
    with locked(pool.pk) as pool:
        if worker := find(pool, secret):
            return worker
        recent = Worker.objects.filter(pool=pool.pk, joined_at__gte=timezone.now() - timedelta(minutes=1))
        if recent.count() >= MOST_JOINS_A_MINUTE:
            raise Refused(_("Too many people are joining at once. Please try again in a minute."))
        token = digest(secret)
        worker = Worker(
            pool_id=pool.pk, token=token, person=token[:32], consent_id=pool.wording_id, simulated=simulated
        )
        worker.trust = trust.deserved(pool, worker)
        if pool.uses_gold and gold.units(pool.pk, Hit.Role.PRACTICE).exists():
            worker.practice_step = 0
        worker.save()
        leasing.lease_next(pool, worker)
        return worker
