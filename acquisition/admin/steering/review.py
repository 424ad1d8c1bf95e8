"""The review queue: one question a screen."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from acquisition.admin import pages
from acquisition.admin.steering import forms, ruling_choices
from acquisition.campaigns import machine_chains
from acquisition.models import Campaign
from acquisition.steering import queues, rulings

MOST_COUNTED = 100


def review(request: pages.Request, campaign: Campaign) -> HttpResponse:
    """Shows the first question from the paraphrase `start` on, or the last one `before` a paraphrase."""
    queue, start = queues.to_review(campaign), forms.number(request, "start")
    if before := forms.number(request, "before"):
        start = queue.filter(pk__lt=before).values_list("pk", flat=True).last() or before
    ahead = list(queue.filter(pk__gte=start)[: MOST_COUNTED + 1])
    context: dict[str, Any] = {"start": start, "left": min(len(ahead), MOST_COUNTED), "more": len(ahead) > MOST_COUNTED}
    if ahead:
        sentence, kind = ahead[0], queues.question(ahead[0])
        votes = sentence.votes(kind)
        context |= {
            "sentence": sentence,
            "kind": kind,
            "question": campaign.texts.get(f"{kind}_question", forms.QUESTIONS[kind]),
            "yes": sum(votes),
            "no": len(votes) - sum(votes),
            "options": ruling_choices.options(campaign, sentence, kind, ["yes", "no"]),
            "gold_obstacle": rulings.gold_obstacle(campaign, sentence.chain),
        }
    if (ruled_kind := request.GET.get("ruled")) in forms.QUESTIONS:
        ruled = machine_chains.corpus(campaign).filter(pk=start, **{f"{ruled_kind}_ruling__isnull": False}).first()
        context |= {"ruled": ruled, "ruled_kind": ruled_kind, "made_gold": "gold" in request.GET}
        context["undoing"] = ruled and ruling_choices.options(campaign, ruled, ruled_kind, ["undo"])[0]
    return pages.show(request, "workbench/steering/review.html", "Close votes", campaign, "review", **context)


@require_POST
def answer(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    sentence, given = get_object_or_404(machine_chains.corpus(campaign), pk=pk), forms.posted(request, forms.RulingForm)
    as_gold = "gold" in request.POST and given["answer"] is not None
    (rulings.make_gold if as_gold else rulings.rule)(campaign, sentence, given["kind"], given["answer"], request.user)
    return redirect(f"{pages.url(campaign, 'review')}?start={pk}&ruled={given['kind']}{'&gold' if as_gold else ''}")
