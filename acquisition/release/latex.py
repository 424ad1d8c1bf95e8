"""The methods paragraph and Table 1, for the researcher's paper. They need no package."""

from acquisition.release import methods
from acquisition.release.facts import Facts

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
    return "".join(f"{_escape(sentence)}\n" for sentence in [*methods.warnings(facts), *methods.paragraph(facts)])


def table(facts: Facts) -> str:
    caption, cells = methods.table_1(facts)
    header, *body = (" & ".join(map(_escape, row)) + r" \\" for row in cells)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
        *(r"\hline", header, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        rf"\caption{{{_escape(caption)}}}",
        r"\label{tab:divergence}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
