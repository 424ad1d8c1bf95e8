"""What Retold's checks and vote rules achieve on public human data. See docs/internals/evidence.md."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]


def data_folder() -> Path:
    folder = Path(os.environ.get("RETOLD_TEST_DATA", _ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        raise SystemExit(f"There is no public data in {folder}. Point RETOLD_TEST_DATA at it.")
    return folder


def read_tsv(path: Path) -> list[dict[str, str]]:
    """Rows by column name. Quotation marks in these corpora are part of the text."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def asset_rewrites(folder: Path) -> list[tuple[str, list[str]]]:
    """Each ASSET test sentence with its ten crowd rewrites."""
    names = ["orig", *(f"simp.{number}" for number in range(10))]
    columns = [(folder / f"asset/asset.test.{name}").read_text("utf-8").splitlines() for name in names]
    return [(source, rewrites) for source, *rewrites in zip(*columns, strict=True)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print Markdown, each row as soon as it is ready."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
