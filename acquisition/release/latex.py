"""The methods paragraph and Table 1, for the researcher's paper. They need no package."""

import re

from acquisition.release import methods
from acquisition.release.facts import Facts
from acquisition.reports import comparison_table

# Without a package, pdfLaTeX sets only Latin-1, Latin Extended-A and some punctuation, and not all of those.
_UNSETTABLE = re.compile("[^ -ž‘’“”–—…]|[«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų]")
_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "“": "``",
        "”": "''",
        "–": "--",
    }
)


def _escape(text: str) -> str:
    return text.translate(_ESCAPES).replace("et al. ", r"et al.\ ")


def paragraph(facts: Facts) -> str:
    name = facts.campaign.slug if _UNSETTABLE.search(facts.name) else facts.name
    sentences = [*methods.warnings(facts), *methods.paragraph(facts, name)]
    return "".join(f"{_escape(sentence)}\n" for sentence in sentences)


def table(facts: Facts) -> str:
    return _tabular(*methods.table_1(facts), "divergence")


def comparison(facts: Facts) -> str:
    """A name that pdfLaTeX cannot set gives way to a number."""
    report = facts.report.copy()
    report["systems"] = [side.copy() for side in report["systems"]]
    for number, side in enumerate(report["systems"]):
        side["name"] = f"System {number}" if _UNSETTABLE.search(side["name"]) else side["name"]
    names, rows, notes = comparison_table.table(facts.campaign, report)
    cells = [["", *names], *([label, *map(str, row)] for label, row in rows)]
    return _tabular(" ".join(["People and machines compared.", *notes]), cells, "comparison")


def _tabular(caption: str, cells: list[list[str]], label: str) -> str:
    header, *body = (" & ".join(map(_escape, row)) + r" \\" for row in cells)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
        *(r"\hline", header, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        rf"\caption{{{_escape(caption)}}}",
        rf"\label{{tab:{label}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
