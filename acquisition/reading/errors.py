"""What the readers raise."""

from collections.abc import Iterable
from itertools import islice


class ReadError(ValueError):
    """A file that cannot be read. The message gives the line, the cause and the remedy."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"Line {line}: {message}" if line else message)
        self.line = line


class AmbiguousColumn(ReadError):
    """The reader cannot tell which column holds the sentences. `columns` are the choices."""

    def __init__(self, message: str, columns: list[str], line: int | None = None) -> None:
        super().__init__(f"{message} Choose one of {listed(columns)}, or name it “text” in the file.", line)
        self.columns = columns


def listed(values: Iterable[str]) -> str:
    """Values from a file, quoted and cut short for a message."""
    return ", ".join(f"“{value[:40]}”" for value in islice(values, 20))
