"""The methods paragraph and the tables, for the researcher's paper. They need no package."""

import re

from acquisition.release import methods
from acquisition.release.facts import Facts
from acquisition.reports import comparison_table, gain_table, shapes

# Without a package, pdfLaTeX sets only Latin-1, Latin Extended-A and some punctuation, and not all of those.
_UNSETTABLE = re.compile("[^ -ž‘’“”–—…]|[«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų]")
_MINUS = re.compile(r"(?<![^ (])-(?=\d)")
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


def gain(facts: Facts) -> str:
    """Each interval has a line of its own, so that the table fits a page's width."""
    found = gain_table.table(facts.report)
    cells = [["", *found.names]]
    for label, row in found.rows:
        cells.append([label, *(cell.value for cell in row)])
        if any(cell.detail for cell in row):
            cells.append(["", *(cell.detail for cell in row)])
    caption = " ".join(["What each round gained.", *found.notes, *methods.table_notes(facts)])
    return _tabular(caption, cells, "gain", size=r"\scriptsize" if len(found.names) > 2 else "")


def comparison(facts: Facts) -> str:
    found = comparison_table.table(facts.campaign, _with_settable_names(facts))
    return _tabular(" ".join(["People and machines compared.", *found.notes]), found.text, "comparison")


def differences(facts: Facts) -> str:
    found = comparison_table.differences(facts.campaign, _with_settable_names(facts))
    return _tabular(" ".join(["Differences from the crowd.", *found.notes]), found.text, "differences")


def _with_settable_names(facts: Facts) -> shapes.Report:
    """A name that pdfLaTeX cannot set gives way to a number."""
    report = facts.report.copy()
    report["systems"] = [side.copy() for side in report["systems"]]
    for number, side in enumerate(report["systems"]):
        side["name"] = f"System {number}" if _UNSETTABLE.search(side["name"]) else side["name"]
    return report


def _tabular(caption: str, cells: list[list[str]], label: str, size: str = "") -> str:
    header, *body = (_MINUS.sub("$-$", " & ".join(map(_escape, row))) + r" \\" for row in cells)
    lines = [
        r"\begin{table}",
        rf"\centering{size}",
        rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
        *(r"\hline", header, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        rf"\caption{{{_escape(caption)}}}",
        rf"\label{{tab:{label}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
