"""Topping up a corpus: its price, starting and stopping it, and which sources are still short."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet

from acquisition.accounts import access
from acquisition.campaigns import estimates, machine_chains
from acquisition.campaigns.top_ups import FIRST, STOPPED
from acquisition.db import batching
from acquisition.models import WRITE, Campaign, Chain, Sentence
from acquisition.studies.price import of_tasks
from acquisition.studies.sitting_sizes import Sizing
from hits import changes, states
from hits.db.batches import batches
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Change, Hit, Recruiter
from hits.pay import autopilot_permission, money

Status = Sentence.Status
HIGHEST = 100  # target
TRIES = 3  # texts that may be written for each one that is missing


@dataclass(frozen=True)
class Price:
    sources: int  # that are short, and not being topped up to this target already
    missing: int
    texts: int
    tasks: int
    cost: int
    most_texts: int
    most_cost: int
    over_budget: bool
    runs_again: bool


class Short(NamedTuple):
    source_id: int
    source: str
    group: str
    target: int
    accepted: int
    asking: bool
    why: str


class _Source(NamedTuple):
    id: int
    missing: int
    expected: float  # accepted paraphrases that work already planned will probably bring
    unjudged: int
    had_target: bool


def group_column(campaign: Campaign) -> str:
    return campaign.group_column or "intent"


def _counted(chains: QuerySet[Chain]) -> QuerySet[Any]:
    """`asking` says that work on the source is open, or about to be."""
    work = Hit.objects.filter(pool=OuterRef("campaign"), topic=OuterRef("pk"), open=True)
    news = Change.objects.filter(pool=OuterRef("campaign"), topic=OuterRef("pk"))
    counts = {
        status.value: Count("sentences", filter=Q(sentences__status=status))
        for status in (Status.ACCEPTED, Status.PENDING, Status.UNJUDGED)
    }
    return chains.annotate(**counts, asking=Exists(work) | Exists(news))


def groups(campaign: Campaign) -> dict[str, Counter[int]]:
    """For each group, how many of its sources have each number of accepted paraphrases."""
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for row in batching.in_batches(_counted(campaign.chains.all()).values("id", "extra", "accepted")):
        found[row["extra"].get(group_column(campaign), "")][row["accepted"]] += 1
    return dict(sorted(found.items()))


def short(campaign: Campaign) -> QuerySet[Any]:
    """The sources that have fewer accepted paraphrases than a top-up asked for."""
    return _counted(campaign.chains.filter(target__gt=0)).filter(accepted__lt=F("target")).order_by("id")


def explained(campaign: Campaign, chains: Iterable[Any]) -> list[Short]:
    """For rows of `short`."""
    column = group_column(campaign)
    return [
        Short(
            each.pk,
            each.source,
            each.extra.get(column, ""),
            each.target,
            each.accepted,
            each.asking,
            _why(campaign, each),
        )
        for each in chains
    ]


def _why(campaign: Campaign, chain: Any) -> str:
    if chain.asking and not campaign.closed:
        return "Work on it is under way."
    if campaign.closed or chain.end in STOPPED:
        return "The campaign was closed." if campaign.closed else "A researcher ended its chain."
    if not chain.top_up_limit:
        return "The top-up was stopped, or it lost paraphrases afterwards."
    if campaign.hits.filter(topic=chain.pk, kind=WRITE, attempt__gte=chain.top_up_from, given_up=True).exists():
        return "Its writing task was skipped by everyone, or given up."
    return f"Its limit of {chain.top_up_limit} more texts is used up."


def has_autopilot(campaign: Campaign) -> bool:
    """If so, work that reopens makes it buy places on Prolific again, within its cap."""
    return autopilot_permission.in_force().filter(recruiter__pool=campaign.pk).exists()


def check_possible(campaign: Campaign) -> None:
    if campaign.closed:
        raise Refused("The campaign is closed. Clone it to collect more.")
    if campaign.state == Campaign.State.DRAFT:
        raise Refused("The campaign has not been launched, so there is nothing to top up.")
    if campaign.drafts_only:
        raise Refused("Nobody writes in this campaign. Upload more drafts under Set-up › Machines.")


def _pass_rate(campaign: Campaign) -> float:
    """The share of its texts that were accepted, with a guess of four in five that the first verdicts outweigh."""
    counts = dict(campaign.sentences.values_list("status").annotate(Count("id")))
    failed = sum(counts.get(each, 0) for each in (Status.UNGRAMMATICAL, Status.NOT_EQUIVALENT, Status.DUPLICATE))
    accepted = counts.get(Status.ACCEPTED, 0)
    return max((accepted + 4) / (accepted + failed + 5), 1 / TRIES)


def _sources(campaign: Campaign, target: int, group: str, rate: float) -> Iterator[_Source]:
    """Those whose target this would set. One that is on its way to the same target keeps the limit that it has."""
    names = ("id", "extra", "end", "target", "top_up_limit", "asking", "accepted", "pending", "unjudged")
    column, seen = group_column(campaign), set()
    planned = sum(estimates.paraphrases_by_round(campaign))
    for row in batching.in_batches(_counted(campaign.chains.all()).values(*names)):
        seen.add(own := row["extra"].get(column, ""))
        under_way = row["target"] == target and row["top_up_limit"] and row["asking"]
        if (group and own != group) or row["end"] in STOPPED or under_way:
            continue
        coming = row["pending"] if row["end"] else max(planned - row["accepted"] / rate, row["pending"])
        yield _Source(row["id"], max(target - row["accepted"], 0), coming * rate, row["unjudged"], row["target"] > 0)
    if group and group not in seen:
        known = sorted(filter(None, seen))
        choices = f"Some that exist: {', '.join(known[:12])}." if known else "Leave the group out."
        raise ValidationError({"group": f"No source has “{group}” as its {column}. {choices}"})


def _price(campaign: Campaign, sources: list[_Source], rate: float) -> Price:
    lacking = [source for source in sources if source.missing]
    to_judge = [(max(source.missing - source.expected, 0) / rate, source.unjudged) for source in lacking]
    texts = math.ceil(round(sum(max(needed - unjudged, 0) for needed, unjudged in to_judge), 6))
    most = TRIES * sum(source.missing for source in lacking)
    tasks, cost = _work(campaign, texts, texts + sum(map(min, to_judge)), estimates.PROBABLE_DISPUTE)
    _, most_cost = _work(campaign, most, most + sum(source.unjudged for source in lacking), dispute=1)
    return Price(
        sources=len(lacking),
        missing=most // TRIES,
        texts=texts,
        tasks=tasks,
        cost=cost,
        most_texts=most,
        most_cost=most_cost,
        over_budget=bool(cost) and not money.fits(campaign, campaign.earmarked + cost),
        runs_again=bool(lacking) and campaign.state == Campaign.State.FINISHED,
    )


def _work(campaign: Campaign, written: float, judged: float, dispute: float) -> tuple[int, int]:
    """The tasks for so many texts, and their cost as the launch check has it: with gold, fees and whole sittings."""
    single = estimates.without_machines(campaign)
    single.rounds, single.paraphrases_per_input, single.validate = 1, 1, Campaign.Validate.EACH_ROUND
    a_text = estimates.effort(single, chains=1, workers=0, dispute=dispute, hidden_gold=False).tasks
    tasks = {kind: n * (written if kind == WRITE else judged) for kind, n in a_text.items()}
    sizing = Sizing(single, Recruiter.objects.filter(pool=campaign.pk, enabled=True).first())
    return round(sum(tasks.values())), of_tasks(sizing, tasks, 0, estimates.smallest_crowd(single)).cost


def price(campaign: Campaign, target: int, group: str = "") -> Price:
    check_possible(campaign)
    rate = _pass_rate(campaign)
    return _price(campaign, list(_sources(campaign, target, group, rate)), rate)


def start(campaign: Campaign, user: User | None, target: int, group: str = "", most_texts: int | None = None) -> Price:
    """`most_texts` is the limit that the researcher was shown. The target replaces any that these sources had."""
    with locked_again(campaign) as campaign:
        check_possible(campaign)
        rate = _pass_rate(campaign)
        sources = list(_sources(campaign, target, group, rate))
        found = _price(campaign, sources, rate)
        if most_texts is not None and found.most_texts > most_texts:
            raise Refused("Nothing was done: more is missing than when the price was shown. Look at the new price.")
        writing = campaign.hits.filter(kind=WRITE, attempt__gte=FIRST)
        last = dict(writing.values_list("topic").annotate(Max("attempt")))
        alike = defaultdict(list)
        for source in sources:
            alike[TRIES * source.missing, last.get(source.id, FIRST - 1) + 1].append(source.id)
        for (limit, first), numbers in alike.items():
            for batch in batches(numbers, 500):
                Chain.objects.filter(pk__in=batch).update(target=target, top_up_limit=limit, top_up_from=first)
        _replan(campaign, [source.id for source in sources if source.missing or source.had_target])
        if found.sources:
            states.reopen(campaign)
        if sources:
            access.log(campaign, user, "top_up", target=target, group=group, sources=found.sources)
    return found


def stop(campaign: Campaign, user: User | None) -> None:
    """Ask for no more texts. Those that are written, or under way, are still judged."""
    with locked_again(campaign) as campaign:
        asking = campaign.chains.filter(top_up_limit__gt=0)
        if numbers := list(asking.order_by("id").values_list("id", flat=True)):
            asking.update(top_up_limit=0)
            _replan(campaign, numbers)
            access.log(campaign, user, "stop_top_up")


def _replan(campaign: Campaign, numbers: list[int]) -> None:
    """A chain that nobody has begun meets its target when its rounds end."""
    unstarted = set(states.open_work(campaign.pk).filter(queue=Hit.Queue.START).values_list("topic", flat=True))
    started = [number for number in numbers if number not in unstarted]
    changes.report_gradually(campaign.pk, started, machine_chains.CHAINS_A_SECOND)
