"""The corpus and the votes, as streams of rows that are read a batch at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import F, QuerySet
from django.http import StreamingHttpResponse

from acquisition.batching import by_id
from acquisition.models import Campaign, Sentence
from acquisition.models.campaign import GRAMMAR, MEANING
from hits.models import Assignment, Hit
from hits.rows import batches

Row = dict[str, Any]
BATCH = 2000
LINES_A_PIECE = 500
CORPUS_COLUMNS = (
    *("id", "source_id", "source", "paraphrase", "round", "parent_id"),
    *("pinc", "bleu_divergence", "lesk_divergence", "status", "advanced", "worker", "votes", "origin"),
    *("meaning", "flagged", "length_ratio", "task", "source_ref", "source_columns", "signature"),
)
FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")
CONTENT_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "zip": "application/zip",
}
_encode = json.JSONEncoder(ensure_ascii=False).encode


def in_batches(rows: QuerySet[Any, Any]) -> Iterator[Row]:
    """A `values()` query with `id`, in order of id. No cursor stays open between batches."""
    return chain.from_iterable(by_id(rows, BATCH))


def origin(simulated: bool) -> str:
    return "simulated" if simulated else "human"


def corpus_rows(campaign: Campaign, *, everything: bool = False) -> Iterator[Row]:
    sentences = campaign.sentences.all() if everything else campaign.sentences.filter(status=Sentence.Status.ACCEPTED)
    columns = sentences.values(
        *(field.attname for field in Sentence._meta.concrete_fields),
        source_id=F("chain_id"),
        source=F("chain__source"),
        source_ref=F("chain__ref"),
        source_columns=F("chain__extra"),
        pseudonym=F("worker__pseudonym"),
        simulated=F("worker__simulated"),
    )
    for row in in_batches(columns):
        row.update(
            paraphrase=row["text"],
            source_columns=dict(sorted(row["source_columns"].items())),  # each database has its own order of keys
            worker=row["pseudonym"],
            origin=origin(row["simulated"]),
            task=campaign.task,
            signature=f"{row['signature']} {row['meaning_signature']}".strip(),
            votes={
                kind: {"yes": row[f"{kind}_yes"], "no": row[f"{kind}_no"], "ruling": row[f"{kind}_ruling"]}
                for kind in (GRAMMAR, MEANING)
            },
        )
        yield {column: row[column] for column in CORPUS_COLUMNS}


def vote_rows(campaign: Campaign) -> Iterator[Row]:
    """Every vote on a paraphrase, in Crowd-Kit's columns. Answers to gold are not votes."""
    votes = Assignment.objects.filter(
        pool=campaign.pk, state=Assignment.State.SUBMITTED, hit__role=Hit.Role.WORK, hit__kind__in=[GRAMMAR, MEANING]
    )
    names = ("hit__subject", "hit__kind", "worker__pseudonym", "worker__simulated", "wording__version")
    for row in in_batches(votes.values("id", "answer", "counted", *names)):
        yield {
            "task": row["hit__subject"],
            "worker": row["worker__pseudonym"],
            "label": {True: "yes", False: "no", None: None}[row["answer"].get("answer")],
            "kind": row["hit__kind"],
            "counted": row["counted"],
            "origin": origin(row["worker__simulated"]),
            "instructions_version": row["wording__version"],
        }


def joined(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Lines, in pieces large enough to send."""
    return map(b"".join, batches(lines, LINES_A_PIECE))


def json_line(row: Row) -> bytes:
    """Exact. Unicode's own line breaks are escaped, as some readers split lines on them."""
    text = _encode(row) + "\n"
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").encode()


def as_jsonl(rows: Iterable[Row]) -> Iterator[bytes]:
    return joined(map(json_line, rows))


def as_csv(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[bytes]:
    """For spreadsheets: a BOM for Excel, and an apostrophe before any text that would run as a formula."""
    yield "\ufeff".encode() + _csv_lines([columns])
    for chunk in batches(rows, LINES_A_PIECE):
        yield _csv_lines([row.get(column) for column in columns] for row in chunk)


def _csv_lines(lines: Iterable[Sequence[Any]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in line] for line in lines)
    return out.getvalue().encode()


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and (value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS)):
        return "'" + value
    return value


def campaign_file(campaign: Campaign, name: str, *, everything: bool = False) -> Iterator[bytes]:
    """One of `CAMPAIGN_FILES`."""
    if name == "votes.jsonl":
        return as_jsonl(vote_rows(campaign))
    rows = corpus_rows(campaign, everything=everything)
    return as_csv(rows, CORPUS_COLUMNS) if name == "corpus.csv" else as_jsonl(rows)


CAMPAIGN_FILES = ("corpus.jsonl", "corpus.csv", "votes.jsonl")


def download(content: Iterable[bytes], filename: str) -> StreamingHttpResponse:
    """`filename` must be safe in a header, as one made from a slug is."""
    return StreamingHttpResponse(
        content,
        content_type=CONTENT_TYPES[filename.rsplit(".", 1)[1]],
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
    )
