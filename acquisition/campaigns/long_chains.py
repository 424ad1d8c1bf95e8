"""Planning a long chain from the few rows that new answers can affect, so that an answer costs the same at any length.

A paraphrase's status follows from its own votes, and from the earlier texts that it may repeat. Only the end of a
round, and ranking for best first, need the whole round. `retold verify` still plans whole chains.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q

from acquisition.campaigns import estimates, rounds
from acquisition.models import WRITE, Campaign, Chain, Sentence
from hits import states
from hits.db import rows
from hits.work import board

LONG = 30  # paraphrases; a shorter chain is quicker to read whole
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

    def plan(self, campaign: Campaign, chain: Chain) -> board.Plan | None:
        """As `rounds.plan`, for the focus. None if the window was too small to tell."""
        before = chain.round, chain.attempt, chain.end
        was_writing = any(hit.open and key.kind == WRITE for key, hit in self.topic.hits.items())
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
    if not ranks and chain.end not in (Chain.End.NO_SURVIVOR, Chain.End.SKIPPED):
        # One other open HIT shows the plan that the round goes on, and that writing does if it is a writing HIT.
        others = open_hits.exclude(subject__in=subjects)
        witness = list(others.filter(kind=WRITE)[:1] or others[:1])
        yield _read(campaign, chain, written + rows.among(Sentence, "id", [*subjects, *witness]), has_whole_round=False)
    focus = list(chain.sentences.filter(Q(round=chain.round) | Q(round=chain.round - 1, advanced=True)))
    focus += written + rows.among(Sentence, "id", [*subjects, *open_hits])
    if ranks:
        focus = list(chain.sentences.filter(round__in={sentence.round for sentence in focus}))
    yield _read(campaign, chain, focus, has_whole_round=True)


def _read(campaign: Campaign, chain: Chain, focus: list[Sentence], *, has_whole_round: bool) -> Window:
    # The focus, read afresh, too. A corrected text is not found by its key.
    same_texts = chain.sentences.filter(Q(key__in={sentence.key for sentence in focus}) | ~Q(corrected_from=""))
    sentences = sorted(same_texts, key=lambda sentence: sentence.pk)
    subjects = {SOURCE, *(pk for sentence in sentences for pk in (sentence.pk, sentence.parent_id or SOURCE))}
    topic = board.read_part(campaign.pk, chain.pk, campaign.kinds, subjects)
    return Window(sentences, topic, {SOURCE, *(sentence.pk for sentence in focus)}, has_whole_round)
