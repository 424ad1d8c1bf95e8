"""An expert's check of accepted paraphrases (Negri et al. 2012, section 5.2)."""

from collections import Counter

from django.utils.translation import gettext_noop

from acquisition.downloads import Row
from acquisition.jobs.coverage import most_named
from acquisition.jobs.kinds.base import Figures, Kind, given, majority, nominal_alpha, share
from hits.kinds.audit_form import FAULTS


def verdict(row: Row) -> Row:
    """A tie is a fault, as the paper counts the case on which its experts disagreed."""
    votes = given(row, "answer")
    label = int(bool(majority(votes))) if votes else None
    return {"label": label, "fault": most_named(given(row, "fault")) if label == 0 else None}


def figures(rows: list[Row]) -> Figures:
    faults = Counter(row["fault"] or "unnamed" for row in rows if row["label"] == 0)
    return {
        "faulty": share(rows, lambda row: row["label"] == 0),
        "faults": {fault: faults[fault] for fault in (*FAULTS, "unnamed")},
        "alpha": nominal_alpha(rows, "answer"),
    }


KIND = Kind(
    purpose="Experts check each paraphrase and name its fault.",
    question=gettext_noop("Is the second sentence a faultless paraphrase of the first?"),
    instructions=gettext_noop(
        "Answer **yes** if it is well formed and gives the same information. Otherwise name its main fault.\n\n"
        "> A storm destroyed the old pier in 1903.\n\n"
        "- **Wrong synonym:** A breeze destroyed the old pier in 1903.\n"
        "- **Changed meaning:** The old pier survived a storm in 1903.\n"
        "- **Ill-formed:** In 1903 the old pier was destroy by storm.\n"
        "- **Missing information:** A storm wrecked the old pier."
    ),
    columns=("label", "fault"),
    result=verdict,
    figures=figures,
    is_finding=True,
)
