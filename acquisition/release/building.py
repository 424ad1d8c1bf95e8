"""Putting a release together: the data first, then the files that describe it."""

import io
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import IO, Any

from acquisition import downloads
from acquisition.db.consistent_read import snapshot
from acquisition.downloads import Row
from acquisition.exports import corpus, parquet, training_data
from acquisition.exports.rows import machine_vote_rows, vote_rows
from acquisition.jobs import findings
from acquisition.models import Campaign
from acquisition.release import card, croissant, latex, machines, records, statement
from acquisition.release.archive import Archive
from acquisition.release.facts import Facts, Table, gather, settings
from acquisition.release.versions import VERSIONS, Split
from acquisition.reports import comparison_table, gain_table

Columns = dict[str, records.Column]
_ROW_GROUP = 2**21  # bytes of JSONL
_SPLIT = re.compile(rb', "split": "(\w+)"')  # No text can pass for it, as JSON escapes a text's quotation marks.


def build(campaign: Campaign, *, entry: str = "") -> Iterator[bytes]:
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
            facts.entry = entry
            yield from _stored(archive, facts, splits)
            yield from _to_train_on(archive, facts)
            yield from _of_machines(archive, facts)
            yield from archive.add(statement.FILE, [statement.statement(facts).encode()])
            columns = records.paraphrase_columns(campaign)
        yield from _pairs(archive, facts, splits, columns)
    documents = {
        "README.md": card.card(facts),
        "croissant.json": _json(croissant.metadata(facts, archive.checksums)),
        "report.json": _json({**facts.report, "audit": facts.audit}),
        "paper/methods.tex": latex.paragraph(facts),
        "paper/table1.tex": latex.table(facts),
    }
    if gain_table.measured(facts.report):
        documents["paper/gain.tex"] = latex.gain(facts)
    if campaign.has_machines:
        documents["paper/comparison.tex"] = latex.comparison(facts)
        if comparison_table.differences(campaign, facts.report).rows:
            documents["paper/differences.tex"] = latex.differences(facts)
    for path, text in documents.items():
        yield from archive.add(path, [text.encode()])
    yield archive.close()


def _stored(archive: Archive, facts: Facts, splits: dict[str, Split]) -> Iterator[bytes]:
    """The files that come straight from the database. Labelled pairs are set aside in their splits."""
    campaign = facts.campaign
    paraphrases = records.rows(campaign, corpus.entered(campaign.sentences.all(), facts.entry))
    if campaign.group_column:
        paraphrases = facts.spread.watching(paraphrases)
    for name, rows, columns in (
        ("paraphrases", paraphrases, records.paraphrase_columns(campaign)),
        ("votes", vote_rows(campaign, facts.entry), records.VOTE_COLUMNS),
    ):
        lines = downloads.joined(_lines(rows, Counter(), splits))
        yield from _table(archive, facts, name, f"{name}.jsonl", lines, columns)
    for name, rows in findings.release_files(campaign, facts.entry).items():
        yield from archive.add(f"jobs/{name}", downloads.joined(_lines(rows, facts.job_origins, splits)))
    facts.job_files = [path for path in archive.checksums if path.startswith("jobs/")]


def _of_machines(archive: Archive, facts: Facts) -> Iterator[bytes]:
    if not (campaign := facts.campaign).has_machines:
        return
    for name, rows, columns in (
        ("paraphrases", machines.paraphrases(campaign, facts.entry), machines.columns(campaign)),
        ("votes", machine_vote_rows(campaign, facts.entry), machines.VOTE_COLUMNS),
    ):
        lines = downloads.as_jsonl(rows)
        yield from _table(archive, facts, f"machine_{name}", f"machines/{name}.jsonl", lines, columns)


def _table(
    archive: Archive, facts: Facts, config: str, path: str, jsonl: Iterable[bytes], columns: Columns
) -> Iterator[bytes]:
    """The rows as JSONL, and again as Parquet for the card and Croissant, whose readers would guess JSONL's types.

    Each split has a Parquet file of its own, so that no test source loads as train. Votes hold no text, and have none.
    """
    types: dict[str, parquet.Type] = {name: [c.parts] if c.parts else c.dtype for name, c in columns.items()}
    with ExitStack() as stack:
        copies = {split: stack.enter_context(tempfile.TemporaryFile()) for split in records.SPLITS}
        rows = Counter[str]()

        def copied(piece: bytes) -> bytes:
            for line in io.BytesIO(piece):
                split = found[1].decode() if (found := _SPLIT.search(line)) else "train"
                rows[split] += 1
                copies[split].write(line)
            return piece

        yield from archive.add(path, map(copied, jsonl))
        for split, copy in copies.items():
            if rows[split]:
                table = Table(config, split, f"parquet/{config}/{split}.parquet", rows[split], columns)
                yield from archive.add(table.path, parquet.from_jsonl(_row_groups(copy), types))
                facts.tables.append(table)


def _row_groups(jsonl: IO[bytes]) -> Iterator[bytes]:
    jsonl.seek(0)
    return iter(lambda: b"".join(jsonl.readlines(_ROW_GROUP)), b"")


def _to_train_on(archive: Archive, facts: Facts) -> Iterator[bytes]:
    campaign, files = facts.campaign, {}
    if training_data.is_a_benchmark(campaign):
        files["benchmark.jsonl"] = training_data.as_benchmark(campaign, to_publish=True, entry=facts.entry)
    for split in records.SPLITS if training_data.is_for_an_assistant(campaign) else ():
        files[f"rasa/{split}.yml"] = training_data.as_rasa(campaign, split, entry=facts.entry)
        files[f"conll/{split}.conll"] = training_data.as_conll(campaign, split, entry=facts.entry)
    for path, content in files.items():
        yield from archive.add(path, content)
    facts.training_files.extend(path for path in files if path in archive.checksums)


def _lines(rows: Iterable[Row], origins: Counter[str], splits: dict[str, Split]) -> Iterator[bytes]:
    for row in rows:
        line = downloads.json_line(row)
        origins[row["origin"]] += 1
        if "split" in row and row["label"] is not None:
            splits[row["split"]].add(row, line)
        yield line


def _pairs(archive: Archive, facts: Facts, splits: dict[str, Split], columns: Columns) -> Iterator[bytes]:
    for version in VERSIONS:
        for name, split in splits.items():
            if split.size(version):
                path = f"pairs/{version}/{name}.jsonl"
                yield from _table(archive, facts, version, path, split.jsonl(version), columns)
                yield from archive.add(f"msrp/{version}/{name}.tsv", split.msrp(version))
    facts.tables.sort(key=lambda table: table.config not in VERSIONS)  # the first is the card's default


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
