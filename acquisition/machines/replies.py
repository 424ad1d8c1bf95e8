"""From what a model said to a paraphrase, or to the reason why it is none. No text is ever trimmed to look like one."""

import re
from typing import NamedTuple

from acquisition.campaigns import candidate_checks
from acquisition.models import Output
from hits.payloads import Payload

Outcome = Output.Outcome
TAG, PLACEHOLDER = "<paraphrase>", "TEXT"
UNTAGGED = "Give exactly one rewrite, between <paraphrase> and </paraphrase>."
_TAGGED = re.compile(r"<paraphrase>((?:(?!<paraphrase>).)*?)</paraphrase>", re.DOTALL | re.IGNORECASE)
_ENDED_NORMALLY = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")  # OpenAI's word, and other servers'
# Reasoning that a server has left before the reply. Some chat templates open the block themselves.
_REASONING = re.compile(r"\A.*[<\[]/think(?:ing)?[>\]]", re.DOTALL | re.IGNORECASE)
_STILL_REASONING = re.compile(r"[<\[]think(?:ing)?[>\]]", re.IGNORECASE)
# Most servers have no field for a refusal. One in other words has no tag, or is left to the judges.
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
    error: str = ""  # the server's words for a reply that it broke off


class Reading(NamedTuple):
    outcome: Outcome
    text: str = ""
    fault: str = ""


def read(reply: Reply, payload: Payload, *, tagged: bool) -> Reading:
    """`payload` is what a person's page would have shown. Unless the prompt was `tagged`, all the reply is the text."""
    if reply.refusal or reply.finish_reason == "content_filter":
        return Reading(Outcome.REFUSED, fault=reply.refusal[:300] or "The endpoint's filter stopped it.")
    said, shown = _REASONING.sub("", reply.content).strip(), payload["input"]
    if reply.finish_reason not in (*_ENDED_NORMALLY, "length", "model_length"):
        ending = f"“{reply.finish_reason}”" if reply.finish_reason else "no finish_reason"
        return Reading(Outcome.FAILED, fault=f"The server ended the reply with {ending}. {reply.error}".strip())
    if reply.finish_reason not in _ENDED_NORMALLY or _STILL_REASONING.search(said):
        return Reading(Outcome.CUT_OFF, fault="The reply was cut off. Allow more tokens, or turn reasoning down.")
    found = {text.strip() for text in _TAGGED.findall(said)} - {PLACEHOLDER} if tagged else {said}
    if is_one := len(found) == 1:
        said = found.pop()
    if not said:
        return Reading(Outcome.EMPTY, fault="The reply was empty.")
    if _REFUSAL.match(said) and not _SAYS_NO.search(shown):
        return Reading(Outcome.REFUSED, fault=said[:300])
    if not is_one:
        return Reading(Outcome.INVALID, said[:2000], UNTAGGED)
    if "\n" in said and "\n" not in shown and not payload.get("lines"):
        return Reading(Outcome.INVALID, said[:2000], "Give one text on one line, and nothing else.")
    cleaned, fault = candidate_checks.as_a_worker(said, payload)
    return Reading(Outcome.INVALID, said[:2000], fault) if fault else Reading(Outcome.WRITTEN, cleaned)
