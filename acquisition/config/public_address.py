"""Whether outsiders can open the links that this site gives out."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings

_LOCAL_NAMES = (".local", ".internal", ".lan", ".home.arpa")


def warning() -> str:
    """Empty if the address looks public. It goes by the address alone, and asks no name server."""
    host = (urlsplit(settings.BASE_URL).hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
        this_computer, private = address.is_loopback or address.is_unspecified, not address.is_global
    except ValueError:
        this_computer, private = f".{host}".endswith(".localhost"), "." not in host or host.endswith(_LOCAL_NAMES)
    if not (this_computer or private):
        return ""
    reach = "on this computer" if this_computer else "inside your own network"
    return (
        f"Workers' links point at {settings.BASE_URL}, which opens only {reach}. For anyone else, give Retold a "
        "public address: see “A public address” in the manual."
    )
