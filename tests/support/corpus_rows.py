"""A campaign's corpus as dictionaries, for tests that look at a few cells."""

from acquisition.exports import corpus


def corpus_rows(campaign, *, everything=False):
    columns = corpus.columns(campaign)
    for batch in corpus.batches(campaign, corpus.AS_THEY_ARE, everything=everything):
        for cells in batch:
            row = dict(zip(columns, cells, strict=True))
            yield row | {"source_columns": dict(row["source_columns"])}
