"""The kinds of HIT. A kind is one form, the template `hits/kinds/NAME.html` and one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hits.kinds.alignment_form import AlignmentForm, grade_alignment
from hits.kinds.audit_form import AuditForm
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


KINDS = {
    "paraphrase": Kind(ParaphraseForm, visible_gold="equivalence", written=("text",)),
    "grammaticality": Kind(YesNoForm),
    "equivalence": Kind(YesNoForm),
    "rating": Kind(RatingForm, grade=grade_rating),
    "collecting": Kind(CollectingForm, written=("first", "text")),
    "audit": Kind(AuditForm),
    "comparison": Kind(YesNoForm),
    "alignment": Kind(AlignmentForm, grade=grade_alignment),
}
