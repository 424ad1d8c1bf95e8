import pytest

from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.conftest import chat  # noqa: F401
from tests.acquisition.steering.finishing import API, ONE_VOTE, work_off
from tests.support.campaigns import api_client, make_campaign
from tests.support.chat import tagged

pytestmark = pytest.mark.django_db
SOURCE = "Two ferries left Oslo at dawn."
WHOLE, NAMELESS = "At dawn, 2 ferries left Oslo.", "A pair of boats sailed off early."
SETTINGS = ONE_VOTE | {"rounds": 2, "min_words": 1}


@pytest.mark.parametrize(
    ("values", "texts", "advances"),
    [
        ({}, [WHOLE, NAMELESS], WHOLE),
        ({"validate": "best_first"}, [NAMELESS, WHOLE], WHOLE),
        ({}, [NAMELESS, "Two ferries left Oslo."], NAMELESS),
        ({"task": "compression"}, [WHOLE, NAMELESS], NAMELESS),
    ],
)
def test_a_text_that_lacks_a_detail_advances_only_when_no_other_can(values, texts, advances):
    campaign, written = make_campaign([SOURCE], **SETTINGS | values), iter([*texts, "Third text.", "Fourth text."])
    work_off(campaign, lambda shown: next(written))
    assert campaign.sentences.get(advanced=True).text == advances
    card = h.release()["README.md"]
    assert ("lacked a number or a name" in card) == campaign.guard_details and "depart from this rule" not in card


def test_a_machine_writer_follows_the_same_rule(chat):  # noqa: F811
    chat.script += [tagged(NAMELESS), tagged(WHOLE)]
    make_campaign([SOURCE], **SETTINGS, validate="end")
    writer = h.add_writer(chat)
    h.background()
    assert writer.chains.get().sentences.get(advanced=True).text == WHOLE


def test_it_follows_the_task_until_someone_chooses():
    def made(**values):
        return api_client().post("/api/v1/campaigns/", {"name": "A"} | values, format="json").json()["guard_details"]

    def changed(**values):
        return api_client().patch(API, values, format="json").json()["guard_details"]

    assert made(slug="study") and made(task="compression", guard_details=True)
    assert not (made(preset="paper") or made(task="compression") or made(task="entailment"))
    assert not changed(task="compression") and changed(task="simplification")
    assert not changed(guard_details=False) and not changed(task="paraphrase")
