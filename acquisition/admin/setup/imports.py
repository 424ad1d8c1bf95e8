"""A campaign's sources: the list, the upload and its preview."""

import re
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from acquisition import reading
from acquisition.admin import pages, reading_form
from acquisition.admin.setup import forms, next_step, steps
from acquisition.campaigns import drafts, sources
from acquisition.campaigns.utterances import slot_values, source_columns, suggestions
from acquisition.models import Campaign, Upload
from acquisition.reading import outcome, read_options
from acquisition.recruiting.prolific import start
from acquisition.setup import launch_check, presets, uploads
from acquisition.studies import lifecycle
from hits.errors import Refused

PAGE = 50
SAMPLE = 8


def _numbers(values: list[str]) -> set[int]:
    return {int(number) for value in values for number in re.findall(r"[0-9]{1,18}", value)}


def listing(request: pages.Request, campaign: Campaign) -> HttpResponse:
    if "import" in request.GET:
        return _record(request, campaign)
    form = forms.SourcesForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        if form.upload:
            return redirect(pages.url(campaign, "setup_import", uploads.hold(campaign, request.user, *form.upload).pk))
        form.add_error(None, "Choose a file, or paste some sentences.")
    after = max(_numbers(request.GET.getlist("after")), default=0)
    chains = list(campaign.chains.filter(id__gt=after).order_by("id")[: PAGE + 1])
    return steps.show(
        request,
        campaign,
        "setup_sources",
        form=form,
        chains=chains[:PAGE],
        total=campaign.chains.count(),
        drafts=drafts.count(campaign) if campaign.drafts_only else 0,
        after=after,
        next_step=next_step.after(campaign, "setup_sources"),
        following=chains[PAGE - 1].pk if len(chains) > PAGE else None,
        imports=campaign.imports.defer("lines").order_by("-id"),
        waiting=uploads.waiting(campaign, request.user),
    )


@require_POST
def remove(request: pages.Request, campaign: Campaign) -> HttpResponse:
    ids = None if "all" in request.POST else _numbers(request.POST.getlist("source"))
    if ids == set():
        raise Refused("Tick the sources to remove.")
    messages.success(request, f"Sources removed: {sources.remove(campaign, ids, request.user):,}.")
    return redirect(pages.url(campaign, "setup_sources"))


def preview(request: pages.Request, campaign: Campaign, number: int) -> HttpResponse:
    """The choices travel with the form, so what is imported is what was shown."""
    try:
        upload = uploads.get(campaign, request.user, number)
    except Refused as error:
        messages.warning(request, str(error))
        return redirect(pages.url(campaign, "setup_sources"))
    if "discard" in request.POST:
        upload.delete()
        return redirect(pages.url(campaign, "setup_sources"))
    given = request.POST if request.method == "POST" else request.GET
    controls = reading_form.ReadingForm(given, read_options.SOURCES)
    options = controls.options()
    choices: dict[str, Any] = {name: bool(given.get(name)) for name in ("first_sentence", "keep_duplicates")}
    context: dict[str, Any] = {"upload": upload, "controls": controls, **choices}
    context["adjusted"] = bool(options) or any(choices.values())
    try:
        found = reading.read_sources(bytes(upload.content), name=upload.name, **options)
    except reading.ReadError as error:
        table = _first_rows(upload, options)
        _offer(controls, table.columns if table else [])
        if error.option == "sheet":
            controls.offer("sheet", error.choices)
        return steps.show(request, campaign, "setup_sources", "import", error=error, table=table, **context)

    if "adopt" in request.POST and _adopt(request, campaign, found):
        campaign.refresh_from_db()
    fitted, changes, found, suggestion = _fitted(campaign, found, given.get("main_column"))
    keep = _numbers(given.getlist("keep"))
    screen = partial(sources.screen, fitted, found.rows, **choices)
    if request.POST.keys() & {"import", "import_all"}:
        keep = {row.line for row in found.rows} if "import_all" in given else keep
        return _confirm(request, campaign, changes, upload, screen(keep=keep), found.read_as)
    screened = screen()
    passed, skipped = [item for item in screened if not item.reason], [item for item in screened if item.reason]
    keepable = {item.row.line for item in skipped if item.can_keep}
    page = Paginator(skipped, PAGE).get_page(given.get("page"))
    _offer(controls, found.columns)
    controls.show_assumed(found.read_as)
    context |= {
        "table": _as_table(found, [item.row for item in screened[:SAMPLE]]),
        "chosen": found.column or "Text",
        "read_as": found.read_as,
        "assumed": outcome.describe(found.read_as),
        "advice": sources.advice(screened),
        "gaps": sources.gaps(fitted, screened),
        "fits": _fits(fitted, found),
        "accented": _accented(found),
        "suggestion": suggestion,
        "can_fit": suggestion and (_is_unused(campaign) or campaign.slots == "none" != suggestion.slots),
        "unit": found.unit,
        "passed": len(passed) + len(keep & keepable),
        "filtered": len(keepable),
        "at_most": len(passed) + len(keepable),
        "skipped": page,
        "keep": keep,
        "kept_elsewhere": " ".join(map(str, keep - {item.row.line for item in page})),
    }
    return steps.show(request, campaign, "setup_sources", "import", **context)


def _suggested(campaign: Campaign, found: reading.Sources, column: str | None) -> suggestions.Suggestion | None:
    """With the column that the researcher picked, if the page was sent with one."""
    suggestion = suggestions.suggest(campaign, found.rows)
    if suggestion and column is not None:
        return suggestion._replace(column=column if column in suggestion.columns else "")
    return suggestion


def _is_unused(campaign: Campaign) -> bool:
    """Its settings can follow a file without stranding any source."""
    return campaign.state == Campaign.State.DRAFT and not campaign.chains.exists()


def _adopt(request: pages.Request, campaign: Campaign, found: reading.Sources) -> bool:
    suggestion = _suggested(campaign, source_columns.fit(campaign, found), request.POST.get("main_column"))
    if suggestion and suggestion.preset:
        values = presets.fitted(suggestion.preset, suggestion.slots, suggestion.column)
        lifecycle.update(campaign, presets.resized(campaign, values), request.user)
        messages.success(request, f"The campaign is now set up for {suggestion.material}, and fitted to this file.")
    elif suggestion and _is_unused(campaign):
        lifecycle.update(campaign, presets.resized(campaign, suggestion.settings(campaign)), request.user)
        messages.success(request, "The settings are fitted to this file.")
    elif suggestion and suggestion.slots != "none" and campaign.slots == Campaign.Slots.NONE:
        lifecycle.update(campaign, {"slots": suggestion.slots}, request.user)
        messages.success(request, "Slot markup is on.")
    return suggestion is not None


def _fitted(
    campaign: Campaign, found: reading.Sources, column: str | None
) -> tuple[Campaign, dict[str, Any], reading.Sources, suggestions.Suggestion | None]:
    """The campaign as the import will leave it, the changes that make it so, and the file as it will be stored."""
    found = source_columns.fit(campaign, found)
    suggestion, fitted, changes = _suggested(campaign, found, column), copy(campaign), {}
    if suggestion and not suggestion.preset and _is_unused(campaign):
        changes = (suggestion if suggestion.column else suggestion._replace(wanted="")).settings(campaign)
        if campaign.slots == Campaign.Slots.NONE:  # brackets may be plain text: only the button turns slots on
            changes.pop("slots", None)
        vars(fitted).update(changes)
        found = source_columns.fit(fitted, found)
    elif suggestion and not suggestion.preset and suggestion.column:
        found = source_columns.fit(campaign, found, {suggestion.column: suggestion.wanted})
    return fitted, changes, found, suggestion


def _fits(campaign: Campaign, found: reading.Sources) -> str:
    """What the campaign takes from this file, in words."""
    said = [f"The texts are in the column “{found.column}”."] * bool(found.column)
    for columns, who in ((campaign.context_columns, "Writers and judges"), (campaign.judge_columns, "Only judges")):
        if shown := [f"“{name}”" for name in columns if name in found.columns]:
            said.append(f"{who} see {', '.join(shown)}.")
    if (
        campaign.slots != "none"
        and slot_values.syntax_of([row.marked or row.text for row in found.rows[:1000]]) != "none"
    ):
        said.append("Every paraphrase must keep the marked slot values.")
    return " ".join(said + ["Every paraphrase must keep the numbers."] * campaign.keep_numbers)


def _accented(found: reading.Sources) -> list[tuple[int, str]]:
    """If the code page had to be guessed or named: the first line to have each letter that depends on it."""
    shown, seen = [], set[str]()
    for row in () if found.read_as.get("encoding", "utf").lower().startswith(("utf", "ascii")) else found.rows:
        for cell in (row.text, row.ref, *row.extra.values()):
            if not cell.isascii() and (new := [char for char in cell if char > "\x7f" and char not in seen]):
                start = max(0, cell.index(new[0]) - 100)
                shown.append((row.line, cell[start : start + 300]))
                seen.update(shown[-1][1])
        if len(shown) >= 2 * SAMPLE:
            break
    return shown


def _offer(controls: reading_form.ReadingForm, columns: list[str]) -> None:
    if columns:
        controls.offer("column", columns)
        controls.offer("id_column", columns, or_none=True)


def _as_table(found: reading.Sources, first: list[reading.SourceRow]) -> reading.Table:
    columns, rows = found.columns or ["Text"], []
    for row in first:
        cells = row.extra | {found.read_as.get("id_column") or "": row.ref, found.column or "Text": row.text}
        rows.append(reading.Row(row.line, [cells.get(column, "") for column in columns]))
    return reading.Table(columns, rows)


def _first_rows(upload: Upload, options: dict[str, Any]) -> reading.Table | None:
    """What can be shown of a file while a question about it is open."""
    read = partial(reading.read_table, bytes(upload.content), name=upload.name, limit=SAMPLE)
    given = read_options.given(options, read_options.TABLE)
    try:
        return read(**given)
    except reading.ReadError as error:
        with suppress(reading.ReadError):
            given["header"] = False
            return read(**given) if error.option == "header" else None
    return None


def _confirm(
    request: pages.Request,
    campaign: Campaign,
    changes: dict[str, Any],
    upload: Upload,
    screened: list[sources.Screened],
    read_as: reading.ReadAs,
) -> HttpResponse:
    if all(item.reason for item in screened):
        raise Refused("Every line would be skipped. Pick another column, or tick the sentences to keep.")
    if changes:
        campaign = lifecycle.update(campaign, presets.resized(campaign, changes), request.user)
    done = sources.add(campaign, screened, request.user, name=upload.name, read_as=read_as)
    upload.delete()
    if start.is_untouched(campaign):
        start.suit(campaign, launch_check.check(campaign, request.user).suggested_sitting, request.user)
    where = " The Sources page lists them." if done["skipped"] else ""
    said = f"Sources imported: {done['added']:,}. Lines skipped: {len(done['skipped']):,}.{where}"
    messages.add_message(request, reading_form.level(done), said)
    messages.warning(request, sources.gaps(campaign, screened))  # an empty message is dropped
    goes_on = campaign.state == Campaign.State.DRAFT and not campaign.drafts_only  # drafts are uploaded beside sources
    return redirect(pages.url(campaign, next_step.after(campaign, "setup_sources") if goes_on else "setup_sources"))


def _record(request: pages.Request, campaign: Campaign) -> HttpResponse:
    """How one file was read, and every line of it that was skipped."""
    record = get_object_or_404(campaign.imports, pk=max(_numbers(request.GET.getlist("import")), default=0))
    page = Paginator(record.lines, 4 * PAGE).get_page(request.GET.get("page"))
    assumed = outcome.describe(record.read_as)
    return steps.show(request, campaign, "setup_sources", "skipped", record=record, skipped=page, assumed=assumed)
