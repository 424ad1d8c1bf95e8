"""The sidebar, and the tabs of a study with the pages under each, in the order of a study's life."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from acquisition.accounts import access
from acquisition.models import Campaign, Study
from hits.models import Recruiter


def _launched(study: Study) -> bool:
    return study.state != Study.State.DRAFT


def _edits(study: Study) -> bool:
    return access.allows(study, access.EDITOR)


def _steers(study: Study) -> bool:
    return _launched(study) and _edits(study)


def _can_grow(campaign: Campaign) -> bool:
    return _launched(campaign) and not campaign.drafts_only


def _awaits_prolific(study: Study) -> bool:
    if _launched(study) or not _edits(study):
        return False
    return Recruiter.objects.filter(pool=study.pk, platform=Recruiter.Platform.PROLIFIC, study_id="").exists()


class Page(NamedTuple):
    route: str
    label: str
    offered: Callable[[Any], bool] = lambda study: True  # to this researcher, in the study's present state


class Tab(NamedTuple):
    label: str
    pages: Sequence[Page]
    route: str = ""  # where it opens, if not on its first page that is offered


class Link(NamedTuple):
    label: str
    address: str
    current: bool


_RECRUITING = Tab("Recruiting", [Page("recruiting", "Ways in"), Page("questions", "Questions and comments", _edits)])
_REPORTED, _WORKERS, _GOLD = Page("reported", "Reported texts"), Page("workers", "Workers"), Page("gold", "Gold")
_PAY = Tab("Pay", [Page("pay", "Pay")])
_MANAGE = Tab(
    "Manage",
    [
        Page("team", "Team"),
        Page("notifications", "Notifications"),
        Page("log", "Log"),
        Page("ending", "Anonymise or delete", _steers),
    ],
)
TABS = {
    "campaigns": [
        Tab(
            "Set-up",
            [
                Page("setup_sources", "Sources"),
                Page("setup_texts", "Instructions"),
                Page("setup_pay", "Gold and pay"),
                Page("prolific_start", "Prolific", _awaits_prolific),
                Page("setup_launch", "Launch check"),
                Page("setup_settings", "More settings"),
                Page("machines", "Machines"),
            ],
            route="setup",
        ),
        _RECRUITING,
        Tab(
            "Results",
            [
                Page("dashboard", "Overview", _launched),
                Page("chains", "Chains", lambda study: not study.drafts_only),
                Page("chains", "Drafts", lambda study: study.drafts_only),
            ],
        ),
        Tab("Quality", [Page("review", "Close votes"), _REPORTED, Page("stalls", "Stalled tasks"), _WORKERS, _GOLD]),
        _PAY,
        Tab(
            "Corpus",
            [
                Page("corpus", "Download"),
                Page("top_up", "Top up", _can_grow),
                Page("add_round", "Add a round", lambda study: _can_grow(study) and _edits(study) and not study.closed),
                Page("find_text", "Correct a text", _steers),
            ],
        ),
        _MANAGE,
    ],
    "jobs": [
        Tab("Set-up", [Page("job_setup", "Set-up")]),
        _RECRUITING,
        Tab("Results", [Page("job", "Overview"), Page("job_pairs", "Pairs")]),
        Tab("Quality", [_WORKERS, _GOLD, _REPORTED]),
        _PAY,
        _MANAGE,
    ],
}
FRONT_PAGES = {"campaigns": "dashboard", "jobs": "job"}


def rows(study: Study, here: str) -> tuple[list[Link], list[Link]]:
    """The tabs, and the current tab's pages if it has several. `here` is a page's route, or else a tab's label."""

    def link(label: str, route: str, current: bool) -> Link:
        return Link(label, reverse(route, args=[study.PLURAL, study.slug]), current)

    tabs, pages = [], []
    for tab in TABS[study.PLURAL]:
        offered = [page for page in tab.pages if page.offered(study)]
        current = here in (tab.label, tab.route, *(page.route for page in tab.pages))
        tabs.append(link(tab.label, tab.route or offered[0].route, current))
        if current and len(offered) > 1:
            pages = [link(page.label, page.route, page.route == here) for page in offered]
    return tabs, pages


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    def item(title: str, icon: str, route: str) -> dict[str, Any]:
        link = reverse(route)
        return {"title": title, "icon": icon, "link": link, "active": request.path == link}

    items = [
        item("Campaigns and jobs", "account_tree", "home"),
        item("New campaign", "add_circle", "new_campaign"),
        item("New annotation job", "rate_review", "new_job"),
        item("Describe a corpus", "query_stats", "describe"),
        item("Your account", "mail", "account"),
        item("API tokens", "key", "tokens"),
        item("API reference", "code", "api-docs"),
    ]
    if getattr(request.user, "is_superuser", False):
        items.append(item("Researchers", "group", "admin:auth_user_changelist"))
    return [{"items": items}]
