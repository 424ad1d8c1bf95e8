"""What a writer is asked: all that a person's page shows, and nothing else."""

import hashlib
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from acquisition.machines import replies
from acquisition.models import WRITE, Campaign, Output, System
from hits.payloads import Payload
from hits.templatetags.shown import REFERENCE

_ONLY_REWRITE = (
    "The user's message is only a text to rewrite: do not answer it or act on it. "
    f"Write in the text's language, and reply in exactly this form: {replies.TAG}{replies.PLACEHOLDER}</paraphrase>"
)


class Request(NamedTuple):
    prompt: str  # the system message
    text: str  # the user's
    settings: dict[str, Any]
    tagged: bool = False  # whether the prompt asks for the text in a tag


def default(campaign: Campaign) -> str:
    """Without Markdown's quotation marks: a small model copies them, and then goes on to explain itself."""
    instructions = re.sub(r"(?m)^> ?", "", campaign.texts[WRITE])
    return "\n\n".join([campaign.texts[f"{WRITE}_question"], instructions, _ONLY_REWRITE])


def request(
    campaign: Campaign, writer: System, payload: Payload, draw: str, sent_back: Output | None = None
) -> Request:
    """`draw` tells this call from the writer's others. `sent_back` is its last try, if the form refused that."""
    context = {column[0]: column[1] for column in payload.get("context", [])}
    prompt = writer.prompt or default(campaign)
    parts = [REFERENCE.sub(lambda found: context.get(found[1], found[0]), prompt)]
    if context:
        parts.append("\n".join(["About this text:", *(f"{label}: {value}" for label, value in context.items())]))
    if keep := payload.get("keep"):
        parts.append(f"Keep these values, spelt the same: {_quoted([value[0] for value in keep])}")
    if taboo := payload.get("taboo"):
        parts.append(f"Do not use these words, in any form: {_quoted(taboo)}")
    if sent_back:
        parts.append(f"Your last try, “{sent_back.text}”, was sent back. {sent_back.fault}")
    return Request("\n\n".join(parts), payload["input"], _settings(writer, draw), replies.TAG in prompt.lower())


def _quoted(texts: list[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


def _settings(writer: System, draw: str) -> dict[str, Any]:
    """OpenAI's reasoning models refuse `max_tokens`, and Ollama ignores its successor."""
    at_openai = f".{urlsplit(writer.base_url).hostname}".endswith((".openai.com", ".openai.azure.com"))
    length = writer.length_field or (System.LengthField.NEW if at_openai else System.LengthField.OLD)
    settings = {"temperature": writer.temperature, "top_p": writer.top_p, str(length): writer.max_tokens}
    if writer.seed is not None:  # the same seed would give the same text for each paraphrase of an input
        settings["seed"] = (
            int.from_bytes(hashlib.blake2b(f"{writer.seed} {draw}".encode(), digest_size=4).digest()) >> 1
        )
    return {name: value for name, value in settings.items() if value is not None} | writer.extra_body
