import json
import re

import pytest

from acquisition.studies import lifecycle
from tests.acquisition.setup.helpers import PRICES, SETUP, file, filled
from tests.acquisition.steering.scenes import fresh
from tests.support.campaigns import make_campaign
from tests.support.researchers import share_session


def opened(client, url):
    """The form as a browser holds it, with the values that the page showed."""
    values = filled(client, url)
    shown = re.findall(r'name="initial-(\w+)"', client.get(url).text)
    return values | {f"initial-{name}": values.get(name, "") for name in shown}


def test_an_open_page_does_not_undo_a_lower_budget_or_another_price(owner):
    campaign = make_campaign(preset="pilot", prices=PRICES, budget=50_000_000)
    form = opened(owner, SETUP + "gold-and-pay/")
    lifecycle.update(campaign, {"budget": 5_000_000, "prices": PRICES | {"equivalence": 1}}, None)
    owner.post(SETUP + "gold-and-pay/", form | {"paraphrase": "0.3"})
    assert fresh(campaign).budget == 5_000_000
    assert fresh(campaign).prices == PRICES | {"equivalence": 1, "paraphrase": 300_000}


def test_an_open_page_does_not_undo_a_new_consent_text(owner):
    campaign = make_campaign(preset="pilot")
    form = opened(owner, SETUP + "instructions/")
    lifecycle.update(campaign, {"texts": {"consent": "As approved."}}, None)
    owner.post(SETUP + "instructions/", form | {"paraphrase_question": "Say it anew"})
    assert [fresh(campaign).texts[name] for name in ("consent", "paraphrase_question")] == [
        "As approved.",
        "Say it anew",
    ]


def test_emptying_a_field_and_unticking_a_box_are_edits(owner):
    campaign = make_campaign(preset="pilot", launch=False)
    form = opened(owner, SETUP + "settings/") | {"keep": ""}
    del form["highlight"]
    owner.post(SETUP + "settings/", form)
    assert (fresh(campaign).keep, fresh(campaign).highlight) == (None, False)


def test_an_edit_to_what_has_frozen_meanwhile_is_refused_aloud(owner):
    campaign = make_campaign(preset="pilot", launch=False)
    form = opened(owner, SETUP + "settings/")
    lifecycle.launch(campaign, None)
    assert "so it froze at launch" in owner.post(SETUP + "settings/", form | {"rounds": 5}).text
    owner.post(SETUP + "settings/", form | {"name": "Renamed"})
    assert (fresh(campaign).rounds, fresh(campaign).name) == (3, "Renamed")


def test_the_browser_asks_before_a_link_drops_typed_prices(transactional_db, owner, live_server, page):
    campaign, asked = make_campaign(launch=False), []
    share_session(owner, page, live_server)
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.goto(live_server.url + SETUP + "gold-and-pay/")
    page.get_by_label("Budget").press_sequentially("77")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Manage").click(no_wait_after=True)
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_selector("text=Saved.")
    assert asked == ["beforeunload"] and fresh(campaign).budget == 77_000_000
    assert campaign.actions.latest("id").detail == {"fields": ["budget"]}


def test_a_tick_keeps_one_sentence_of_json_on_one_line(owner):
    campaign = make_campaign([], launch=False)
    upload = file(json.dumps([{"text": "Too short."}, {"text": "Also short."}]), "sources.json")
    preview = owner.post(SETUP + "sources/", {"file": upload}).url
    ticks = re.findall(r'type="checkbox"\s+name="keep"\s+value="(\d+)"', owner.get(preview).text)
    owner.post(preview, {"keep": ticks[1], "import": ""})
    assert [chain.source for chain in campaign.chains.all()] == ["Also short."]


def test_a_refused_new_campaign_asks_for_its_file_again(owner):
    form = {"name": "News", "language": "English", "task": "paraphrase"}
    assert (
        "<bdi>news.csv</bdi> again" in owner.post("/admin/new-campaign/", form | {"file": file("a", "news.csv")}).text
    )
    assert "dropped it" not in owner.post("/admin/new-campaign/", form).text


@pytest.mark.parametrize(
    ("language", "said"), [("en-GB", "can stay as they are"), ("de", "model-translated"), ("hi", "are in English")]
)
def test_the_instructions_say_whether_they_are_in_the_campaigns_language(owner, language, said):
    make_campaign([], launch=False, language=language)
    page = owner.get(SETUP + "instructions/").text
    assert re.findall("can stay as they are|model-translated|are in English", page) == [said]
