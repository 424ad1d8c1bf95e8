"""The end page with its comment, and withdrawing."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from hits.models import Assignment, Pool, Questionnaire, Recruiter, Sitting, Worker
from hits.views import pages
from hits.views import questions as questions_page
from hits.work import joining, questions

REDIRECT_SECONDS = 5
JUST_ENDED = timedelta(minutes=1)  # later visits stay on the page, in case the redirect failed


class CommentForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["comment"] = questions_page.TextField(required=False)  # here, in the page's language


def done(request: HttpRequest, pool: Pool, worker: Worker, sitting: Sitting | None, **context: Any) -> HttpResponse:
    if worker.done and not worker.withdrawn_at and questions.unanswered(pool, worker, "after"):
        return questions_page.show(request, pool, worker, "after", **context)
    comment = Questionnaire.objects.filter(worker=worker).values_list("comment", flat=True).first()
    context.setdefault("comment", CommentForm(initial={"comment": comment}))
    context["has_commented"] = bool(comment)
    if questions.is_screened_out(worker) and not worker.withdrawn_at:
        return screened_out(request, pool, worker, sitting, **context)
    if sitting is None or not sitting.earned:
        return pages.show(request, pool, worker, "done", code="" if sitting else worker.code, **context)
    recruiter = Recruiter.objects.get(pool=pool.pk)
    exit_url = recruiter.exit_url(sitting.code, worker.platform_id)
    if sitting.end == Sitting.End.SCREENED:  # they have withdrawn since
        exit_url = _way_back(recruiter, worker, sitting)
    just_ended = sitting.ended_at and timezone.now() - sitting.ended_at < JUST_ENDED
    # Someone who has withdrawn needs time to note the name under which to ask for erasure.
    leaves = exit_url and recruiter.redirect and just_ended and not (worker.withdrawn_at or "stay" in request.GET)
    response = pages.show(request, pool, worker, "done", code=sitting.code, exit_url=exit_url, leaves=leaves, **context)
    if leaves:
        # Not a 303: the page's policy lets no form lead to another site, and the code should be seen first.
        response["Refresh"] = f"{REDIRECT_SECONDS}; url={exit_url}"
    return response


def screened_out(
    request: HttpRequest, pool: Pool, worker: Worker, sitting: Sitting | None, **context: Any
) -> HttpResponse:
    """Without a `comment` form, the browser is not the worker's own, and gets only the way back."""
    context |= {"screened_out": True, "may_go_on": False, "sitting": sitting}
    if sitting and sitting.end == Sitting.End.SCREENED:
        context |= {"code": sitting.code, "exit_url": _way_back(Recruiter.objects.get(pool=pool.pk), worker, sitting)}
    return pages.show(request, pool, worker if "comment" in context else None, "done", **context)


def _way_back(recruiter: Recruiter, worker: Worker, sitting: Sitting) -> str:
    """By the address for declining, as the one for finishing would give full credit."""
    lacks_code = "{code}" in recruiter.decline_url and not sitting.code
    return "" if lacks_code else recruiter.exit_url(sitting.code, worker.platform_id, declined=True)


def comment(request: HttpRequest, pool: Pool, worker: Worker, current: Callable[..., HttpResponse]) -> HttpResponse:
    """`current` shows the page that the worker is on."""
    form = CommentForm(request.POST)
    if not form.is_valid():
        return current(request, pool, worker, comment=form)
    questions.comment(worker, form.cleaned_data["comment"])
    response = pages.to_work(pool)
    response["Location"] += "?stay#comment"
    return response


@pages.members_page
def withdraw(request: HttpRequest, pool: Pool, worker: Worker, held: Assignment | None) -> HttpResponse:
    if request.method == "POST":
        joining.withdraw(worker)
    elif not worker.withdrawn_at:
        return pages.show(request, pool, worker, "", template="hits/withdraw.html")
    return pages.to_work(pool)
