import pytest

from acquisition.campaigns import estimates
from acquisition.models import Campaign
from acquisition.setup import presets
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.setup.helpers import SETUP, file
from tests.support.campaigns import api_client, assert_verified, sentence
from tests.support.researchers import signed_in

FILES = {
    "sentences": f'text\n"{sentence(1)}"\n',
    "utterances": "text,label\nplease find me a cheap flight to [Rome](city) for the weekend,fly\n",
    "questions": "Question,Answer\nA farmer has 12 sheep and sells 5 of them. How many sheep are left on the farm?,7\n",
}


def create(**entered):
    return Tab(signed_in(), "/admin/new-campaign/").press("Continue", {"name": "study", **entered})


def imported(**entered):
    preview = create(file=file(FILES[entered.get("material", "sentences")]), **entered).url
    return Tab(signed_in(), preview).press("Import and continue").url


def size(campaign):
    return campaign.max_votes, campaign.rounds, campaign.paraphrases_per_input


@pytest.mark.parametrize("crowd", presets.CROWDS)
@pytest.mark.parametrize("material", FILES)
def test_every_pair_launches_and_finishes_with_no_setting_touched(db, material, crowd):
    following = imported(material=material, crowd=crowd)
    assert following.endswith("/prolific/start/" if crowd == "paid" else "/setup/launch/")
    Tab(signed_in(), SETUP + "launch/").press("Launch without recruiting" if crowd == "paid" else "Launch")
    campaign = Campaign.objects.get()
    people = {"pilot": 1, "lab": presets.LAB_PEOPLE, "paid": estimates.smallest_crowd(campaign)}[crowd]
    assert simulate(campaign, Mix(careful=people)).state == "finished"
    assert campaign.sentences.filter(status="accepted", round=campaign.rounds).exists()
    assert (campaign.group_column, campaign.judge_columns) == {
        "sentences": ("", []),
        "utterances": ("label", []),
        "questions": ("", ["answer"]),
    }[material]
    assert_verified()


def test_a_labs_benchmark_gets_the_rounds_that_its_people_allow(db):
    sizes = {3: (1, 2, 1), 4: (1, 2, 2), 5: (3, 2, 1), 6: (3, 3, 1), 7: (3, 3, 2), 30: (3, 3, 2)}
    for people, expected in sizes.items():
        assert size(Campaign(**presets.settings(["benchmark", "lab"], {"crowd_size": people}))) == expected
    assert "too few" in create(material="questions", crowd_size=2).text
    # The same when it is the file that shows them to be questions.
    preview = Tab(signed_in(), create(file=file(FILES["questions"])).url)
    assert size(Campaign.objects.get()) == (3, 3, 2)
    preview.press("Treat them as benchmark questions")
    assert size(Campaign.objects.get()) == sizes[5]


def test_the_papers_method_is_one_tick_and_no_crowd_changes_it(db):
    assert "several people rewrite sentences" in create(paper="on", crowd="pilot").text
    create(paper="on", crowd="paid")
    campaign, paper = Campaign.objects.get(), Campaign(**presets.PRESETS["paper"])
    frozen = [name for name, setting in Campaign.settings().items() if setting.frozen]
    assert [name for name in frozen if getattr(campaign, name) != getattr(paper, name)] == []
    assert campaign.recruiter.platform == "prolific"


def test_another_language_leads_through_the_instructions_and_the_gold(db):
    assert imported(language="de") == SETUP + "instructions/"
    assert Tab(signed_in(), SETUP + "instructions/").press("Save and continue").url == SETUP + "gold-and-pay/"


def test_only_what_differs_from_the_two_answers_is_marked(db):
    def marked():
        groups = signed_in().get(SETUP + "settings/").context["form"].groups()
        return {field.name: usual for group in groups if group.is_open for field, usual in group.fields if usual}

    create(material="utterances", crowd="paid")
    assert marked() == {}
    lifecycle.update(Campaign.objects.get(), {"rounds": 2, "metric": "bleu", "block_paste": False}, None)
    assert marked() == {"rounds": "3", "metric": "“Novelty”", "block_paste": "on"}


def test_rest_takes_one_preset_or_a_list(db):
    def post(preset, **values):
        return api_client().post("/api/v1/campaigns/", {"name": "A", "preset": preset, **values}, format="json")

    both = post(["utterances", "paid"], rounds=2).json()
    assert (both["material"], both["gold_clean_start"], both["rounds"]) == ("utterances", 4, 2)
    assert post("pilot").json()["max_votes"] == 1
    assert post(["lab", "benchmark"]).json()["rounds"] == 2
    assert post(["lab", "benchmark"], crowd_size=7).json()["rounds"] == 3
    assert api_client().post("/api/v1/campaigns/", {"name": "A", "preset": "lab"}).json()["max_votes"] == 3
    for wrong in ("cheap", ["lab", "paid"], ["utterances", "benchmark"], [["lab"]], {"lab": 1}, 3):
        assert list(post(wrong).json()) == ["preset"]
