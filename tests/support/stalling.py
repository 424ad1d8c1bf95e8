"""Clients on bad connections, on loopback."""

import socket
import ssl
from urllib.parse import urlencode, urlsplit


def connect(site, *, small_buffer=False):
    client = socket.socket()
    if small_buffer:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(60)
    client.connect(("127.0.0.1", site.port))
    return client


def head(method, path, **headers):
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1"]
    return "\r\n".join([*lines, *(f"{k.replace('_', '-')}: {v}" for k, v in headers.items()), "", ""]).encode()


def post_all_but(site, person, fields, missing):
    """Sends a `crowd.Remote`'s form less its last bytes, and leaves the connection open."""
    body = urlencode(person.page.hidden | fields).encode()
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in person.session.cookies)
    form = {"Content_Type": "application/x-www-form-urlencoded", "Content_Length": len(body), "Cookie": cookies}
    client = connect(site)
    client.sendall(head("POST", person.page.action, **form) + body[:-missing])
    return client


def download_nothing(site, path):
    """Asks for a file over REST, and reads none of it."""
    client = connect(site, small_buffer=True)
    client.sendall(head("GET", f"/api/v1/{path}", Authorization=f"Token {site.api().token}"))
    return client


def through_tls(url, certificate):
    client = socket.create_connection(("127.0.0.1", urlsplit(url).port), 60)
    return ssl.create_default_context(cafile=certificate).wrap_socket(client, server_hostname="localhost")
