"""The corpus as a file. A million rows must not take long, so what rows share is read and encoded only once."""

import json
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any, NamedTuple

from django.db.models import QuerySet

from acquisition import downloads
from acquisition.campaigns import machine_chains, splits
from acquisition.campaigns.utterances import slot_values, source_columns
from acquisition.models import GRAMMAR, MACHINE, MEANING, Campaign, Chain, Output, Sentence
from acquisition.models.study import origin
from hits.models import Worker

BATCH = 2000
COLUMNS = (
    *("id", "source_id", "source", "paraphrase", "round", "parent_id"),
    *("pinc", "bleu_divergence", "lesk_divergence", "status", "advanced", "worker", "votes", "origin"),
    *("meaning", "flagged", "length_ratio", "task", "source_ref", "source_columns", "signature"),
    *("entry", "saw_source", "corrected_from"),
)
OF_MACHINES = ("system", "model", "prompt", "settings", "prompt_tokens", "completion_tokens")
_OWN = ("id", "chain_id", "text", "round", "parent_id", "pinc", "bleu_divergence", "lesk_divergence", "meaning")
_VOTES = tuple(f"{kind}_{part}" for kind in (GRAMMAR, MEANING) for part in ("yes", "no", "ruling"))
_MORE = ("length_ratio", "worker_id", "entry", "assignment__saw_source", "corrected_from")
_REPEATED = ("status", "advanced", "flagged", "signature", "meaning_signature", *_VOTES)


class Encoding(NamedTuple):
    """How values become cells. Numbers are left as they are."""

    text: Callable[[str], Any]
    value: Callable[[Any], Any]  # a boolean, a dict or a list
    null: Any


AS_THEY_ARE = Encoding(str, lambda value: value, None)
JSON = Encoding(encode_basestring, downloads.json_text, "null")
CSV = Encoding(downloads.csv_text, lambda value: downloads.csv_text(downloads.json_text(value)), "")


def columns(campaign: Campaign, machines: bool = False) -> tuple[str, ...]:
    added = OF_MACHINES if machines else ()
    slots = ("slots",) if campaign.keeps_values else ()
    return (*COLUMNS, *slots, "split", *source_columns.published(campaign, COLUMNS + added), *added)


def slot_parts(campaign: Campaign) -> dict[str, str]:
    """What a file says of each slot, with its type. `role` is there only if some source gives one."""
    has_roles = campaign.slots == Campaign.Slots.RASA and campaign.chains.filter(marked__contains='"role"').exists()
    return {"name": "string", "value": "string", "start": "int64", "end": "int64"} | (
        {"role": "string"} if has_roles else {}
    )


def slots_in(text: str, source: slot_values.Source, parts: Container[str]) -> list[dict[str, Any]]:
    found = source.found_in(text)
    return [
        {**slot, "role": role(kept)} if "role" in parts else {**slot}
        for slot, kept in zip(slot_values.as_slots(text, found), found, strict=True)
    ]


def role(kept: slot_values.Kept) -> str | None:
    """The "to" of [Paris]{"entity": "city", "role": "to"}. Of several entities on one value, the first counts."""
    if not kept.tag.startswith(("{", "[")):
        return None
    said = json.loads(kept.tag)
    found = (said[0] if isinstance(said, list) else said).get("role")
    return found if isinstance(found, str) and found.strip() and found.isprintable() else None


def entered(sentences: QuerySet[Sentence], entry: str) -> QuerySet[Sentence]:
    """Those with this `entry`, or all if it is empty."""
    return sentences.filter(entry=entry) if entry else sentences


def batches(
    campaign: Campaign, encoding: Encoding, *, everything: bool, machines: bool = False, entry: str = ""
) -> Iterator[list[tuple[Any, ...]]]:
    """Each row has the cells of `columns`. With `machines`, their rows follow people's.

    A paraphrase by someone who withdrew has no text and no writer. Its row stays, as others may descend from it.
    """
    peoples, theirs = (entered(each, entry) for each in (campaign.sentences.all(), machine_chains.sentences(campaign)))
    for batch in _batches(campaign, peoples, encoding, everything):
        yield [row + (encoding.null,) * len(OF_MACHINES) for row in batch] if machines else batch
    for batch in _batches(campaign, theirs, encoding, everything) if machines else ():
        made = provenance([row[0] for row in batch])
        yield [(pk, made[pk][0], *cells, *_encoded(made[pk][1:], encoding)) for pk, _, *cells in batch]


def provenance(sentences: list[int]) -> dict[Any, tuple[Any, ...]]:
    """For machines' sentences: the id of people's chain on the same source, and then the values of `OF_MACHINES`."""
    found = Output.objects.filter(sentence__in=sentences).values_list(
        "sentence", "original", "system__name", *OF_MACHINES[1:]
    )
    return {pk: tuple(None if value == "" else value for value in values) for pk, *values in found}


def _encoded(values: tuple[Any, ...], encoding: Encoding) -> list[Any]:
    return [
        encoding.null if each is None else encoding.text(each) if isinstance(each, str) else each for each in values
    ]


def _batches(
    campaign: Campaign, sentences: QuerySet[Sentence], encoding: Encoding, everything: bool
) -> Iterator[list[tuple[Any, ...]]]:
    text, value, null = encoding
    task, parts = text(campaign.task), slot_parts(campaign)
    published = list(source_columns.published(campaign, COLUMNS).values())
    entries = {entry: text(entry) for entry in Sentence.Entry.values}
    sightings = {None: null, True: value(True), False: value(False)}

    @lru_cache(maxsize=4096)
    def repeated(status: str, advanced: bool, flagged: bool, signed: str, by_model: str, *votes: Any) -> tuple:
        tallies = (dict(zip(("yes", "no", "ruling"), three, strict=True)) for three in (votes[:3], votes[3:]))
        by_kind = dict(zip((GRAMMAR, MEANING), tallies, strict=True))
        return text(status), value(advanced), value(flagged), text(f"{signed} {by_model}".strip()), value(by_kind)

    sentences = sentences if everything else sentences.filter(status=Sentence.Status.ACCEPTED)
    stored, after = sentences.order_by("id").values_list(*_OWN, *_MORE, *_REPEATED), 0
    while batch := list(stored.filter(id__gt=after)[:BATCH]):
        after = batch[-1][0]
        chains = _chains({row[1] for row in batch}, encoding, published)
        workers = _workers({row[10] for row in batch}, encoding)
        cells = []
        for row in batch:
            pk, chain, paraphrase, number, parent, pinc, bleu, lesk, meaning, ratio, worker = row[:11]
            entry, saw_source, original = row[11:14]
            status, advanced, flagged, signature, votes = repeated(*row[14:])
            source, ref, extra, marked, last = chains[chain]
            pseudonym, made_by, withdrew = workers[worker]
            if withdrew:  # the stored status follows only once the background work has caught up
                if not everything:
                    continue
                paraphrase, original, status = "", "", text(Sentence.Status.WITHDRAWN.value)
            if campaign.keeps_values:
                last = (value(slots_in(paraphrase, slot_values.read(campaign, marked), parts)), *last)
            parent, meaning = null if parent is None else parent, null if meaning is None else meaning
            cells.append(
                (pk, chain, source, text(paraphrase), number, parent, pinc, bleu, lesk, status, advanced)
                + (pseudonym, votes, made_by, meaning, flagged, ratio, task, ref, extra, signature)
                + (entries[entry], sightings[saw_source], text(original) if original else null, *last)
            )
        if cells:
            yield cells


def _chains(ids: set[int], encoding: Encoding, published: list[str]) -> dict[int, tuple[Any, ...]]:
    """The cells of the source, its id and its columns; its text with markup; and the cells that end a row."""
    text, value, _ = encoding
    found = Chain.objects.filter(pk__in=ids).values_list("id", "source", "marked", "ref", "extra", splits.of(""))
    return {
        pk: (
            text(source),
            text(ref),
            value(dict(sorted(extra.items()))),  # each database has its own order of JSON keys
            marked or source,
            (text(split), *(text(extra.get(name, "")) for name in published)),
        )
        for pk, source, marked, ref, extra, split in found
    }


def _workers(ids: set[int], encoding: Encoding) -> dict[int | None, tuple[Any, Any, bool]]:
    """The cells of the pseudonym and the origin, and whether the writer withdrew."""
    text, _, null = encoding
    found = Worker.objects.filter(pk__in=ids).values_list("id", "pseudonym", "simulated", "withdrawn_at")
    people = {
        pk: (null if withdrew else text(name), text(origin(simulated)), bool(withdrew))
        for pk, name, simulated, withdrew in found
    }
    return {None: (null, text(MACHINE), False)} | people


def as_jsonl(campaign: Campaign, *, everything: bool, machines: bool = False, entry: str = "") -> Iterator[bytes]:
    names = (encode_basestring(column).replace("%", "%%") for column in columns(campaign, machines))
    line = "{" + ", ".join(f"{name}: %s" for name in names) + "}\n"
    for batch in batches(campaign, JSON, everything=everything, machines=machines, entry=entry):
        yield downloads.json_bytes("".join([line % row for row in batch]))


def as_csv(campaign: Campaign, *, everything: bool, machines: bool = False, entry: str = "") -> Iterator[bytes]:
    line = ",".join(["%s"] * len(columns(campaign, machines))) + "\r\n"
    yield from downloads.as_csv([], columns(campaign, machines))
    for batch in batches(campaign, CSV, everything=everything, machines=machines, entry=entry):
        yield "".join([line % row for row in batch]).encode()
