"""Accepted paraphrases as files to train and to test on: Rasa's nlu.yml, BIO tags, and a benchmark's own layout."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import regex
import yaml

from acquisition import downloads
from acquisition.campaigns import machine_chains
from acquisition.campaigns.utterances import slot_values, source_columns
from acquisition.db import batching
from acquisition.exports import corpus
from acquisition.models import MACHINE, Campaign, Chain, Sentence
from acquisition.models.study import origin
from hits.db.batches import batches
from scoring.tokens import UNSPACED

_CHAINS_A_QUERY = 200
_SIMULATED = "# This data is simulated: programs stood in for the crowd.\n"
_WORD = regex.compile(rf"{UNSPACED}\p{{M}}*|[\S--{UNSPACED}]+", regex.VERSION1)
_AROUND_WORD = regex.compile(r"(?<=^[\p{Ps}\p{Pi}\"¿¡]+)|(?=[\p{Pe}\p{Pf}\".,;:!?…。、，！？؟،।]+$)")
_NOT_IN_A_BLOCK = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}\ufeff]|^[\s-]|\s$")
_NOT_A_TOKEN = regex.compile(r"\\*(#|-DOCSTART-)")  # to readers of CoNLL, at the start of a line
_PLAIN_WORD = regex.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)\p{L}[\w-]*")  # text in any version of YAML
# Columns without which a question cannot be asked, as benchmarks call them: choices, choices.text, option_a, B.
_PART_OF_A_QUESTION = regex.compile(
    r"(?i)((answer[ _]?)?(choice|option|alternative|ending)s?([ _]?(\d+|[a-j]))?|[a-e]|context|passage|body)(\..*)?"
)


class _Example(NamedTuple):
    id: int
    chain: Chain
    text: str
    intent: str
    found: list[slot_values.Kept]
    origin: str
    system: str | None  # that wrote it, if no person did
    corrected_from: str


def is_for_an_assistant(campaign: Campaign) -> bool:
    return campaign.material == Campaign.Material.UTTERANCES or campaign.slots != Campaign.Slots.NONE


def is_a_benchmark(campaign: Campaign) -> bool:
    return campaign.material == Campaign.Material.QUESTIONS


def _is_simulated(campaign: Campaign) -> bool:
    return campaign.workers.filter(simulated=True, done__gt=0).exists()


def _examples(
    campaign: Campaign, split: str = "", *, by_intent: bool = False, machines: bool = False, entry: str = ""
) -> Iterator[_Example]:
    """Chain by chain, people's and then each system's.

    A status follows a withdrawal only after a moment, so the writer is looked at too.

    One split is asked for by a release, which names no unpublished column.
    """
    column = campaign.group_column or "intent"
    is_secret = split and column not in source_columns.published(campaign, ()).values()

    def intent(columns: dict[str, str]) -> str:
        return columns[column] if columns.get(column) and not is_secret else campaign.slug

    numbers: dict[str, list[int]] = defaultdict(list)
    chosen = campaign.chains.filter(split=split) if split else campaign.chains.all()
    for row in batching.in_batches(chosen.values("id", "extra")):
        numbers[intent(row["extra"]) if by_intent else ""].append(row["id"])
    accepted = Sentence.objects.filter(status=Sentence.Status.ACCEPTED, worker__withdrawn_at=None)
    accepted = accepted.filter(entry=entry) if entry else accepted
    for system in [None, *(campaign.systems.order_by("id") if machines else ())]:
        side, source = (accepted.filter(chain__system=system), "chain__original") if system else (accepted, "chain")
        for batch in batches((number for each in numbers.values() for number in each), _CHAINS_A_QUERY):
            chains, place = Chain.objects.in_bulk(batch), {number: n for n, number in enumerate(batch)}
            rows = side.filter(**{f"{source}__in": batch}).values_list(
                source, "id", "text", "worker__simulated", "corrected_from"
            )
            for number, pk, text, simulated, written in sorted(rows, key=lambda row: (place[row[0]], row[1])):
                chain = chains[number]
                made_by, name = (MACHINE, system.name) if system else (origin(simulated), None)
                found = slot_values.of(campaign, chain).found_in(text)
                yield _Example(pk, chain, text, intent(chain.extra), found, made_by, name, written)


def as_rasa(campaign: Campaign, split: str = "", *, machines: bool = False, entry: str = "") -> Iterator[bytes]:
    examples = _examples(campaign, split, by_intent=True, machines=machines, entry=entry)
    return downloads.joined(line.encode() for line in _rasa_lines(examples, split, _is_simulated(campaign)))


def _rasa_lines(everything: Iterator[_Example], split: str, simulated: bool) -> Iterator[str]:
    """A system's examples have blocks of their own, whose metadata Rasa gives to each example."""
    heading, left_out, has_backslash = f'version: "3.1"\n{_SIMULATED * simulated}nlu:\n', [], False
    corrected = []
    for (intent, system), examples in groupby(everything, lambda example: (example.intent, example.system)):
        title = f"- intent: {intent if _PLAIN_WORD.fullmatch(intent) else _quoted(intent)}\n"
        title += f"  metadata:\n    origin: {MACHINE}\n    system: {_quoted(system)}\n" if system else ""
        opening, listed = f"{title}  examples: |\n", []
        for example in examples:
            corrected += [example.id] if example.corrected_from else []
            if (marked := slot_values.mark(example.text, example.found)) is None:
                left_out.append(example.id)
            elif _NOT_IN_A_BLOCK.search(marked):
                listed.append(f"  - text: {_quoted(marked)}\n")
            else:
                yield f"{heading}{opening}    - {marked}\n"
                heading = opening = ""
                has_backslash |= "\\" in marked
        if listed:
            yield "".join([heading, title, "  examples:\n", *listed])
            heading = ""
        has_backslash |= "\\" in "".join([title, *listed])
    if heading and (left_out or not split):  # a release has no empty files
        yield heading.replace("nlu:", "nlu: []")
    yield from (f"# Paraphrase {pk} is left out: Rasa would take its brackets for a slot.\n" for pk in left_out)
    yield from (f"# Paraphrase {pk} was corrected by an editor.\n" for pk in corrected)
    if has_backslash:
        yield "# Keep this line: Rasa takes “\\u” for an escape in a file that is all ASCII.\n"


def _quoted(text: str) -> str:
    """Rasa reads YAML 1.2, in which 08 and 1e3 are numbers, and fills ${NAME} into a text that has no quotes."""
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=float("inf")).rstrip("\n")


def as_conll(campaign: Campaign, split: str = "", *, machines: bool = False, entry: str = "") -> Iterator[bytes]:
    names = _marks(campaign, machines, corrections=True)

    def block(example: _Example) -> bytes:
        about = {"id": example.id, "source_id": example.chain.pk, "intent": example.intent, "text": example.text}
        marks = {name: value for name in names if (value := getattr(example, name))}
        comments = (_comment(name, str(value)) for name, value in (about | marks).items())
        tokens = (f"{_escaped(token)}\t{tag}\n" for token, tag in tagged(example.text, example.found))
        return "".join([*comments, *tokens, "\n"]).encode()

    return downloads.joined(map(block, _examples(campaign, split, machines=machines, entry=entry)))


def _marks(campaign: Campaign, machines: bool, *, corrections: bool) -> list[str]:
    """The fields of an example that say where its text came from."""
    return ["origin"] * (machines or _is_simulated(campaign)) + ["system"] * machines + ["corrected_from"] * corrections


def _comment(name: str, value: str) -> str:
    """On one line. If that changes its white space, the exact value follows as JSON."""
    line = " ".join(value.split())
    return f"# {name} = {line}\n" + ("" if line == value else f"# {name}_json = {json.dumps(value)}\n")


def _escaped(token: str) -> str:
    return f"\\{token}" if _NOT_A_TOKEN.match(token) else token


def tagged(text: str, found: Sequence[slot_values.Kept]) -> Iterator[tuple[str, str]]:
    """Words, cut at the edges of values. Outside values, punctuation around a word stands alone.

    A role follows its slot's name, as in B-city:to.
    """

    def words(piece: str) -> list[str]:
        return _WORD.findall(" ".join(piece.split()))

    def outside(piece: str) -> Iterator[tuple[str, str]]:
        return ((token, "O") for word in words(piece) for token in _AROUND_WORD.split(word) if token)

    done = 0
    for kept in found:
        (start, end), label = kept.span, ":".join(filter(None, [kept.name, corpus.role(kept)]))
        yield from outside(text[done:start])
        for number, word in enumerate(words(text[start:end])):
            yield word, f"{'I' if number else 'B'}-{'_'.join(label.split())}"
        done = end
    yield from outside(text[done:])


def as_benchmark(
    campaign: Campaign, *, to_publish: bool = False, machines: bool = False, entry: str = ""
) -> Iterator[bytes]:
    """Each paraphrase as a row of the researcher's file, in the place of its question.

    A copy to publish has only the published columns, and those that it takes to ask the question.
    """
    question, ref = source_columns.of_questions(campaign)
    given_to_writers = set(campaign.context_columns) - set(campaign.judge_columns)
    public, ids = {*source_columns.published(campaign, ()).values(), *given_to_writers}, _question_ids(campaign)
    in_file = source_columns.in_file(campaign)
    marks = _marks(campaign, machines, corrections=machine_chains.corpus(campaign).exclude(corrected_from="").exists())

    def row(example: _Example) -> downloads.Row:
        chain = example.chain
        cells = {
            in_file.get(name, name): _typed(cell) if name in campaign.json_columns else cell
            for name, cell in sorted(chain.extra.items())
            if not to_publish or name in public or _PART_OF_A_QUESTION.fullmatch(name)
        }
        # A column of the file that happens to be called like the id stays as it is.
        own = {f"original_{ref}" if ref in chain.extra else ref: ids[chain.pk], question: example.text}
        made = {f"paraphrase_{name}" if name in own | cells else name: getattr(example, name) or None for name in marks}
        return own | cells | {question: example.text, "paraphrase_id": example.id} | made

    # `ids` has not seen sources that were added since.
    examples = _examples(campaign, machines=machines, entry=entry)
    return downloads.as_jsonl(row(example) for example in examples if example.chain.pk in ids)


def _question_ids(campaign: Campaign) -> dict[int, str]:
    """By chain: the id in the researcher's file, numbered as in 7-2 if an earlier source has it.

    An id depends only on the sources before it, so it is the same in every download.
    """
    ids: dict[int, str] = {}
    repeats: dict[str, int] = {}  # for each id that is taken, the last number that was tried after it
    for row in batching.in_batches(campaign.chains.values("id", "ref")):
        name = stem = row["ref"] or f"source-{row['id']}"
        while name in repeats:
            repeats[stem] += 1
            name = f"{stem}-{repeats[stem]}"
        ids[row["id"]], repeats[name] = name, 1
    return ids


def _typed(cell: str) -> Any:
    try:
        value = json.loads(cell or "null")
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):  # such as a text from a later import
        return cell
    return value
