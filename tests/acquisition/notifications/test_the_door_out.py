"""Other addresses than loopback go only to the pure checks. Calls go only to the test's own servers."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from ipaddress import IPv6Address, ip_address

import httpx2
import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st

from acquisition import outbound
from acquisition.config import service_urls
from acquisition.outbound import Barred
from tests.acquisition.notifications.receivers import server_context

PRIVATE = ["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"]
PRIVATE += ["192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3"]
PRIVATE_6 = ["::/96", "fc00::/7", "fe80::/10", "fec0::/10", "ff00::/8", "2002::/16", "2001::/32", "64:ff9b:1::/48"]
PUBLIC = ip_address("93.184.216.34")


def within(networks):
    return st.one_of([st.ip_addresses(network=network) for network in networks])


def get(url, seconds=30, most_bytes=100, **options):
    with outbound.client(seconds=seconds, most_bytes=most_bytes) as client:
        return client.get(url, **options)


@contextmanager
def answering_once(talk):
    """Yields the port of a server that hands its first connection to `talk`."""

    def serve():
        with suppress(OSError), server.accept()[0] as connection:
            talk(connection)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield server.getsockname()[1]


@given(within(PRIVATE))
def test_a_private_address_is_private_in_each_of_its_forms(address):
    forms = [address, IPv6Address(f"::ffff:{address}"), IPv6Address(f"64:ff9b::{address}")]
    assert not any(map(outbound.is_public, forms))
    for host in (address, int(address), hex(int(address)), f"{address}.", f"[{forms[1]}]"):
        with pytest.raises(Barred, match="private address"):
            outbound.check(f"http://{host}/")


@given(within(PRIVATE_6))
def test_so_are_the_local_and_tunnelled_ranges_of_ipv6(address):
    assert not outbound.is_public(address)


def test_of_a_names_addresses_only_the_public_and_the_listed_are_used():
    inner, six = ip_address("10.0.0.5"), ip_address("2606:2800:220:1::1")
    assert outbound.permitted("a.test", 443, [inner, PUBLIC, six], []) == [PUBLIC, six]
    for listed in ("A.test:443", "other.test:80, 10.0.0.5:443"):
        assert outbound.permitted("a.test", 443, [inner], service_urls.allowed(listed)) == [inner]
    with pytest.raises(Barred, match="a.test:443 is a private address.*RETOLD_OUTBOUND_ALLOW"):
        outbound.permitted("a.test", 443, [inner], service_urls.allowed("a.test:80,b.test:443"))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("", "must begin with"),
        ("a.test/hook", "must begin with"),
        ("ftp://a.test/", "must begin with"),
        ("https://me:secret@a.test/", "user name"),
        ("https://a.test:0/", "port"),
        ("https://a.test:99999/", "port|not a web address"),
        ("https://a..test/", "not a web address"),
        ("https://a b.test/", "name a host|not a web address"),
        ("https://a.test/\r\nX: y", "not a web address"),
        ("http://LOCALHOST:8000/", "private address"),
        ("http://127.1/", "private address"),
        ("http://[::1]/", "private address"),
    ],
)
def test_a_bad_address_is_refused_by_its_text(url, cause, names):
    with pytest.raises(Barred, match=cause):
        outbound.check(url)
    assert names.asked == []


@given(st.sampled_from(["", "http://", "https://["]), st.text())
def test_any_text_is_taken_or_barred(start, text):
    with suppress(Barred):
        host, port = outbound.check(start + text)
        assert host.isascii() and 0 < port < 65536


@pytest.mark.parametrize("entry", ["a.test", "http://a.test:80", "a.test:80/x", "a.test:x", ":80", "me@a.test:80"])
def test_a_bad_entry_of_the_list_is_named(entry):
    with pytest.raises(ImproperlyConfigured, match=entry):
        service_urls.allowed(f"[::1]:80,{entry}")


def test_a_name_that_resolves_to_a_private_address_is_called_only_if_listed(hook, names, settings):
    names.known.add("hooks.test")
    place = f"hooks.test:{hook.port}"
    settings.OUTBOUND_ALLOW = frozenset()
    for url in (f"http://{place}/", hook.url):
        with pytest.raises(Barred, match="private address"):
            get(url)
    assert hook.calls == []
    settings.OUTBOUND_ALLOW = service_urls.allowed(place)
    names.asked.clear()
    assert get(f"http://{place}/path?a=1").status_code == 200
    assert [(call.path, call.headers["Host"]) for call in hook.calls] == [("/path?a=1", place)]
    assert names.asked == ["hooks.test"], "a second look-up could give another address"


def test_no_redirect_is_followed_and_no_proxy_used(hook, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", hook.url)
    monkeypatch.setenv("NO_PROXY", "")
    hook.answer = (307, {"Location": f"{hook.url}/second"}, "")
    assert get(f"{hook.url}/first", follow_redirects=True).status_code == 307
    assert [call.path for call in hook.calls] == ["/first"]  # a proxy would be sent the whole address


def test_an_answer_has_a_limit_of_size(hook):
    hook.answer = (200, {}, "x" * 100)
    assert get(hook.url).text == "x" * 100
    with pytest.raises(Barred, match="over 99 bytes"):
        get(hook.url, most_bytes=99)
    hook.answer = (200, {"Content-Encoding": "gzip"}, "x")
    with pytest.raises(Barred, match="compressed"):
        get(hook.url)


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_trickle_does_not_outlast_the_limit_of_time(start, settings):
    def trickle(connection):
        connection.recv(4096)
        connection.sendall(start)
        for _ in range(400):
            connection.sendall(b"x")
            time.sleep(0.02)
        connection.sendall(b"\r\n\r\n")

    with answering_once(trickle) as port, pytest.raises(httpx2.TimeoutException):
        settings.OUTBOUND_ALLOW = {("127.0.0.1", port)}
        get(f"http://127.0.0.1:{port}/", seconds=0.3, most_bytes=300)


@pytest.mark.parametrize(("name", "fits"), [("hooks.test", True), ("other.test", False)])
def test_tls_verifies_the_name_and_not_the_address(name, fits, certificate, names, settings, monkeypatch):
    def answer(connection):
        with server_context(certificate).wrap_socket(connection, server_side=True) as secure:
            secure.recv(4096)
            secure.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    names.known.add(name)
    with answering_once(answer) as port:
        settings.OUTBOUND_ALLOW = {(name, port)}
        if fits:
            assert get(f"https://{name}:{port}/").text == "ok"
        else:
            with pytest.raises(httpx2.ConnectError, match="mismatch"):
                get(f"https://{name}:{port}/")
