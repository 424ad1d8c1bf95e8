"""The sidebar, and each type of study's tabs as (URL name, label)."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

TABS = {
    "campaigns": [
        ("dashboard", "Dashboard"),
        ("chains", "Chains"),
        ("review", "Review"),
        ("workers", "Workers"),
        ("gold", "Gold"),
        ("recruiting", "Recruiting"),
        ("pay", "Pay"),
        ("machines", "Machines"),
        ("corpus", "Corpus"),
        ("setup", "Set-up"),
        ("team", "Team"),
        ("notifications", "Notifications"),
        ("log", "Log"),
    ],
    "jobs": [
        ("job", "Results"),
        ("job_pairs", "Pairs"),
        ("workers", "Workers"),
        ("gold", "Gold"),
        ("recruiting", "Recruiting"),
        ("pay", "Pay"),
        ("job_setup", "Set-up"),
        ("team", "Team"),
        ("notifications", "Notifications"),
        ("log", "Log"),
    ],
}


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
