"""A blind choice between two paraphrases (Negri et al. 2012, section 5.3)."""

from django.utils.translation import gettext_noop

from acquisition.downloads import Row
from acquisition.jobs.kinds.base import Figures, Kind, Share, given, majority, nominal_alpha, share


def _result(row: Row) -> Row:
    for annotation in row["annotations"]:
        annotation["preferred"] = "other" if annotation.pop("answer") == row["swapped"] else "paraphrase"
        annotation["shown_first"] = "other" if row["swapped"] else "paraphrase"
    return preference(row)


def preference(row: Row) -> Row:
    won = majority([choice == "paraphrase" for choice in given(row, "preferred")])
    return {"preferred": {True: "paraphrase", False: "other", None: None}[won]}


def figures(rows: list[Row]) -> Figures:
    """Only in a pair that was drawn from a campaign is `paraphrase` the one with the top PINC."""
    return {
        "preferred": _preferred(rows),
        "drawn": _preferred([row for row in rows if row.get("other_id")]),
        "uploaded": _preferred([row for row in rows if not row.get("other_id")]),
        "ties": sum(row["preferred"] is None for row in rows),
        "alpha": nominal_alpha(rows, "preferred"),
    }


def _preferred(rows: list[Row]) -> Share | None:
    return share([row for row in rows if row["preferred"]], lambda row: row["preferred"] == "paraphrase")


KIND = Kind(
    purpose="People choose between a chain’s top-PINC paraphrase and a lower one.",
    question=gettext_noop("Which is the better paraphrase?"),
    instructions=gettext_noop(
        "A good paraphrase is well formed and gives the same information as the original. "
        "If both do, choose the one that you would rather have as another way to say it. "
        "A and B are in random order."
    ),
    columns=("other", "other_id", "preferred"),
    result=_result,
    figures=figures,
    compares=True,
    is_finding=True,
)
