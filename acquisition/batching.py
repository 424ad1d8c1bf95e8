"""Reading a large table in pieces."""

from collections.abc import Iterator
from typing import Any, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")


def by_id(rows: QuerySet[Any, Row], size: int, after: int = 0) -> Iterator[list[Row]]:
    """Lists of rows in order of id: models, dicts or named tuples. No cursor stays open between them."""
    while batch := list(rows.filter(id__gt=after).order_by("id")[:size]):
        last: Any = batch[-1]
        after = last["id"] if isinstance(last, dict) else last.id
        yield batch
