"""One call to a chat-completions endpoint. It touches no database, so it may run on any thread."""

import re
from contextlib import suppress
from typing import Any

import httpx2
import openai
from cryptography.fernet import InvalidToken
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from acquisition import outbound
from acquisition.machines.prompts import Request
from acquisition.machines.replies import Reply
from acquisition.models import System
from hits.db import sealing
from hits.texts import text

MOST_BYTES = 2 * 2**20
_PASSING = (408, 409, 425, 429)
_GATEWAY_TIME_OUTS = (504, 524)  # the model behind the gateway may have gone on writing
_NO_CREDIT = re.compile("insufficient_quota|billing_hard_limit")
_THIS_TEXT = re.compile(
    "context.(length|size|window)|too long|content.(policy|filter)|invalid_prompt|flagged_input|input was flagged",
    re.IGNORECASE,
)
_REMEDIES = {401: "Check the key.", 403: "Check the key's rights.", 404: "Check the address and the model's name."}


class Failure(Exception):
    """The endpoint gave no reply. The message is fit to show, and never holds the key.

    A call that was sent may have been billed, unless the server `declined` it.
    """

    def __init__(
        self, message: str, *, lasting: bool = False, sent: bool = True, declined: bool = False, wait: float = 0
    ) -> None:
        super().__init__(message)
        self.lasting, self.sent, self.billed, self.wait = lasting, sent, sent and not declined, wait


def ask(writer: System, request: Request) -> Reply:
    try:
        key = sealing.unseal(writer.sealed_key) if writer.sealed_key else ""
    except InvalidToken:
        raise Failure("The site's secret key has changed. Enter the key again.", lasting=True, sent=False) from None
    answers: list[httpx2.Response] = []
    try:
        completion = _post(writer, key, request, answers)
        if (failed := getattr(completion, "error", None)) and not completion.choices:
            return _refusal(_status_of(failed), failed, answers[-1], key)
        return _reply(completion, key)
    except openai.APIStatusError as error:
        return _refusal(error.status_code, error.body, error.response, key)
    except (openai.APIConnectionError, httpx2.TransportError) as error:
        cause = error.__cause__ if isinstance(error, openai.APIError) else error
        raise _unreached(cause, writer, answered=bool(answers)) from None
    except (openai.APIError, AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise Failure("The answer is not a chat completion. Check the address.") from None


def _post(writer: System, key: str, request: Request, answers: list[httpx2.Response]) -> Any:
    seconds = writer.timeout_seconds
    with outbound.client(seconds=seconds, most_bytes=MOST_BYTES) as http:
        # The library adds headers from the operator's OPENAI_ variables, which no researcher's endpoint may get.
        http.event_hooks["request"].append(lambda sent: _own_headers(sent, key))
        http.event_hooks["response"].append(answers.append)
        client = openai.OpenAI(base_url=writer.base_url, api_key="-", http_client=http, max_retries=0, timeout=seconds)
        messages: Any = [{"role": "system", "content": request.prompt}, {"role": "user", "content": request.text}]
        return client.chat.completions.create(model=writer.model, messages=messages, extra_body=request.settings)


def _own_headers(request: httpx2.Request, key: str) -> None:
    own = {"Host": request.url.netloc.decode(), "Content-Length": str(len(request.content)), "User-Agent": "Retold"}
    own |= dict.fromkeys(["Accept", "Content-Type"], "application/json")
    request.headers = httpx2.Headers(own | ({"Authorization": f"Bearer {key}"} if key else {}))


def _safe(said: str | None, key: str) -> str:
    """Some servers quote the key that they refuse. One too short to be a secret, such as "ollama", may be a word."""
    return text.printable((said or "").replace(key, "[key]") if len(key) >= 8 else said or "")


def _reply(completion: Any, key: str) -> Reply:
    choice = completion.choices[0]
    prompt_tokens, completion_tokens = _usage(completion.usage)
    content, model = choice.message.content or "", _safe(completion.model, key)
    if isinstance(content, list):  # Mistral's reasoning models give parts, of which some are their thinking
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return Reply(
        _safe(content[-10 * text.LONGEST :], key),  # the end, as reasoning comes first
        _safe(str(choice.finish_reason or ""), key)[:50],
        _safe(choice.message.refusal, key),
        (model.rpartition("/")[2] if model.startswith("/") else model)[:200],  # llama.cpp gives its file's path
        prompt_tokens,
        completion_tokens,
        _words(getattr(choice, "error", None) or getattr(completion, "error", None), key),
    )


def _usage(usage: Any) -> tuple[int | None, int | None]:
    counts = (getattr(usage, f"{name}_tokens", None) for name in ("prompt", "completion", "total"))
    prompt, completion, total = (n if isinstance(n, int) and 0 <= n < 2**31 else None for n in counts)
    if not prompt:  # a server that does not count may give zeros
        return None, completion or None
    # Some count reasoning in the total alone, and bill it as completion.
    return prompt, total - prompt if total and total - prompt > (completion or 0) else completion


def _refusal(status: int, error: Any, answer: httpx2.Response, key: str) -> Reply:
    """What is about this one text counts as a refused reply. Anything else is a failure of the endpoint."""
    said = _words(error, key) or _words(answer.text, key)
    if status in (400, 403, 413) and _THIS_TEXT.search(answer.text):
        return Reply(refusal=said or f"The endpoint answered {status}.", prompt_tokens=0, completion_tokens=0)
    if status == 402 or _NO_CREDIT.search(answer.text):
        raise Failure(f"The account's credit is used up. It said: {said}", lasting=True, declined=True) from None
    # A refusal of a key may quote a part of it.
    message = f"The endpoint answered {status}. {_REMEDIES.get(status, '')} {said if status != 401 else ''}"
    lasting = status < 500 and status not in _PASSING
    began = status in _GATEWAY_TIME_OUTS or (answer.is_success and status >= 500)
    raise Failure(" ".join(message.split()), lasting=lasting, declined=not began, wait=_wait(answer.headers)) from None


def _words(error: Any, key: str) -> str:
    words = error.get("message") if isinstance(error, dict) else error
    return " ".join(_safe(words, key).split())[:300] if isinstance(words, str) else ""


def _status_of(error: Any) -> int:
    """OpenRouter sends status 200 once a model has begun, and an error's own status in the body."""
    code = error.get("code") if isinstance(error, dict) else None
    return code if isinstance(code, int) and 400 <= code < 600 else 502


def _wait(headers: httpx2.Headers) -> float:
    with suppress(KeyError, ValueError, OverflowError):
        return int(float(headers["retry-after-ms"])) / 1000
    with suppress(KeyError, ValueError, OverflowError, InvalidHeader):
        return Retry().parse_retry_after(headers["retry-after"])
    return 0


def _unreached(cause: BaseException | None, writer: System, *, answered: bool) -> Failure:
    if isinstance(cause, outbound.Barred):
        return Failure(str(cause), lasting=True, sent=answered)
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        return Failure("No connection could be made. Check the address, and that the server runs.", sent=False)
    if isinstance(cause, httpx2.TimeoutException):
        return Failure(f"There was no whole answer within {writer.timeout_seconds} seconds.")
    return Failure("The connection broke before the answer was whole.")
