import traceback
from types import SimpleNamespace

import pytest

from hits.recruiting.prolific.client import OutcomeUnknown, Prolific, ProlificError


def test_a_safe_call_waits_longer_after_each_429_and_then_gives_up(prolific_server, monkeypatch):
    pauses = []
    monkeypatch.setattr("hits.recruiting.prolific.transport.time", SimpleNamespace(sleep=pauses.append))
    prolific = Prolific(prolific_server.token, prolific_server.api_url)
    prolific_server.fail("users/me", 429, times=2)
    assert prolific.check_token().name == "Researcher"
    prolific_server.fail("users/me", 429, times=99)
    with pytest.raises(ProlificError, match="limiting requests"):
        prolific.check_token()
    assert pauses == [1, 2, 1, 2, 4]
    assert len(prolific_server.requests) == 7


def test_a_wrong_token_says_how_to_get_a_new_one(prolific_server):
    with pytest.raises(ProlificError, match="Create a new one") as caught:
        Prolific("wrong", prolific_server.api_url).check_token()
    assert caught.value.status == 401


@pytest.mark.parametrize("outcome", [500, "hang up", (200, {}, "<html>"), (200, {}, "[]"), (200, {}, "{}")])
def test_a_broken_reply_is_in_doubt_only_if_the_call_cannot_be_repeated(prolific, prolific_server, draft, outcome):
    prolific_server.fail("/api/", outcome, times=2)
    with pytest.raises(ProlificError, match="Try again") as caught:
        prolific.check_token()
    assert not isinstance(caught.value, OutcomeUnknown)
    with pytest.raises(OutcomeUnknown, match="look on Prolific"):
        prolific.create_draft(draft)


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_token_that_the_server_repeats_stays_out_of_the_error(prolific, prolific_server, status):
    prolific_server.fail("users/me", (status, {}, f'{{"detail": "Bad: {prolific_server.token}"}}'))
    with pytest.raises(ProlificError) as caught:
        prolific.check_token()
    assert prolific_server.token not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("token", ["", "two\nlines", "curly’quote"])
def test_a_malformed_token_is_refused_without_being_shown(prolific_server, token):
    with pytest.raises(ProlificError, match=r"^The API token is empty or has stray characters\. Copy"):
        Prolific(token, prolific_server.api_url)


def test_an_address_without_https_is_refused():
    with pytest.raises(ProlificError, match="https"):
        Prolific("token", "http:///no-host")


@pytest.mark.parametrize("identifier", ["", "../users/me", "a?b", "a,9\nb", "{{%SESSION_ID%}}"])
def test_a_malformed_id_is_never_sent(prolific, prolific_server, identifier):
    with pytest.raises(ProlificError, match="not a Prolific ID"):
        prolific.submission(identifier)
    assert prolific_server.requests == []
