"""Troubles with machine writers, the meaning model, and whoever receives notifications."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from django.db.models import Exists, Max, OuterRef, Q
from django.template.defaultfilters import timeuntil_filter
from django.utils import timezone

from acquisition.campaigns import meaning_trial
from acquisition.machines import halting, systems
from acquisition.machines.calls import FAILURES_TO_TELL
from acquisition.models import Campaign, Chain, Delivery, Study, System
from acquisition.troubles.finding import Estimate, Words, among, unfinished
from scoring import meaning


def failing_writer(studies: Sequence[Study]) -> Iterable[int]:
    stopped = Q(halted=True) | Q(failures__gte=FAILURES_TO_TELL) | Q(waits_for__gt=0)
    barren = halting.barren(Chain.objects.filter(system=OuterRef("pk")))
    return among(unfinished(studies), System.objects.filter(stopped | Exists(barren), dropped=False), "campaign")


def stopped_writers(campaign: Campaign) -> Iterator[Words]:
    if not campaign.machine_writers:
        return
    yield from _barren_rounds(campaign)
    if campaign.state == Campaign.State.FINISHED:
        return
    for writer in systems.writers(campaign).filter(dropped=False).exclude(error=""):
        soon = not writer.retry_at or writer.retry_at < timezone.now() + timedelta(minutes=1)
        when = "" if soon else f" in {timeuntil_filter(writer.retry_at)}"
        what = "has stopped" if writer.halted else f"gets no answer just now, and is tried again{when}"
        remedy = "People's chains go on. For the campaign to finish, put it right and save it, or drop it."
        if writer.waits_for and not writer.halted:
            what, remedy = "waits for money", "Raise the budget, and it goes on by itself. Or drop it."
        yield Words(f"The machine writer “{writer.name}” {what}.", remedy, writer.error)


def _barren_rounds(campaign: Campaign) -> Iterator[Words]:
    """Also once the campaign has finished, as its comparison lacks that round."""
    for writer in systems.writers(campaign):
        if chain := halting.barren(writer.chains.all()).order_by("round", "id").first():
            failed = writer.outputs.filter(original=chain.original_id).exclude(fault="").order_by("id").last()
            remedy = "Change its prompt or its limits, and it is asked again for what was cut off, empty or refused."
            yield Words(
                f"The machine writer “{writer.name}” has given no text in round {chain.round}, on any source.",
                "The comparison lacks that round." + ("" if campaign.closed else f" {remedy}"),
                failed.fault if failed else "",
            )


def planned_calls(campaign: Campaign, estimate: Estimate) -> Iterator[str]:
    planned = systems.planned_calls(campaign)
    for writer in systems.writers(campaign).filter(dropped=False):
        key = "" if writer.sealed_key else " It has no key."
        yield (
            f"The writer “{writer.name}” sends your sources, and the columns that writers see, to "
            f"{systems.host(writer)}, in {planned:,} calls or more.{key}"
        )
        if writer.sealed_key and not writer.is_priced:
            yield f"The writer “{writer.name}” has no prices, so its tokens count as free. If they are not, enter them."
        if (cap := systems.cap(campaign, writer)) < planned + writer.calls * (campaign.state == Campaign.State.DRAFT):
            yield f"The writer “{writer.name}” may make {cap:,} calls, which is too few to finish. Raise its cap."
    if campaign.has_machines and campaign.independence == Campaign.Independence.FRESH_EYES:
        yield (
            "With fresh eyes, machines' texts on a source are judged after people's chain has ended, and that chain "
            "can then get no further round."
        )


def unfit_model(campaign: Campaign, estimate: Estimate) -> Iterator[str]:
    if campaign.meaning_check and (misfit := meaning.misfit(meaning_trial.model_name(campaign), campaign.language)):
        yield f"{misfit} Turn the meaning check off, or have RETOLD_MEANING_MODEL name one that fits."


def undelivered(studies: Sequence[Study]) -> Iterable[int]:
    """A finished study has nothing more to tell, and one failed try with more to come may be a passing fault."""
    tried = Delivery.objects.filter(pool__in=[study.pk for study in unfinished(studies)], tries__gt=0)
    tried = tried.exclude(state=Delivery.State.WAITING, tries=1)
    latest = tried.values("pool", "webhook", "user").annotate(last=Max("id")).values("last")
    failed = Delivery.objects.filter(pk__in=latest, state__in=[Delivery.State.WAITING, Delivery.State.FAILED])
    return failed.values_list("pool", flat=True)
