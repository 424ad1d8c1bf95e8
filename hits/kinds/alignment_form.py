"""The answer to an alignment HIT. docs/alignment.md describes its JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hits.kinds.forms import AnswerForm
from scoring.alignment.shape import GRADES, LABELS, MODIFIERS, ROLES

MAX_CHARACTERS = 200_000
MAX_SPANS = 400
MAX_LINKS = 600
MAX_RANGES = 30

_LABELS = {"sentence": GRADES, "event": GRADES, "element": LABELS}
_SPAN_KEYS = {"id", "level", "side", "ranges"}
# Every other string comes from a fixed list, so no NUL or surrogate reaches the database.
_ID = re.compile(r"[A-Za-z0-9_-]{1,20}")
_UNDECIDED = gettext_lazy("Say in step 1 whether the two sentences mean the same.")


class AlignmentForm(AnswerForm):
    alignment = forms.CharField(
        max_length=MAX_CHARACTERS, widget=forms.HiddenInput, error_messages={"required": _UNDECIDED}
    )

    def editor_setup(self) -> str:
        """The texts go as JSON because HTML rewrites line ends, which would shift offsets."""
        return json.dumps(
            {
                "texts": {"a": self.payload["a"], "b": self.payload["b"]},
                "proposals": self.payload.get("proposals") or {},
                "limits": {"spans": MAX_SPANS, "links": MAX_LINKS, "ranges": MAX_RANGES},
            }
        )

    def editor_value(self) -> str:
        """What was posted, for the editor to go on with. Never more than the limit, and always encodable."""
        posted = self["alignment"].value()
        return posted if isinstance(posted, str) and posted.isascii() and len(posted) <= MAX_CHARACTERS else ""

    def clean_alignment(self) -> dict[str, Any]:
        try:
            value = json.loads(self.cleaned_data["alignment"])
        except (ValueError, RecursionError):
            raise forms.ValidationError(_("The alignment is not valid JSON.")) from None
        _require(_is_object(value, {"spans", "links"}), _("The alignment must have spans and links only."))
        spans = self._check_spans(value["spans"])
        _check_links(value["links"], spans)
        return value

    def answer(self) -> dict[str, Any]:
        """The alignment itself: {"spans": [...], "links": [...]}."""
        return self.cleaned_data["alignment"]

    def _check_spans(self, given: Any) -> dict[str, dict[str, Any]]:
        _require(
            isinstance(given, list) and len(given) <= MAX_SPANS,
            _("The spans must be a list of at most %d.") % MAX_SPANS,
        )
        spans: dict[str, dict[str, Any]] = {}
        for number, span in enumerate(given, 1):
            where = _("Span %d") % number
            self._check_span(span, where)
            _require(span["id"] not in spans, _("its id is used twice."), where)
            spans[span["id"]] = span
        for number, span in enumerate(given, 1):
            if span["level"] == "element":
                event = _find(spans, span["event"])
                _require(
                    (event.get("level"), event.get("side")) == ("event", span["side"]),
                    _("an element must belong to an event of its own sentence."),
                    _("Span %d") % number,
                )
        # The two sentence spans show that "no link" was chosen, and not just left out.
        sides = sorted(span["side"] for span in given if span["level"] == "sentence")
        _require(bool(sides), str(_UNDECIDED))
        _require(sides == ["a", "b"], _("There must be one sentence span on each side."))
        return spans

    def _check_span(self, span: Any, where: str) -> None:
        element = isinstance(span, dict) and span.get("level") == "element"
        keys = _SPAN_KEYS | {"role", "event"} if element else _SPAN_KEYS
        _require(_is_object(span, keys), _("it must have exactly %s.") % ", ".join(sorted(keys)), where)
        _require(
            isinstance(span["id"], str) and bool(_ID.fullmatch(span["id"])),
            _("its id must be 1 to 20 ASCII letters, digits, - or _."),
            where,
        )
        _require(span["level"] in tuple(_LABELS), _("its level is unknown."), where)
        _require(span["side"] in ("a", "b"), _("its side must be a or b."), where)
        _require(not element or span["role"] in ROLES, _("its role is unknown."), where)
        text = self.payload["a"] if span["side"] == "a" else self.payload["b"]
        _check_ranges(span["ranges"], text, where)
        whole = span["ranges"] == [[0, len(text)]]
        _require(whole or span["level"] != "sentence", _("it must cover its whole sentence."), where)


def links_sentences(alignment: Mapping[str, Any]) -> bool:
    """Whether its annotator took the two sentences for paraphrases, surely or not."""
    sentences = {span["id"] for span in alignment["spans"] if span["level"] == "sentence"}
    return any(link["source"] in sentences for link in alignment["links"])


def grade_alignment(answer: Any, expected: Any) -> bool:
    return links_sentences(answer) == expected["answer"]


def _check_ranges(ranges: Any, text: str, where: str) -> None:
    _require(
        isinstance(ranges, list) and 1 <= len(ranges) <= MAX_RANGES,
        _("it must have 1 to %d ranges.") % MAX_RANGES,
        where,
    )
    reached = 0
    for piece in ranges:
        _require(
            isinstance(piece, list) and [type(offset) for offset in piece] == [int, int],
            _("a range must be two whole numbers."),
            where,
        )
        start, end = piece
        _require(reached <= start < end <= len(text), _("its ranges must rise within the sentence."), where)
        _require(bool(text[start:end].strip()), _("a range covers only spaces."), where)
        reached = end


def _check_links(links: Any, spans: dict[str, dict[str, Any]]) -> None:
    _require(
        isinstance(links, list) and len(links) <= MAX_LINKS,
        _("The links must be a list of at most %d.") % MAX_LINKS,
    )
    seen = set()
    for number, link in enumerate(links, 1):
        where = _("Link %d") % number
        _require(
            _is_object(link, {"source", "target", "label"}),
            _("it must have exactly %s.") % "label, source, target",
            where,
        )
        source, target, label = _find(spans, link["source"]), _find(spans, link["target"]), link["label"]
        _require(bool(source and target), _("it names a span that does not exist."), where)
        _require(source["level"] == target["level"], _("it joins two different levels."), where)
        _require(label in _LABELS[source["level"]], _("its label does not exist on that level."), where)
        if label in MODIFIERS:
            _require(
                (source["role"], target["role"], source["side"]) == (label, "verb", target["side"]),
                _("a negation or modal link runs from such a word to a verb of the same sentence."),
                where,
            )
        else:
            _require((source["side"], target["side"]) == ("a", "b"), _("it must run from a to b."), where)
        _require((source["id"], target["id"]) not in seen, _("those spans are already linked."), where)
        seen.add((source["id"], target["id"]))


def _find(spans: dict[str, dict[str, Any]], key: Any) -> dict[str, Any]:
    return spans.get(key, {}) if isinstance(key, str) else {}


def _is_object(value: Any, keys: set[str]) -> bool:
    return isinstance(value, dict) and value.keys() == keys


def _require(condition: bool, message: str, where: str = "") -> None:
    if not condition:
        raise forms.ValidationError(f"{where}: {message}" if where else message)
