"""The record of a writer's calls. Each is stored before it is made, so a crash loses no count and doubles no text."""

import json
from collections import Counter, defaultdict
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from acquisition.machines import halting, prompts, replies, systems, tokens
from acquisition.models import WRITE, Campaign, Chain, Output, System
from hits import changes
from hits.db.locking import locked_again
from hits.models import Hit
from hits.pay import charges, money
from hits.work import leasing

if TYPE_CHECKING:
    from acquisition.machines.endpoint import Failure

Outcome = Output.Outcome
ERRAND = "writing"
FAILURES_TO_TELL = 5
LONGEST_BACK_OFF, LONGEST_WAIT = 300, 6 * 3600  # seconds: our own, and that which an endpoint asks for
_LOOKED_AT = 20  # HITs


class Call(NamedTuple):
    writer: System
    hit: Hit
    output: Output
    request: prompts.Request
    reservation: tokens.Reservation | None


def ready() -> QuerySet[System]:
    """The writers that may be called now."""
    rested = Q(retry_at=None) | Q(retry_at__lte=timezone.now())
    running = System.objects.filter(rested, campaign__state=Campaign.State.RUNNING, dropped=False, halted=False)
    return running.exclude(base_url="")


def owing() -> QuerySet[Chain]:
    """The chains that wait for a text."""
    writing = Hit.objects.filter(pool=OuterRef("system__campaign"), topic=OuterRef("pk"), kind=WRITE, open=True)
    return Chain.objects.filter(Exists(writing), end="")


def campaigns_to_serve() -> set[int]:
    """Those with a text to ask for, or with money that a dead process has left reserved."""
    waiting = ready().filter(Exists(owing().filter(system=OuterRef("pk"))))
    found = {writer.campaign_id for writer in waiting.defer("prompt") if not writer.waits_for or _has_money(writer)}
    return found.union(charges.overdue().values_list("pool", flat=True))


def _has_money(writer: System) -> bool:
    source = owing().filter(system=writer).order_by("id").values_list("original", flat=True).first()
    leaving = tokens.for_people_first(writer.campaign, writer, source or 0)
    return charges.affordable(writer.campaign, writer.waits_for, leaving=leaving)


def forget_unanswered(campaign: Campaign) -> None:
    """A campaign has one errand at a time, so at its start any call under way belongs to a process that died."""
    with locked_again(campaign) as campaign:
        Output.objects.filter(system__campaign=campaign.pk, outcome=Outcome.CALLING).update(outcome=Outcome.LOST)
        tokens.spend_unanswered(campaign, tokens.WRITING)


def begin(campaign: Campaign, pk: int) -> Call | None:
    """Take a paraphrase that this writer owes, if it may be called."""
    sources = dict(owing().filter(system=pk).order_by("id").values_list("id", "original")[:_LOOKED_AT])
    if not sources or not (before := ready().filter(pk=pk).first()):
        return None
    cap, first = systems.cap(campaign, before), min(sources.values())
    leaving = tokens.for_people_first(before.campaign, before, first)  # it may count many rows, so not under the lock
    with locked_again(campaign) as campaign:
        writer = ready().filter(pk=pk).first()
        seat = writer and _free_seat(campaign, writer, list(sources))
        if not writer or not seat:
            return None
        if writer.calls >= (cap := writer.max_calls or cap):
            halting.halt(writer, f"It has made the {cap:,} calls that it may. Raise “Most calls” (max_calls).")
            return None
        hit, number, earlier = seat
        chain = Chain.objects.get(pk=hit.topic or 0)
        unusable = [output for output in earlier if output.outcome in Output.UNUSABLE]
        draw = f"{chain.key} {chain.round} {hit.payload['input']} {hit.attempt} {number} {len(unusable)}"
        sent_back = unusable[-1] if unusable and unusable[-1].outcome == Outcome.INVALID else None
        request = prompts.request(campaign, writer, hit.payload, draw, sent_back)
        leaving += tokens.for_people_first(campaign, writer, sources[chain.pk], after=first)
        if not _can_pay(campaign, writer, request, leaving):
            return None
        System.objects.filter(pk=pk).update(calls=F("calls") + 1)
        reservation = tokens.reserve(campaign, writer, request, tokens.WRITING)
        output = writer.outputs.create(
            original_id=chain.original_id or 0,
            hit=hit,
            seat=number,
            outcome=Outcome.CALLING,
            model=writer.model,
            prompt=request.prompt,
            settings=json.dumps({"model": writer.model, **request.settings}),
            cost=reservation.charge.cost if reservation else None,
        )
    return Call(writer, hit, output, request, reservation)


def _can_pay(campaign: Campaign, writer: System, request: prompts.Request, leaving: int) -> bool:
    """If not, the writer waits until the budget has room. That is no trouble while it is only ahead of people."""
    most, row = tokens.most(writer, request), System.objects.filter(pk=writer.pk)
    if not most or charges.affordable(campaign, most, leaving=leaving):
        if writer.waits_for:
            row.update(waits_for=0, error="")
        return True
    if charges.reserved().filter(pool=campaign.pk).exists():
        return False  # a call under way will give back most of what it holds
    error = ""
    if not charges.affordable(campaign, most):
        error = (
            f"Its next call may cost up to {money.to_text(most)} {campaign.currency}, which the budget does not have "
            "beside the chains that people have begun. Raise the budget, or allow fewer tokens in a reply."
        )
        halting.tell(writer, "waits for money", once_for=f"a budget of {campaign.budget}")
    row.update(waits_for=most, error=error)
    return False


def _settle(campaign: Campaign, call: Call, usage: tokens.Usage) -> None:
    if call.reservation:
        Output.objects.filter(pk=call.output.pk).update(cost=tokens.settle(campaign, call.reservation, usage))
    else:  # it may have been given a price during the call
        tokens.charge_earlier_calls(campaign, System.objects.get(pk=call.writer.pk))


def _seats(campaign: Campaign, hits: list[Hit]) -> dict[tuple[Hit, int], list[Output]]:
    """The calls so far for each paraphrase of these HITs."""
    made = defaultdict(list)
    for output in Output.objects.filter(hit__in=hits).order_by("id").defer("prompt"):
        made[output.hit_id, output.seat].append(output)
    return {(hit, seat): made[hit.pk, seat] for hit in hits for seat in range(campaign.paraphrases_per_input)}


def _state(calls: list[Output]) -> str:
    outcomes = Counter(output.outcome for output in calls)
    if outcomes[Outcome.WRITTEN] or outcomes[Outcome.CALLING]:
        return "written" if outcomes[Outcome.WRITTEN] else "calling"
    return "spent" if sum(outcomes[outcome] for outcome in Output.UNUSABLE) >= halting.TRIES else "free"


def _free_seat(campaign: Campaign, writer: System, numbers: list[int]) -> tuple[Hit, int, list[Output]] | None:
    """In the order of the sources, except that a text on which the endpoint fails does not block the others."""
    wanted = Hit.objects.filter(pool=campaign.pk, topic__in=numbers, kind=WRITE, open=True).order_by("topic", "id")
    seats = _seats(campaign, list(wanted[:_LOOKED_AT]))
    free = [(hit, seat, calls) for (hit, seat), calls in seats.items() if _state(calls) == "free"]
    if writer.waits_for:  # the budget may reach no further
        return next(iter(free), None)
    # Whether another source fails too shows whether the cause is the text or a setting.
    in_run = Counter(Output.objects.filter(pk__in=writer.run).values_list("hit__topic", flat=True))

    def setbacks(seat: tuple[Hit, int, list[Output]]) -> tuple[int, int]:
        failures = sum(output.outcome == Outcome.FAILED for output in seat[2])
        return in_run[seat[0].topic] // halting.TRIES, failures // halting.TRIES

    return min(free, key=setbacks, default=None)


def finish(campaign: Campaign, call: Call, reply: replies.Reply) -> None:
    reading = replies.read(reply, call.hit.payload, tagged=call.request.tagged)
    used = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens}
    with locked_again(campaign) as campaign:
        ours = Output.objects.filter(pk=call.output.pk, outcome=Outcome.CALLING)
        if not ours.update(**reading._asdict(), **used, model=reply.model or call.output.model):
            return  # another process has taken over
        _settle(campaign, call, tokens.Usage(reply.prompt_tokens, reply.completion_tokens))
        # A reply that was already on its way does not cut short a wait that another call was told to keep.
        ready().filter(pk=call.writer.pk).update(failures=0, error="", retry_at=None)
        states = {_state(calls) for calls in _seats(campaign, [call.hit]).values()}
        gives_up, writer = "spent" in states and states <= {"spent", "written"}, System.objects.get(pk=call.writer.pk)
        if reading.outcome == Outcome.WRITTEN:
            halting.note_text(writer)
        else:
            halting.note_no_text(writer, Output.objects.get(pk=call.output.pk), is_last=gives_up and _is_last(call))
        # What a stopped writer has just failed on stays open, so the campaign does not finish without it.
        if gives_up and not (writer.halted and call.output.pk in writer.run):
            leasing.give_up(campaign, Hit.objects.get(pk=call.hit.pk))
            halting.note_given_up(writer, Chain.objects.get(pk=call.hit.topic or 0))
        elif reading.outcome == Outcome.WRITTEN:
            changes.report(campaign.pk, [call.hit.topic])


def _is_last(call: Call) -> bool:
    others = call.writer.chains.filter(end="").exclude(pk=call.hit.topic or 0)
    untouched = others.exclude(Exists(call.writer.outputs.filter(original=OuterRef("original"))))
    return not (untouched.exists() or owing().filter(pk__in=others).exists())


def fail(campaign: Campaign, call: Call, failure: "Failure") -> None:
    """The paraphrase is asked for again later. A call that reached no server is not counted."""
    with locked_again(campaign) as campaign:
        ours = Output.objects.filter(pk=call.output.pk, outcome=Outcome.CALLING)
        if not (ours.update(outcome=Outcome.FAILED, fault=str(failure)) if failure.sent else ours.delete()[0]):
            return
        _settle(campaign, call, tokens.UNKNOWN if failure.billed else tokens.FREE)
        writer = System.objects.get(pk=call.writer.pk)
        writer.calls -= not failure.sent
        if not writer.halted and _reached_as(writer) == _reached_as(call.writer):  # or it has been put right since
            wait = max(min(failure.wait, LONGEST_WAIT), min(2 ** min(writer.failures, 10), LONGEST_BACK_OFF))
            until = timezone.now() + timedelta(seconds=wait)
            writer.retry_at = max(until, writer.retry_at or until)
            writer.failures, writer.error = writer.failures + 1, str(failure)
            if failure.lasting:
                halting.halt(writer, str(failure))
            elif writer.failures == FAILURES_TO_TELL:
                halting.tell(writer, "keeps failing")
            if failure.billed and call.reservation:  # or time-outs would use up the budget
                halting.note_no_text(writer, Output.objects.get(pk=call.output.pk))
        writer.save(update_fields=["calls", "failures", "error", "retry_at"])


def _reached_as(writer: System) -> tuple[str, str, str]:
    return writer.base_url, writer.model, writer.sealed_key
