"""Markdown in which a researcher's or a worker's words stay text."""

import re
from collections.abc import Iterable, Iterator, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~$]")
_LIST_MARK = re.compile(r"\A(\d+(?=[.)])|(?=[-+]))(.)")


def plain(line: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", line)


def prose(text: str) -> Iterator[str]:
    """A researcher's lines as paragraphs, in which nothing is markup."""
    for line in filter(None, (" ".join(line.split()) for line in text.splitlines())):
        yield _LIST_MARK.sub(r"\1\\\2", plain(line))


def verbatim(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
