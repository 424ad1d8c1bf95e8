"""Stopping a writer whose replies give no text, and reopening what it lost once it has been put right.

One text may be refused for what it says. When source after source gives nothing, the cause is a setting.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from acquisition.campaigns import machine_chains
from acquisition.machines import replies
from acquisition.models import WRITE, Campaign, Chain, Output, Sentence, System
from hits import changes, events, states
from hits.db.batches import batches
from hits.db.locking import needs_lock
from hits.models import Hit

Outcome = Output.Outcome
TRIES = 3  # unusable replies, after which a paraphrase is given up
# Sources in a row that stop a writer: before its settings have given a text, and after.
SOURCES_AT_FIRST, SOURCES_LATER = 3, 10
MOST_BROKEN_OFF = 9  # calls in a row that the server began and did not finish
_IN_THE_REQUEST = {"base_url", "model", "prompt", "temperature", "top_p", "max_tokens", "length_field", "extra_body"}


def halt(writer: System, error: str) -> None:
    writer.halted, writer.error = True, error
    writer.save(update_fields=["halted", "error"])
    tell(writer, "has stopped")


def tell(writer: System, what: str, once_for: str = "") -> None:
    """Once an hour by default. Without the endpoint's own words, as the message leaves the site."""
    message = (
        f"The machine writer “{writer.name}” {what}. People's chains go on, but the campaign finishes only once it is "
        "put right or dropped. The Results tab shows the cause."
    )
    occurrence = f"writer {writer.pk} {what} {once_for or f'{timezone.now():%F %H}'}"
    events.record(writer.campaign_id, events.Kind.FAILING, message, occurrence=occurrence)


def barren(chains: QuerySet[Chain]) -> QuerySet[Chain]:
    """Those of these writers' chains that were given up in a round in which their writer has no text on any source.

    On a few sources that is too few failures to stop a writer whose earlier rounds went well.
    """
    written = Sentence.objects.filter(chain__system=OuterRef("system"), round=OuterRef("round"))
    return chains.filter(~Exists(written), end=Chain.End.SKIPPED, system__dropped=False, system__halted=False)


def note_given_up(writer: System, chain: Chain) -> None:
    """Tell of a round that has given no text, once no other source can still bring one."""
    others = writer.chains.filter(end="", round__lte=chain.round).exclude(pk=chain.pk)
    giving_up = Hit.objects.filter(pool=writer.campaign_id, topic=OuterRef("pk"), kind=WRITE, given_up=True)
    hopeful = others.exclude(Exists(giving_up), round=chain.round)
    wrote = writer.outputs.filter(outcome=Outcome.WRITTEN).filter(Q(sentence__round=chain.round) | Q(sentence=None))
    if not (hopeful.exists() or wrote.exists()):
        message = f"The machine writer “{writer.name}” gave no text in round {chain.round}. The Results tab says why."
        occurrence = f"writer {writer.pk} round {chain.round}"
        events.record(writer.campaign_id, events.Kind.FAILING, message, occurrence=occurrence)


def note_text(writer: System) -> None:
    System.objects.filter(pk=writer.pk, halted=False).update(run=[], proven=True, halts=0)


def note_no_text(writer: System, output: Output, *, is_last: bool = False) -> None:
    """Count one more call in a row without a text, which may stop the writer.

    `is_last` says that it has nothing else to ask for.
    """
    writer.run = [*writer.run, output.pk]
    run = list(Output.objects.filter(pk__in=writer.run).values_list("original", "outcome"))
    # Each restart allows more failures, so that the writer can get past a stretch of texts that the model refuses.
    allowed = (SOURCES_LATER if writer.proven else SOURCES_AT_FIRST) * (writer.halts + 1)
    is_long = len(run) >= TRIES * allowed and len({source for source, _ in run}) >= allowed
    is_broken = sum(outcome == Outcome.FAILED for _, outcome in run) >= MOST_BROKEN_OFF
    ends_badly = is_last and not writer.proven
    if ends_badly and writer.halts:  # the researcher has seen this, and saved it unchanged
        ends_badly = not writer.outputs.filter(outcome=Outcome.WRITTEN).exists()
    if (is_long or is_broken or ends_badly) and not writer.halted:
        writer.halts += 1
        halt(writer, f"Its last {len(run)} calls gave no text. {_cause(output)} Saving it asks for those texts again.")
    writer.save(update_fields=["run", "halts"])


def _cause(output: Output) -> str:
    if output.fault == replies.UNTAGGED:
        return f"The model does not put one text in {replies.TAG}. If it is too small to, take that out of its prompt."
    return f"The last one: {output.fault.rstrip('.')}."


@needs_lock
def restart(campaign: Campaign, writer: System, changed: Collection[str]) -> None:
    """For a writer that is being saved. Replies that were lost to a setting no longer count against it."""
    corrected = bool(_IN_THE_REQUEST.intersection(changed))
    lost = Q(pk__in=writer.run if writer.halted else [])
    if corrected:
        writer.proven, writer.halts = False, 0
        # A copy of the input, or a lost value, is the model's own doing.
        by_settings = Q(outcome__in=[Outcome.CUT_OFF, Outcome.EMPTY, Outcome.REFUSED]) | Q(fault=replies.UNTAGGED)
        lost |= by_settings & Q(hit__given_up=True)
    if corrected or writer.halted:
        _reopen(campaign, writer, lost)
        writer.run = []
    writer.halted, writer.failures, writer.error, writer.retry_at, writer.waits_for = False, 0, "", None, 0


def _reopen(campaign: Campaign, writer: System, lost: Q) -> None:
    """Only in a chain's present round: a later one has already been built on what the earlier ones gave."""
    chains = writer.chains.filter(end__in=["", Chain.End.SKIPPED, Chain.End.FINISHED])
    chains = chains.exclude(original__end=Chain.End.ENDED).filter(pk=OuterRef("topic"), attempt=OuterRef("attempt"))
    parent = Sentence.objects.filter(pk=OuterRef(OuterRef("subject")), round=OuterRef("round") - 1)
    present = Hit.objects.filter(Exists(chains.filter(Q(round=1) | Q(Exists(parent)))), pool=campaign.pk, kind=WRITE)
    calls = writer.outputs.filter(lost, outcome__in=Output.UNUSABLE, hit__in=present)
    given_up = Hit.objects.filter(pk__in=calls.values("hit"), given_up=True)
    found = list(given_up.values_list("id", "topic"))
    calls.update(outcome=Outcome.REOPENED)
    for batch in batches(found, 500):
        hits, numbers = zip(*batch, strict=True)
        Hit.objects.filter(pk__in=hits).update(given_up=False)
        Chain.objects.filter(pk__in=numbers).update(end="")
    if found:
        changes.report_gradually(
            campaign.pk, sorted({number for _, number in found if number}), machine_chains.CHAINS_A_SECOND
        )
        states.reopen(campaign)
