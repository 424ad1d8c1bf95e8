"""How much work is on offer to people who have yet to come."""

from collections import Counter

from django.db.models import F, QuerySet, Sum

from hits.models import Hit, Pool
from hits.pay import money
from hits.recruiting import sittings


def in_started_topics(pool: Pool) -> QuerySet[Hit]:
    """The HITs of started topics that have a free seat, in the order in which workers get them."""
    return Hit.objects.filter(pool=pool.pk, ticket__isnull=False, queue__lt=Hit.Queue.START).order_by("queue", "ticket")


def unstarted_topics(pool: Pool) -> QuerySet[Hit]:
    return Hit.objects.filter(pool=pool.pk, ticket__isnull=False, queue=Hit.Queue.START)


def free_by_kind(pool: Pool) -> Counter[str]:
    """The free seats in started topics, and in as many new ones as the budget could finish."""
    started = in_started_topics(pool).order_by().values_list("kind").annotate(free=Sum(F("seats") - F("taken")))
    seats = Counter(dict(started))
    unstarted = unstarted_topics(pool)
    if first := unstarted.order_by("ticket").first():
        topics = unstarted.count()
        if pool.budget is not None and (cost := money.topic_cost(pool)):
            spare = pool.budget - pool.committed - pool.earmarked + money.prepaid(pool)
            topics = min(topics, max(spare, 0) // cost)
        seats[first.kind] += topics * first.seats
    return seats


def sittings_left(pool: Pool) -> float:
    """What the open sittings will still do, in whole sittings: two that are half done count as one."""
    return sum(each.share_left(each.worker.done) for each in sittings.under_way(pool).select_related("worker"))


def claimable(pool: Pool) -> QuerySet[Hit]:
    """The HITs with a free seat, less those that would start a topic which the budget may not finish."""
    hits = Hit.objects.filter(pool=pool.pk, ticket__isnull=False)
    return hits if money.can_start_topic(pool) else hits.filter(queue__lt=Hit.Queue.START)
