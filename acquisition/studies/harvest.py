"""Keeping a campaign supplied with gold from its own settled questions, in the background.

`Pool.harvest_due` is the revision at which to look again, so a harvest follows the work and not the clock. Whatever
asks for a new look at a whole chain, as an exclusion or a ruling does, sets it to 0: every unit is then reviewed.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from acquisition.campaigns import settled
from acquisition.models import WRITE, Campaign, Study
from acquisition.studies import retiring
from hits.db.locking import locked_again, needs_lock
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Worker
from hits.trust import gold, harvest, runs
from hits.trust.harvest import Basis, Stage

LIVE = 200  # units, shared evenly among the kinds and their two sides
SPARE_YES = 10  # units that expect yes, beyond those that expect no
FEW_LEFT, REFILL = 6, 10  # a judge with fewer units of a side left gets so many new ones, in place of the oldest
FEWEST_MISSES, MOST_MISSED = 2, 0.25  # by good judges, to retire a unit
_SOONEST, _LATEST = 40, 800  # revisions between harvests: a young campaign has little gold, a busy one little time
_BUSIEST, _PRESENT = 20, timedelta(minutes=30)


def is_due(study: Study) -> bool:
    harvests = isinstance(study, Campaign) and study.harvest_gold and study.gold_rate > 0
    return harvests and study.harvest_due <= study.revision


def due() -> QuerySet[Campaign]:
    harvesting = Campaign.objects.filter(harvest_gold=True, gold_rate__gt=0).exclude(state=Campaign.State.DRAFT)
    return harvesting.filter(harvest_due__lte=F("revision"))


def tend(campaign: Campaign) -> None:
    with locked_again(campaign) as campaign:
        everything = campaign.harvest_due == 0
        if not is_due(campaign) or (everything and campaign.changes.filter(subject=None, failures=0).exists()):
            return  # another process was quicker, or the verdicts are about to change
        # Saved first: retiring a unit may exclude somebody, which asks for another review.
        campaign.harvest_due = campaign.revision + min(max(campaign.revision // 8, _SOONEST), _LATEST)
        campaign.save(update_fields=["harvest_due"])
        _retire_missed(campaign)
        _review(campaign, everything)
        if campaign.state != Campaign.State.FINISHED:
            _replenish(campaign)
        gold.reshuffle(campaign)  # also for the units whose trial has ended since the last harvest


def _units(campaign: Campaign) -> QuerySet[Hit]:
    return gold.units(campaign.pk, Hit.Role.HARVEST).exclude(basis__stage=Stage.STRUCK.value)


def _basis(unit: Hit) -> Basis:
    assert unit.basis is not None
    return unit.basis


@needs_lock
def _retire_missed(campaign: Campaign) -> None:
    """Only good judges' misses count, or a few who say yes to everything would retire the units that catch them."""
    grades = Assignment.objects.filter(gold__in=_units(campaign))
    missed = grades.filter(gold_correct=False).values_list("gold", "worker__trust", "worker__gold_run")
    misses = Counter(unit for unit, trust, run in missed if harvest.is_good_judge(trust, run))
    if doubted := sorted(unit for unit, count in misses.items() if count >= FEWEST_MISSES):
        passed = Assignment.objects.filter(gold__in=doubted, gold_correct=True, counted=True)
        passes = Counter(passed.values_list("gold", flat=True))
        for pk in doubted:
            if misses[pk] > MOST_MISSED * (misses[pk] + passes[pk]):
                retiring.retire_under_lock(campaign, Hit.objects.get(pk=pk), None, why="good judges missed it")


@needs_lock
def _review(campaign: Campaign, everything: bool) -> None:
    """Bring units in line with their real questions. Between full reviews, only those in open chains can change."""
    grades = Assignment.objects.filter(gold=OuterRef("pk"), gold_correct__isnull=False)
    active = Q(open=True) | Q(basis__stage=Stage.WAITING.value)
    units = _units(campaign).annotate(graded=Exists(grades)).defer("payload")
    if everything:
        found = list(units.filter(active | Q(graded=True)))
    else:
        found = [unit for unit in units.filter(active) if not unit.open or _basis(unit)["audience"] is not None]
    if not found:
        return
    originals = Hit.objects.filter(pk__in=[_basis(unit)["original"] for unit in found]).defer("payload")
    items = {item.hit.pk: item for item in settled.read(campaign, list(originals))}
    answers, _ = settled.answers([unit.pk for unit in found])
    misses = Assignment.objects.filter(gold__in=found, gold_correct=False).values_list("gold", "worker__gold_run")
    in_a_run = {unit for unit, run in misses if runs.has_failed(campaign, run)}
    for unit in found:
        basis = _reviewed(unit, items[_basis(unit)["original"]], answers[unit.pk], unit.pk in in_a_run)
        if basis["stage"] == Stage.STRUCK and unit.graded:
            retiring.retire_under_lock(campaign, unit, None, why="the verdict that it came from no longer stands")
        elif basis != unit.basis and _basis(unit)["stage"] != Stage.RESTING:
            unit.basis, unit.open = basis, basis["stage"] == Stage.LIVE
            unit.save(update_fields=["basis", "open"])


def _reviewed(unit: Hit, item: settled.Item, answers: Sequence[settled.Vote], in_a_run: bool) -> Basis:
    """Whoever agreed with the unit as gold backs it too, so that one voter's exclusion need not undo its grades.

    Doubt strikes a unit, unless it is `in_a_run` of misses that excluded somebody. Their other misses bear it out, and
    striking it would let them back in with all their votes, so it stands until it is overturned.
    """
    backers = sorted({vote.worker for vote in [*item.votes, *answers] if vote.answer == unit.expected})
    against = sum(vote.answer != unit.expected for vote in item.votes)
    in_doubt = against or len(backers) < min(2, len(_basis(unit)["backers"]))
    overturned = item.is_ruled_against(unit.expected or {}) or (against > len(backers) and not item.hit.open)
    if overturned or (in_doubt and not in_a_run):
        stage = Stage.STRUCK
    elif item.hit.open or item.hit.held:
        stage = Stage.WAITING
    else:
        stage = Stage.RESTING if in_doubt or unit.given_up or item.hit.given_up or item.is_set_aside else Stage.LIVE
    return _based_on(item, stage, backers)


def _based_on(item: settled.Item, stage: Stage, backers: list[int]) -> Basis:
    barred = sorted({*item.barred, *backers})
    return Basis(original=item.hit.pk, stage=stage.value, backers=backers, barred=barred, audience=item.audience)


@needs_lock
def _replenish(campaign: Campaign) -> None:
    kinds = [kind for kind in campaign.kinds if kind != WRITE]
    share = LIVE // (2 * len(kinds))
    live = list(gold.units(campaign.pk, Hit.Role.HARVEST).filter(open=True).defer("payload"))
    present = campaign.workers.filter(trust=Worker.Trust.TRUSTED, seen_at__gte=timezone.now() - _PRESENT)
    judges, latest = list(present.order_by("-gold_seen", "id")[:_BUSIEST]), settled.latest(campaign)
    new: list[Hit] = []
    for kind in kinds:
        most = share
        for side in (False, True):
            units = [unit for unit in live if (unit.kind, KINDS[kind].side(unit.expected)) == (kind, side)]
            short = [judge for judge in judges if _left(units, judge) < FEW_LEFT]
            items = settled.fresh(campaign, latest, kind, side) if short or len(units) < most else []
            picked = _pick(items, most - len(units), short)
            new += [_unit(item) for item in picked]
            for unit in units[: max(len(units) + len(picked) - most, 0)] if picked else ():
                unit.open, _basis(unit)["stage"] = False, Stage.RESTING
                unit.save(update_fields=["open", "basis"])
            most = min(share, len(units) + len(picked) + SPARE_YES)
    Hit.objects.bulk_create(new)


def _left(units: Sequence[Hit], judge: Worker) -> int:
    dealt = set(map(abs, judge.gold_dealt))
    unseen = (_basis(unit) for unit in units if unit.pk not in dealt)
    return sum(judge.pk not in basis["barred"] and harvest.admits(basis["audience"], judge) for basis in unseen)


def _pick(items: Sequence[settled.Item], room: int, short: Sequence[Worker]) -> Sequence[settled.Item]:
    """As many as there is room for. If that is few, a refill for the judges who are running out."""
    if room >= REFILL or not short:
        return items[: max(room, 0)]
    return [item for item in items if any(map(item.is_for, short))][:REFILL]


def _unit(item: settled.Item) -> Hit:
    """Its page is the real one, as it has the same payload."""
    real = item.hit
    return Hit(
        pool_id=real.pool_id,
        role=Hit.Role.HARVEST,
        origin=harvest.ORIGIN,
        kind=real.kind,
        payload=real.payload,
        subject=real.subject,
        authors=real.authors,
        reveals=real.reveals,
        from_topic=real.topic,
        expected=item.votes[0].answer,
        basis=_based_on(item, Stage.LIVE, sorted(vote.worker for vote in item.votes)),
    )
