"""Reading a large table in pieces."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")
BATCH = 2000


def by_id(rows: QuerySet[Any, Row], size: int, after: int = 0) -> Iterator[list[Row]]:
    """Lists of rows in order of id: models, dicts or named tuples. No cursor stays open between them."""
    while batch := list(rows.filter(id__gt=after).order_by("id")[:size]):
        last: Any = batch[-1]
        after = last["id"] if isinstance(last, dict) else last.id
        yield batch


def in_batches(rows: QuerySet[Any, Any]) -> Iterator[dict[str, Any]]:
    """A `values()` query with `id`, in order of id. No cursor stays open between batches."""
    return chain.from_iterable(by_id(rows, BATCH))
