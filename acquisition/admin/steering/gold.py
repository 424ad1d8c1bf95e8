"""The gold of a campaign or a job."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.models import Study
from acquisition.steering import exclusions, units
from hits.trust import gold

PAGE = 50


def gold_units(request: pages.Request, study: Study) -> HttpResponse:
    records = units.worst_first(study)
    in_use = sum(record.unit.open for record in records)
    context = {
        "records": Paginator(records, PAGE).get_page(request.GET.get("page")),
        "in_use": in_use,
        "harvested": sum(record.unit.open and bool(record.unit.basis) for record in records),
        "too_few": study.state != Study.State.DRAFT and study.uses_gold and in_use < max(study.gold_min_seen, 1),
    }
    return pages.show(request, "workbench/steering/gold.html", "Gold", study, "gold", **context)


def retire(request: pages.Request, study: Study, pk: int) -> HttpResponse:
    unit = get_object_or_404(gold.dealt_units(study.pk), pk=pk)
    if request.method != "POST":
        (record,) = units.records([unit])
        return pages.show(request, "workbench/steering/retire.html", "Retire a gold unit", study, "gold", record=record)
    outcome = exclusions.retire(study, unit, request.user)
    messages.success(request, f"The unit is retired. Workers regraded: {outcome.workers}.")
    for names, text in (
        (outcome.returned, "No longer excluded, so their answers count again"),
        (outcome.excluded, "Now excluded, as they miss too much of the other gold"),
        (outcome.held, "Back under the probation minimum but kept excluded, as they have missed too many to pass it"),
    ):
        if names:
            more = f" and {len(names) - 10} more, whom the log names" if len(names) > 10 else ""
            messages.warning(request, f"{text}: {', '.join(names[:10])}{more}.")
    return redirect(pages.url(study, "gold"))
