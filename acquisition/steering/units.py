"""How often each gold unit is answered wrongly."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q

from acquisition.campaigns.gold import kind_of
from acquisition.models import Study
from hits.models import Assignment, Hit
from hits.trust import gold, harvest, regrading
from scoring.intervals import share_interval


@dataclass(frozen=True)
class Record:
    """A unit with its grades. A retired one has none."""

    unit: Hit
    seen: int = 0
    missed: int = 0

    @property
    def kind(self) -> str:
        return kind_of(self.unit)

    @property
    def is_retired(self) -> bool:
        return regrading.is_retired(self.unit)

    @property
    def is_on_trial(self) -> bool:
        return harvest.is_on_trial(self.unit)

    @property
    def miss_rate(self) -> float | None:
        return self.missed / self.seen if self.seen else None

    @property
    def surely_missed(self) -> float:
        """The low end of the miss rate's 95% interval, so that one miss in one does not top the list."""
        interval = share_interval(self.missed, self.seen)
        return (interval and interval.low) or 0


def records(units: Sequence[Hit]) -> list[Record]:
    grades = Assignment.objects.filter(gold__in=units).values_list("gold")
    counts = grades.annotate(seen=Count("gold_correct"), missed=Count("gold", filter=Q(gold_correct=False)))
    by_unit = {pk: numbers for pk, *numbers in counts}
    return [Record(unit, *by_unit.get(unit.pk, ())) for unit in units]


def worst_first(study: Study) -> list[Record]:
    """All of a study's gold, the retired units last."""
    found = records(list(gold.dealt_units(study.pk)))
    return sorted(found, key=lambda each: (each.is_retired, -each.surely_missed, not each.unit.open, -each.seen))
