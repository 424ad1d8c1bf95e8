"""The manual as data: its pages, their fenced blocks and their inline code."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
USER_PAGES = [page for page in PAGES if page.name != "CHANGELOG.md" and page.parent.name != "internals"]
_NOT_RUN = re.compile(r"<!-- not run: (\S.*) -->\s*")


class Block(NamedTuple):
    place: str
    language: str
    text: str
    why_not_run: str | None


def name_of(page):
    return str(page.relative_to(ROOT))


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def blocks():
    for page in USER_PAGES:
        for before, token in zip([None, *tokens(page)], tokens(page), strict=False):
            if token.type in ("fence", "code_block"):
                mark = before and before.type == "html_block" and _NOT_RUN.fullmatch(before.content)
                yield Block(f"{name_of(page)}:{token.map[0] + 1}", token.info, token.content, mark[1] if mark else None)


def passages(page):
    """The inline tokens of each paragraph, heading and table cell."""
    return [token.children for token in tokens(page) if token.type == "inline"]


def code_spans(page):
    return [child.content for passage in passages(page) for child in passage if child.type == "code_inline"]


def headings(page):
    found = tokens(page)
    titles = (title for opening, title in zip(found, found[1:], strict=False) if opening.type == "heading_open")
    return ["".join(child.content for child in title.children) for title in titles]
