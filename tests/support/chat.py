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


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    body = {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "tiny-0613",
        "choices": [choice],
        "usage": usage,
    }
    return 200, JSON, json.dumps(body)


def error(status, message="No.", code=None, **headers):
    body = {"error": {"message": message, "type": code, "param": None, "code": code}}
    return status, JSON | {name.replace("_", "-"): value for name, value in headers.items()}, json.dumps(body)


class Chat:
    """Gives the replies in `script`, and then rewrites. A reply may be a function of the request."""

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
        number, shown = len(self.requests), request["messages"][-1]["content"]
        self.given.append(text := f"{rewriting.rewrite(shown, random.Random(number), set())} {MARK} {number}")
        return completion(text)


@contextmanager
def running():
    chat = Chat()
    with serving(chat.respond) as address:
        chat.url, chat.place = f"{address}/v1", address.removeprefix("http://")
        yield chat
