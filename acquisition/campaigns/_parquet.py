"""The corpus as Parquet, sent a row group at a time."""

from collections.abc import Iterator
from typing import Any

from acquisition import downloads
from acquisition.campaigns import _corpus
from acquisition.models import Campaign
from acquisition.models.campaign import GRAMMAR, MEANING


def as_parquet(campaign: Campaign, *, everything: bool, machines: bool = False) -> Iterator[bytes]:
    """The rows of corpus.jsonl. `source_columns` is JSON text, as its keys may differ from row to row."""
    import pyarrow.parquet  # slow to import

    schema, outbox = _schema(campaign, machines), downloads._Outbox()
    with pyarrow.parquet.ParquetWriter(outbox, schema) as writer:
        for batch in _corpus.batches(campaign, _corpus.AS_THEY_ARE, everything=everything, machines=machines):
            columns = dict(zip(schema.names, map(list, zip(*batch, strict=True)), strict=True))
            columns["source_columns"] = list(map(downloads._encode, columns["source_columns"]))
            writer.write_table(pyarrow.table(columns, schema))
            yield outbox.take()
    yield outbox.take()


def _schema(campaign: Campaign, machines: bool) -> Any:
    import pyarrow

    whole, flag, text = pyarrow.int64(), pyarrow.bool_(), pyarrow.string()
    tally = pyarrow.struct({"yes": whole, "no": whole, "ruling": flag})
    types = {
        **dict.fromkeys(("id", "source_id", "round", "parent_id"), whole),
        **dict.fromkeys(("prompt_tokens", "completion_tokens") if machines else (), whole),
        **dict.fromkeys(("pinc", "bleu_divergence", "lesk_divergence", "meaning", "length_ratio"), pyarrow.float64()),
        **dict.fromkeys(("advanced", "flagged"), flag),
        "votes": pyarrow.struct({GRAMMAR: tally, MEANING: tally}),
        "slots": pyarrow.list_(pyarrow.struct({"name": text, "value": text, "start": whole, "end": whole})),
    }
    return pyarrow.schema({name: types.get(name, text) for name in _corpus.columns(campaign, machines)})
