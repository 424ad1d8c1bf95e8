"""The steps of the set-up tab, and the layout that their pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from acquisition.admin import navigation, pages
from acquisition.models import Campaign

STEPS = {page.route: page.label for page in navigation.TABS["campaigns"][0].pages}


def show(request: HttpRequest, campaign: Campaign, step: str, template: str = "", **context: Any) -> HttpResponse:
    draft = campaign.state == Campaign.State.DRAFT
    template = f"workbench/setup/{template or step.removeprefix('setup_')}.html"
    return pages.show(request, template, STEPS[step], campaign, step, draft=draft, **context)
