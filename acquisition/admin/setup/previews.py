"""Worker pages as a worker will see them, shown to a researcher inside a frame."""

from django.http import Http404, HttpRequest, HttpResponse

from acquisition.campaigns import gold, payloads
from acquisition.campaigns.utterances import slot_values
from acquisition.models import Campaign, Chain, taxonomy
from acquisition.models.campaign import MEANING, WRITE
from hits.models import Worker
from hits.pay import money
from hits.payloads import Payload
from hits.views import pages, work


def preview(request: HttpRequest, campaign: Campaign, page: str) -> HttpResponse:
    if page not in ("welcome", *campaign.kinds):
        raise Http404
    response = _worker_page(request, campaign=campaign, page=page)
    policy = response["Content-Security-Policy"]
    response["Content-Security-Policy"] = policy.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response


@pages.worker_page
def _worker_page(request: HttpRequest, campaign: Campaign, page: str) -> HttpResponse:
    pages.speak(campaign)
    notice = "This is a preview, so nothing was saved." if request.method == "POST" else ""
    if page == "welcome":
        return pages.show(request, campaign, None, page, notice=notice, declaration=campaign.declaration)
    price = money.price(campaign, page)
    return pages.show(
        request,
        campaign,
        Worker(pk=0),
        page,
        template=f"hits/kinds/{page}.html",
        task_id=0,
        minutes=campaign.lease_minutes,
        pay=money.to_text(price) if price else "",
        notice=notice,
        **work.question(campaign, page, _payload(campaign, page), campaign.texts),
    )


def _payload(campaign: Campaign, kind: str) -> Payload:
    """From the researcher's first source, which stands in for its own paraphrase. Without one, the task's example."""
    source, paraphrase = taxonomy.TASKS[campaign.task].example
    if chain := campaign.chains.order_by("id").first():
        source = paraphrase = slot_values.of(campaign, chain).text
    chain = chain or Chain(source=source)
    if kind != WRITE:
        return payloads.to_judge(campaign, kind, source, paraphrase, chain.extra)
    units = gold.available(campaign) if campaign.uses_gold else []
    visible_gold = next((unit.payload for unit in units if unit.kind == MEANING), Payload())
    return visible_gold | payloads.to_write(campaign, chain, source)
