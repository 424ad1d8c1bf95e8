"""From what a model said to a paraphrase, or to the reason why it is none."""

import re
from typing import NamedTuple

from django.utils import translation

from acquisition.models._machines import Output
from hits.kinds.forms import ParaphraseForm
from hits.payloads import Payload

Outcome = Output.Outcome
# Some chat templates open the block themselves, so that the reply only closes it.
_THOUGHT = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL | re.IGNORECASE)
_STILL_THINKING = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_LABEL = re.compile(
    r"\A(?:(?:sure|certainly|okay|of course)[,.!]\s*)?\**(?:here(?:'s|’s| is) [^:\n]{0,60}?|(?:the )?)"
    r"(?:paraphras|rewrit|rephras|reword)\w*[^:\n]{0,40}:\**\s*",
    re.IGNORECASE,
)
_WRAPPERS = (("```", "```"), ("**", "**"), ('"', '"'), ("“", "”"), ("„", "“"), ("«", "»"), ("「", "」"), ("`", "`"))
# Most servers have no field for a refusal. This knows only the commonest English ones; judges reject the rest.
_REFUSAL = re.compile(
    r"\A(?:as an ai\b|(?:(?:i['’]m |i am )?sorry,? (?:but )?)?i (?:can['’]?t|cannot|won['’]t|(?:am|['’]m) unable to) "
    r"(?:help|assist|comply|fulfil+|do that|rewrite|paraphrase|provide))",
    re.IGNORECASE,
)
_SAYS_NO = re.compile(r"\b(?:can['’]?t|cannot|unable|not able|won['’]t|sorry|an ai)\b", re.IGNORECASE)


class Reply(NamedTuple):
    content: str = ""
    finish_reason: str = ""
    refusal: str = ""
    model: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Reading(NamedTuple):
    outcome: Outcome
    text: str = ""
    fault: str = ""


def read(reply: Reply, payload: Payload) -> Reading:
    """`payload` is what a person's page would have shown."""
    if reply.refusal or reply.finish_reason == "content_filter":
        return Reading(Outcome.REFUSED, fault=reply.refusal[:300] or "The endpoint's filter stopped it.")
    said, shown = without_thought(reply.content), payload["input"]
    if reply.finish_reason == "length" or _STILL_THINKING.search(said):
        return Reading(Outcome.CUT_OFF, fault="The reply was cut off. Allow more tokens.")
    said = unwrapped(said, shown)
    if not said:
        return Reading(Outcome.EMPTY, fault="The reply was empty.")
    if _REFUSAL.match(said) and not _SAYS_NO.search(shown):
        return Reading(Outcome.REFUSED, fault=said[:300])
    if "\n" in said and "\n" not in shown and not payload.get("lines"):
        return Reading(Outcome.INVALID, said[:2000], "Give one text on one line, and nothing else.")
    text, fault = check(said, payload)
    return Reading(Outcome.INVALID, said[:2000], fault) if fault else Reading(Outcome.WRITTEN, text)


def without_thought(said: str) -> str:
    return _THOUGHT.sub("", said).strip()


def without_markdown_quotes(text: str) -> str:
    return re.sub(r"(?m)^> ?", "", text)


def unwrapped(said: str, shown: str) -> str:
    """Without the label and the marks that chat models put round an answer, by which a judge would know them."""
    if not _LABEL.match(shown):
        said = _LABEL.sub("", said)
    if not shown.startswith(">"):
        said = without_markdown_quotes(said)
    for start, end in _WRAPPERS:
        inner = said[len(start) : -len(end)]
        wrapped = said.startswith(start) and said.endswith(end) and start not in inner and end not in inner
        if wrapped and not (shown.startswith(start) and shown.endswith(end)):
            said = inner.removeprefix("text\n").strip()
    return said


def check(text: str, payload: Payload) -> tuple[str, str]:
    """By a worker's own form: the text as it would be stored, and why the form would send it back, if it would."""
    with translation.override("en"):
        form = ParaphraseForm({"text": text}, payload=payload)
        return (form.cleaned_data["text"], "") if form.is_valid() else ("", " ".join(map(str, form.errors["text"])))
