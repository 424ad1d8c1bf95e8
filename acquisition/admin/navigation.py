"""The sidebar, and each type of study's tabs as (URL name, label)."""

from typing import Any

from django.http import HttpRequest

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
    def item(title: str, icon: str, link: str) -> dict[str, Any]:
        return {"title": title, "icon": icon, "link": link, "active": request.path == link}

    items = [
        item("Campaigns and jobs", "account_tree", "/admin/"),
        item("New campaign", "add_circle", "/admin/new-campaign/"),
        item("New annotation job", "rate_review", "/admin/new-job/"),
        item("Describe a corpus", "query_stats", "/admin/describe/"),
        item("Your account", "mail", "/admin/account/"),
        item("API tokens", "key", "/admin/tokens/"),
        item("API reference", "code", "/api/v1/docs/"),
    ]
    if getattr(request.user, "is_superuser", False):
        items.append(item("Researchers", "group", "/admin/auth/user/"))
    return [{"items": items}]
