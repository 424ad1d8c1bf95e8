"""The flags of the commands that read pairs."""

from argparse import ArgumentParser, ArgumentTypeError

from acquisition.reading import read_options
from acquisition.reading.labels import ANSWERS


def add_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file")
    for name in read_options.PAIRS:
        group.add_argument(
            _flag(name), type=_boolean if name in read_options.FLAGS else str, help=read_options.HELP[name]
        )


def explain(error: Exception) -> str:
    """The message, with the flag that answers it."""
    option = getattr(error, "option", "")
    names = ["source_column", "paraphrase_column"] if option == "source_column" else [option]
    return f"{error} Use {' and '.join(map(_flag, names))}." if option else str(error)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _boolean(value: str) -> bool:
    if value.casefold() not in ANSWERS:
        raise ArgumentTypeError("write true or false")
    return ANSWERS[value.casefold()]
