"""A webhook's receiver and a mail server, on loopback."""

import base64
import email
import email.policy
import hmac
import json
import ssl
from typing import NamedTuple

from aiosmtpd.controller import Controller
from django.contrib.auth.models import User

from acquisition.background import errands, work
from tests.support.campaigns import researcher
from tests.support.processes import free_port


class Call(NamedTuple):
    path: str
    headers: dict
    body: str

    @property
    def json(self):
        return json.loads(self.body)

    def is_signed_with(self, secret):
        """From the specification, and not by the library that signs."""
        signed = f"{self.headers['webhook-id']}.{self.headers['webhook-timestamp']}.{self.body}"
        digest = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed.encode(), "sha256")
        return self.headers["webhook-signature"] == "v1," + base64.b64encode(digest).decode()


class Hook:
    def __init__(self):
        self.calls, self.answer = [], (200, {}, "")

    def respond(self, method, path, headers, body):
        self.calls.append(Call(path, headers, body))
        return self.answer

    @property
    def types(self):
        return [call.json["type"] for call in self.calls]


class Inbox:
    def __init__(self, **options):
        self.messages, self.refusal, self.port = [], None, free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._server = Controller(self, "127.0.0.1", self.port, server_hostname="test", ready_timeout=30, **options)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *error):
        self._server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if not self.refusal:
            envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def server_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    return context


def with_address(name="researcher"):
    User.objects.filter(pk=researcher(name).pk).update(email=f"{name}@example.org")
    return researcher(name)


def background():
    work.sweep()
    while errands.run_next():
        pass
