"""The page on which a writer sees how their texts fared.

It shows only their own words. What they rewrote is someone else's, and "duplicate" would give a hidden text away.
"""

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from acquisition.campaigns import writers
from acquisition.models import Sentence
from hits.models import Assignment, Pool, Worker
from hits.views import pages
from hits.work import writing

MOST_SHOWN = 50


@pages.members_page
def own_texts(request: HttpRequest, pool: Pool, worker: Worker, held: Assignment | None) -> HttpResponse:
    if not pool.check_writers:
        return pages.to_work(pool)
    rejected = Sentence.objects.filter(worker=worker, status__in=writers.REJECTED).order_by("-id")
    counts = writers.counts([worker])[worker.pk]
    return pages.show(
        request,
        pool,
        worker,
        "texts",
        template="hits/own_texts.html",
        action=reverse("hits:work", args=[pool.handle]),
        counts=counts,
        undecided=counts.written - counts.accepted - counts.rejected,  # with duplicates, which must not stand out
        rejected=rejected[:MOST_SHOWN],
        has_room=writing.has_room(worker),
    )


urlpatterns = [path("work/<slug:handle>/texts/", own_texts, name="own_texts")]
