import json
import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from acquisition.management import reading_flags
from acquisition.reading import Pair, ReadError, outcome, read_options, read_pairs
from scoring import SIGNATURES, divergence, meaning

_MAX_CHARACTERS = 10_000  # The cost of Lesk grows with the square of the length.


class Command(BaseCommand):
    help = "Print one JSON line of divergence scores for each pair in a file. Needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a table of pairs, such as columns source and paraphrase")
        parser.add_argument("--meaning", action="store_true", help="add the meaning check: 0 to 1, higher is safer")
        parser.add_argument("--language", default="en", help="of the texts, which chooses the meaning model")
        reading_flags.add_flags(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            pairs = read_pairs(
                options["file"], max_bytes=None, labelled=False, **read_options.given(options, read_options.PAIRS)
            )
            name = meaning.choose(options["language"])
            model = meaning.load(name) if options["meaning"] else None
            if model and (misfit := meaning.misfit(name, options["language"])):
                self.stderr.write(misfit, str)
            for pair in pairs:
                other_cells = pair.ref + "".join(pair.extra.values())
                if not (pair.source or pair.paraphrase) and any(map(str.isalpha, other_cells)):
                    self.stderr.write(
                        f"Line {pair.line} is left out: it has a note, such as a total, and no texts.", str
                    )
                else:
                    self.stdout.write(json.dumps(_row(pair, model)))
            self.stdout.flush()
            self.stderr.write(outcome.describe(pairs.read_as), str)
        except (ReadError, meaning.MeaningUnavailable) as error:
            raise CommandError(reading_flags.explain(error)) from error
        except BrokenPipeError:  # The reader, such as `head`, has enough. Python flushes once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _row(pair: Pair, model: meaning.MeaningModel | None) -> dict[str, str | float]:
    if max(len(pair.source), len(pair.paraphrase)) > _MAX_CHARACTERS:
        raise ReadError(f"A text has more than {_MAX_CHARACTERS:,} characters. Split or remove it.", pair.line)
    scores = divergence(pair.source, pair.paraphrase)
    row: dict[str, str | float] = {"source": pair.source, "paraphrase": pair.paraphrase}
    row |= {field: getattr(scores, field) for field in SIGNATURES}
    row["signature"] = scores.signature
    if model:
        [row["meaning"]] = model.scores([(pair.source, pair.paraphrase)])
        row["meaning_signature"] = model.signature
    return row
