"""The rows of a Parquet file, numbered from 1."""

import json
from collections.abc import Iterator
from typing import Any

from acquisition.reading import limits
from acquisition.reading.decoding import Content
from acquisition.reading.errors import ReadError


def items(content: Content) -> Iterator[tuple[int, Any]]:
    import pyarrow.parquet  # Slow to import, and most files are not Parquet.

    data = pyarrow.py_buffer(content.read())
    try:
        if content.max_bytes is not None:
            _check(data, 2 * content.max_bytes)
        file = pyarrow.parquet.ParquetFile(data)
        classes = _classes(file.schema_arrow.metadata or {})
        rows = (row for batch in file.iter_batches(1024, use_threads=False) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            for column, names in classes.items():
                if type(row.get(column)) is int:
                    row[column] = names.get(row[column], row[column])
            yield number, row
    except ReadError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise ReadError("The Parquet file is damaged or cut short. Write or fetch it again.") from error


def _classes(metadata: dict[bytes, bytes]) -> dict[str, dict[int, Any]]:
    """Hugging Face stores a class as a number, of which 0 may mean yes, and its name in the metadata. -1 is none."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        labels = {column: kind for column, kind in features.items() if "names" in kind and "_type" in kind}
        return {column: {-1: ""} | dict(enumerate(kind["names"])) for column, kind in labels.items()}
    except (LookupError, TypeError, AttributeError):
        return {}


def _check(data: Any, most_bytes: int) -> None:
    import pyarrow.parquet

    meta = pyarrow.parquet.read_metadata(data)
    limits.check(meta.num_rows, limits.ROWS, "rows")
    limits.check(meta.num_columns, limits.COLUMNS, "columns")
    chunks = [meta.row_group(group).column(n) for group in range(meta.num_row_groups) for n in range(meta.num_columns)]
    limits.check(sum(chunk.num_values for chunk in chunks), limits.CELLS, "cells")
    limits.check(sum(chunk.total_uncompressed_size for chunk in chunks), most_bytes, "bytes once unpacked")
    # A repeated text, or the start that a text shares with the one before, is stored once. So measure the rows.
    repeating = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    step = 2 if any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks) else 4096
    size = 0
    for batch in pyarrow.parquet.ParquetFile(data, read_dictionary=repeating).iter_batches(step, use_threads=False):
        limits.check(size := size + sum(map(_size, batch.columns)), most_bytes, "bytes once unpacked")


def _size(array: Any) -> int:
    import pyarrow.compute

    if hasattr(array, "dictionary") and array.type.value_type in ("string", "binary", "large_string", "large_binary"):
        return pyarrow.compute.binary_length(array.dictionary).take(array.indices).sum().as_py() or 0
    if isinstance(array, pyarrow.StructArray):
        return sum(map(_size, array.flatten()))
    return _size(array.values) if hasattr(array, "values") else array.nbytes
