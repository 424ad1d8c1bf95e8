"""What happened in a campaign, counted from its rows. Its settings say only what was asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet

from acquisition.campaigns import machine_chains, top_ups, verdicts
from acquisition.db import batching
from acquisition.exports.rows import published_votes
from acquisition.models import GRAMMAR, MEANING, WRITE, Campaign, Sentence
from acquisition.steering import exclusions
from hits.models import Assignment, Hit, Worker
from hits.trust.harvest import Stage

Status = Sentence.Status
_CHAINS_A_QUERY = 100
_FURTHER = Q(assignment__hit__attempt__gte=top_ups.FIRST)
_RANKED_BY = ("lacks_details", "flagged", "score")


class Selection(NamedTuple):
    chains: int  # in which something advanced
    against_rule: int  # by the verdicts as they are now
    lacking_details: int  # of the paraphrases that advanced
    with_rejections: bool  # a round that was selected from has a rejected paraphrase


class Voting(NamedTuple):
    judged: Counter[int]  # by round, the paraphrases that have a counted vote
    over_maximum: int  # questions
    most: int  # counted votes on one question
    past_lead: int  # the other questions that have more votes than the rule asks for
    uncounted: int  # released votes of excluded workers
    uncounted_on_systems: int  # those of them on machines' texts
    on_own_text: int


class Standing(NamedTuple):
    """Of the workers who did a task and have not withdrawn."""

    failed_gold: int
    excluded_by_hand: int
    reinstated: int
    reinstated_against_gold: int
    short_of_probation: int  # their work counts
    stopped_by_verdicts: int  # from writing
    stopped_by_hand: int
    denied: int  # excluded because Prolific did not know their submission


class TopUp(NamedTuple):
    sources: int  # that have a target
    least: int
    most: int
    written: int


class Grading(NamedTuple):
    answers: int
    missed: int
    retired: int  # units
    struck: int  # harvested units whose grades were taken back
    visible: int  # writing tasks that had a question


@dataclass(frozen=True)
class Course:
    rewritten: int  # sources
    retried: int  # chains
    added_rounds: list[int]
    top_up: TopUp
    corrected: int  # texts, with machines'
    scored: int  # by the meaning check
    flagged: int
    selection: Selection
    voting: Voting
    standing: Standing
    grading: Grading


def count_course(campaign: Campaign) -> Course:
    paraphrases = campaign.sentences.aggregate(
        rewritten=Count("chain", distinct=True), scored=Count("meaning"), flagged=Count("id", filter=Q(flagged=True))
    )
    repeated = campaign.hits.filter(kind=WRITE, attempt__gt=1, attempt__lt=top_ups.FIRST)
    retries = repeated.filter(assignments__state=Assignment.State.SUBMITTED)
    targets = campaign.chains.filter(target__gt=0).aggregate(
        sources=Count("id"), least=Min("target", default=0), most=Max("target", default=0)
    )
    further = set(campaign.sentences.filter(_FURTHER).values_list("id", flat=True)) if targets["sources"] else set()
    released = Sentence.objects.filter(chain__in=machine_chains.with_peoples(campaign).values("id"))
    grades = campaign.assignments.filter(gold__isnull=False).aggregate(
        answers=Count("gold_correct"),
        missed=Count("id", filter=Q(gold_correct=False)),
        struck=Count("gold", distinct=True, filter=Q(gold__basis__stage=Stage.STRUCK.value, state="submitted")),
        visible=Count("id", filter=Q(state="submitted") & ~Q(gold=F("hit"))),
    )
    retired = campaign.hits.filter(role=Hit.Role.GOLD, open=False, gradings__state=Assignment.State.SUBMITTED)
    return Course(
        **paraphrases,
        retried=retries.values("topic").distinct().count(),
        added_rounds=sorted(action.detail["round"] for action in campaign.actions.filter(verb="add_round")),
        top_up=TopUp(**targets, written=len(further)),
        corrected=released.exclude(corrected_from="").exclude(status=Status.WITHDRAWN).count(),
        selection=_selection(campaign, further),
        voting=_voting(campaign),
        standing=_standing(campaign),
        grading=Grading(**grades, retired=retired.distinct().count()),
    )


def _selection(campaign: Campaign, further: set[int]) -> Selection:
    """A top-up's paraphrases, which are the `further` ones, took no part in it."""
    chains, against, lacking, rejections = 0, 0, 0, False
    for rounds in _selected_rounds(campaign, further):
        lacking += sum(row.advanced and row.lacks_details for written in rounds for row in written)
        chains += 1
        against += not all(_followed_rule(campaign, written) for written in rounds)
        statuses = {sentence.status for written in rounds for sentence in written}
        rejections |= not statuses.isdisjoint([Status.UNGRAMMATICAL, Status.NOT_EQUIVALENT])
    return Selection(chains, against, lacking, rejections)


def _selected_rounds(campaign: Campaign, further: set[int]) -> Iterator[list[list[Any]]]:
    """For each chain in which something advanced, the paraphrases of each round from which something did."""
    for batch in batching.by_id(campaign.chains.filter(round__gt=1).values("id"), _CHAINS_A_QUERY):
        chains: dict[int, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
        found = Sentence.objects.filter(chain__in=[chain["id"] for chain in batch])
        for row in found.values_list("id", "chain_id", "round", "status", "advanced", *_RANKED_BY, named=True):
            if row.id not in further:
                chains[row.chain_id][row.round].append(row)
        for rounds in chains.values():
            if selected := [written for written in rounds.values() if any(row.advanced for row in written)]:
                yield selected


def _followed_rule(campaign: Campaign, written: Sequence[Any]) -> bool:
    """Whether selecting again would advance the same paraphrases, or others that tie with them."""
    unjudged = (Status.UNJUDGED, Status.PENDING) if campaign.validate == Campaign.Validate.END else ()
    valid = [row for row in written if row.status in (Status.ACCEPTED, *unjudged)]
    advanced = [row for row in written if row.advanced]
    best, taken = (sorted((row.lacks_details, row.flagged, -row.score) for row in rows) for rows in (valid, advanced))
    return sum(row.advanced for row in valid) == len(advanced) and taken == best[: campaign.keep]


def _cast(answers: QuerySet[Assignment]) -> int:
    return answers.aggregate(votes=verdicts.VOTES_CAST)["votes"]


def _voting(campaign: Campaign) -> Voting:
    judged: Counter[int] = Counter()
    over = most = past = 0
    tallies = [f"{kind}_{answer}" for kind in (GRAMMAR, MEANING) for answer in ("yes", "no")]
    for group in campaign.sentences.values("round", "flagged", *tallies).annotate(n=Count("id")):
        if any(group[name] for name in tallies):
            judged[group["round"]] += group["n"]
        for kind in (GRAMMAR, MEANING):
            yes, no = group[f"{kind}_yes"], group[f"{kind}_no"]
            most = max(most, yes + no)
            doubted = kind == MEANING and group["flagged"] and yes > no
            if yes + no > campaign.max_votes:
                over += group["n"]
            elif campaign.vote_lead and abs(yes - no) > campaign.vote_lead + doubted:
                past += group["n"]
    votes = published_votes(campaign)
    excluded = campaign.workers.filter(trust=Worker.Trust.UNTRUSTED, withdrawn_at=None)
    uncounted = _cast(votes.filter(worker__in=excluded))
    votes = machine_chains.on_peoples_texts(campaign, votes)
    on_systems = uncounted - _cast(votes.filter(worker__in=excluded)) if campaign.has_machines else 0
    own = Sentence.objects.filter(pk=OuterRef("hit__subject"), worker__person=OuterRef("worker__person"))
    allowed = campaign.independence == Campaign.Independence.NONE
    on_own_text = _cast(votes.filter(Exists(own), counted=True)) if allowed else 0
    return Voting(judged, over, most, past, uncounted, on_systems, on_own_text)


def _standing(campaign: Campaign) -> Standing:
    workers = campaign.workers.filter(done__gt=0, withdrawn_at=None)
    held = exclusions.held(campaign)  # excluded for failing gold, although that is stored as a ruling
    ruled = [worker for worker in workers.exclude(ruling=None) if worker.pseudonym not in held]
    reinstated = [worker for worker in ruled if worker.ruling]
    unknown = {action.detail["worker"] for action in campaign.actions.filter(verb="denied_by_prolific")}
    denied = sum(not worker.ruling and worker.pseudonym in unknown for worker in ruled)
    by_hand = len(ruled) - len(reinstated) - denied
    worked = Assignment.objects.filter(worker=OuterRef("pk"), counted=True, hit__role=Hit.Role.WORK)
    if campaign.check_writers:  # someone who only writes has no probation
        worked = worked.exclude(hit__kind=WRITE)
    stopped = [worker for worker in workers if worker.counts and not worker.may_write]
    return Standing(
        stopped_by_verdicts=sum(worker.writing_ruling is None for worker in stopped),
        stopped_by_hand=sum(worker.writing_ruling is not None for worker in stopped),
        failed_gold=workers.filter(trust=Worker.Trust.UNTRUSTED).count() - by_hand - denied,
        denied=denied,
        excluded_by_hand=by_hand,
        reinstated=len(reinstated),
        reinstated_against_gold=sum(
            not exclusions.would_count(campaign, worker, "follow_gold") for worker in reinstated
        ),
        short_of_probation=workers.filter(Exists(worked), gold_seen__lt=campaign.gold_min_seen).count(),
    )
