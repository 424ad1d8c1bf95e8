"""How often each gold unit is answered wrongly."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q

from acquisition.models import Study
from hits.models import Assignment, Hit
from hits.trust import gold
from scoring.intervals import share_interval


@dataclass(frozen=True)
class Record:
    """A unit with its grades. A retired one has none."""

    unit: Hit
    seen: int = 0
    missed: int = 0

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
    found = records(list(gold.units(study.pk)))
    return sorted(found, key=lambda record: (not record.unit.open, -record.surely_missed, -record.seen))
