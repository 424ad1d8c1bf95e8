"""Every route that changes something refuses a field that it does not know, and then changes nothing."""

from tests.acquisition.recruiting.people import whole_database
from tests.support import routes
from tests.support.campaigns import api_client
from tests.support.populated import Populated

WRITES = [(path, method) for path, method in routes.walk() if path.startswith("/api/") and method != "get"]


def test_in_json_in_a_form_and_in_the_query(db):
    known, api, faults = Populated(), api_client(), []
    before = whole_database()
    for path, method in WRITES:
        send, address = getattr(api, method), known.address(path)
        answers = {"form": send(address, {"colour": "red"}), "query": send(address + "?colour=red")}
        if "campaign-files" not in path:  # it takes a file, and so no JSON
            answers["json"] = send(address, {"colour": "red"}, format="json")
        for way, answer in answers.items():
            if (answer.status_code, "colour" in answer.text) not in ((400, True), (415, False)):
                faults.append((method, path, way, answer.status_code))
    assert len(WRITES) > 80 and faults == []
    assert whole_database() == before


def test_a_route_without_fields_takes_an_empty_body_and_no_other(db):
    Populated()
    pause = "/api/v1/campaigns/study/pause/"
    assert api_client().post(pause, [1], format="json").status_code == 400
    assert api_client("viewer").post(pause, {"colour": "red"}).status_code == 403
    assert api_client().post(pause, {}, format="json").status_code == 200
