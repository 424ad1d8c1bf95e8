"""The workers of a campaign or a job."""

from django.contrib import messages
from django.db.models import Count, F, FloatField, Q, QuerySet
from django.db.models.functions import Cast, NullIf
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from acquisition.admin import pages
from acquisition.admin.steering import forms
from acquisition.campaigns.writers import counts as count_texts
from acquisition.models import Study
from acquisition.steering import conduct, effect_wording, effects, exclusions, writers
from hits.models import Worker

PAGE, MOST_SHOWN = 20, 50
_SCREENED_OUT = Q(screened_out=True, trust=Worker.Trust.UNTRUSTED, done=0, withdrawn_at=None)


def workers(request: pages.Request, study: Study) -> HttpResponse:
    trust, search = request.GET.get("trust", ""), request.GET.get("q", "").replace("\0", "").strip()
    chosen = study.workers.filter(pseudonym__icontains=search)
    if trust in Worker.Trust.values:
        chosen = chosen.filter(trust=trust).exclude(_SCREENED_OUT)
    elif trust == "screened":
        chosen = chosen.filter(_SCREENED_OUT)
    order = request.GET.get("sort", "")
    found, after = _page(chosen, order, forms.number(request, "after"))
    counts = dict.fromkeys(Worker.Trust.values, 0)
    counts.update(study.workers.exclude(_SCREENED_OUT).values_list("trust").annotate(Count("id")))
    if screened := study.workers.filter(_SCREENED_OUT).count():
        counts["screened"] = screened
    shown, texts = conduct.read(study, found), count_texts(found)
    context = {
        "rows": [(row, texts[row.worker.pk], [row.seconds.get(kind) for kind in study.kinds]) for row in shown],
        "after": after,
        "sort": order,
        "counts": counts,
        "total": sum(counts.values()),
        "trust": trust,
        "search": search,
        "latest": conduct.IN_LISTS,
    }
    return pages.show(request, "workbench/steering/workers.html", "Workers", study, "workers", **context)


def _page(chosen: QuerySet[Worker], order: str, after: int) -> tuple[list[Worker], int | None]:
    """Some workers, and `after` for the next ones: an id, or when they are sorted by accuracy, a position."""
    if order in ("accuracy", "-accuracy"):
        missed = Cast("gold_missed", FloatField()) / NullIf(Cast("gold_seen", FloatField()), 0.0)
        first = missed.desc(nulls_last=True) if order == "accuracy" else missed.asc(nulls_last=True)
        found = list(chosen.order_by(first, F("gold_seen").desc(), "id")[after : after + PAGE + 1])
        return found[:PAGE], after + PAGE if len(found) > PAGE else None
    found = list(chosen.filter(pk__gt=after).order_by("id")[: PAGE + 1])
    return found[:PAGE], found[PAGE - 1].pk if len(found) > PAGE else None


def _effects_of_reversing(study: Study, found: Worker) -> list[str]:
    """What it would do if this worker's answers stopped counting, or counted again."""
    return effect_wording.sentences(study, effects.of_counting(study, [found], counts=not found.counts))


def worker(request: pages.Request, study: Study, pseudonym: str) -> HttpResponse:
    found = get_object_or_404(study.workers, pseudonym=pseudonym)
    if request.method == "POST":
        given = forms.posted(request, forms.TrustForm)
        if given["move"] in writers.MOVES:
            found = writers.rule(study, found, user=request.user, **given)
            stopped = "They get no more writing. A task that they have open is still accepted and paid."
            messages.success(request, "They may write." if found.may_write else stopped)
            return redirect(request.path)
        # Counted again now: the page that showed the effects may be old.
        turns = exclusions.would_count(study, found, given["move"]) != found.counts
        effects = _effects_of_reversing(study, found) if turns else ["That was so before, so no verdict changes."]
        found = exclusions.rule(study, found, user=request.user, **given)
        effect = "Their answers count." if found.counts else "Their answers do not count; their pay stays."
        messages.success(request, " ".join([effect, *effects]))
        return redirect(request.path)
    (record,) = conduct.read(study, [found], conduct.ON_OWN_PAGE)
    missed = found.assignments.filter(gold_correct=False).select_related("gold").order_by("-id")
    context = {
        "worker": found,
        "conduct": record,
        "texts": count_texts([found])[found.pk],
        "effects": _effects_of_reversing(study, found) if not found.withdrawn_at else [],
        "gold_turns": exclusions.would_count(study, found, "follow_gold") != found.counts,
        "signs": [(sign, meaning, record.signs.get(sign, 0)) for sign, meaning in conduct.SIGNS.items()],
        "written": sorted(record.written, key=lambda written: -len(written.signs))[:MOST_SHOWN],
        "missed": missed[:MOST_SHOWN],
        "held": found.ruling is False and pseudonym in exclusions.held(study),
        "latest": conduct.ON_OWN_PAGE,
    }
    return pages.show(request, "workbench/steering/worker.html", f"Worker {pseudonym}", study, "workers", **context)
