"""Prolific in four fields, and the one button that launches a study and starts its autopilot."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from acquisition.admin import pages
from acquisition.admin.forms import report
from acquisition.admin.recruiting.forms import ConfirmationForm
from acquisition.admin.recruiting.start_form import StartForm
from acquisition.config import public_address
from acquisition.models import Campaign, Study
from acquisition.recruiting import ways_in
from acquisition.recruiting.prolific import remote_study, start
from acquisition.setup import launch_check
from acquisition.studies import lifecycle
from acquisition.studies.sitting_sizes import FAIR_HOURLY
from hits.errors import Refused
from hits.models import Recruiter
from hits.recruiting.prolific import account, names
from hits.recruiting.prolific.client import ProlificError


@sensitive_post_parameters("token")
def four_fields(request: pages.Request, study: Study) -> HttpResponse:
    recruiter = start.recruiter_of(study)
    if recruiter and recruiter.study_id:  # its terms are Prolific's now
        return redirect(pages.url(study, "prolific"))
    check = launch_check.check(study, request.user)
    minutes = check.suggested_sitting.minutes if check.suggested_sitting else start.MINUTES
    form = StartForm(request.POST if request.method == "POST" else None, study, minutes)
    in_set_up = isinstance(study, Campaign) and study.state == Study.State.DRAFT
    try:
        if form.is_valid():
            goes_on = _save(request, study, form)
            return redirect(pages.url(study, "setup_launch" if in_set_up and goes_on else "prolific_start"))
    except ValidationError as error:
        report(form, error)
    except (Refused, ProlificError) as error:
        form.add_error(None, str(error))
    context: dict[str, Any] = {"form": form, "recruiter": recruiter, "check": check, "in_set_up": in_set_up}
    context |= {"address_warning": public_address.warning(), "platforms": Recruiter.Platform.choices}
    tab = "prolific_start" if in_set_up else "recruiting"
    return pages.show(request, "workbench/recruiting/start.html", "Prolific", study, tab, **context)


@contextmanager
def _beside(field: str) -> Iterator[None]:
    """Where the form shows Prolific's refusal."""
    try:
        yield
    except ProlificError as error:
        raise ValidationError({field: str(error)}) from None


def _save(request: pages.Request, study: Study, form: StartForm) -> bool:
    """False if the currency turned out to be another, so that the researcher has to see the amounts again."""
    values, user = form.values(), request.user
    is_first = not start.choose(study, user).sealed_token
    currency = values["currency"]
    if values.get("token"):
        with _beside("token"):
            theirs = remote_study.set_token(study, values["token"], user).currency
        form.note_token()
        can_follow = not study.is_frozen("currency") and "currency" not in form.changed_data
        currency = theirs if is_first and can_follow and theirs in FAIR_HOURLY else currency
    audience = start.Audience(*(values[name] for name in start.Audience._fields))
    prolific = account.client(start.choose(study, user))
    with _beside("countries"):
        prolific.screeners(audience.countries, [])
    with _beside("languages"):
        prolific.screeners([], audience.languages)
    # In full, so that the offer shows how a code was read.
    countries = list(dict.fromkeys(map(names.country, audience.countries)))
    languages = list(dict.fromkeys(map(names.language, audience.languages)))
    start.set_audience(study, audience._replace(countries=countries, languages=languages), user)
    lifecycle.update(study, {"budget": values["cap"], "currency": currency}, user)
    terms = start.terms(values["hourly"], values["minutes"])
    ways_in.set_recruiter(study, {"enabled": True, **terms}, user)
    if currency != values["currency"]:
        messages.warning(
            request, f"Your Prolific account pays in {currency}. Check the rate and the cap in that currency."
        )
    return currency == values["currency"]


@require_POST
def launch(request: pages.Request, study: Study) -> HttpResponse:
    form = ConfirmationForm(request.POST)
    if not form.is_valid():
        raise Refused("Nothing was started. Tick the box to allow the spending.")
    try:
        start.launch(study, form.cleaned_data["amount"], request.user)
    except ProlificError as error:
        raise Refused(f"The autopilot was not started, and nothing was bought. {error}") from None
    messages.success(
        request, "The autopilot is on. It publishes the study on Prolific and pays people, up to your cap."
    )
    return redirect(pages.url(study))
