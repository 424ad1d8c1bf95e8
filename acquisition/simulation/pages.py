"""Reading a worker page as a program does, by the markup that is promised to stay."""

import html
import re
from dataclasses import dataclass

_PAGE = re.compile(r'<main data-page="(\w+)"')
_TEXT = re.compile(r'<(\w+)[^>]* data-text="(\w+)"[^>]*>(.*?)</\1>', re.DOTALL)
_FORM = re.compile(r'<form id="task"[^>]* action="([^"]*)"[^>]*>(.*?)</form>', re.DOTALL)
_HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')
_TAG = re.compile(r"<[^>]*>")


@dataclass(frozen=True)
class Page:
    kind: str
    texts: dict[str, str]
    action: str
    hidden: dict[str, str]
    markup: str


def parse(markup: str) -> Page:
    kind, form = _PAGE.search(markup), _FORM.search(markup)
    return Page(
        kind=kind[1] if kind else "",
        texts={name: html.unescape(_TAG.sub("", text)) for _, name, text in _TEXT.findall(markup)},
        action=html.unescape(form[1]) if form else "",
        hidden={name: html.unescape(value) for name, value in _HIDDEN.findall(form[2])} if form else {},
        markup=markup,
    )
