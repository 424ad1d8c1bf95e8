"""Texts that workers have reported."""

from collections.abc import Iterable, Iterator, Sequence

from django.template.defaultfilters import pluralize

from acquisition.models import Study
from acquisition.troubles.finding import Words, among, several, unfinished
from hits.models import Report
from hits.work import reporting


def holding(studies: Sequence[Study]) -> Iterable[int]:
    return among(unfinished(studies), Report.objects.filter(state=Report.State.HELD))


def waiting(study: Study) -> Iterator[Words]:
    if states := list(reporting.undecided(study).values_list("state", flat=True)):
        held = 0 if study.state == Study.State.FINISHED else states.count(Report.State.HELD)
        hold = f" {held:,} {pluralize(held, 'is,are')} held, and the {study.NOUN} cannot finish until you decide."
        yield Words(
            f"Workers reported {several(len(states), 'text').lower()}.{hold if held else ''}", "Keep or retire each."
        )
