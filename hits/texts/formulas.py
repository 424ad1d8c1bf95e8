"""Keeping text from running as a formula in a spreadsheet, in a way that can be undone."""

import re

# A spreadsheet takes quotation marks and spaces off a cell before it looks for a formula. Apostrophes are skipped
# too, so that a text which merely looks guarded gets one more, and no two texts give the same cell.
_FORMULA = re.compile(r"""['"\s]*[=+\-@＝＋－＠]|'*[\t\r\n]""")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` made this cell from."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
