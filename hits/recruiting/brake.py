"""Stops admitting newcomers while money goes to them and no accepted work follows. See docs/recruiting.md.

It looks only at gold, verdicts and withdrawals, never at speed. Invited people are known to the researcher, and are
left out.
"""

import math
from typing import NamedTuple

from hits import events
from hits.db.locking import needs_lock
from hits.models import Pool, Worker
from hits.pay import money

MOST_LOST = 8  # newcomers who were excluded, withdrew or were stopped from writing
MOST_UNPROVEN = 50  # newcomers who have passed nothing, as they leave before probation ends or verdicts come
SHARE_OF_BUDGET = 0.25
_SHARE_TRUSTED = 0.2  # a run of newcomers is bad although a few in it pass, as guessers do by luck
_LATEST = 200


class Run(NamedTuple):
    """The latest newcomers who have done a task."""

    people: int = 0
    unproven: int = 0  # those who have not passed, or whose texts fail; the other figures are of them
    lost: int = 0
    withdrawn: int = 0
    graded: int = 0
    missed: int = 0
    cost: int = 0
    texts: int = 0  # those that wait for judges, and the rejected ones that no accepted text makes up for
    rejected: int = 0
    in_turn: int = 0  # writers of such texts who were gone before the next came, like one person who clears cookies


def _with(run: Run, pool: Pool, worker: Worker, following: Worker | None) -> Run:
    rejected = math.ceil(max(-worker.writing_credit, 0)) if worker.writing_ruling is not True else 0
    if worker.has_passed and not rejected:
        return run._replace(people=run.people + 1)
    texts, pay = rejected + len(worker.waiting_texts), worker.earned
    # To withdraw counts like missing every gold question of a probation.
    graded, missed = (10, 10) if worker.withdrawn_at else (worker.gold_seen, worker.gold_missed)
    if worker.has_passed:  # their votes are good work
        graded, missed, pay = 0, 0, min(texts * money.price(pool, "paraphrase"), pay)
    cost = money.with_fee(pool, pay + worker.rewards)
    lost, withdrawn = not worker.may_write, bool(worker.withdrawn_at)
    in_turn = texts > 0 and (following is None or worker.seen_at <= following.joined_at)
    mine = Run(1, 1, lost, withdrawn, graded, missed, cost, texts, rejected, in_turn)
    return Run(*map(sum, zip(run, mine, strict=True)))


def _is_bad(pool: Pool, run: Run) -> bool:
    if not run.cost or run.people - run.unproven > _SHARE_TRUSTED * run.people:
        return False
    with_one_more = run.cost + run.cost / run.unproven
    is_dear = pool.budget is not None and run.unproven > 1 and with_one_more > SHARE_OF_BUDGET * pool.budget
    has_failed = run.missed > pool.gold_max_miss * run.graded or 2 * run.rejected > run.texts
    if not has_failed and run.withdrawn < run.unproven:
        return is_dear and 2 * run.in_turn > run.unproven  # a class that writes together just waits for its judges
    return is_dear or run.lost >= MOST_LOST or run.unproven >= MOST_UNPROVEN


def bad_run(pool: Pool) -> Run | None:
    """The longest run that is reason to brake. People on whom a researcher has ruled are no evidence."""
    newcomers = Worker.objects.filter(pool=pool.pk, pk__gt=pool.brake_after, done__gt=0, ruling=None)
    latest = newcomers.exclude(way=Worker.Way.INVITATION).order_by("-id")
    run, bad, following = Run(), None, None
    for worker in latest.defer("cursors", "gold_dealt")[:_LATEST]:
        run, following = _with(run, pool, worker, following), worker
        bad = run if _is_bad(pool, run) else bad
    return bad


@needs_lock
def review(pool: Pool) -> None:
    """Put the brake on, or take it off if its reason has gone, as when a faulty gold unit is retired."""
    run = bad_run(pool) if pool.spent and pool.state != Pool.State.FINISHED else None
    brake = "" if run is None else Pool.Brake.WITHDRAWALS if 2 * run.withdrawn > run.unproven else Pool.Brake.GOLD
    if bool(brake) != bool(pool.brake):
        pool.brake = brake
        pool.save(update_fields=["brake"])
        if brake:
            events.begin(pool.pk, events.Kind.BRAKED, explanation(pool))
        else:
            events.end(pool.pk, events.Kind.BRAKED)


@needs_lock
def release(pool: Pool) -> None:
    """Admit people again. Only those who come from now on can put the brake back on."""
    pool.brake = ""
    pool.brake_after = Worker.objects.filter(pool=pool.pk).order_by("id").values_list("id", flat=True).last() or 0
    pool.save(update_fields=["brake", "brake_after"])
    events.end(pool.pk, events.Kind.BRAKED)


def explanation(pool: Pool) -> str:
    run = bad_run(pool)
    stopped = "Nobody new is let in, except by invitation."
    if run is None:
        return stopped
    what = "withdrew" if pool.brake == Pool.Brake.WITHDRAWALS else "failed gold or have not passed it"
    if pool.brake != Pool.Brake.WITHDRAWALS and run.texts:
        what = "failed gold, or wrote texts that were rejected or are still unjudged"
    cost = money.in_words(pool, run.cost)
    return f"{stopped} Of the last {run.people} newcomers, {run.unproven} {what}. So far they have cost {cost}."
