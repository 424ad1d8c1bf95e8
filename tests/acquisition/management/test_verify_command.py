from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from hits import invariants
from tests.support.campaigns import Person, assert_verified, make_campaign


@pytest.mark.django_db(transaction=True)
def test_people_work_on_while_it_runs_and_it_checks_one_moment(monkeypatch):
    campaign = make_campaign(preset="pilot")
    person = Person(campaign)

    def answer():
        try:
            return person.do(text="A bridge of stone, built in 1850, carries traffic over the river.").kind
        finally:
            connection.close()

    def faults_after_an_answer(pool, check=invariants.faults):
        with ThreadPoolExecutor(1) as thread:
            assert thread.submit(answer).result(timeout=50) == "grammaticality"
        assert not campaign.sentences.exists()
        return check(pool)

    with monkeypatch.context() as patch:
        patch.setattr(invariants, "faults", faults_after_an_answer)
        assert_verified()
    assert campaign.sentences.count() == 1
