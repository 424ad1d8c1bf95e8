"""The method of Negri et al. (2012), for one chain.

In each round, workers rewrite the round's inputs. Others judge each paraphrase for grammaticality, and then
for equivalence with the source, or for both on one page. The most divergent survivors become the next round's inputs.

`plan` touches no database: from the facts, it updates the chain and its sentences and says which HITs
should be open. The same facts always give the same plan, so running it twice changes nothing.
"""

from collections.abc import Sequence
from functools import cached_property

from acquisition.campaigns import estimates, payloads, verdicts
from acquisition.models import Campaign, Chain, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING, WRITE
from hits.models import Hit
from hits.work.board import Key, Plan, Topic, Wanted

Status = Sentence.Status
ATTEMPTS = 2  # a round with no survivor is retried once


def plan(campaign: Campaign, chain: Chain, sentences: Sequence[Sentence], topic: Topic) -> Plan:
    verdicts.classify(campaign, chain.key, sentences, topic)
    view = Rounds(campaign, chain, sentences, topic)
    view.correct_end()
    if campaign.closed or chain.end in (Chain.End.ENDED, Chain.End.CLOSED):
        return Plan([])
    if view.ended_too_soon():
        chain.end = ""
    while not (chain.end or view.writing() or view.undecided(chain.round)):
        view.select()

    wanted = [] if chain.end else view.writing()
    # Judging waits until the round is written if best first must rank all of it, or if fresh eyes would lose
    # writers by showing them the source as judges.
    waits = campaign.validate == Campaign.Validate.BEST_FIRST or campaign.independence == "fresh_eyes"
    held_back = chain.round if wanted and waits else None
    # Earlier rounds are looked at too: a verdict is lost when one of its voters is excluded.
    for number in sorted({sentence.round for sentence in sentences if sentence.round <= chain.round}):
        for sentence in view.undecided(number):
            sentence.status = Status.PENDING
            if number != held_back:
                wanted.append(view.judging(sentence))
    return Plan(wanted, share_left=(campaign.rounds - chain.round + 1) / campaign.rounds)


def first_hit(campaign: Campaign, chain: Chain) -> Wanted:
    """The HIT that starts a chain."""
    return Rounds(campaign, chain, [], Topic()).writing()[0]


def rank(sentence: Sentence) -> tuple[bool, bool, float, str]:
    """Those that keep the details, then the unflagged, then the most divergent. The text breaks ties, never timing."""
    return (sentence.lacks_details, sentence.flagged, -sentence.score, sentence.text)


def further_answers(topic: Topic) -> set[int]:
    """The assignments in which a top-up's texts were written. Those take no part in the rounds."""
    further = (answers for key, answers in topic.answers.items() if key.kind == WRITE and key.attempt > ATTEMPTS)
    return {answer.id for answers in further for answer in answers}


class Rounds:
    def __init__(self, campaign: Campaign, chain: Chain, sentences: Sequence[Sentence], topic: Topic) -> None:
        self.campaign, self.chain, self.topic, further = campaign, chain, topic, further_answers(topic)
        self.sentences = [sentence for sentence in sentences if sentence.assignment_id not in further]
        self.persons = {answer.id: answer.person for answers in topic.answers.values() for answer in answers}

    def _authors(self, sentence: Sentence | None) -> list[str]:
        """A source has none, and nor has a machine's text."""
        return [self.persons[sentence.assignment_id]] if sentence and sentence.assignment_id else []

    def inputs(self) -> Sequence[Sentence | None]:
        """What the current round rewrites. None stands for the source."""
        if self.chain.round == 1:
            return [None]
        return [s for s in self.sentences if s.advanced and s.round == self.chain.round - 1]

    def writing(self) -> list[Wanted]:
        """The current round's paraphrase HITs that still lack answers."""
        number, wanted = self.chain.round, []
        for parent in self.inputs():
            key = Key(WRITE, parent.pk if parent else 0, self.chain.attempt)
            if len(self.topic.counted(key)) >= self.campaign.paraphrases_per_input or self.topic.given_up(key):
                continue
            starts = parent is None and self.chain.attempt == 1
            wanted.append(
                Wanted(
                    WRITE,
                    payloads.to_write(self.campaign, self.chain, parent.text if parent else self.chain.source),
                    seats=self.campaign.paraphrases_per_input,
                    subject=key.subject,
                    attempt=key.attempt,
                    queue=Hit.Queue.START if starts else Hit.Queue.CONTINUE,
                    authors=self._authors(parent),
                    reveals=number - 1,
                    blind_below=number - 1,
                    reserve=self.reserve(number + 1),
                )
            )
        return wanted

    def is_judged(self, number: int) -> bool:
        return self.campaign.validate != Campaign.Validate.END or number == self.campaign.rounds

    @cached_property
    def _once_judged(self) -> set[str]:
        """The texts that have had all their votes, or have lost one. They are judged in whatever round they are.

        Otherwise, excluding a judge would for ever undo the verdicts of a round that is no longer the last.
        """
        fewest, found = min(self.campaign.vote_lead or self.campaign.max_votes, self.campaign.max_votes), set()
        kinds = GRAMMAR, self.campaign.task_for(MEANING)
        for sentence in self.sentences:
            grammar, meaning = (self.topic.answers.get(Key(kind, sentence.pk), []) for kind in kinds)
            if len(meaning) >= fewest or not all(vote.counted for vote in grammar + meaning):
                found.add(sentence.key)
        return found

    def candidates(self, number: int) -> list[Sentence]:
        """A round's paraphrases that have passed or still may, best first."""
        alive = (Status.ACCEPTED, Status.UNJUDGED, Status.PENDING)
        found = [s for s in self.sentences if s.round == number and s.status in alive]
        return sorted((s for s in found if s.status == Status.ACCEPTED or not self.given_up(s)), key=rank)

    def given_up(self, sentence: Sentence) -> bool:
        """An undecided paraphrase with all its checks was ruled grammatical, though no judge got as far as meaning."""
        key = Key(verdicts.open_question(self.campaign, sentence), sentence.pk)
        return self.topic.given_up(key) or verdicts.has_all_checks(self.campaign, sentence)

    def undecided(self, number: int) -> list[Sentence]:
        """A round's paraphrases that need votes now."""
        candidates = self.candidates(number)
        if not self.is_judged(number):
            candidates = [sentence for sentence in candidates if sentence.key in self._once_judged]
        if self.campaign.validate == Campaign.Validate.BEST_FIRST:
            candidates = candidates[: self.campaign.keep]
        return [sentence for sentence in candidates if sentence.status != Status.ACCEPTED]

    def judging(self, sentence: Sentence) -> Wanted:
        kind = verdicts.open_question(self.campaign, sentence)
        return Wanted(
            kind,
            payloads.to_judge(self.campaign, kind, self.chain.source, sentence.as_written, self.chain.extra),
            seats=verdicts.votes_wanted(self.campaign, sentence, kind),
            subject=sentence.pk,
            queue=Hit.Queue.CHECK,
            authors=self._authors(sentence),
            reveals=sentence.round if kind == GRAMMAR else 0,
            reserve=self.reserve(self.chain.round),  # this round's writers too, in case it is retried
        )

    def reserve(self, first: int) -> list[list[int]]:
        """The people to keep from seeing earlier texts, as `[level, people]`: see `hits.work.eligibility`.

        With fresh eyes, each round from `first` on needs writers for itself and for all later rounds.
        """
        campaign = self.campaign
        if self.chain.end:
            return []
        if campaign.independence != "fresh_eyes":
            is_blind = (campaign.independence == "fresh_if_possible" and campaign.rounds > 1) or campaign.guards_answers
            return [[1, estimates.blind_writers(campaign, first)]] if is_blind else []
        last, writers = campaign.rounds, campaign.paraphrases_per_input
        return [[number - 1, (last - number + 1) * writers] for number in range(max(first, 2), last + 1)]

    def select(self) -> None:
        """The current round is written and judged: advance its best, retry it, or end the chain."""
        chain = self.chain
        survivors = self.candidates(chain.round)[: self.campaign.keep]
        if survivors and chain.round >= self.campaign.rounds:
            chain.end = Chain.End.FINISHED
        elif survivors:
            for sentence in survivors:
                sentence.advanced = True
            chain.round, chain.attempt = chain.round + 1, 1
        elif self.was_skipped():
            chain.end = Chain.End.SKIPPED
        elif chain.attempt < ATTEMPTS:
            chain.attempt += 1
        else:
            chain.end = Chain.End.NO_SURVIVOR

    def correct_end(self) -> None:
        """A chain is finished only while its last round has a survivor. Losing the last one asks for no new text."""
        chain = self.chain
        barren = chain.end in (Chain.End.NO_SURVIVOR, Chain.End.SKIPPED)
        if chain.end != Chain.End.FINISHED and not (barren and chain.round >= self.campaign.rounds):
            return
        survivors = self.candidates(chain.round)
        if self.campaign.closed:  # no more votes will come
            survivors = [sentence for sentence in survivors if sentence.status == Status.ACCEPTED]
        if survivors:
            chain.end = Chain.End.FINISHED
        elif not barren:
            chain.end = Chain.End.SKIPPED if self.was_skipped() else Chain.End.NO_SURVIVOR

    def ended_too_soon(self) -> bool:
        """Whether a chain that lacked a survivor may have one now, as when the judge who failed it is excluded.

        With fresh eyes it stays ended: since then, nobody has been kept from seeing its text.
        """
        barren = self.chain.end in (Chain.End.NO_SURVIVOR, Chain.End.SKIPPED)
        return barren and self.campaign.independence != "fresh_eyes" and bool(self.candidates(self.chain.round))

    def was_skipped(self) -> bool:
        unwritten = (self.topic.given_up(Key(WRITE, p.pk if p else 0, self.chain.attempt)) for p in self.inputs())
        current = (s for s in self.sentences if s.round == self.chain.round and s.status == Status.UNJUDGED)
        return any(unwritten) or any(self.given_up(sentence) for sentence in current)
