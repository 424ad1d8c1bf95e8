"""The buttons of the chain view, and the page of tasks that no active worker may take."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from acquisition.admin import pages
from acquisition.admin.reports import gain
from acquisition.admin.steering import forms, ruling_choices
from acquisition.campaigns import estimates, machine_chains
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING, WRITE
from acquisition.reports import snapshots
from acquisition.reports.lineage import tally
from acquisition.steering import chains, effects, queues, rulings
from hits.models import Hit
from hits.pay import money
from hits.work import stalls

SHOWN = 50


def overrule(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    sentence = get_object_or_404(rulings.texts(campaign), pk=pk)
    if request.method != "POST":
        context = {
            "sentence": sentence,
            "questions": _questions(campaign, sentence),
            "back": _place(campaign, sentence),
        }
        return pages.show(request, "workbench/steering/ruling.html", "Overrule", campaign, "chains", **context)
    given = forms.posted(request, forms.RulingForm)
    rulings.rule(campaign, sentence, given["kind"], given["answer"], request.user)
    messages.success(request, "The votes decide again." if given["answer"] is None else "Your ruling is saved.")
    return redirect(pages.url(campaign, "stalls") if "stalls" in request.POST else _place(campaign, sentence))


def _place(campaign: Campaign, sentence: Sentence) -> str:
    """The paraphrase in its chain, however long that is."""
    return f"{pages.url(campaign, 'chain', sentence.chain_id)}?paraphrase={sentence.pk}#paraphrase-{sentence.pk}"


def _questions(campaign: Campaign, sentence: Sentence, *, for_gold: bool = False) -> list[dict[str, Any]]:
    found = []
    for kind, label in {GRAMMAR: "Grammatical", MEANING: "Equivalent"}.items():
        votes = tally(sentence, kind)
        words = [word for word, answer in forms.ANSWERS.items() if answer is not votes["ruling"]]
        options = ruling_choices.options(campaign, sentence, kind, ["yes", "no"] if for_gold else words)
        found.append({"kind": kind, "label": label, "votes": votes, "options": options})
    return found


def make_gold(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    sentence = get_object_or_404(campaign.sentences, pk=pk)
    form = forms.GoldForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        rulings.make_gold(campaign, sentence, user=request.user, **form.cleaned_data)
        messages.success(request, "It is now a gold unit.")
        return redirect(_place(campaign, sentence))
    context = {
        "sentence": sentence,
        "form": form,
        "obstacle": rulings.gold_obstacle(campaign, sentence.chain),
        "questions": _questions(campaign, sentence, for_gold=True),
        "back": _place(campaign, sentence),
    }
    return pages.show(request, "workbench/steering/make_gold.html", "Make a gold unit", campaign, "chains", **context)


@require_POST
def end_chain(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    chains.end(campaign, get_object_or_404(machine_chains.with_peoples(campaign), pk=pk), request.user)
    messages.success(request, "The chain has ended. Its paraphrases stay.")
    return pages.back(request, campaign)


def add_round(request: pages.Request, campaign: Campaign) -> HttpResponse:
    chains.check_running(campaign)
    longer = copy(campaign)
    longer.rounds += 1
    smallest = estimates.smallest_crowd(longer)
    initial = {"number": longer.rounds, "crowd_size": campaign.crowd_size and max(campaign.crowd_size, smallest)}
    form = forms.RoundForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        reopened = chains.add_round(campaign, request.user, **form.cleaned_data)
        messages.success(request, f"Round {longer.rounds} is added. Finished chains that reopen: {reopened:,}.")
        return redirect(pages.url(campaign))
    foreseen, snapshot = effects.of_round(campaign), snapshots.of_campaign(campaign)
    context = {
        "snapshot": snapshot,
        "gain": gain.context(snapshot.figures),
        "form": form,
        "number": longer.rounds,
        "smallest": smallest,
        "finished": foreseen.reopened,
        "tasks": foreseen.tasks,
        "cost": money.to_text(foreseen.cost),
        "runs_again": foreseen.runs_again,
        "over_budget": not money.fits(campaign, campaign.earmarked + foreseen.cost),
        "paraphrases": estimates.paraphrases_by_round(longer)[-1],
    }
    return pages.show(request, "workbench/steering/add_round.html", "Add a round", campaign, "add_round", **context)


def stalls_page(request: pages.Request, campaign: Campaign) -> HttpResponse:
    stalled = list(stalls.stalled(campaign)[: SHOWN + 1])
    hits = stalled or list(queues.waiting(campaign)[: SHOWN + 1])
    topics = Chain.objects.filter(pk__in=[hit.topic for hit in hits if hit.topic]).values_list("id", flat=True)
    context = {
        "stalled": bool(stalled),
        "tasks": queues.in_hand(hits[:SHOWN]),
        "ended": set(topics.exclude(end="")),
        "more": len(hits) > SHOWN,
        "active": stalls.active_workers(campaign).count(),
        "smallest": estimates.smallest_crowd(campaign),
    }
    return pages.show(request, "workbench/steering/stalls.html", "Stalled tasks", campaign, "stalls", **context)


@require_POST
def decide(request: pages.Request, campaign: Campaign, pk: int) -> HttpResponse:
    hit = get_object_or_404(campaign.hits, pk=pk, role=Hit.Role.WORK)
    majority = rulings.decide(campaign, hit, request.user)
    if majority is not None:
        messages.success(request, f"Decided on the votes in hand: {'yes' if majority else 'no'}.")
    elif hit.kind == WRITE:
        messages.success(request, "The chain goes on with the paraphrases in hand. With none, it ends.")
    else:
        messages.success(request, "The votes gave no majority, so the paraphrase stays unjudged.")
    return pages.back(request, campaign)
