import socket

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from hits.recruiting.prolific.client import OutcomeUnknown, Prolific, ProlificError
from tests.support.processes import wait_until


@pytest.fixture
def person(prolific_server, study_id):
    return prolific_server.take_place(study_id)


@pytest.fixture
def batch(prolific, study_id, person):
    return prolific.prepare_bonuses(study_id, {person["participant"]: 150})


def pay_calls(server):
    return sum(path.endswith("/pay/") for _, path in server.requests)


def test_preparing_pays_nothing_and_each_order_pays(prolific, person, batch):
    assert (batch.amount_cents, batch.total_cents) == (150, 200)
    assert prolific.submission(person["id"]).bonus_cents == ()
    prolific.pay_bonuses(batch.id)
    prolific.pay_bonuses(batch.id)
    assert prolific.submission(person["id"]).bonus_cents == (150, 150)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cents=st.integers(1, 10**7))
@example(cents=5)
def test_the_cents_asked_for_are_the_cents_paid(prolific, study_id, person, cents):
    prolific.pay_bonuses(prolific.prepare_bonuses(study_id, {person["id"]: cents}).id)
    assert person["bonus_payments"][-1] == cents


@pytest.mark.parametrize("outcome", ["timeout", "hang up", 500, 504, 408])
def test_a_lost_answer_after_the_bonus_was_taken_is_unknown(prolific_server, person, batch, outcome):
    impatient = Prolific(prolific_server.token, prolific_server.api_url, timeout=1)
    prolific_server.fail("/pay/", outcome, after_acting=True)
    with pytest.raises(OutcomeUnknown):
        impatient.pay_bonuses(batch.id)
    wait_until(lambda: person["bonus_payments"], what="the stand-in to act")
    assert (pay_calls(prolific_server), person["bonus_payments"]) == (1, [150])


@pytest.mark.parametrize("status", [400, 401, 429])
def test_a_refused_payment_is_certain_and_not_retried(prolific, prolific_server, batch, status):
    prolific_server.fail("/pay/", status)
    with pytest.raises(ProlificError) as caught:
        prolific.pay_bonuses(batch.id)
    assert not isinstance(caught.value, OutcomeUnknown)
    assert pay_calls(prolific_server) == 1


def test_a_payment_that_never_connected_is_certain():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        prolific = Prolific("token", f"http://127.0.0.1:{deaf.getsockname()[1]}", timeout=1)
        with pytest.raises(ProlificError, match="could not be reached") as caught:
            prolific.pay_bonuses("abc")
    assert not isinstance(caught.value, OutcomeUnknown)


@pytest.mark.parametrize(
    ("cents", "message"),
    [
        ({}, "1 to 200"),
        ({f"p{number}": 1 for number in range(201)}, "1 to 200"),
        ({"p": 1.5}, "whole number of cents"),
        ({"p": 0}, "whole number of cents"),
        ({"p,99\nq": 1}, "not a Prolific ID"),
        ({"stranger": 1}, "not in this study"),
    ],
)
def test_a_bad_batch_is_refused(prolific, prolific_server, study_id, cents, message):
    with pytest.raises(ProlificError, match=message):
        prolific.prepare_bonuses(study_id, cents)
    assert not prolific_server.batches


def test_a_batch_that_comes_back_with_another_sum_is_not_handed_on(prolific, prolific_server, study_id):
    prolific_server.fail("bonus-payments", (201, {}, '{"id": "b", "amount": 15000, "total_amount": 20000}'))
    with pytest.raises(ProlificError, match="15000 cents of bonuses instead of 150"):
        prolific.prepare_bonuses(study_id, {"p": 150})
