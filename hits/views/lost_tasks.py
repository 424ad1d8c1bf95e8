"""What a worker is told about a task whose time is running out, or which is no longer theirs."""

import math

from django.http import HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from hits.models import Assignment, Pool, Worker
from hits.work import late_answers, leasing

State, Loss = Assignment.State, Assignment.Loss


def cause(worker: Worker, task: Assignment) -> str:
    """Why this task takes no answer. If the same task was given to them again, what became of that is the cause."""
    ended = worker.assignments.filter(hit=task.hit_id, state__in=[*Assignment.ANSWERED, State.SKIPPED])
    if state := ended.values_list("state", flat=True).order_by("id").last():
        if state == State.SKIPPED:
            return _("You skipped that task.")
        return _("You have already answered that task. Your first answer stands.")
    if worker.withdrawn_at:
        return _("You have withdrawn from this study.")
    return loss(task)


def loss(task: Assignment) -> str:
    sentences: dict[str, str] = {
        Loss.TIME: _("Your time for that task ran out."),
        Loss.ERASURE: _("That task was taken back, because a text in it was erased. You did nothing wrong."),
        Loss.FINISH: _("You gave that task back when you asked for your code."),
    }
    return sentences.get(task.loss) or _("That task was taken back when your place on the platform ended.")


def outcome(task: Assignment, promised: int) -> str:
    """What became of a late answer, which would have earned `promised` in time."""
    if task.pay < promised:
        return _("Your answer came too late to be used, and the study has no money left to pay for it.")
    if task.pay:
        return _("Your answer can no longer be used, but you are paid for it.")
    return _("Your answer can no longer be used, but it counts as a task done.")


def seconds_left(task: Assignment) -> int:
    return max(0, math.floor((task.expires_at - timezone.now()).total_seconds()))


def time_left(pool: Pool, worker: Worker, task: Assignment) -> HttpResponse:
    """For time-limit.js: the seconds, what to say when they are few, and the label of a button that asks for more."""
    left = seconds_left(task) if task.state == State.LEASED else 0
    may_extend = task.state == State.LEASED and task.expires_at < leasing.latest_end(pool, task)
    if may_extend:
        warning = _("Your time for this task is nearly up.")
    elif task.state == State.LEASED:
        warning = _("Your time for this task is nearly up, and cannot be extended again. Please send your answer now.")
    elif late_answers.is_welcome(worker, task):
        warning = " ".join([loss(task), _("You can still send your answer.")])
    else:
        warning = cause(worker, task)
    more = _("I need more time") if may_extend else ""
    return JsonResponse({"left": left, "held": task.state == State.LEASED, "warning": warning, "more": more})
