import socket
from contextlib import ExitStack

import pytest
import requests

from tests.support import crowd, stalling
from tests.support.servers import Site, answers


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running


def writer(site, slug, texts=2):
    person = crowd.Remote(site, crowd.launch(site, texts, slug, preset="pilot")["worker_url"])
    person.step()
    return person


def test_stalled_headers_posts_and_downloads_hold_nobody_up(site):
    person = writer(site, "stalls")
    api = site.api()
    api.post("campaigns/", json={"name": "Large", "slug": "large"}).raise_for_status()
    table = "text,note\n" + "".join(f"{crowd.sentence(n)},{'x' * 20_000}\n" for n in range(500))
    api.post("campaigns/large/sources/", files={"file": ("large.csv", table)}).raise_for_status()
    with ExitStack() as clients:
        for _ in range(20):
            clients.enter_context(stalling.post_all_but(site, person, {"text": "Never whole"}, 3))
            clients.enter_context(stalling.connect(site)).sendall(b"GET /healthz HTT")
            download = clients.enter_context(stalling.download_nothing(site, "campaigns/large/campaign.json"))
            assert download.recv(12) == b"HTTP/1.1 200"
        person.step()
        assert len(person.acknowledged) == 1 and answers(f"{site.url}/healthz")
        assert len(api.get("campaigns/large/campaign.json").json()["sources"]) == 500
    assert "Traceback" not in site.log()


def test_a_post_that_is_cut_off_stores_nothing_and_can_be_sent_again(site):
    person, text = writer(site, "cut"), "In 1850 they built the old river bridge."
    with stalling.post_all_but(site, person, {"text": text}, len("er bridge.")) as client:
        client.shutdown(socket.SHUT_WR)
        assert b" 303 " not in client.recv(100)
    person.post(person.page, {"text": text})
    assert list(person.acknowledged.values()) == [{"text": text}]


def test_an_upload_that_is_cut_off_imports_nothing(site):
    api = site.api()
    api.post("campaigns/", json={"name": "Draft", "slug": "draft"}).raise_for_status()
    upload = {"file": ("a.txt", "\n".join(map(crowd.sentence, range(5000))))}
    request = requests.Request("POST", site.url, files=upload).prepare()
    headers = {"Authorization": f"Token {api.token}", **request.headers}
    with stalling.connect(site) as client:
        client.sendall(stalling.head("POST", "/api/v1/campaigns/draft/sources/", **headers) + request.body[:-500])
        client.shutdown(socket.SHUT_WR)
        client.recv(100)
    assert api.post("campaigns/draft/sources/", files=upload).json()["added"] == 5000


def test_a_body_in_chunks_is_read_and_an_oversized_one_is_refused_unread(site):
    pieces = iter([b'{"name": "In chunks", ', b'"slug": "chunks"}'])
    assert site.api().post("campaigns/", data=pieces, headers={"Content-Type": "application/json"}).status_code == 201
    with stalling.connect(site) as client:
        client.sendall(stalling.head("POST", "/api/v1/campaigns/", Content_Length=10**9))
        assert client.recv(12) == b"HTTP/1.1 413"


def test_silent_sockets_are_closed(tmp_path):
    with Site(tmp_path, env={"GUNICORN_CMD_ARGS": "--timeout 8"}) as site:
        person = writer(site, "study")
        with stalling.connect(site) as mute, stalling.post_all_but(site, person, {"text": "Never whole"}, 3) as post:
            assert post.recv(12) == b"HTTP/1.1 408"
            assert mute.recv(1) == b""
