"""Parquet files, sent a row group at a time. Every column has a declared type, so that no reader has to guess one."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from acquisition import downloads
from acquisition.exports import corpus
from acquisition.models import GRAMMAR, MEANING, Campaign

# A type is a name such as "int64", a dict of types for a struct, or a list that holds its items' type.
Type = str | Mapping[str, "Type"] | list["Type"]


def as_parquet(campaign: Campaign, *, everything: bool, machines: bool = False, entry: str = "") -> Iterator[bytes]:
    """The rows of corpus.jsonl. `source_columns` is JSON text, as its keys may differ from row to row."""
    import pyarrow  # slow to import

    schema = _schema(_types(campaign, machines))

    def table(batch: list[tuple[Any, ...]]) -> Any:
        columns = dict(zip(schema.names, map(list, zip(*batch, strict=True)), strict=True))
        columns["source_columns"] = list(map(downloads.json_text, columns["source_columns"]))
        return pyarrow.table(columns, schema)

    batches = corpus.batches(campaign, corpus.AS_THEY_ARE, everything=everything, machines=machines, entry=entry)
    return _written(map(table, batches), schema)


def from_jsonl(pieces: Iterable[bytes], types: Mapping[str, Type]) -> Iterator[bytes]:
    """Each piece has whole lines, and becomes a row group."""
    from pyarrow import json

    schema = _schema(types)

    def table(piece: bytes) -> Any:
        reading = json.ReadOptions(use_threads=False, block_size=len(piece))
        parsing = json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
        return json.read_json(io.BytesIO(piece), reading, parsing)

    return _written(map(table, pieces), schema)


def _written(tables: Iterable[Any], schema: Any) -> Iterator[bytes]:
    from pyarrow import parquet

    outbox = downloads.Outbox()
    with parquet.ParquetWriter(outbox, schema) as writer:
        for table in tables:
            writer.write_table(table)
            yield outbox.take()
    yield outbox.take()


def _types(campaign: Campaign, machines: bool) -> dict[str, Type]:
    tally = {"yes": "int64", "no": "int64", "ruling": "bool"}
    types: dict[str, Type] = {
        **dict.fromkeys(("id", "source_id", "round", "parent_id"), "int64"),
        **dict.fromkeys(("prompt_tokens", "completion_tokens") if machines else (), "int64"),
        **dict.fromkeys(("pinc", "bleu_divergence", "lesk_divergence", "meaning", "length_ratio"), "float64"),
        **dict.fromkeys(("advanced", "flagged", "saw_source"), "bool"),
        "votes": {GRAMMAR: tally, MEANING: tally},
        "slots": [corpus.slot_parts(campaign)],
    }
    return {name: types.get(name, "string") for name in corpus.columns(campaign, machines)}


def _schema(types: Mapping[str, Type]) -> Any:
    import pyarrow

    def arrow(given: Type) -> Any:
        if isinstance(given, str):
            return pyarrow.type_for_alias(given)
        if isinstance(given, list):
            return pyarrow.list_(arrow(given[0]))
        return pyarrow.struct({name: arrow(part) for name, part in given.items()})

    return pyarrow.schema({name: arrow(given) for name, given in types.items()})
