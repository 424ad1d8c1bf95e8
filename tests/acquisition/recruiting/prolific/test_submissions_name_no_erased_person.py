"""An erased person is still paid on Prolific, but nothing here puts their pseudonym beside their submission."""

import pytest

from acquisition.recruiting import erasure
from tests.acquisition.recruiting.piloted import PAGE, Piloted
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_list_loses_the_pseudonym_and_the_reward_is_still_approved(prolific_server, monkeypatch):
    piloted = Piloted(prolific_server, monkeypatch).confirm()
    submission = piloted.finish(piloted.arrive())
    worker, client = piloted.campaign.workers.get(), signed_in()

    def shown():
        rows = piloted.call("get", "prolific/submissions/")["results"]
        return [row["worker"] for row in rows], worker.pseudonym in client.get(PAGE + "submissions/").text

    assert shown() == ([worker.pseudonym], True)
    erasure.erase(piloted.campaign, worker, None)
    assert shown() == ([None], False)
    piloted.wait()
    assert submission["status"] == "APPROVED"
