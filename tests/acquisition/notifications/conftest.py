import socket
import subprocess
from types import SimpleNamespace

import pytest

from acquisition.config import service_urls
from tests.acquisition.notifications.receivers import Hook, Inbox
from tests.support.loopback import serving


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """No name server is asked. The names in `known` lead to loopback, and any other is not found."""
    real, names = socket.getaddrinfo, SimpleNamespace(known=set(), asked=[])

    def resolve(host, port, *args, **options):
        if host != "127.0.0.1":
            names.asked.append(host)
            if host not in names.known:
                raise socket.gaierror(socket.EAI_NONAME, "not found")
        return real("127.0.0.1", port, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return names


@pytest.fixture
def hook(settings):
    """A receiver that the operator has listed."""
    hook = Hook()
    with serving(hook.respond) as hook.url:
        hook.port = int(hook.url.rpartition(":")[2])
        settings.OUTBOUND_ALLOW = service_urls.allowed(f"127.0.0.1:{hook.port}")
        yield hook


@pytest.fixture
def use_mail(settings):
    def use(url):
        settings.SENDS_MAIL, settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = True, False, False
        for name, value in service_urls.mail(url, "retold.example").items():
            setattr(settings, name, value)

    return use


@pytest.fixture
def inbox(use_mail):
    with Inbox() as inbox:
        use_mail(inbox.url)
        yield inbox


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """The files of a certificate for hooks.test and 127.0.0.1, and of its key."""
    files = [tmp_path_factory.mktemp("tls") / name for name in ("certificate", "key")]
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:hooks.test,IP:127.0.0.1"
    )
    subprocess.run([*command.split(), "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    return files
