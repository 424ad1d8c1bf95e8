import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from acquisition.describing.pairs import Report, describe_pairs, read_files, read_folder, side_by_side
from acquisition.management import reading_flags
from acquisition.reading import ReadError, outcome, read_aligned, read_options


class Command(BaseCommand):
    help = "Report on corpora of sentence pairs, side by side."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "files",
            nargs="*",
            type=Path,
            metavar="FILE",
            help="a pair file, or a folder of train and test files",
        )
        add(
            "--aligned",
            nargs=2,
            type=Path,
            action="append",
            default=[],
            metavar=("SOURCES", "PARAPHRASES"),
            help="a corpus in two line-aligned files; may be repeated",
        )
        add("--test", type=Path, metavar="FILE", help="the test pairs that go with a single FILE")
        add("--language", default="en", help="the code that chooses the stemmer (default: en)")
        add("--group-column", default="", metavar="NAME", help="measure diversity within each of its values too")
        add("--models", action="store_true", help="add embedding and syntactic distance (needs retold[analysis])")
        add("--json", action="store_true", help="print an object, or a list of them for several corpora")
        choice = parser.add_mutually_exclusive_group().add_argument
        choice("--profile", type=Path, metavar="FILE", help="a task profile (default: the data folder's)")
        choice("--no-profile", action="store_true", help="skip the task profile, and so load no model")
        reading_flags.add_flags(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        corpora = [[path] for path in options["files"]] + options["aligned"]
        if not corpora:
            raise CommandError("Name a file or a folder, or use --aligned.")
        if options["test"] and (len(corpora) > 1 or options["aligned"] or corpora[0][0].is_dir()):
            raise CommandError("--test goes with a single FILE. To compare split corpora, give each a folder.")
        for path in [*(path for paths in corpora for path in paths), options["test"], options["profile"]]:
            if path and not path.exists():
                raise CommandError(f"{path} does not exist.")

        names = [paths[-1].resolve().name for paths in corpora]
        if len(set(names)) < len(names):
            names = [str(paths[-1]) for paths in corpora]
        reports = [_describe(paths, name, options) for paths, name in zip(corpora, names, strict=True)]
        if options["json"]:
            self.stdout.write(json.dumps(reports if len(reports) > 1 else reports[0], indent=2))
        else:
            self.stdout.write("\n".join([*_table(reports), *_footnotes(reports)]))


def _describe(paths: list[Path], name: str, options: dict[str, Any]) -> Report:
    given = read_options.given(options, read_options.PAIRS)
    try:
        test = read_files(options["test"], **given) if options["test"] else None
        if len(paths) == 2:
            pairs = read_aligned(paths[0], paths[1], max_bytes=None, encoding=options["encoding"])
        elif paths[0].is_dir():
            pairs, test = read_folder(paths[0], **given)
        else:
            pairs = read_files(paths[0], **given)
        profile = options["profile"] or not options["no_profile"]
        chosen = {option: options[option] for option in ("language", "group_column", "models")}
        return describe_pairs(pairs, name=name, test=test, profile=profile, **chosen)
    except (ReadError, OSError) as error:
        raise CommandError(reading_flags.explain(error)) from error


def _table(reports: list[Report]) -> Iterator[str]:
    lines = [["", *(report["name"] for report in reports)]]
    for section in side_by_side(reports):
        lines += [[section.title], *([f"  {row.title}", *row.cells] for row in section.rows)]
    widths = [max(map(len, column)) for column in zip(*(line for line in lines if line[1:]), strict=True)]
    for title, *cells in lines:
        yield "   ".join([title.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()


def _footnotes(reports: list[Report]) -> Iterator[str]:
    for report in reports:
        notes = [*report["notes"], outcome.describe(report["read_as"])]
        if report["baseline"]:
            notes.append("{variant} is {description}.".format(**report["baseline"]["best"]))
        if notes:
            yield f"\nNotes on {report['name']}"
            yield from (f"  {note}" for note in notes)
    yield "\nSignatures"
    yield from (f"  {metric}: {signature}" for metric, signature in reports[0]["signatures"].items())
