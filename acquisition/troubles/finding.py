"""What finders take, give and share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from acquisition.models import Study
from acquisition.studies.sitting_sizes import Sizing, Tasks

MOST_COUNTED = 1000


class Words(NamedTuple):
    cause: str
    remedy: str
    detail: str = ""  # an error's own words


class Estimate(NamedTuple):
    """What the launch check expects of a study. Money is in millionths."""

    topics: int
    smallest_crowd: int
    probation: int  # its cost for all the workers
    low: float  # the least that the whole will cost
    high: float
    sizing: Sizing
    tasks: Tasks


def among(studies: Sequence[Study], rows: QuerySet[Any], pool: str = "pool") -> Iterable[int]:
    return rows.filter(**{f"{pool}__in": [study.pk for study in studies]}).values_list(pool, flat=True)


def unfinished(studies: Sequence[Study]) -> list[Study]:
    return [study for study in studies if study.state != Study.State.FINISHED]


def several(found: int, noun: str) -> str:
    return f"{'At least ' if found >= MOST_COUNTED else ''}{found:,} {noun}{pluralize(found)}"
