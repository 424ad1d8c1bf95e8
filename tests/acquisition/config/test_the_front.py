import asyncio
import threading

import pytest
from django.http import HttpResponse, StreamingHttpResponse

from acquisition.config import front as config_front

SCOPE = {
    **{"type": "http", "method": "POST", "http_version": "1.1", "scheme": "http", "server": ("127.0.0.1", 80)},
    **{"path": "/", "raw_path": b"/", "query_string": b"", "headers": []},
}


def serving(view):
    def application(environ, start_response):
        response = view(environ)
        start_response("200 OK", list(response.items()))
        return response

    return config_front.Front(application, 1)


def run(coroutine):
    """On a thread, as Playwright may have left an event loop running in this one."""
    found = []
    thread = threading.Thread(target=lambda: found.append(asyncio.run(coroutine)))
    thread.start()
    thread.join()
    return found[0]


async def request(front, body=b"", *, stalls=False, **scope):
    messages, sent = asyncio.Queue(), []
    messages.put_nowait({"type": "http.request", "body": body, "more_body": False})

    async def send(message):
        sent.append(message)
        if stalls and len(sent) > 2:
            await asyncio.Event().wait()

    await front(SCOPE | scope, messages.get, send)
    return sent


def test_a_download_waits_for_its_client_and_is_given_up_without_its_end(monkeypatch):
    monkeypatch.setattr(config_front, "DOWNLOAD_PATIENCE", 0.1)
    made, closed = [], threading.Event()

    def endless():
        try:
            while True:
                made.append(threading.get_ident())
                yield b"x" * config_front.PIECE
        finally:
            closed.set()

    sent = run(request(serving(lambda _: StreamingHttpResponse(endless())), stalls=True))
    assert closed.wait(30) and len(made) == 2 and len(set(made)) == 1 and sent[-1]["more_body"]


@pytest.mark.parametrize(("limit", "named"), [("MOST_DOWNLOADS", b"downloads"), ("MOST_ON_DISK", b"uploads")])
def test_past_a_cap_the_answer_says_which(monkeypatch, limit, named):
    front, body = serving(lambda _: StreamingHttpResponse([b"whole"])), b"x" * (config_front.IN_MEMORY + 1)
    with monkeypatch.context() as patch:
        patch.setattr(config_front, limit, 0)
        start, content = run(request(front, body))
    assert start["status"] == 503 and named in content["body"]
    assert run(request(front, body))[1]["body"] == b"whole" and (front._downloads, front._on_disk) == (0, 0)


def test_researchers_who_take_all_their_threads_leave_the_workers_theirs():
    worked = threading.Event()

    def view(environ):
        return HttpResponse(str(worked.wait(30) if environ["PATH_INFO"] == "/admin/" else worked.set()))

    async def both(front):
        return await asyncio.gather(request(front, path="/admin/", raw_path=b"/admin/"), request(front))

    assert run(both(serving(view)))[0][1]["body"] == b"True"


def test_a_header_with_underscores_cannot_pass_for_the_proxys():
    headers = [(b"x_forwarded_proto", b"https"), (b"cookie", b"a=1"), (b"cookie", b"b=2")]
    environ = config_front._environ(SCOPE | {"headers": headers})
    assert "HTTP_X_FORWARDED_PROTO" not in environ and environ["HTTP_COOKIE"] == "a=1; b=2"
