"""The end page, and withdrawing."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from hits.models import Assignment, Pool, Recruiter, Sitting, Worker
from hits.views import pages
from hits.work import joining

REDIRECT_SECONDS = 5
JUST_ENDED = timedelta(minutes=1)  # later visits stay on the page, in case the redirect failed


def done(request: HttpRequest, pool: Pool, worker: Worker, sitting: Sitting | None, **context: Any) -> HttpResponse:
    if sitting is None or not sitting.earned:
        return pages.show(request, pool, worker, "done", code="" if sitting else worker.code, **context)
    recruiter = Recruiter.objects.get(pool=pool.pk)
    exit_url = recruiter.exit_url(sitting.code, worker.platform_id)
    response = pages.show(request, pool, worker, "done", code=sitting.code, exit_url=exit_url, **context)
    just_ended = sitting.ended_at and timezone.now() - sitting.ended_at < JUST_ENDED
    # Someone who has withdrawn needs time to note the name under which to ask for erasure.
    if exit_url and recruiter.redirect and just_ended and not worker.withdrawn_at:
        # Not a 303: the page's policy lets no form lead to another site, and the code should be seen first.
        response["Refresh"] = f"{REDIRECT_SECONDS}; url={exit_url}"
    return response


@pages.members_page
def withdraw(request: HttpRequest, pool: Pool, worker: Worker, held: Assignment | None) -> HttpResponse:
    if request.method == "POST":
        joining.withdraw(worker)
    elif not worker.withdrawn_at:
        return pages.show(request, pool, worker, "", template="hits/withdraw.html")
    return pages.to_work(pool)
