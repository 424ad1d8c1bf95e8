"""Reports on corpora of pairs, for the `describe` command and the admin."""

import itertools
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from acquisition.config.paths import data_dir
from acquisition.describing import diversity
from acquisition.reading import Pair, Pairs, ReadError, read_pairs

Report = dict[str, Any]

METRIC_TITLES = {
    "overlap": "Word overlap",
    "pinc": "PINC",
    "bleu_divergence": "BLEU divergence",
    "lesk_divergence": "Lesk divergence",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rouge_l": "ROUGE-L",
    "ter": "TER",
    "meteor": "METEOR",
}
_SPLITS = {"train": "train", "dev": "dev", "val": "dev", "valid": "dev", "validation": "dev", "test": "test"}
_SUFFIXES = {".csv", ".jsonl", ".parquet", ".tsv", ".txt"}
_NOTHING = "-"


class Row(NamedTuple):
    title: str
    cells: list[str]


class Section(NamedTuple):
    title: str
    rows: list[Row]


def profile_path() -> Path:
    return data_dir() / "task_profile.npz"


def describe_pairs(
    pairs: Iterable[Pair],
    *,
    name: str,
    language: str = "en",
    progress: Callable[[float], object] | None = None,
    test: Iterable[Pair] | None = None,
    profile: Path | bool = True,
    group_column: str = "",
    models: bool = False,
) -> Report:
    """The report on `pairs` and `test` together, safe for JSON.

    `progress` gets the share of the work done; pass pairs that can be read twice for it to move evenly.
    `profile` is a trained task profile's file, True for the data folder's if there is one, or False for none.
    Diversity is measured within each value of `group_column` too, and with `models` in meaning and syntax too.
    """
    # Imported here so that a web process does not load NumPy and nltk merely to show a stored report.
    from scoring.corpus.report import describe

    if profile is True and profile_path().exists():
        profile = profile_path()
    path = profile if isinstance(profile, Path) else None
    sample = diversity.Sample(group_column)
    notes: dict[str, None] = {}
    kept, test = _published(pairs, notes), None if test is None else _published(test, notes)
    report = describe(kept, test=test, language=language, profile=path, progress=progress, watch=sample.add)
    report["notes"] += notes
    sample.report(report, models=models)
    if read_as := getattr(pairs, "read_as", None):
        report["read_as"] = read_as
    return {"name": name, "layout": getattr(pairs, "layout", None), **report}


def _published(pairs: Iterable[Pair], notes: dict[str, None]) -> Iterable[Pair]:
    """Our own files keep a row for a withdrawn text. As an empty paraphrase, it would skew every mean."""
    if not isinstance(pairs, Pairs) or pairs.layout != "retold":
        return pairs

    def read() -> Iterator[Pair]:
        for pair in pairs:
            if pair.extra.get("slots", "[]") not in ("", "[]"):
                notes["Divergences here are of whole texts. Those in the file leave out the values to keep."] = None
            if pair.paraphrase or pair.extra.get("status") != "withdrawn":
                yield pair
            else:
                notes["Withdrawn paraphrases that have no text are left out."] = None

    return Pairs(pairs.layout, read)


def read_files(*paths: Path, **options: Any) -> Pairs:
    """Files of any size as one corpus. An error names the file that it is in. `options` are `read_pairs`'."""
    opened = {}
    for path in paths:  # Only once, as a pipe cannot be read again.
        with _naming(path):
            opened[path] = read_pairs(path, max_bytes=None, **options)

    def read() -> Iterator[Pair]:
        for path in paths:
            with _naming(path):
                yield from opened[path]

    return Pairs(opened[paths[0]].layout, read, opened[paths[0]].read_as)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(f"{path}: {error}", option=error.option) from error


def read_folder(folder: Path, **options: Any) -> tuple[Pairs, Pairs | None]:
    """A folder's training pairs (with any dev file) and test pairs. A lone file counts as training."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        splits = [_SPLITS[word] for word in re.findall("[a-z]+", path.stem.lower()) if word in _SPLITS]
        if splits and path.suffix.lower() in _SUFFIXES and found.setdefault(splits[-1], path) != path:
            raise ReadError(f"{found[splits[-1]].name} and {path.name} are both {splits[-1]} files. Name one.")
    if not found:
        raise ReadError(
            f"No {', '.join(sorted(_SUFFIXES))} file in {folder} has train, dev or test in its name. "
            "Name a file, or use --aligned for line-aligned files."
        )
    test = read_files(found.pop("test"), **options) if "test" in found and len(found) > 1 else None
    return read_files(*found.values(), **options), test


def side_by_side(reports: Sequence[Report]) -> list[Section]:
    """A table with a cell in each row for each report. A row that no report fills is left out."""
    table: dict[str, dict[str, list[str]]] = {}
    for column, report in enumerate(reports):
        for section, title, cell in _cells(report):
            cells = table.setdefault(section, {}).setdefault(title, [_NOTHING] * len(reports))
            cells[column] = cell or _NOTHING
    sections = [
        Section(section, [Row(title, cells) for title, cells in rows.items() if set(cells) != {_NOTHING}])
        for section, rows in table.items()
    ]
    return [section for section in sections if section.rows]


def _cells(report: Report) -> Iterator[tuple[str, str, str | None]]:
    parts = {
        "Size": _size,
        "Labels": _labels,
        "Duplicates": _duplicates,
        "Mean ± standard deviation": _means,
        "Pairs by word overlap": _distribution,
        "Overlap baseline, on test pairs": _baseline,
        "Task profile": _tasks,
    }
    for section, rows in parts.items():
        # The empty first row holds the section's place when only a later report fills it.
        for title, cell in {"": None, **rows(report)}.items():
            yield section, title, cell
    for section, cells in diversity.sections(report.get("diversity")).items():
        yield from ((section, title, cell) for title, cell in cells.items())


def _spread(summary: Report | None, digits: int = 3) -> str | None:
    if not summary:
        return None
    return f"{summary['mean']:.{digits}f}" + (f" ± {summary['sd']:.{digits}f}" if summary["count"] > 1 else "")


def _share(count: int, report: Report) -> str:
    return f"{count:,} ({count / max(1, report['pairs']):.1%})"


def _columns(names: Iterable[str | None]) -> str:
    return textwrap.shorten(", ".join(filter(None, names)), 80, placeholder=" …")


def _size(report: Report) -> dict[str, str | None]:
    read_as = report.get("read_as", {})
    return {
        "Layout": report["layout"],
        "Columns read": _columns(read_as.get(f"{part}_column") for part in ("source", "paraphrase", "label", "score")),
        "Columns not used": _columns(read_as.get("unused_columns", ())),
        "Encoding": read_as.get("encoding"),
        "Pairs": f"{report['pairs']:,}",
        "Distinct sources": f"{report['distinct_sources']:,}",
        "Words in a source": _spread(report["lengths"]["source"], 1),
        "Words in a paraphrase": _spread(report["lengths"]["paraphrase"], 1),
    }


def _labels(report: Report) -> dict[str, str | None]:
    kinds = ("positive", "negative", "unlabelled")
    return {
        **{kind.capitalize(): _share(report[kind], report) if report[kind] else None for kind in kinds},
        "Similarity score": _spread(report["scores"], 2),
    }


def _duplicates(report: Report) -> dict[str, str | None]:
    titles = {"repeated": "Repeated pairs", "reversed": "Reversed pairs", "identical": "Same on both sides"}
    return {title: _share(report["duplicates"][kind], report) for kind, title in titles.items()}


def _means(report: Report) -> dict[str, str | None]:
    return {
        **{f"Overlap of {label} pairs": _spread(summary) for label, summary in report["overlap_by_label"].items()},
        **{title: _spread(report["metrics"][metric]) for metric, title in METRIC_TITLES.items()},
    }


def _distribution(report: Report) -> dict[str, str | None]:
    if not (overlap := report["metrics"]["overlap"]):
        return {}
    bins = zip(itertools.pairwise(overlap["histogram"]["edges"]), overlap["histogram"]["counts"], strict=True)
    return {f"{low:.0%} to {high:.0%}": _share(count, report) for (low, high), count in bins}


def _baseline(report: Report) -> dict[str, str | None]:
    if not (baseline := report["baseline"]):
        return {}
    picks = {
        "best": "Best, picked on training",
        "worst": "Worst, picked on training",
        "best_on_test": "Best, picked on test",
    }
    return {
        "Training / test pairs": f"{baseline['train_pairs']:,} / {baseline['test_pairs']:,}",
        "Variants tried": str(baseline["variants"]),
        "Always the commoner label": f"{baseline['majority_accuracy']:.1%}",
        **{title: "{accuracy:.1%} ({description})".format(**baseline[pick]) for pick, title in picks.items()},
    }


def _tasks(report: Report) -> dict[str, str | None]:
    shares = report["task_profile"]["shares"] if report["task_profile"] else {}
    return {task: f"{share:.1%}" for task, share in shares.items()}
