"""Planning a long chain from the few rows that new answers can affect, so that an answer costs the same at any length.

A paraphrase's status follows from its own votes, and from the earlier texts that it may repeat. Under best first it
also depends on the few texts around the last place that is judged. Only the end of a round needs the whole round.
`retold verify` still plans whole chains.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from django.db import connection
from django.db.models import Q
from django.db.models.functions import Collate

from acquisition.campaigns import estimates, rounds
from acquisition.models import WRITE, Campaign, Chain, Sentence
from hits import states
from hits.db import rows
from hits.work import board

LONG = 30  # paraphrases; a shorter chain is quicker to read whole
_LEADING = (Sentence.Status.PENDING, Sentence.Status.ACCEPTED)
SOURCE = 0  # the subject of the HITs that rewrite the source


def are_used(campaign: Campaign) -> bool:
    return sum(estimates.paraphrases_by_round(campaign)) > LONG


@dataclass
class Window:
    """Part of a chain. Only what is in `focus` is written back: the rest is there to be compared with."""

    sentences: list[Sentence]
    topic: board.Topic
    focus: set[int]  # ids of sentences, which are the subjects of their HITs
    has_whole_round: bool
    above: int = 0  # for best first: the texts outside the window that are sure of a place among the best

    def plan(self, campaign: Campaign, chain: Chain) -> board.Plan | None:
        """As `rounds.plan`, for the focus. None if the window was too small to tell."""
        before = chain.round, chain.attempt, chain.end
        was_writing = any(hit.open and key.kind == WRITE for key, hit in self.topic.hits.items())
        if self.above:
            campaign = copy(campaign)
            campaign.keep = (campaign.keep or 0) - self.above
        plan = rounds.plan(campaign, chain, self.sentences, self.topic)
        wanted = [want for want in plan.wanted if want.subject in self.focus]
        writing_ended = was_writing and not any(want.kind == WRITE for want in wanted)
        moved_on = before != (chain.round, chain.attempt, chain.end)
        if not self.has_whole_round and (moved_on or writing_ended or not wanted):
            chain.round, chain.attempt, chain.end = before
            return None
        self.topic.hits = {key: hit for key, hit in self.topic.hits.items() if key.subject in self.focus}
        return plan._replace(wanted=wanted)


def widening(campaign: Campaign, chain: Chain, subjects: set[int]) -> Iterator[Window]:
    """A narrow window around these subjects of new answers, and then one that is sure to be enough."""
    ranks = campaign.validate == Campaign.Validate.BEST_FIRST and campaign.keep
    open_hits = states.open_work(campaign.pk).filter(topic=chain.pk).values_list("subject", flat=True)
    written = rows.among(Sentence, "parent_id", list(subjects))
    written += chain.sentences.filter(round=1) if SOURCE in subjects else []
    is_wide = ranks and ranks * campaign.paraphrases_per_input > LONG
    if (is_wide or not ranks) and chain.end not in (Chain.End.NO_SURVIVOR, Chain.End.SKIPPED):
        # One other open HIT shows the plan that the round goes on, and that writing does if it is a writing HIT.
        others = open_hits.exclude(subject__in=subjects)
        witness = list(others.filter(kind=WRITE)[:1] or others[:1])
        near = written + rows.among(Sentence, "id", [*subjects, *witness])
        if not ranks:
            yield _read(campaign, chain, near, has_whole_round=False)
        elif window := _around_last_place(campaign, chain, near, subjects):
            yield window
    focus = list(chain.sentences.filter(Q(round=chain.round) | Q(round=chain.round - 1, advanced=True)))
    focus += written + rows.among(Sentence, "id", [*subjects, *open_hits])
    if ranks:
        focus = list(chain.sentences.filter(round__in={sentence.round for sentence in focus}))
    yield _read(campaign, chain, focus, has_whole_round=True)


def _around_last_place(campaign: Campaign, chain: Chain, near: list[Sentence], subjects: set[int]) -> Window | None:
    """With the worst of the `keep` best and the best of the rest: as many of each as can have changed places."""
    if any(text.round != chain.round and text.status != Sentence.Status.ACCEPTED for text in near):
        return None
    moves = 1 + sum(text.pk in subjects or text.status == Sentence.Status.PENDING for text in near)
    as_in_python = Collate("text", "C" if connection.vendor == "postgresql" else "BINARY")
    ranked = chain.sentences.filter(round=chain.round).order_by("lacks_details", "flagged", "-score", as_in_python)
    leading = list(ranked.filter(status__in=_LEADING).values_list("id", flat=True))
    next_best = list(ranked.filter(status=Sentence.Status.UNJUDGED).values_list("id", flat=True)[:moves])
    edge = leading[max((campaign.keep or 0) - moves, 0) :] + next_best
    window = _read(campaign, chain, near + rows.among(Sentence, "id", edge), has_whole_round=False)
    view = rounds.Rounds(campaign, chain, window.sentences, window.topic)
    if any(view.given_up(text) for text in window.sentences if text.pk in next_best):
        return None
    window.above = len(set(leading) - {text.pk for text in window.sentences})
    return window


def _read(campaign: Campaign, chain: Chain, focus: list[Sentence], *, has_whole_round: bool) -> Window:
    same_texts = chain.sentences.filter(key__in={sentence.key for sentence in focus})  # the focus, read afresh, too
    corrected = rows.select(Sentence, "chain_id = %s AND NOT (corrected_from = '')", chain.pk)  # not found by its key
    sentences = sorted({*same_texts, *corrected}, key=lambda sentence: sentence.pk)
    subjects = {SOURCE, *(pk for sentence in sentences for pk in (sentence.pk, sentence.parent_id or SOURCE))}
    topic = board.read_part(campaign.pk, chain.pk, campaign.kinds, subjects)
    return Window(sentences, topic, {SOURCE, *(sentence.pk for sentence in focus)}, has_whole_round)
