import json

import pytest

from hits.recruiting.prolific.client import ProlificError
from tests.support.prolific import StandIn


def arrivals(server, study_id, count):
    return [server.take_place(study_id)["participant"] for _ in range(count)]


def listed(prolific, study_id):
    return [row.participant for row in prolific.submissions(study_id)]


@pytest.mark.parametrize(("count", "pages"), [(0, 1), (20, 1), (21, 2), (45, 3)])
def test_every_submission_is_listed_once(prolific, prolific_server, study_id, count, pages):
    people = arrivals(prolific_server, study_id, count)
    assert listed(prolific, study_id) == people
    assert prolific_server.requests.count(("GET", "submissions/")) == pages


@pytest.mark.parametrize("outcome", [404, (200, {}, '{"results": []}')])
def test_an_empty_or_missing_page_ends_the_list(prolific, prolific_server, study_id, outcome):
    people = arrivals(prolific_server, study_id, 21)
    prolific_server.fail("page=2", outcome)
    assert listed(prolific, study_id) == people[:20]


def test_an_empty_page_that_links_onward_does_not_end_the_list(prolific, prolific_server, study_id):
    people = arrivals(prolific_server, study_id, 45)
    empty = {"results": [], "_links": {"next": {"href": "?page=3"}}}
    prolific_server.fail("page=2", (200, {}, json.dumps(empty)))
    assert listed(prolific, study_id) == people[:20] + people[40:]


def test_a_failed_page_gives_an_error_and_not_a_short_list(prolific, prolific_server, study_id):
    arrivals(prolific_server, study_id, 21)
    prolific_server.fail("page=2", 500)
    with pytest.raises(ProlificError, match="HTTP 500"):
        prolific.submissions(study_id)


def test_an_unknown_study_is_an_error_and_not_an_empty_list(prolific):
    with pytest.raises(ProlificError, match="does not know"):
        prolific.submissions("f" * 24)


def test_links_and_redirects_to_another_server_are_not_followed(prolific, prolific_server, study_id):
    people = arrivals(prolific_server, study_id, 21)
    with StandIn() as other:
        prolific_server.link_origin = other.url
        assert listed(prolific, study_id) == people
        prolific_server.fail("page=2", (302, {"Location": f"{other.api_url}/submissions/"}, ""))
        with pytest.raises(ProlificError, match="HTTP 302"):
            prolific.submissions(study_id)
    assert other.requests == []
