"""Reading `DATABASE_URL`, `EMAIL_URL` and `RETOLD_OUTBOUND_ALLOW`."""

from contextlib import suppress
from email.utils import parseaddr
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

_MAIL_FORM = (
    "EMAIL_URL should look like smtp+tls://USER:PASSWORD@HOST:587?from=retold@example.org, "
    "with smtp, smtp+tls or smtp+ssl, and with signs in the user and password percent-encoded"
)


def database(url: str) -> dict[str, Any]:
    place, mark, query = url.partition("?")
    with suppress(ValueError):  # its text may quote the password
        if urlsplit(url).scheme in ("postgres", "postgresql", "pgsql", "sqlite"):
            found = Env.db_url_config(place.replace("+", "%2B") + mark + query)  # or a + in the name would be a space
            return found | {"HOST": unquote(found.get("HOST", ""))}  # the folder of a socket is percent-encoded
    raise ImproperlyConfigured("DATABASE_URL should look like postgresql://USER:PASSWORD@HOST:5432/NAME")


def mail(url: str, site: str) -> dict[str, Any]:
    """Django's mail settings. `site` is the host in the sender's address, if the URL names no sender."""
    try:
        found = Env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        raise ImproperlyConfigured(_MAIL_FORM) from None  # their texts may quote the password
    with suppress(ValueError):
        ip_address(site)
        site = "localhost"  # a bare number is no mail domain
    options = found.pop("OPTIONS", {})
    sender = str(options.pop("FROM", f"Retold <retold@{site}>"))
    over_smtp = found["EMAIL_BACKEND"].endswith("smtp.EmailBackend") and found["EMAIL_HOST"]
    if options or not over_smtp or "@" not in parseaddr(sender)[1] or not sender.isprintable():
        raise ImproperlyConfigured(_MAIL_FORM)
    usual_port = 465 if found.get("EMAIL_USE_SSL") else 587 if found.get("EMAIL_USE_TLS") else 25
    return found | {"EMAIL_PORT": found["EMAIL_PORT"] or usual_port, "DEFAULT_FROM_EMAIL": sender}


def allowed(text: str) -> frozenset[tuple[str, int]]:
    return frozenset(_place(entry.strip()) for entry in text.split(",") if entry.strip())


def _place(entry: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{entry}")
        if parts.hostname and parts.port and parts.netloc == entry and "@" not in entry:
            return parts.hostname, parts.port
    raise ImproperlyConfigured(
        f"RETOLD_OUTBOUND_ALLOW has {entry!r}; it should look like 127.0.0.1:11434,hooks.lab.internal:443"
    )
