"""Putting a release together: the data first, then the files that describe it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from acquisition import downloads
from acquisition.db.consistent_read import snapshot
from acquisition.downloads import Row
from acquisition.models import Campaign
from acquisition.release import card, croissant, latex, records
from acquisition.release.archive import Archive
from acquisition.release.facts import Facts, Table, gather, settings
from acquisition.release.versions import VERSIONS, Split


def build(campaign: Campaign) -> Iterator[bytes]:
    """The zip file, a piece at a time. The same state always gives the same bytes.

    It reads in one transaction on this thread's connection, so exhaust or close it before writing anything.
    """
    archive = Archive()
    with ExitStack() as stack:
        splits = {name: stack.enter_context(closing(Split())) for name in records.SPLITS}
        with snapshot():
            campaign = Campaign.objects.get(pk=campaign.pk)
            # First, so that a download starts before the slow queries do.
            yield from archive.add("settings.json", [_json(settings(campaign)).encode()])
            facts = gather(campaign)
            yield from _stored(archive, facts, splits)
        yield from _pairs(archive, facts, splits)
    documents = {
        "README.md": card.card(facts),
        "croissant.json": _json(croissant.metadata(facts, archive.checksums)),
        "report.json": _json({**facts.report, "audit": facts.audit}),
        "paper/methods.tex": latex.paragraph(facts),
        "paper/table1.tex": latex.table(facts),
    }
    for path, text in documents.items():
        yield from archive.add(path, [text.encode()])
    yield archive.close()


def _stored(archive: Archive, facts: Facts, splits: dict[str, Split]) -> Iterator[bytes]:
    """The files that come straight from the database. Labelled pairs are set aside in their splits."""
    campaign = facts.campaign
    for name, rows, columns in (
        ("paraphrases", records.paraphrases(campaign), records.PARAPHRASE_COLUMNS),
        ("votes", records.votes(campaign), records.VOTE_COLUMNS),
    ):
        origins: Counter[str] = Counter()
        yield from archive.add(f"{name}.jsonl", downloads.joined(_lines(rows, origins, splits)))
        if origins:
            facts.tables.append(Table(name, "train", f"{name}.jsonl", origins.total(), columns))
    for name, rows in records.job_results(campaign).items():
        yield from archive.add(f"jobs/{name}", downloads.joined(_lines(rows, facts.job_origins, splits)))
    facts.job_files = [path for path in archive.checksums if path.startswith("jobs/")]


def _lines(rows: Iterable[Row], origins: Counter[str], splits: dict[str, Split]) -> Iterator[bytes]:
    for row in rows:
        line = downloads.json_line(row)
        origins[row["origin"]] += 1
        if "split" in row and row["label"] is not None:
            splits[row["split"]].add(row, line)
        yield line


def _pairs(archive: Archive, facts: Facts, splits: dict[str, Split]) -> Iterator[bytes]:
    tables = []
    for version in VERSIONS:
        for name, split in splits.items():
            if size := split.size(version):
                path = f"pairs/{version}/{name}.jsonl"
                yield from archive.add(path, split.jsonl(version))
                yield from archive.add(f"msrp/{version}/{name}.tsv", split.msrp(version))
                tables.append(Table(version, name, path, size, records.PARAPHRASE_COLUMNS))
    facts.tables[:0] = tables  # the first is the card's default


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
