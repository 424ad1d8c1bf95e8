"""The kinds of HIT. A kind is one form, the template `hits/kinds/NAME.html` and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hits.kinds.alignment_form import AlignmentForm, grade_alignment
from hits.kinds.audit_form import AuditForm
from hits.kinds.check_form import CheckForm, grade_check
from hits.kinds.forms import ParaphraseForm, YesNoForm
from hits.kinds.rating_forms import CollectingForm, RatingForm, grade_rating


def _same_answer(answer: Any, expected: Any) -> bool:
    return answer.get("answer") == expected["answer"]


def _expects_yes(expected: Any) -> bool:
    return bool(expected["answer"])


@dataclass(frozen=True)
class Kind:
    # Called as `form(data, payload=...)`. Once valid, its `answer()` is the JSON to store.
    form: Callable[..., Any]
    visible_gold: str | None = None  # the kind of gold that is asked openly on the same page
    grade: Callable[[Any, Any], bool] = _same_answer
    side: Callable[[Any], bool] = _expects_yes  # gold is dealt evenly from the two sides
    written: tuple[str, ...] = ()  # the fields of an answer that hold the worker's own text
    worded_as: str | None = None  # the kind whose question and instructions it shows, if it has none of its own


KINDS = {
    "paraphrase": Kind(ParaphraseForm, visible_gold="equivalence", written=("text",)),
    "grammaticality": Kind(YesNoForm),
    "equivalence": Kind(YesNoForm),
    "check": Kind(CheckForm, grade=grade_check, worded_as="equivalence"),
    "rating": Kind(RatingForm, grade=grade_rating),
    "collecting": Kind(CollectingForm, written=("first", "text")),
    "audit": Kind(AuditForm),
    "comparison": Kind(YesNoForm),
    "alignment": Kind(AlignmentForm, grade=grade_alignment),
}
