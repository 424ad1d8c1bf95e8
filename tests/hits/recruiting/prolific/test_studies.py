from dataclasses import replace
from fractions import Fraction

import pytest

from hits.recruiting.prolific.client import ProlificError
from tests.support.loopback import serving


def test_a_good_token_names_its_account_and_prices_include_the_fee(prolific):
    assert prolific.check_token().currency == "USD"
    assert prolific.rate() == Fraction(4, 3)


def test_a_draft_carries_its_parameters_codes_and_screeners(prolific, prolific_server, draft):
    draft = replace(draft, url=f"{draft.url}?x=1", countries=["united states "], languages=["English"])
    study = prolific.create_draft(draft)
    sent = prolific_server.studies[study.id]
    assert (study.status, study.places, study.reward_cents) == ("UNPUBLISHED", 50, 200)
    assert sent["external_study_url"].endswith(
        "/work/?x=1&PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )
    assert [(code["code"], code["actions"][0]["action"]) for code in sent["completion_codes"]] == [
        ("DONE", "MANUALLY_REVIEW"),
        ("NOPE", "REQUEST_RETURN"),
    ]
    assert sent["filters"] == [
        {"filter_id": "current-country-of-residence", "selected_values": ["1"]},
        {"filter_id": "fluent-languages", "selected_values": ["19"]},
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"countries": ["Untied States"]}, 'Did you mean "United States"'),
        ({"languages": ["XQ"]}, "full English name"),
        ({"reward_cents": 2}, "reward.*minimum"),
    ],
)
def test_a_bad_draft_says_what_to_change(prolific, prolific_server, draft, change, message):
    with pytest.raises(ProlificError, match=message):
        prolific.create_draft(replace(draft, **change))
    assert not prolific_server.studies


def test_a_study_pauses_starts_and_only_grows(prolific, study_id):
    assert prolific.pause(study_id).status == "PAUSED"
    assert prolific.start(study_id).status == "ACTIVE"
    prolific.add_places(study_id, total=60)
    prolific.add_places(study_id, total=60)
    with pytest.raises(ProlificError, match="only go up"):
        prolific.add_places(study_id, total=59)
    assert prolific.study(study_id).places == 60


def test_a_person_arrives_hands_back_a_code_and_is_approved(prolific, prolific_server, draft, page):
    link = f'<a href="{prolific_server.completion_url}?cc=DONE">Finish</a>'
    with serving(lambda *request: (200, {"Content-Type": "text/html"}, link)) as url:
        study = prolific.publish(prolific.create_draft(replace(draft, url=f"{url}/")).id)
        page.goto(prolific_server.take_url(study.id))
        submission = prolific.submission(page.url.rpartition("SESSION_ID=")[2])
        assert f"PROLIFIC_PID={submission.participant}&STUDY_ID={submission.study_ids[0]}&" in page.url
        with pytest.raises(ProlificError, match="ACTIVE"):
            prolific.approve(submission.id)
        page.click("a")
        assert page.text_content("#status") == "AWAITING REVIEW"
    approved = prolific.approve(submission.id)
    assert (approved.status, approved.code) == ("APPROVED", "DONE")
