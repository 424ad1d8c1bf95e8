"""Asking for reports on corpora, and reading them side by side. A researcher sees only their own."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from acquisition import charts
from acquisition.admin import pages, reading_form
from acquisition.admin.describing.forms import FileForm, StudyForm
from acquisition.describing.errand import UNFINISHED, ask_for_file, ask_for_study, owned
from acquisition.describing.pairs import METRIC_TITLES, Report, side_by_side
from acquisition.models import Errand
from acquisition.reading import ReadError
from hits.errors import Refused

MOST_COMPARED, MOST_LISTED = 6, 200


def start(request: HttpRequest) -> HttpResponse:
    sent = request.method == "POST"
    study_form = StudyForm(request.user, request.POST if "study" in request.POST else None)
    file_form = FileForm(request.POST, request.FILES) if sent and not study_form.is_bound else FileForm()
    form = study_form if study_form.is_bound else file_form
    if form.is_valid():
        try:
            return redirect(f"{reverse('descriptions')}?id={_ask(request, form).pk}")
        except (Refused, ReadError) as error:
            form.add_error(None, str(error))
    return pages.show(
        request,
        "workbench/describing/describe.html",
        "Describe a corpus",
        study_form=study_form,
        file_form=file_form,
        errands=owned(request.user).order_by("-pk")[:MOST_LISTED],
        most_compared=MOST_COMPARED,
    )


def _ask(request: HttpRequest, form: StudyForm | FileForm) -> Errand:
    given = form.cleaned_data
    if isinstance(form, StudyForm):
        return ask_for_study(
            request.user, form.studies[given["study"]], negatives=given["negatives"], models=given["models"]
        )
    return ask_for_file(
        request.user,
        given["file"].name,
        given["file"].read(),
        language=given["language"],
        second=given["second"].read() if given["second"] else b"",
        aligned=given["aligned"],
        group_column=given["group_column"],
        models=given["models"],
        **reading_form.posted(request, "PAIRS"),
    )


def reports(request: HttpRequest) -> HttpResponse:
    ids = list(dict.fromkeys(request.GET.getlist("id")))
    if not 1 <= len(ids) <= MOST_COMPARED:
        messages.error(request, f"Tick 1 to {MOST_COMPARED} reports to see them side by side.")
        return redirect("describe")
    if not all(pk.isdecimal() and len(pk) < 19 for pk in ids):
        raise Http404("There is no such report.")
    errands = [get_object_or_404(owned(request.user), pk=pk) for pk in ids]
    done = [errand.result for errand in errands if errand.result]
    return pages.show(
        request,
        "workbench/describing/reports.html",
        "Corpus report",
        unready=[errand for errand in errands if not errand.result],
        reports=done,
        sections=side_by_side(done),
        charts=_charts(done),
    )


def _charts(found: list[Report]) -> list[charts.Chart]:
    """Shares and not counts, so that corpora of any size compare."""
    spreads = {title: [r["metrics"][key] for r in found] for key, title in METRIC_TITLES.items()}
    spreads |= {f"Words in a {side}": [r["lengths"][side] for r in found] for side in ("source", "paraphrase")}
    draw = charts.bars if len(found) <= 2 else charts.lines
    return [
        draw(
            title,
            [charts.Series(r["name"], _shares(spread)) for r, spread in zip(found, summaries, strict=True)],
            x=f"{title} (start of each band)",
            y="Share of pairs",
            percent=True,
            height=160,
        )
        for title, summaries in spreads.items()
        if any(summaries)
    ]


def _shares(spread: Report | None) -> list[charts.Point]:
    if not spread:
        return []
    bins = zip(spread["histogram"]["edges"][:-1], spread["histogram"]["counts"], strict=True)
    return [charts.Point(f"{low:g}", count / spread["count"]) for low, count in bins]


def progress(request: HttpRequest, pk: int) -> JsonResponse:
    errand = get_object_or_404(owned(request.user), pk=pk)
    return JsonResponse({"progress": errand.progress, "finished": errand.state not in UNFINISHED})


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    errand = get_object_or_404(owned(request.user), pk=pk)
    if request.method != "POST":
        return pages.show(request, "workbench/describing/delete_report.html", "Delete a report", errand=errand)
    errand.delete()
    messages.success(request, "The report was deleted.")
    return redirect("describe")
