"""The one page that a worker belongs on. A GET shows it and never leases; a POST moves on."""

import json
import math
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from hits import changes, events
from hits.db import lookups
from hits.errors import Refused
from hits.kinds import KINDS
from hits.models import Assignment, Pool, Report, Worker
from hits.pay import money
from hits.payloads import Payload
from hits.recruiting import sittings, waiting
from hits.recruiting.prolific import account
from hits.texts import text, wording
from hits.trust import signs
from hits.views import leaving, lost_tasks, pages, questions, writing_practice
from hits.work import answering, late_answers, leasing, practice, roles, writing

_CSRF = CsrfViewMiddleware(lambda request: HttpResponse())


@csrf_exempt  # checked below, where a failure can hand the typed text back
@pages.members_page
def work(request: HttpRequest, pool: Pool, worker: Worker, held: Assignment | None) -> HttpResponse:
    if request.method != "POST":
        if held and "reported" in request.GET:
            return _task(request, pool, worker, held, notice=_("Thank you for your report. Here is another task."))
        return _task(request, pool, worker, held) if held else _current(request, pool, worker)
    try:
        forged = _CSRF.process_view(request, _answer, (), {})
        typed = text.printable(request.POST.get("text", ""))
    except RequestDataTooBig:
        notice = _("That was far too long to be saved. Please keep it to %(limit)d characters.")
        return _current(request, pool, worker, notice=notice % {"limit": text.LONGEST}, status=413)
    is_held = held and str(held.pk) == request.POST.get("task")
    if forged:
        shown = {"draft": typed} if is_held else {"kept": pages.written(request)}
        notice = _("The page was out of date, so nothing was saved. Please send it once more.")
        return _current(request, pool, worker, notice=notice, status=403, **shown)
    if "task" in request.POST:
        return _answer(request, pool, worker, held if is_held else _numbered(worker, request.POST["task"]), typed)
    if "time_left" in request.POST:
        return _time_left(request, pool, worker)
    if "comment" in request.POST:
        return leaving.comment(request, pool, worker, _current)
    if questions.is_sent(request):
        return questions.receive(request, pool, worker)
    if "step" in request.POST:
        practice.step(worker, request.POST["step"], request.POST.get("answer", ""))
    elif "finish" in request.POST:
        (answering.stop_waiting if worker.way == Worker.Way.PLATFORM else answering.leave)(worker)
    else:
        answering.ask(worker)
    return pages.to_work(pool)


def _current(request: HttpRequest, pool: Pool, worker: Worker, **context: Any) -> HttpResponse:
    if task := lookups.held_task(worker):
        return _task(request, pool, worker, task, **context)
    sitting = sittings.latest(worker)
    if sitting and not sitting.end and not worker.counts:  # excluded by a researcher between two tasks
        answering.ask(worker)
        worker.refresh_from_db()
        sitting = sittings.latest(worker)
    if sitting and sitting.late_check == sitting.Check.DENIED and not sitting.earned:
        given_back = _("You have given your place back on the platform, so this session is over.")
        message = given_back if sitting.verified else str(account.UNKNOWN_VISIT)
        return pages.refuse(message, 403, pool=pool, kept=context.get("kept", ""))
    if worker.wait == Worker.Wait.EXPIRED and not (worker.left_at or worker.withdrawn_at):
        context.setdefault("notice", lost_tasks.loss(leasing.latest(worker)))
    if sitting and sitting.end == sitting.End.LAPSED and not (worker.withdrawn_at or sitting.unearned):
        return pages.show(request, pool, worker, "wait", **context)
    no_more_tasks = pool.state == Pool.State.FINISHED or not worker.counts
    is_over = bool(sitting.end) if sitting else no_more_tasks  # a sitting has its own end, which brings the code
    if is_over or worker.left_at:
        may_come_back = bool(sitting and sitting.unearned and worker.counts) or not is_over
        may_go_on = may_come_back and pool.state != Pool.State.FINISHED
        return leaving.done(request, pool, worker, sitting, may_go_on=may_go_on, **context)
    if worker.questions_due:
        return questions.show(request, pool, worker, "before", **context)
    if worker.practice_step == roles.WRITING_STEP:
        return writing_practice.show(request, pool, worker)
    if worker.practice_step is not None:
        units = practice.units(pool.pk)
        position, explaining = divmod(worker.practice_step, 2)
        unit = units[position]
        return pages.show(
            request,
            pool,
            worker,
            "practice",
            unit=unit,
            number=position + 1,
            total=len(units),
            explaining=explaining,
            **question(pool, unit.kind, unit.payload, wording.texts(pool.handle, pool.wording_id)),
        )
    if sitting:
        context["longest_wait"] = round(waiting.limit(pool).total_seconds() / 60)
        context["may_finish"] = answering.may_stop_waiting(worker, sitting)
    elif worker.done:  # they may have been given their code, and come back for it
        context["reopened"] = pool.events.filter(kind=events.Kind.FINISHED).exists()
    context["awaits_verdicts"] = not writing.has_room(worker)
    return pages.show(request, pool, worker, "wait", work_is_coming=changes.work_is_coming(pool), **context)


def question(pool: Pool, kind: str, payload: Payload, texts: dict[str, str], form: Any = None) -> dict[str, Any]:
    """The context of a kind's template. It must hold nothing that tells gold from real work."""
    worded_as = KINDS[kind].worded_as or kind
    return {
        "kind": kind,
        "payload": payload,
        "texts": texts,
        "form": KINDS[kind].form(None, payload=payload) if form is None else form,
        "question": texts.get(f"{worded_as}_question", ""),
        "instructions": wording.render(texts.get(worded_as, "")),
    }


def _task(
    request: HttpRequest, pool: Pool, worker: Worker, task: Assignment, form: Any = None, **context: Any
) -> HttpResponse:
    kind = task.hit.kind
    if "draft" in context:
        context["sent_counts"] = json.dumps(signs.read(request.POST) or {})
    return pages.show(
        request,
        pool,
        worker,
        kind,
        template=f"hits/kinds/{kind}.html",
        task_id=str(task.pk),
        minutes=str(pool.lease_minutes),
        minutes_left=str(math.ceil(lost_tasks.seconds_left(task) / 60)),
        pay=money.to_text(task.pay) if task.pay else "",
        **question(pool, kind, task.shown, wording.texts(pool.handle, task.wording_id), form),
        **context,
    )


def _numbered(worker: Worker, number: str) -> Assignment | None:
    is_number = number.isascii() and number.isdigit() and len(number) < 18
    return lookups.numbered_task(worker, int(number)) if is_number else None


def _time_left(request: HttpRequest, pool: Pool, worker: Worker) -> HttpResponse:
    task = _numbered(worker, request.POST["time_left"])
    if task is None:
        return pages.refuse(_("That task is not yours, so nothing was saved."), 404)
    return lost_tasks.time_left(pool, worker, answering.ask_for_time(task) if "extend" in request.POST else task)


def _answer(request: HttpRequest, pool: Pool, worker: Worker, task: Assignment | None, typed: str) -> HttpResponse:
    if task is None:
        notice = _("That task is not yours, so nothing was saved.")
        return _current(request, pool, worker, notice=notice, kept=pages.written(request))
    if "skip" in request.POST:
        answering.skip(task)
        return pages.to_work(pool)
    if "report" in request.POST:
        return _report(request, pool, worker, task, typed)
    form = KINDS[task.hit.kind].form(request.POST, payload=task.shown)
    if form.is_valid():
        task = answering.submit(task, form.answer(), signs.read(request.POST) if pool.record_signals else None)
        if task.answer == form.answer():
            return pages.to_work(pool)
    elif task.state == Assignment.State.LEASED or (
        task.loss == Assignment.Loss.TIME and late_answers.is_welcome(worker, task)
    ):
        return _task(request, pool, worker, task, form, draft=typed)
    return _too_late(request, pool, worker, task, form, typed)


def _report(request: HttpRequest, pool: Pool, worker: Worker, task: Assignment, typed: str) -> HttpResponse:
    shown = {"draft": typed} if task.state == Assignment.State.LEASED else {}
    if (reason := request.POST["report"]) not in Report.Reason.values:
        notice = _("The page was out of date, so nothing was saved. Please send it once more.")
        return _current(request, pool, worker, notice=notice, status=400, **shown)
    try:
        answering.skip(task, reason)
    except Refused as refusal:
        return _current(request, pool, worker, notice=str(refusal), status=429, **shown)
    if not Report.objects.filter(assignment=task).exists():  # the task was no longer theirs
        task.refresh_from_db()
        worker.refresh_from_db()
        notice = " ".join([lost_tasks.cause(worker, task), _("Your report was not saved.")])
        return _current(request, pool, worker, notice=notice)
    response = pages.to_work(pool)
    response["Location"] += "?reported"
    return response


def _too_late(
    request: HttpRequest, pool: Pool, worker: Worker, task: Assignment, form: Any, typed: str
) -> HttpResponse:
    """Say why an answer was not taken, and show its text again, but never in the box of another task."""
    before, promised = task.state, task.pay
    if task.state == Assignment.State.EXPIRED:
        # An answer about an erased text is paid, but could give that text away, and is not kept.
        is_kept = task.loss != Assignment.Loss.ERASURE and form.is_valid()
        task = late_answers.submit(task, form.answer() if is_kept else {})
    following = answering.ask(worker)
    worker.refresh_from_db()
    if before != task.state == Assignment.State.LATE:
        notice = [lost_tasks.loss(task), lost_tasks.outcome(task, promised)]
    elif following and following.hit_id == task.hit_id:
        notice = [lost_tasks.loss(task), _("Now the task is yours again. Please send your answer once more.")]
        same_questions = following.gold_id == task.gold_id
        form = form if same_questions else None
        return _current(request, pool, worker, notice=" ".join(notice), draft=typed, form=form)
    else:
        notice = [lost_tasks.cause(worker, task), _("This answer was not saved.")]
    return _current(request, pool, worker, notice=" ".join(notice), kept=pages.written(request))
