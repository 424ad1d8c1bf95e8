"""Linking the parts of two sentences that mean the same (Benikova and Zesch 2017)."""

from dataclasses import asdict

from django.utils.translation import gettext_noop

from acquisition.downloads import Row
from acquisition.jobs.kinds.base import Figures, Kind, majority
from hits.kinds.alignment_form import links_sentences
from scoring import alignment


def _result(row: Row) -> Row:
    linked = majority([links_sentences(annotation) for annotation in row["annotations"]])
    return {"label": None if linked is None else int(linked)}


def _figures(rows: list[Row]) -> Figures:
    pairs = [
        alignment.AlignedPair(row["source"], row["paraphrase"], {a["worker"]: a for a in row["annotations"]})
        for row in rows
    ]
    return {
        "agreement": {level: asdict(found) for level, found in alignment.agreement_by_level(pairs).items()},
        "compositionality": {name: asdict(table) for name, table in alignment.compositionality_tables(pairs).items()},
    }


KIND = Kind(
    purpose="Annotators link the sentences, events and event elements of each pair.",
    question=gettext_noop("Link the parts that mean the same"),
    instructions=gettext_noop(
        "Compare the sentences, then their events, then the elements of those events. "
        "Judge each step on its own.\n\n"
        "- **Same wording:** “the pier” and “the pier”\n"
        "- **Sure paraphrase:** “destroyed” and “wrecked”\n"
        "- **Unsure paraphrase:** “a storm” and “bad weather”\n"
        "- **Antonym:** “opened” and “closed”"
    ),
    columns=("label",),
    result=_result,
    figures=_figures,
    aligns=True,
    weight=25,
)
