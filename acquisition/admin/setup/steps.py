"""The steps of the set-up tab, and the layout that their pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from acquisition.admin import pages
from acquisition.models import Campaign

STEPS = {
    "setup_sources": "Sources",
    "setup_texts": "Instructions",
    "setup_pay": "Gold and pay",
    "setup_launch": "Launch check",
    "setup_settings": "All settings",
}


def show(request: HttpRequest, campaign: Campaign, step: str, template: str = "", **context: Any) -> HttpResponse:
    draft = campaign.state == Campaign.State.DRAFT
    steps = [(label, pages.url(campaign, name), name == step) for name, label in STEPS.items()]
    template = f"workbench/setup/{template or step.removeprefix('setup_')}.html"
    return pages.show(request, template, STEPS[step], campaign, "setup", steps=steps, draft=draft, **context)
