"""Accepted paraphrases as files to train and to test on: Rasa's nlu.yml, BIO tags, and a benchmark's own layout."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import regex
import yaml

from acquisition import downloads
from acquisition.campaigns import _columns, _slots
from acquisition.db import batching
from acquisition.models import Campaign, Chain, Sentence
from hits._batches import batches
from scoring.tokens import _UNSPACED

_CHAINS_A_QUERY = 200
_WORD = regex.compile(rf"{_UNSPACED}\p{{M}}*|[\S--{_UNSPACED}]+", regex.VERSION1)
_AROUND_WORD = regex.compile(r"(?<=^[\p{Ps}\p{Pi}\"¿¡]+)|(?=[\p{Pe}\p{Pf}\".,;:!?…。、，！？؟،।]+$)")
_NOT_IN_A_BLOCK = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}\ufeff]|^[\s-]|\s$")
Choice = Callable[[str], bool]  # of chains by their keys, for a release, which names no unpublished column


class _Example(NamedTuple):
    id: int
    chain: Chain
    text: str
    intent: str
    found: list[_slots.Kept]


def _examples(campaign: Campaign, chosen: Choice | None, *, by_intent: bool = False) -> Iterator[_Example]:
    """Chain by chain. A status follows a withdrawal only after a moment, so the writer is looked at too."""
    column = campaign.group_column or "intent"
    is_secret = chosen and column not in _columns.published(campaign, ()).values()

    def intent(columns: dict[str, str]) -> str:
        return columns[column] if columns.get(column) and not is_secret else campaign.slug

    numbers: dict[str, list[int]] = defaultdict(list)
    for row in batching.in_batches(campaign.chains.values("id", "key", "extra")):
        if not chosen or chosen(row["key"]):
            numbers[intent(row["extra"]) if by_intent else ""].append(row["id"])
    accepted = Sentence.objects.filter(status=Sentence.Status.ACCEPTED, worker__withdrawn_at=None)
    for batch in batches((number for each in numbers.values() for number in each), _CHAINS_A_QUERY):
        chains, place = Chain.objects.in_bulk(batch), {number: n for n, number in enumerate(batch)}
        rows = accepted.filter(chain__in=batch).values_list("chain_id", "id", "text")
        for number, pk, text in sorted(rows, key=lambda row: (place[row[0]], row[1])):
            chain = chains[number]
            yield _Example(pk, chain, text, intent(chain.extra), _slots.of(campaign, chain).found_in(text))


def as_rasa(campaign: Campaign, chosen: Choice | None = None) -> Iterator[bytes]:
    return downloads.joined(line.encode() for line in _rasa_lines(campaign, chosen))


def _rasa_lines(campaign: Campaign, chosen: Choice | None) -> Iterator[str]:
    heading, left_out = 'version: "3.1"\nnlu:\n', []
    for intent, examples in groupby(_examples(campaign, chosen, by_intent=True), lambda example: example.intent):
        opening, listed = _yaml([{"intent": intent}]) + "  examples: |\n", []
        for example in examples:
            if (marked := _slots.mark(example.text, example.found)) is None:
                left_out.append(example.id)
            elif _NOT_IN_A_BLOCK.search(marked):
                listed.append({"text": marked})
            else:
                yield f"{heading}{opening}    - {marked}\n"
                heading = opening = ""
        if listed:
            yield heading + _yaml([{"intent": intent, "examples": listed}])
            heading = ""
    if heading and (left_out or not chosen):  # a release has no empty files
        yield heading.replace("nlu:", "nlu: []")
    yield from (f"# Paraphrase {pk} is left out: Rasa would take its brackets for a slot.\n" for pk in left_out)


def _yaml(data: Any) -> str:
    text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=float("inf"))
    # PyYAML writes Unicode's own line breaks as they are, and then does not read them all back.
    return yaml.safe_dump(data, sort_keys=False) if regex.search("[\x85\u2028\u2029]", text) else text


def as_conll(campaign: Campaign, chosen: Choice | None = None) -> Iterator[bytes]:
    def block(example: _Example) -> bytes:
        about = {"id": example.id, "source_id": example.chain.pk, "intent": example.intent, "text": example.text}
        comments = (f"# {name} = {' '.join(str(value).split())}\n" for name, value in about.items())
        tokens = (f"{token}\t{tag}\n" for token, tag in tagged(example.text, example.found))
        return "".join([*comments, *tokens, "\n"]).encode()

    return downloads.joined(map(block, _examples(campaign, chosen)))


def tagged(text: str, found: Sequence[_slots.Kept]) -> Iterator[tuple[str, str]]:
    """Words, cut at the edges of values. Outside values, punctuation around a word stands alone."""

    def words(piece: str) -> list[str]:
        return _WORD.findall(" ".join(piece.split()))

    def outside(piece: str) -> Iterator[tuple[str, str]]:
        return ((token, "O") for word in words(piece) for token in _AROUND_WORD.split(word) if token)

    done = 0
    for name, _, (start, end), _ in found:
        yield from outside(text[done:start])
        for number, word in enumerate(words(text[start:end])):
            yield word, f"{'I' if number else 'B'}-{'_'.join(name.split())}"
        done = end
    yield from outside(text[done:])


def as_benchmark(campaign: Campaign, *, published_only: bool = False) -> Iterator[bytes]:
    """Each paraphrase as a row of the researcher's file, in the place of its question."""
    question, ref = _columns.of_questions(campaign)
    shown = _columns.published(campaign, ()).values()

    def row(example: _Example) -> downloads.Row:
        cells = {
            name: _typed(cell) if name in campaign.json_columns else cell
            for name, cell in sorted(example.chain.extra.items())
            if name in shown or not published_only
        }
        # A column of the file that happens to be called like the id stays as it is.
        own = {f"original_{ref}" if ref in example.chain.extra else ref: example.chain.ref, question: example.text}
        return own | cells | {question: example.text, "paraphrase_id": example.id}

    return downloads.as_jsonl(map(row, _examples(campaign, None)))


def _typed(cell: str) -> Any:
    try:
        value = json.loads(cell or "null")
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):  # such as a text from a later import
        return cell
    return value
