"""The dashboard: is the money turning into a good corpus?"""

from datetime import timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.reports import gain, pictures
from acquisition.admin.reports.chains import STATES
from acquisition.campaigns import machine_chains
from acquisition.campaigns.new_sentences import METRICS
from acquisition.models import Campaign
from acquisition.reports import agreement, comparison_table, completion, pace, shapes, snapshots
from acquisition.steering import top_ups
from acquisition.troubles.listing import with_links
from scoring import breakdown

# What each step of the funnel loses: the status of those paraphrases, if they have one, and the words for them.
LOSSES = {
    "kept": ("withdrawn", "withdrawn"),
    "distinct": ("duplicate", "duplicate"),
    "judged": ("", "with no verdict on grammar"),
    "grammatical": ("ungrammatical", "ungrammatical"),
    "judged_meaning": ("", "with no verdict on meaning"),
    "equivalent": ("not_equivalent", "not equivalent"),
}
_MOST_GROUPS = 20
USUAL_STATES = ("open", "finished", "no_survivor")  # listed even while no chain is in them


def dashboard(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state == Campaign.State.DRAFT:
        return redirect(pages.url(campaign, "setup"))
    snapshot = snapshots.of_campaign(campaign)
    context: dict[str, Any] = {
        "snapshot": snapshot,
        "troubles": with_links(campaign),
        "on_autopilot": top_ups.has_autopilot(campaign),
    }
    if report := snapshot.figures:
        context |= _figures(campaign, report) | _comparison(request, campaign, report)
    return pages.show(request, "workbench/reports/dashboard.html", "Results", campaign, "dashboard", **context)


def _figures(campaign: Campaign, report: shapes.Report) -> dict[str, Any]:
    column, left = METRICS[campaign.charted_metric], pace.time_left(campaign, report)
    steps = pictures.steps(report, grammar=campaign.check_grammar)
    return {
        "report": report,
        "gain": gain.context(report) if report["gain"] else None,
        "simulated": pictures.is_simulated(report),
        "reached": [(row["round"], shapes.divergence(row, column)) for row in report["rounds"] if row["averaged"]],
        "audits": snapshots.of_findings(campaign),
        "left": left,
        "ends_at": left["seconds"] and timezone.now() + timedelta(seconds=min(left["seconds"], 10**9) + 60),
        "percent_done": _percent(report),
        **_with_machines(report),
        "drafts": _drafts(campaign, report) if campaign.drafts_only else None,
        "on_machines": (on_machines := Decimal(report["cost"].get("machines", 0))),
        "on_people": Decimal(report["cost"]["spent"]) - on_machines,
        "steps": [
            (step, label, count, before - count, *LOSSES.get(step, ("", "")))
            for (_, _, before), (step, label, count) in pairwise([steps[0], *steps])
        ],
        "funnel": pictures.funnel(report, grammar=campaign.check_grammar),
        "diversity": _diversity(report),
        "systems": comparison_table.table(campaign, report) if _can_compare(campaign, report) else None,
        "differences": comparison_table.differences(campaign, report) if "systems" in report else None,
        "agreements": {kind: found for kind, found in report["agreement"].items() if kind in campaign.judged_on},
        "blind": _blind(report),
        "asks_twice": agreement.asks_twice(campaign),
        "lengths": pictures.lengths(report),
        "table": [
            (row, [(shapes.divergence(row, name), row["intervals"][name]) for name in METRICS.values()])
            for row in report["rounds"]
        ],
        "states": [
            (state, STATES[state], n) for state in STATES if (n := report["chains"][state]) or state in USUAL_STATES
        ],
    }


def _can_compare(campaign: Campaign, report: shapes.Report) -> bool:
    """Before any draft is scored, the table would say that there are none."""
    return "systems" in report and (not campaign.drafts_only or any(side["written"] for side in report["systems"]))


def _blind(report: shapes.Report) -> dict[str, int]:
    """The texts of later rounds, and those of them whose writer had not seen the source."""
    later = report["rounds"][1:]
    written = sum(row["written"] for row in later)
    return {"written": written, "texts": written - sum(row["saw_source"] for row in later)}


def _drafts(campaign: Campaign, report: shapes.Report) -> dict[str, Any]:
    """The headline of a campaign in which nobody writes."""
    sides = report.get("systems", [])[1:]
    accepted = sum(side["accepted"] for side in sides)
    # The report knows a draft only once the background work has scored it.
    scored, uploaded = sum(side["written"] for side in sides), machine_chains.usable_outputs(campaign).count()
    coming = 0 if campaign.state == Campaign.State.FINISHED else max(uploaded - scored, 0)
    return {
        "accepted": accepted,
        "uploaded": uploaded,
        "pending": sum(side["statuses"]["pending"] for side in sides) + coming,
        "cost_of_each": Decimal(report["cost"]["spent"]) / accepted if accepted else None,
    }


def _percent(part: shapes.Completion) -> int:
    return int(round(part["progress"] * 100, 7))


def _with_machines(report: shapes.Report) -> dict[str, Any]:
    """What the headline says of people's and machines' work together."""
    if "systems" not in report:
        return {"chains": report["chains"], "all_chains": report["sources"], "pending": report["statuses"]["pending"]}
    sides = report["systems"]
    chains = completion.together([sides[0], report["machines"]])["chains"]
    return {
        "chains": chains,
        "all_chains": sum(chains.values()),
        "pending": sum(side["statuses"]["pending"] for side in sides),
        "people_done": _percent(sides[0]),
        "machines_done": _percent(report["machines"]),
    }


def _diversity(report: shapes.Report) -> dict[str, Any] | None:
    if "diversity" not in report:
        return None
    rows, notes = breakdown.labelled(report["diversity"], _MOST_GROUPS)
    return {"rows": rows, "notes": notes}


def _comparison(request: HttpRequest, campaign: Campaign, report: shapes.Report) -> dict[str, Any]:
    others = access.visible(Campaign, request.user).exclude(pk=campaign.pk).exclude(state=Campaign.State.DRAFT)
    choices = list(others.order_by("-pk"))
    other = next((one for one in choices if one.slug == request.GET.get("compare")), None)
    theirs = snapshots.of_campaign(other).figures if other else None
    return {
        "others": choices,
        "other": other,
        "other_waits": other and not theirs,
        "divergence": pictures.divergence(campaign, report, (other, theirs) if other and theirs else None),
    }
