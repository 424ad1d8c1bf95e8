"""The one page that a worker belongs on. A GET shows it and never leases; a POST moves on."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from hits import answering, joining, leasing, money, practice, rows, signs, text, wording
from hits.kinds import KINDS
from hits.models import Assignment, Hit, Pool, Worker
from hits.views import pages


@pages.worker_page
def work(request: HttpRequest, handle: str) -> HttpResponse:
    pool = rows.first(Pool, "handle = %s", handle)
    worker = pool and joining.find(pool, request.COOKIES.get(pages.COOKIE, ""))
    if not pool or not worker:
        return pages.refuse(_("Please open the study's link, in the browser that you started in."), 404)
    pages.speak(pool)
    if request.method != "POST":
        return _current(request, pool, worker)
    if "task" in request.POST:
        return _answer(request, pool, worker)
    if "step" in request.POST:
        practice.step(worker, request.POST["step"], {"yes": True, "no": False}.get(request.POST.get("answer", "")))
    else:
        answering.ask(worker)
    return pages.to_work(pool)


def _with_hits(task: Assignment) -> Assignment:
    task.hit = rows.get(Hit, task.hit_id)
    if task.gold_id:
        task.gold = task.hit if task.gold_id == task.hit_id else rows.get(Hit, task.gold_id)
    return task


def _current(request: HttpRequest, pool: Pool, worker: Worker, **context: Any) -> HttpResponse:
    if task := leasing.current(worker):
        return _task(request, pool, worker, _with_hits(task), **context)
    if pool.state == Pool.State.FINISHED or not worker.counts:
        return pages.show(request, pool, worker, "done", **context)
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
    return pages.show(request, pool, worker, "wait", **context)


def question(pool: Pool, kind: str, payload: dict[str, Any], texts: dict[str, str]) -> dict[str, Any]:
    """The context of a kind's template. It must hold nothing that tells gold from real work."""
    return {
        "kind": kind,
        "payload": payload,
        "texts": texts,
        "question": texts.get(f"{kind}_question", ""),
        "instructions": wording.render(texts.get(kind, "")),
    }


def _task(
    request: HttpRequest, pool: Pool, worker: Worker, task: Assignment, form: Any = None, **context: Any
) -> HttpResponse:
    kind = task.hit.kind
    return pages.show(
        request,
        pool,
        worker,
        kind,
        template=f"hits/kinds/{kind}.html",
        task_id=task.pk,
        pay=money.to_text(task.pay) if task.pay else "",
        form=form,
        **question(pool, kind, task.shown, wording.texts(pool.handle, task.wording_id)),
        **context,
    )


def _answer(request: HttpRequest, pool: Pool, worker: Worker) -> HttpResponse:
    number = request.POST["task"]
    known = number.isascii() and number.isdigit() and len(number) < 18
    task = rows.first(Assignment, "id = %s AND worker_id = %s", int(number), worker.pk) if known else None
    typed = text.printable(request.POST.get("text", ""))
    if task is None:
        return _current(request, pool, worker, notice=_("That task is not yours, so nothing was saved."), kept=typed)
    if "skip" in request.POST:
        answering.skip(task)
        return pages.to_work(pool)
    _with_hits(task)
    form = KINDS[task.hit.kind].form(request.POST, payload=task.shown)
    if form.is_valid():
        task = answering.submit(task, form.answer(), signs.read(request.POST) if pool.record_signals else None)
        if task.answer == form.answer():
            return pages.to_work(pool)
    elif task.state == Assignment.State.LEASED:
        return _task(request, pool, worker, task, form, draft=typed)
    return _too_late(request, pool, worker, task, typed)


def _too_late(request: HttpRequest, pool: Pool, worker: Worker, task: Assignment, typed: str) -> HttpResponse:
    """Say why an answer was not taken, and show its text again, but never in the box of another task."""
    following = answering.ask(worker)
    worker = rows.get(Worker, worker.pk)
    if following and following.hit_id == task.hit_id:
        notice = _("Your time ran out, but the task is yours again. Please send your answer once more.")
        return _current(request, pool, worker, notice=notice, draft=typed)
    notices: dict[str, str] = {
        Assignment.State.SUBMITTED: _("You have already answered that task. Your first answer stands."),
        Assignment.State.SKIPPED: _("You skipped that task, so this answer was not saved."),
        Assignment.State.EXPIRED: _("Your time for that task ran out, so this answer was not saved."),
    }
    return _current(request, pool, worker, notice=notices[task.state], kept=typed)
