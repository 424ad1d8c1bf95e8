"""One chain as a tree, and the round that changed each word."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import scoring
from acquisition.campaigns import rounds
from acquisition.models import Campaign, Chain, Sentence

Status = Sentence.Status
APOSTROPHES = ("'", "’")  # coloured with the token after them, as in Mexico's
_Words = list[tuple[str, int]]  # each token, with the round that brought it in


class Piece(NamedTuple):
    text: str
    round: int  # 0 for the source's own words and for what lies between words


def tally(sentence: Sentence, kind: str) -> dict[str, Any]:
    """The votes that count on one question, and a researcher's ruling, as in the corpus."""
    return {part: getattr(sentence, f"{kind}_{part}") for part in ("yes", "no", "ruling")}


def best(campaign: Campaign, sentences: Iterable[Sentence]) -> list[Sentence]:
    """What selection ranks first among the accepted paraphrases of the latest round that has any."""
    accepted = [sentence for sentence in sentences if sentence.status == Status.ACCEPTED]
    last = max((sentence.round for sentence in accepted), default=0)
    return sorted((sentence for sentence in accepted if sentence.round == last), key=rounds.rank)[: campaign.keep or 1]


class Lineage:
    def __init__(self, chain: Chain, sentences: Iterable[Sentence]) -> None:
        self.sentences = {sentence.pk: sentence for sentence in sentences}
        self._source = _tokens(chain.source)
        self._words: dict[int | None, _Words] = {None: [(token, 0) for token in self._source]}

    def path(self, sentence: Sentence) -> list[Sentence]:
        """From round 1 down to this paraphrase."""
        path = [sentence]
        while (parent := path[-1].parent_id) is not None:
            path.append(self.sentences[parent])
        return path[::-1]

    def bold(self, campaign: Campaign, chain: Chain) -> set[int]:
        """The advancing path, and the best paraphrase once the chain has ended.

        In an exhaustive campaign every survivor advances, so only the way to the best one stands out.
        """
        ends = best(campaign, self.sentences.values()) if chain.end or campaign.keep is None else []
        advanced = {pk for pk, sentence in self.sentences.items() if sentence.advanced and campaign.keep}
        return advanced | {step.pk for end in ends for step in self.path(end)}

    def in_order(self, last: set[int]) -> list[Sentence]:
        """Each paraphrase, followed by its rewrites. Among siblings, those in `last` come last."""
        children = defaultdict(list)
        for sentence in sorted(self.sentences.values(), key=lambda one: (one.pk in last, one.pk), reverse=True):
            children[sentence.parent_id].append(sentence)
        ordered, waiting = [], children[None]
        while waiting:
            ordered.append(waiting.pop())
            waiting += children[ordered[-1].pk]
        return ordered

    def pieces(self, sentence: Sentence) -> list[Piece]:
        """The text, cut around each run of words that one round brought in."""
        for step in self.path(sentence):
            if step.pk not in self._words:
                self._words[step.pk] = self._inherit(self._words[step.parent_id], step)
        runs: list[list[int]] = []
        before = 0
        for (start, end, _), (_, number) in zip(
            scoring.identity_spans(sentence.text), self._words[sentence.pk], strict=True
        ):
            if number and runs and (number == before or start < runs[-1][1]):
                runs[-1][1] = end
            elif number:
                runs.append([start - sentence.text.endswith(APOSTROPHES, 0, start), end, number])
            before = number
        pieces, done = [], 0
        for start, end, number in runs:
            pieces += [Piece(sentence.text[done:start], 0), Piece(sentence.text[start:end], number)]
            done = end
        return [piece for piece in [*pieces, Piece(sentence.text[done:], 0)] if piece.text]

    def _inherit(self, parent: _Words, sentence: Sentence) -> _Words:
        """A word that stayed or only moved keeps its round, and one changed back is the source's again."""
        tokens = _tokens(sentence.text)
        kept = _matches([token for token, _ in parent], tokens)
        used = set(kept.values())
        spare = defaultdict(list)
        for place, (token, number) in enumerate(parent):
            if place not in used:
                spare[token].append(number)
        original = _matches(self._source, tokens)
        words = []
        for place, token in enumerate(tokens):
            if place in kept:
                words.append(parent[kept[place]])
            elif spare[token]:
                words.append((token, spare[token].pop(0)))
            else:
                words.append((token, 0 if place in original else sentence.round))
        return words


def _tokens(text: str) -> list[str]:
    return [token for _, _, token in scoring.identity_spans(text)]


def _matches(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each place in `new` that lines up with `old`, its place there."""
    # `autojunk` starts at 200 tokens, and keeps a long text that repeats one word from taking cubic time.
    blocks = SequenceMatcher(None, old, new, autojunk=True).get_matching_blocks()
    return {block.b + step: block.a + step for block in blocks for step in range(block.size)}
