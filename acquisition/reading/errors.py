"""What the readers raise."""

from collections.abc import Iterable
from itertools import islice


class ReadError(ValueError):
    """A file that cannot be read. The message gives the line, the cause and the remedy.

    Where the reader only needs to be told something, `option` names it and `choices` are its values.
    """

    def __init__(self, message: str, line: int | None = None, option: str = "", choices: Iterable[str] = ()) -> None:
        self.line, self.option, self.choices = line, option, list(choices)
        if self.choices:
            message += f" Set {option} to one of {listed(self.choices)}."
        super().__init__(f"Line {line}: {message}" if line else message)


class AmbiguousColumn(ReadError):
    """The reader cannot tell which column is meant. `columns` are the choices."""

    def __init__(self, message: str, columns: list[str], line: int | None = None, option: str = "column") -> None:
        super().__init__(message, line, option, columns)
        self.columns = columns


def listed(values: Iterable[str]) -> str:
    """Values from a file, quoted and cut short for a message."""
    return ", ".join(f"“{value[:40]}”" for value in islice(values, 20))
