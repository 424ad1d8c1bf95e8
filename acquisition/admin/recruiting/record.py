"""A worker's record: who they are, what they agreed to and what they have earned."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.accounts import access
from acquisition.admin import pages
from acquisition.admin.recruiting import forms
from acquisition.models import Study
from acquisition.recruiting import answers, erasure, payments
from acquisition.steering import effect_wording, effects
from hits.models import Worker
from hits.pay import payees

MOST_FOUND = 100
_AN_ERASURE = timedelta(minutes=5)  # at most, from its first step to its last


def find(request: pages.Request, study: Study) -> HttpResponse:
    """Asked by POST, which keeps a platform id out of the browser's history and a proxy's log."""
    form, editable = forms.FindForm(request.POST), _editable(request.user)
    workers = erasure.find(editable, form.cleaned_data["quoted"])[:MOST_FOUND] if form.is_valid() else []
    found = [(editable[worker.pool_id], worker) for worker in workers]
    if len(found) == 1:
        return redirect(pages.url(found[0][0], "worker_record", found[0][1].pseudonym))
    return pages.show(request, "workbench/recruiting/found.html", "Find a person", study, "workers", found=found)


def record(request: pages.Request, study: Study, pseudonym: str) -> HttpResponse:
    worker = get_object_or_404(study.workers, pseudonym=pseudonym)
    form = forms.BonusForm(request.POST or None, initial={"before": worker.bonus})
    if form.is_valid():
        payments.grant_bonus(study, worker, user=request.user, **form.cleaned_data)
        messages.success(request, "The bonus is granted. Pay it from the Pay tab.")
        return redirect(request.path)
    return pages.show(
        request,
        "workbench/recruiting/record.html",
        f"Record of {worker}",
        study,
        "workers",
        worker=worker,
        form=form,
        withdrew=_withdrew(worker),
        said=answers.of_worker(study, worker),
        sittings=worker.sittings.order_by("id"),
        others=[other for other in erasure.records(worker) if other != worker],
    )


def _withdrew(worker: Worker) -> bool:
    """Whether they did so themselves. Erasing someone also marks them as withdrawn, just before."""
    if worker.withdrawn_at and worker.erased_at:
        return worker.erased_at - worker.withdrawn_at > _AN_ERASURE
    return bool(worker.withdrawn_at)


def erase(request: pages.Request, study: Study, pseudonym: str) -> HttpResponse:
    worker = get_object_or_404(study.workers, pseudonym=pseudonym)
    foreseen = effects.of_counting(study, erasure.records(worker), counts=False, erased=True)
    sentences = effect_wording.sentences(study, foreseen)
    if request.method == "POST":
        erasure.erase(study, worker, request.user)
        messages.success(request, " ".join([f"{worker} has been erased from this study.", *sentences]))
        return redirect(pages.url(study, "worker_record", pseudonym))
    return pages.show(
        request,
        "workbench/recruiting/erase.html",
        f"Erase {worker}",
        study,
        "workers",
        worker=worker,
        effects=sentences,
        unpaid=sum(payees.unpaid(each) for each in erasure.records(worker)),
        elsewhere=_elsewhere(worker, request.user),
    )


def _elsewhere(worker: Worker, user: Any) -> list[tuple[Study, Worker]]:
    """The same person in the other studies that this researcher may edit."""
    same = Worker.objects.filter(person=worker.person).exclude(pool=worker.pool_id)
    editable = _editable(user)
    return [(editable[other.pool_id], other) for other in same.filter(pool__in=editable)]


def _editable(user: Any) -> dict[int, Study]:
    studies = [study for model in pages.MODELS.values() for study in access.visible(model, user)]
    return {study.pk: study for study in studies if access.allows(study, access.EDITOR)}
