from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from acquisition.describing.pairs import profile_path, read_files
from acquisition.management import reading_flags
from acquisition.reading import ReadError, read_options
from scoring.corpus.census import is_too_long
from scoring.corpus.profile import ProfileError
from scoring.corpus.tally import Sample


class Command(BaseCommand):
    help = "Train the classifier behind the task profile of `describe`, and print how well it does."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "files",
            nargs="+",
            metavar="[TASK=]FILE",
            help="a pair file; the task defaults to the file's name",
        )
        add("--per-task", type=int, default=2_000, metavar="N", help="pairs sampled from each (default: 2000)")
        add("--output", type=Path, metavar="FILE", help="where to save the profile (default: the data folder)")
        reading_flags.add_flags(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            from scoring.corpus.training import train
        except ImportError as error:
            raise CommandError(f'{error.name} is missing. In the checkout, run: pip install ".[analysis]"') from error
        if options["per_task"] < 1:
            raise CommandError("--per-task must be positive.")
        examples = _examples(options["files"], options["per_task"], **read_options.given(options, read_options.PAIRS))
        output = options["output"] or profile_path()
        try:
            profile, evaluation = train(examples)
            self.stdout.write(str(evaluation))
            profile.save(output)
        except (ProfileError, OSError) as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"Saved to {output}")


def _examples(arguments: list[str], per_task: int, **options: Any) -> dict[str, list[tuple[str, str]]]:
    """A sample of each task's pairs. A pair labelled negative is no example of its task."""
    samples: dict[str, Sample[tuple[str, str]]] = {}
    for argument in arguments:
        task, name = argument.split("=", 1) if "=" in argument and not Path(argument).exists() else ("", argument)
        sample = samples.setdefault(task or Path(name).stem, Sample(per_task))
        try:
            for pair in read_files(Path(name), **options):
                if pair.label is not False and not is_too_long(pair.source, pair.paraphrase):
                    sample.add((pair.source, pair.paraphrase))
        except (ReadError, OSError) as error:
            raise CommandError(reading_flags.explain(error)) from error
    return {task: sample.draw(lambda pair: 1, per_task) for task, sample in samples.items()}
