import logging
import os
import socket
import subprocess
import sys

import pytest
from django.db import OperationalError
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from acquisition.accounts import access
from acquisition.config.logs import Discreet
from acquisition.config.middleware import LARGEST_BODY
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.servers import ROOT

PLATFORM_ID = "5f1c2ab34d6e7f8091a2b3c4"


def scrubbed(line):
    return Discreet().format(logging.makeLogRecord({"msg": line}))


def test_an_unknown_address_is_a_page_or_json_under_the_api(client):
    page, api = client.get("/nowhere"), client.get("/api/v1/nowhere/")
    assert page.status_code == api.status_code == 404
    assert "<h1>There is nothing" in page.text and api.json()["detail"].startswith("There is nothing")


def test_an_unknown_host_name_points_to_the_setting(client):
    answer = client.get("/admin/", headers={"host": "retold.example.org"})
    assert answer.status_code == 400 and "RETOLD_BASE_URL" in answer.text


@pytest.mark.parametrize(("headers", "remedy"), [({}, "Allow cookies"), ({"origin": "https://a.example"}, "BASE_URL")])
def test_a_form_that_fails_the_csrf_check_says_what_to_do(headers, remedy):
    answer = Client(enforce_csrf_checks=True).post("/admin/login/", headers=headers)
    assert answer.status_code == 403 and remedy in answer.text


@pytest.mark.django_db(transaction=True)
def test_too_small_a_role_is_named(client):
    make_campaign(preset="pilot").members.update(role=access.VIEWER)
    client.force_login(researcher())
    answer = client.post("/admin/campaigns/study/do/pause/")
    assert answer.status_code == 403 and "role of editor" in answer.text


@pytest.mark.django_db
@pytest.mark.parametrize(("error", "status"), [(RuntimeError, 500), (OperationalError, 503)])
def test_a_failure_keeps_its_cause_for_the_log(client, monkeypatch, caplog, error, status):
    def fail(*args):
        raise error("the inner cause")

    monkeypatch.setattr(access, "visible", fail)
    api = api_client()
    api.raise_request_exception = client.raise_request_exception = False
    client.force_login(researcher())
    page, answer = client.get("/admin/"), api.get("/api/v1/campaigns/")
    assert page.status_code == answer.status_code == status
    assert "inner cause" not in page.text + answer.json()["detail"]
    assert "inner cause" in caplog.text


def test_too_much_text_in_a_form_is_refused_with_the_limit():
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    answer = client.post("/admin/login/", {"username": "a" * 3_000_000})
    assert answer.status_code == 413 and "2.5 MB" in answer.text


@pytest.mark.parametrize(
    ("line", "private"),
    [
        ("Not Found: /w/1ZZqKzT_oAb1FLylrxKmLw/", "1ZZq"),
        ("Forbidden: /admin/welcome/348f4c1b.1xh0KU.5OXwEeQ70R/", "5OXw"),
        ("Error handling request GET /w/a/?participantId=P17&x=1", "P17"),
        (f"GET /submissions/{PLATFORM_ID}/ failed", PLATFORM_ID),
        ("{'Authorization': 'Token abcDEF-ghiJKL_mnoPQR'}", "abcDEF"),
        ("Invalid request from ip=203.0.113.9: bad", "203."),
        ("cannot reach redis://:hunter2@cache:6379", "hunter2"),
        ("duplicate key\nDETAIL:  Key (participant)=(P17) already exists.", "P17"),
    ],
)
def test_log_lines_lose_what_is_private(line, private):
    assert private not in scrubbed(line) and scrubbed(line).startswith(line[:4])


def test_log_lines_keep_what_an_operator_needs():
    line = 'File "/home/work/paraphrase-study/hits/views/work.py", line 3\nNot Found: /admin/campaigns/my-study/'
    assert scrubbed(line) == line


@given(st.binary(min_size=24, max_size=24), st.sampled_from(["{}", "token={}", "'{}'", "/api/{}/"]))
def test_no_api_token_reaches_a_log(token, frame):
    assert token.hex() not in scrubbed(frame.format(token.hex()))


def test_the_real_server_refuses_a_huge_upload_unread_and_logs_nothing_private(site):
    def send(request):
        with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
            connection.sendall(request.encode())
            return connection.makefile().readline()

    head = f"HTTP/1.1\r\nHost: localhost\r\nContent-Length: {LARGEST_BODY + 1}\r\n\r\n"
    assert " 413 " in send(f"POST /w/1ZZqKzT_oAb1FLylrxKmLw/?PROLIFIC_PID={PLATFORM_ID} {head}")
    assert " 400 " in send(f"GET /w/a/?PROLIFIC_PID={PLATFORM_ID} x y\r\n\r\n")
    site.stop()
    log = site.log()
    assert "Too Large: /w/[hidden]/" in log
    assert not any(private in log for private in ("ip=127", "1ZZq", PLATFORM_ID))


def test_check_deploy_is_clean_with_an_https_base_url(tmp_path):
    env = os.environ | {"RETOLD_DATA_DIR": str(tmp_path), "RETOLD_BASE_URL": "https://retold.example.org"}
    del env["DJANGO_ALLOW_ASYNC_UNSAFE"]
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "DEBUG"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.stdout == "System check identified no issues (2 silenced).\n", done.stderr
