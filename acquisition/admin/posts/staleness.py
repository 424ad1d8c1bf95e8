"""A button on a page that has been open for a while must not undo what was done since, unseen.

Fields need no entry here: see `edits`. Nor does an action that only adds, or that its own function refuses.
"""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Q
from django.http import HttpRequest

from acquisition.admin.posts import stamps
from acquisition.models import Study
from acquisition.recruiting.prolific import autopilot_step
from hits.errors import Refused

_DESIGN = (
    *("change_settings", "set_recruiter", "add_sources", "remove_sources", "add_pairs", "remove_pairs", "add_gold"),
    *("add_writer", "change_writer", "add_candidates", "drop_system"),
)
_MOVES = {
    "resume": ("pause",),
    "close": ("add_round", "top_up", "add_sources", "add_pairs", "add_writer", "add_candidates"),
    "rotate-link": ("rotate_link",),
    "release-brake": ("release_brake",),
}
_OUTDATING = Q(verb__in=["close", "add_round", "top_up"])  # after these, an action has other effects than predicted
_RULINGS = ("overrule", "undo_ruling", "make_gold")
_PROLIFIC = {
    **dict.fromkeys(["token", "forget"], ("set_prolific_token",)),
    "discard": ("create_prolific_draft", "publish_on_prolific"),
    "places": ("set_prolific_places", "publish_on_prolific"),
    "resume": ("pause_on_prolific", "stop_on_prolific"),
    "stop": ("resume_on_prolific", "set_prolific_places"),
}
_AUTOPILOT = ("confirm_autopilot", "switch_off_autopilot", "set_recruiter", "pause_on_prolific", "stop_on_prolific")


class _Sent(NamedTuple):
    """What the address and the form say."""

    request: HttpRequest
    captured: dict[str, object]

    def __call__(self, name: str) -> str:
        return str(self.captured.get(name) or self.request.POST.get(name, "")).replace("\0", "")


def _ruling(sent: _Sent) -> Q:
    return Q(verb__in=_RULINGS, detail__paraphrase=int(sent("pk")), detail__kind=sent("kind")) | _OUTDATING


# By the name of a route, the entries of the log that its form would undo or pass over.
_CONFLICTS: dict[str, Callable[[_Sent], Q]] = {
    "move": lambda sent: Q(verb__in=_MOVES.get(sent("name"), ())),
    "delete_draft": lambda sent: Q(verb__in=_DESIGN),
    "setup_remove": lambda sent: Q(verb__in=["add_sources"] if "all" in sent.request.POST else []),
    "setup_pay": lambda sent: Q(verb__in=["add_gold"] if "gold_off" in sent.request.POST else []),
    "stop_top_up": lambda sent: Q(verb="top_up"),
    "top_up": lambda sent: Q(verb__in=["top_up", "stop_top_up", "change_settings"]),
    "drop_system": lambda sent: Q(verb__in=["change_writer", "add_candidates"]),
    "job_pairs": lambda sent: Q(verb__in=["add_pairs"] if "all" in sent.request.POST else []),
    "invitations": lambda sent: Q(verb__in=["invite"] if "all" in sent.request.POST else []),
    "recruiter": lambda sent: Q(verb="set_recruiter") & ~Q(detail__platform=sent("platform")),
    "team": lambda sent: Q(verb__in=["add_member", "change_role"], detail__member=sent("username")),
    "worker": lambda sent: (
        Q(verb__in=["exclude", "reinstate", "follow_gold"], detail__worker=sent("pseudonym")) | _OUTDATING
    ),
    "worker_erase": lambda sent: Q(verb="erase_worker", detail__workers__icontains=sent("pseudonym")) | _OUTDATING,
    "prolific": lambda sent: Q(verb__in=_PROLIFIC.get(sent("action"), ())),
    "prolific_submissions": lambda sent: Q(verb__in=_PROLIFIC.get(sent("action"), ())),
    "prolific_launch": lambda sent: Q(verb__in=[*_DESIGN, *_AUTOPILOT, "set_prolific_audience", "pause"]),
    "prolific_publish": lambda sent: Q(verb__in=["set_recruiter", "change_settings"]),  # they set the autopilot's cap
    "prolific_autopilot": lambda sent: (
        (Q(verb__in=() if sent("action") else _AUTOPILOT) & ~Q(researcher=autopilot_step.NAME))
        | Q(verb__in=["change_settings"] if sent("with_budget") else [])
    ),
    **dict.fromkeys(["overrule", "review_answer", "make_gold"], _ruling),
}


def check(request: HttpRequest, study: Study, route: str, captured: dict[str, object]) -> None:
    conflicts = _CONFLICTS.get(route)
    if conflicts and (unseen := _unseen(request, study, conflicts(_Sent(request, captured)))):
        raise Refused(f"Nothing was done. {unseen} Check how things stand now, and do it again if you still want to.")


def launch_warning(request: HttpRequest, study: Study) -> str:
    """A launch undoes nothing, so it goes ahead. But it is not the one that was checked."""
    unseen = _unseen(request, study, Q(verb__in=_DESIGN))
    return unseen and f"{unseen} It was launched with that change: look at the set-up, and pause it if need be."


def _unseen(request: HttpRequest, study: Study, entries: Q) -> str:
    """Says so, if the log has gained such an entry since the page was shown."""
    stamp = stamps.read(request)
    action = study.actions.filter(entries, pk__gt=stamp.last_action).last() if stamp else None
    if action is None:
        return ""
    verb, who = action.verb.replace("_", " "), action.researcher or "a command"
    return f"The page was out of date: since it was opened, the log has gained “{verb}” by {who}."
