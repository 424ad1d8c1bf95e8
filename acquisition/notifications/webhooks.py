"""A study's webhooks, signed as Standard Webhooks has it. Callers check that the researcher is an editor."""

import base64
import html
import json
import secrets
from contextlib import suppress
from datetime import timedelta

import httpx2
import standardwebhooks
from cryptography.fernet import InvalidToken
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils import timezone
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from acquisition import outbound
from acquisition.accounts import access
from acquisition.models import Study, Webhook
from acquisition.notifications.wording import NotDelivered, Notice
from hits.db import sealing
from hits.db.locking import locked
from hits.errors import Refused

MOST = 5
LONGEST_URL = 1000
SECONDS = 15
_LONGEST_WAIT = timedelta(hours=6)  # that a receiver may ask for


def add(study: Study, url: str, user: User) -> tuple[Webhook, str]:
    """A webhook and its secret, which cannot be shown again."""
    try:
        host, _ = outbound.check(url)
    except outbound.Barred as refusal:
        raise ValidationError({"url": str(refusal)}) from None
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    with locked(study.pk):
        if study.webhooks.filter(url=url).exists():
            raise Refused("This address already has a webhook. For a new secret, delete it and add it again.")
        if study.webhooks.count() >= MOST:
            raise Refused(f"A study has at most {MOST} webhooks. Delete one first.")
        webhook = study.webhooks.create(
            url=url, host=host, sealed_secret=sealing.seal(secret), added_by=user.username, keeper=user
        )
        access.log(study, user, "add_webhook", host=host)
    return webhook, secret


def find(study: Study, number: int) -> Webhook:
    if webhook := study.webhooks.filter(pk=number).first():
        return webhook
    raise Refused("There is no such webhook. It may have been deleted.")


def take_over(study: Study, number: int, user: User) -> Webhook:
    """Switch on a webhook that stopped when whoever added it lost access. Its address and secret stay."""
    with locked(study.pk):
        webhook = find(study, number)
        if webhook.keeper_id is None:
            webhook.keeper, webhook.enabled = user, True
            webhook.save(update_fields=["keeper", "enabled"])
            access.log(study, user, "take_over_webhook", host=webhook.host)
    return webhook


def delete(study: Study, number: int, user: User) -> None:
    """Its deliveries go with it, also those that wait."""
    with locked(study.pk):
        webhook = find(study, number)
        webhook.delete()
        access.log(study, user, "delete_webhook", host=webhook.host)


def send(webhook: Webhook, notice: Notice) -> str:
    body, now = _body(notice), timezone.now()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Retold",
        "webhook-id": notice.key,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(_secret(webhook)).sign(notice.key, now, body),
    }
    answer = _post(webhook.url, body, headers)
    status, row = answer.status_code, Webhook.objects.filter(pk=webhook.pk)
    if answer.is_success:
        row.filter(enabled=False).exclude(keeper=None).update(enabled=True)
        return f"HTTP {status}."
    if status == 410:
        row.update(enabled=False)
        raise NotDelivered("HTTP 410, so the webhook is switched off until a test succeeds.", final=True)
    hint = ": redirects are not followed" if answer.is_redirect else ""
    raise NotDelivered(f"HTTP {status}{hint}.", wait=_asked_wait(answer))


def _secret(webhook: Webhook) -> str:
    try:
        return sealing.unseal(webhook.sealed_secret)
    except InvalidToken:
        raise NotDelivered("The site's secret key has changed. Delete the webhook and add it again.") from None


def _body(notice: Notice) -> str:
    study = notice.study
    data = {
        "study": study.slug,
        "study_type": study.PLURAL.removesuffix("s"),
        "name": study.name,
        "message": notice.message,
        "url": notice.link,
        "simulated": notice.simulated,
    }
    # Slack needs `text`, and would read <!channel> or <address|words> in a study's name as markup.
    text = html.escape(f"{study.name}: {notice.message} {notice.link}", quote=False)
    return json.dumps({"type": f"study.{notice.kind}", "timestamp": notice.at.isoformat(), "text": text, "data": data})


def _post(url: str, body: str, headers: dict[str, str]) -> httpx2.Response:
    """The answer's body is never read."""
    try:
        with (
            outbound.client(seconds=SECONDS, most_bytes=0) as client,
            client.stream("POST", url, content=body, headers=headers) as answer,
        ):
            return answer
    except outbound.Barred as refusal:
        raise NotDelivered(str(refusal)) from None
    except httpx2.TimeoutException:
        raise NotDelivered("There was no answer in time.") from None
    except httpx2.ConnectError:
        raise NotDelivered("No connection: check the host's name, its port and its certificate.") from None
    except httpx2.TransportError:
        raise NotDelivered("The connection broke before a proper answer came.") from None


def _asked_wait(answer: httpx2.Response) -> timedelta:
    with suppress(InvalidHeader, ValueError, OverflowError):
        seconds = Retry().parse_retry_after(answer.headers.get("Retry-After", "0"))
        return min(timedelta(seconds=seconds), _LONGEST_WAIT)
    return timedelta(0)
