"""Why a paraphrase is without a verdict although its chain has ended."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from acquisition.models import Campaign, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING
from hits.models import Assignment, Hit, Worker


def reasons(campaign: Campaign, hits: Sequence[Hit]) -> list[str]:
    """Why these judging HITs are open, the commonest reason first."""
    found = dict.fromkeys((hit.subject for hit in hits), "a change in whose answers count has raised the question")
    ruled = campaign.actions.filter(verb__in=["overrule", "make_gold", "decide_task", "undo_ruling"])
    chains = {hit.topic for hit in hits}
    for action in ruled.filter(detail__chain__in=list(chains)).order_by("id"):
        if (paraphrase := action.detail.get("paraphrase")) in found:
            undone = action.verb == "undo_ruling"
            found[paraphrase] = "a ruling was undone" if undone else "a ruling has raised a new question"
    lost = Assignment.objects.filter(hit__in=[hit.pk for hit in hits], state=Assignment.State.SUBMITTED, counted=False)
    for paraphrase, withdrew, erased in lost.values_list("hit__subject", "worker__withdrawn_at", "worker__erased_at"):
        found[paraphrase] = f"a judge {'was erased' if erased else 'has withdrawn' if withdrew else 'was excluded'}"
    return [reason for reason, _ in Counter(found.values()).most_common()]


def stranded(campaign: Campaign) -> QuerySet[Sentence]:
    """Paraphrases that had reached the vote on meaning, then lost a judge, and will get no other."""
    if not campaign.workers.filter(trust=Worker.Trust.UNTRUSTED).exists():
        return Sentence.objects.none()
    votes = Assignment.objects.filter(
        state=Assignment.State.SUBMITTED,
        hit__pool=campaign.pk,
        hit__topic=OuterRef("chain"),
        hit__subject=OuterRef("pk"),
    )
    lost = votes.filter(counted=False, hit__kind__in=[GRAMMAR, MEANING])
    unjudged = campaign.sentences.filter(Exists(lost), status=Sentence.Status.UNJUDGED)
    return unjudged.filter(Q(Exists(votes.filter(hit__kind=MEANING))) | Q(equivalence_ruling=True))
