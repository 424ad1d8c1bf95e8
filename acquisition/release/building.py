"""Putting a release together: the data first, then the files that describe it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from acquisition import downloads
from acquisition.campaigns import _training
from acquisition.db.consistent_read import snapshot
from acquisition.downloads import Row
from acquisition.models import Campaign
from acquisition.release import _machines, card, croissant, latex, records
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
            yield from _to_train_on(archive, facts)
            yield from _of_machines(archive, facts)
        yield from _pairs(archive, facts, splits)
    documents = {
        "README.md": card.card(facts),
        "croissant.json": _json(croissant.metadata(facts, archive.checksums)),
        "report.json": _json({**facts.report, "audit": facts.audit}),
        "paper/methods.tex": latex.paragraph(facts),
        "paper/table1.tex": latex.table(facts),
    }
    if campaign.has_machines:
        documents["paper/comparison.tex"] = latex._comparison(facts)
    for path, text in documents.items():
        yield from archive.add(path, [text.encode()])
    yield archive.close()


def _stored(archive: Archive, facts: Facts, splits: dict[str, Split]) -> Iterator[bytes]:
    """The files that come straight from the database. Labelled pairs are set aside in their splits."""
    campaign, paraphrases = facts.campaign, records.paraphrases(facts.campaign)
    if campaign.group_column:
        paraphrases = facts._spread.watching(paraphrases)
    for name, rows, columns in (
        ("paraphrases", paraphrases, records._paraphrase_columns(campaign)),
        ("votes", records.votes(campaign), records.VOTE_COLUMNS),
    ):
        origins: Counter[str] = Counter()
        yield from archive.add(f"{name}.jsonl", downloads.joined(_lines(rows, origins, splits)))
        if origins:
            facts.tables.append(Table(name, "train", f"{name}.jsonl", origins.total(), columns))
    for name, rows in records.job_results(campaign).items():
        yield from archive.add(f"jobs/{name}", downloads.joined(_lines(rows, facts.job_origins, splits)))
    facts.job_files = [path for path in archive.checksums if path.startswith("jobs/")]


def _of_machines(archive: Archive, facts: Facts) -> Iterator[bytes]:
    if not (campaign := facts.campaign).has_machines:
        return
    for name, rows, columns in (
        ("paraphrases", _machines.paraphrases(campaign), _machines.columns(campaign)),
        ("votes", _machines.votes(campaign), _machines.VOTE_COLUMNS),
    ):
        path, origins = f"machines/{name}.jsonl", Counter[str]()
        yield from archive.add(path, downloads.joined(_lines(rows, origins, {})))
        if origins:
            facts.tables.append(Table(f"machine_{name}", "train", path, origins.total(), columns))


def _to_train_on(archive: Archive, facts: Facts) -> Iterator[bytes]:
    campaign, files = facts.campaign, {}
    if campaign.material == Campaign.Material.QUESTIONS:
        files["benchmark.jsonl"] = _training.as_benchmark(campaign, published_only=True)
    if campaign.material == Campaign.Material.UTTERANCES or campaign.slots != Campaign.Slots.NONE:
        split_of = records._splitter(campaign)
        for name in records.SPLITS:
            files |= _split_files(campaign, name, split_of)
    for path, content in files.items():
        yield from archive.add(path, content)
    facts._training_files.extend(path for path in files if path in archive.checksums)


def _split_files(campaign: Campaign, name: str, split_of: Callable[[str], str]) -> dict[str, Iterator[bytes]]:
    def chosen(key: str) -> bool:
        return split_of(key) == name

    return {
        f"rasa/{name}.yml": _training.as_rasa(campaign, chosen),
        f"conll/{name}.conll": _training.as_conll(campaign, chosen),
    }


def _lines(rows: Iterable[Row], origins: Counter[str], splits: dict[str, Split]) -> Iterator[bytes]:
    for row in rows:
        line = downloads.json_line(row)
        origins[row["origin"]] += 1
        if splits and "split" in row and row["label"] is not None:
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
                tables.append(Table(version, name, path, size, records._paraphrase_columns(facts.campaign)))
    facts.tables[:0] = tables  # the first is the card's default


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
