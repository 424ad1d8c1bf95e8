"""HTTP calls to addresses that a researcher typed: no private address, no redirect, and limits on time and size.

`client()` is an ordinary httpx2 client, so a library that takes an `http_client` can use it.
The rules live in its transport, where no option of a request can turn them off.
"""

import socket
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

import httpx2
from django.conf import settings

Address = IPv4Address | IPv6Address
CONNECT_SECONDS = 5  # for each of a host's addresses
_PORTS = {"http": 80, "https": 443}
_NAT64, _GLOBAL_UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # older Pythons take most of it for global


class Barred(httpx2.TransportError):
    """A call that these rules refuse. Its text is fit to show, and names no more of the address than host and port."""


def is_public(address: Address) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    if address.ipv4_mapped or address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    return address in _GLOBAL_UNICAST and address.is_global and not address.sixtofour


def permitted(host: str, port: int, found: list[Address], listed: Collection[tuple[str, int]]) -> list[Address]:
    """Those of a host's addresses that may be called. The operator may have listed the name or an address."""
    usable = [one for one in found if is_public(one) or (host, port) in listed or (str(one), port) in listed]
    if not usable:
        place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        raise Barred(f"{place} is a private address. Whoever runs the site can list it in RETOLD_OUTBOUND_ALLOW.")
    return usable


def check(url: str | httpx2.URL) -> tuple[str, int]:
    """The host and port, unless the text alone shows that it is not allowed. It asks no name server."""
    try:
        url = httpx2.URL(url)
        host = url.raw_host.decode("ascii").lower()
        host.encode("idna")  # as the resolver will, which refuses empty and overlong labels
    except (httpx2.InvalidURL, UnicodeError):
        raise Barred("This is not a web address. It should look like https://example.org/path.") from None
    if url.scheme not in _PORTS or not host or ("%" in host):
        raise Barred("The address must begin with https:// or http://, and name a host.")
    if url.userinfo:
        raise Barred("The address must not hold a user name or a password.")
    port = _PORTS[url.scheme] if url.port is None else url.port
    if not 0 < port < 2**16:
        raise Barred("The port must be between 1 and 65535.")
    if written := _written_address(host.rstrip(".")):
        permitted(host, port, [written], settings.OUTBOUND_ALLOW)
    return host, port


def _written_address(host: str) -> Address | None:
    if f".{host}".endswith(".localhost"):
        return IPv4Address("127.0.0.1")
    with suppress(OSError, ValueError):
        return IPv6Address(host) if ":" in host else IPv4Address(socket.inet_aton(host))  # which also reads 127.1
    return None


def client(*, seconds: float, most_bytes: int) -> httpx2.Client:
    """Each call, from connecting to the answer's last byte, has these limits. Proxy variables are ignored."""
    return httpx2.Client(transport=_GuardedTransport(seconds, most_bytes), timeout=seconds, trust_env=False)


class _GuardedTransport(httpx2.BaseTransport):
    def __init__(self, seconds: float, most_bytes: int) -> None:
        self.seconds, self.most_bytes = seconds, most_bytes
        self.authorities = httpx2.create_ssl_context()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        host, port = check(request.url)
        addresses = permitted(host, port, _resolve(host, port), settings.OUTBOUND_ALLOW)
        with ExitStack() as held:
            deadline = held.enter_context(_Deadline(self.seconds))
            # No connection is used again: one to the same address may have been verified for another name.
            transport = held.enter_context(httpx2.HTTPTransport(verify=self.authorities))
            for address in addresses:
                try:
                    with deadline.named():
                        answer = transport.handle_request(_pinned(request, host, address, deadline))
                    break
                except (httpx2.ConnectError, httpx2.ConnectTimeout):  # nothing was sent
                    if address == addresses[-1]:
                        raise
            answer.headers.pop("Location", None)  # so that there is no redirect to follow
            body = _Body(answer, self.most_bytes, deadline, held.pop_all())
        return httpx2.Response(answer.status_code, headers=answer.headers, stream=body)


def _resolve(host: str, port: int) -> list[Address]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except OSError:
        raise httpx2.ConnectError(f"The name {host} was not found.") from None
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


def _pinned(request: httpx2.Request, host: str, address: Address, deadline: "_Deadline") -> httpx2.Request:
    """Aimed at the address that was checked, as a second look-up could give another. TLS still verifies the name."""
    headers = request.headers.copy()
    headers["Accept-Encoding"] = "identity"
    left = deadline.left()
    timeout = {"connect": min(left, CONNECT_SECONDS), "read": left, "write": left}
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=str(address)),
        headers=headers,
        stream=request.stream,
        extensions={"sni_hostname": host, "timeout": timeout, "trace": deadline.watch},
    )


class _Deadline:
    """Cuts the connection when time is up. A timeout starts again with each byte, so a trickle would outlast it."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.at = seconds, time.monotonic() + seconds
        self.sockets: list[socket.socket] = []
        self.timer = threading.Timer(seconds, self._cut)
        self.timer.daemon = True

    def __enter__(self) -> "_Deadline":
        self.timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.timer.cancel()
        self.timer.join()
        for copy in self.sockets:
            copy.close()

    def watch(self, step: str, details: dict[str, Any]) -> None:
        if step == "connection.connect_tcp.complete":
            self.sockets.append(details["return_value"].get_extra_info("socket").dup())  # TLS takes the original over

    def _cut(self) -> None:
        for copy in self.sockets:
            with suppress(OSError):
                copy.shutdown(socket.SHUT_RDWR)

    def left(self) -> float:
        if (left := self.at - time.monotonic()) <= 0:
            raise httpx2.ReadTimeout(f"There was no whole answer within {self.seconds:g} seconds.")
        return left

    @contextmanager
    def named(self) -> Iterator[None]:
        """A cut looks like a broken connection, or like the end of a body. This raises a timeout in its place."""
        try:
            yield
        except httpx2.TransportError:
            self.left()
            raise
        self.left()


class _Body(httpx2.SyncByteStream):
    def __init__(self, answer: httpx2.Response, most_bytes: int, deadline: _Deadline, held: ExitStack) -> None:
        self.answer, self.most_bytes, self.deadline, self.held = answer, most_bytes, deadline, held

    def __iter__(self) -> Iterator[bytes]:
        if self.answer.headers.get("Content-Encoding", "identity").lower() != "identity":
            raise Barred("The answer is compressed, which was not asked for: it could unpack to any size.")
        with self.deadline.named():
            for chunk in self.answer.iter_raw():
                if self.answer.num_bytes_downloaded > self.most_bytes:
                    raise Barred(f"The answer is over {self.most_bytes:,} bytes.")
                yield chunk

    def close(self) -> None:
        self.held.close()
