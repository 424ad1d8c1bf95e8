"""The errands that call writers. Only the calls run on other threads; the database is used on this one."""

import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

from acquisition.campaigns import payloads
from acquisition.campaigns.utterances import slot_values
from acquisition.db import shared_connections
from acquisition.machines import calls, endpoint, prompts, replies, systems, tokens, trials
from acquisition.models import Campaign, Errand, System
from acquisition.models.study import Progress
from hits.db.locking import locked_again
from hits.errors import Refused

SLICE_SECONDS = 30  # after this no call is begun, so that other campaigns get their turn
_MOST_AT_ONCE = 8 * systems.MOST


def run_errand(errand: Errand, progress: Progress) -> None:
    """Call a campaign's writers for `SLICE_SECONDS`. If work is left, `work.sweep` queues this errand again."""
    campaign, until = Campaign.objects.get(pk=errand.pool_id or 0), time.monotonic() + SLICE_SECONDS
    calls.forget_unanswered(campaign)
    flying: dict[Future[replies.Reply], calls.Call] = {}
    with ThreadPoolExecutor(_MOST_AT_ONCE, thread_name_prefix="writer") as threads:
        while True:
            with shared_connections.connected():
                for future in [future for future in flying if future.done()]:
                    _record(campaign, flying.pop(future), future)
                for writer in calls.ready().filter(campaign=campaign.pk) if time.monotonic() < until else ():
                    for _ in range(writer.parallel - sum(call.writer == writer for call in flying.values())):
                        if call := calls.begin(campaign, writer.pk):
                            flying[threads.submit(endpoint.ask, call.writer, call.request)] = call
            if not flying:
                return
            wait(flying, timeout=1, return_when=FIRST_COMPLETED)
            progress(0)


def _record(campaign: Campaign, call: calls.Call, future: Future[replies.Reply]) -> None:
    try:
        reply = future.result()
    except endpoint.Failure as failure:
        calls.fail(campaign, call, failure)
    except Exception as error:  # the message of an unknown error might contain the API key
        calls.fail(campaign, call, endpoint.Failure(f"The call failed with {type(error).__name__}."))
    else:
        calls.finish(campaign, call, reply)


def run_trial(errand: Errand, progress: Progress) -> list[dict[str, Any]]:
    """Rewrites of the first sources, to look at. They enter no chain."""
    with locked_again(Campaign.objects.get(pk=errand.pool_id or 0)) as campaign:
        tokens.spend_unanswered(campaign, tokens.TRIAL)
    chains, found = list(campaign.chains.order_by("id")[: trials.OUTPUTS]), []
    for number in range(trials.OUTPUTS):
        writer = systems.writers(campaign).filter(pk=errand.arguments["writer"], dropped=False).first()
        if not writer or not chains:
            raise Refused("The writer or the sources have been removed.")
        chain = chains[number % len(chains)]
        payload = payloads.to_write(campaign, chain, slot_values.of(campaign, chain).text)
        request = prompts.request(campaign, writer, payload, f"trial {number}")
        reading = replies.read(_try(campaign, writer, request), payload, tagged=request.tagged)
        found.append({"source": request.text, "prompt": request.prompt, **reading._asdict()})
        progress(len(found) / trials.OUTPUTS)
    return found


def _try(campaign: Campaign, writer: System, request: prompts.Request) -> replies.Reply:
    reservation, usage = trials.begin_call(campaign, writer, request), tokens.UNKNOWN
    try:
        reply = endpoint.ask(writer, request)
        usage = tokens.Usage(reply.prompt_tokens, reply.completion_tokens)
    except endpoint.Failure as failure:
        usage = tokens.UNKNOWN if failure.billed else tokens.FREE
        raise Refused(str(failure)) from None
    finally:
        if reservation:
            with locked_again(campaign) as campaign:
                tokens.settle(campaign, reservation, usage)
    return reply
