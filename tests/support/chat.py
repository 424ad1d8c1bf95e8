"""A stand-in for a chat-completions endpoint."""

import json
import random
from collections import deque
from contextlib import contextmanager
from decimal import Decimal

from acquisition.simulation import rewriting
from tests.support.loopback import serving

MARK = "forsooth"  # in each of its texts, and in nobody else's
JSON = {"Content-Type": "application/json"}
_COMMON = {"model", "messages", "temperature", "top_p", "seed", "max_tokens", "max_completion_tokens"}


def completion(content, finish_reason="stop", used=20, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": used, "total_tokens": 100 + used}
    body = {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "tiny-0613",
        "choices": [choice],
        "usage": usage,
    }
    return 200, JSON, json.dumps(body)


def tagged(text, finish_reason="stop"):
    """A reply in the form that the default prompt asks for."""
    return completion(f"<paraphrase>{text}</paraphrase>", finish_reason)


def routed_error(code, message, status=None, **more):
    """OpenRouter's, whose status is 200 if the model had begun."""
    return status or code, JSON, json.dumps({"error": {"code": code, "message": message, **more}})


def error(status, message="No.", code=None, **headers):
    body = {"error": {"message": message, "type": code, "param": None, "code": code}}
    return status, JSON | {name.replace("_", "-"): value for name, value in headers.items()}, json.dumps(body)


class Chat:
    """Gives the replies in `script`, and then rewrites. A reply may be a function of the request.

    `server` adds one server's habits. "vllm" refuses a limit that does not fit its `context`. "ollama" ignores
    max_completion_tokens, and reasons unless told not to. "mistral" gives parts. "openrouter" refuses texts with a
    `flagged` word. "transformers" refuses unknown fields.
    """

    server, context, reasoning_tokens, flagged = "openai", 4096, 2000, ()

    def __init__(self):
        self.script, self.requests, self.headers, self.given = deque(), [], [], []
        self.usage = []  # of each completion, whether or not anybody was left to hear it

    def respond(self, method, path, headers, body):
        if (method, path) != ("POST", "/v1/chat/completions"):
            return error(404)
        self.requests.append(request := json.loads(body))
        self.headers.append(dict(headers))
        reply = self.script.popleft() if self.script else self.rewrite
        reply = reply(request) if callable(reply) else reply
        if reply and reply[1] == JSON and (usage := json.loads(reply[2]).get("usage")):
            self.usage.append(usage)
        return reply

    def charged(self, input_price, output_price):
        """The provider's bill so far, as a Decimal. The prices are a writer's over REST, for a million tokens."""
        prompt, total = (sum(usage[name] for usage in self.usage) for name in ("prompt_tokens", "total_tokens"))
        return (prompt * Decimal(input_price) + (total - prompt) * Decimal(output_price)) / 10**6

    def rewrite(self, request):
        prompt, shown = (message["content"] for message in request["messages"])
        if refusal := self._refusal(request, shown):
            return refusal
        allowed = request.get("max_tokens") or (self.server != "ollama" and request.get("max_completion_tokens"))
        reasons = self.server == "ollama" and request.get("reasoning_effort") != "none"
        if allowed and allowed < 20 + self.reasoning_tokens * reasons:
            return completion("" if reasons else "<paraphrase>Half of", "length", used=allowed)
        number = len(self.requests)
        self.given.append(text := f"{rewriting.rewrite(shown, random.Random(number), set())} {MARK} {number}")
        said = f"Here it is: <paraphrase>{text}</paraphrase>" if "<paraphrase>" in prompt else text
        if self.server == "mistral":
            thought = {"type": "thinking", "thinking": [{"type": "text", "text": "<paraphrase>A draft</paraphrase>"}]}
            return completion([thought, {"type": "text", "text": said}])
        return completion(said)

    def _refusal(self, request, shown):
        if self.server == "vllm" and request.get("max_tokens", 0) + 100 > self.context:
            return error(400, f"This model's maximum context length is {self.context} tokens.", "BadRequestError")
        if self.server == "transformers" and (unknown := request.keys() - _COMMON):
            return 422, JSON, json.dumps({"detail": f"Unexpected fields in the request: {unknown}"})
        if self.server == "openrouter" and any(word in shown for word in self.flagged):
            metadata = {"reasons": ["violence"], "flagged_input": shown[:100]}
            return routed_error(403, "tiny requires moderation. Your input was flagged.", metadata=metadata)
        return None


@contextmanager
def running():
    chat = Chat()
    with serving(chat.respond) as address:
        chat.url, chat.place = f"{address}/v1", address.removeprefix("http://")
        yield chat
