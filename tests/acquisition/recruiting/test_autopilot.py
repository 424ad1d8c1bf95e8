import pytest

from tests.acquisition.recruiting.piloted import Piloted
from tests.support.campaigns import assert_verified


@pytest.fixture
def study(db, prolific_server, monkeypatch):
    return Piloted(prolific_server, monkeypatch)


def test_one_confirmation_runs_the_whole_study(study):
    assert study.wait().remote["status"] == "UNPUBLISHED"
    study.confirm().run()
    assert (study.campaign.state, study.remote["status"]) == ("finished", "COMPLETED")
    assert {each["status"] for each in study.stand_in.submissions.values()} == {"APPROVED"}
    assert study.stand_in.paid(study.id) == 300 * study.campaign.sittings.count()
    assert (study.pilot["state"], study.pilot["trouble"]) == ("finish", "")
    assert_verified()
