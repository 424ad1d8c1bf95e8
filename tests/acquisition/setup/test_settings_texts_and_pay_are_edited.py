import re

import pytest

from acquisition.studies import lifecycle
from tests.acquisition.setup.helpers import GOLD, PRICES, SETUP, file, filled
from tests.support.campaigns import NO_GOLD, Person, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def save(client, step, **changes):
    return client.post(f"{SETUP}{step}/", filled(client, f"{SETUP}{step}/", **changes))


def test_saving_untouched_forms_changes_nothing(owner):
    campaign = make_campaign(1, launch=False, prices=PRICES, budget=5_000_001)
    as_browsers_send = {name: text.replace("\n", "\r\n") for name, text in campaign.texts.items()}
    answers = [save(owner, "settings"), save(owner, "gold-and-pay"), save(owner, "instructions", **as_browsers_send)]
    assert [answer.status_code for answer in answers] == [302] * 3
    assert not campaign.actions.filter(verb="change_settings").exists()


def test_frozen_settings_are_read_only_after_launch_and_the_rest_still_change(owner):
    campaign = make_campaign(1)
    assert re.search(r'name="rounds"[^>]* disabled', owner.get(SETUP).text)
    save(owner, "settings", rounds=9, lease_minutes=3, slug="renamed")
    campaign.refresh_from_db()
    assert (campaign.rounds, campaign.lease_minutes, campaign.slug) == (3, 3, "renamed")


@pytest.mark.parametrize(
    ("step", "change", "message"),
    [
        ("settings", {"max_votes": 4}, "odd number"),
        ("settings", {"rounds": 30, "keep": None}, "Lower rounds or keep"),
        ("settings", {"slug": "other"}, "already exists"),
        ("settings", {"gold_rate": "nan"}, "Enter a number"),
        ("gold-and-pay", {"paraphrase": "-1"}, "greater than or equal to 0"),
        ("gold-and-pay", {"currency": "$"}, "three-letter code"),
        ("instructions", {"consent": "a\0b"}, "Null characters"),
    ],
)
def test_a_bad_value_is_explained_and_nothing_is_saved(owner, step, change, message):
    campaign = make_campaign(0, launch=False)
    make_campaign(0, launch=False, slug="other")
    assert message in save(owner, step, **change).text
    assert not campaign.actions.filter(verb="change_settings").exists()


def test_prices_are_exact(owner):
    campaign = make_campaign(1, launch=False)
    save(owner, "gold-and-pay", paraphrase="0.29", grammaticality="0.000001", equivalence=None, budget="19.99")
    campaign.refresh_from_db()
    assert campaign.prices == {"paraphrase": 290_000, "grammaticality": 1, "equivalence": 0}
    assert campaign.budget == 19_990_000


def test_edited_markdown_is_a_new_version_and_shows_sanitised(owner):
    campaign = make_campaign(1, launch=False)
    save(owner, "instructions", paraphrase="Be **bold** <script>alert(1)</script>")
    campaign.refresh_from_db()
    page = owner.get(f"{SETUP}preview/paraphrase/").text
    assert "Withdraw" not in page and "A separate question" in page
    assert campaign.wording.version == 2
    assert "<strong>bold</strong>" in page and "<script>alert" not in page


def masked(html):
    main = html[html.index("<main") : html.index("</main>")]
    main = re.sub(r'(action|value|data-[a-z-]+)="[^"]*"', r"\1", main)
    return re.sub(r"(<p[^>]* data-text[^>]*>).*?</p>", r"\1", main)


@pytest.mark.parametrize("language", ["en", "ar"])
def test_each_preview_is_the_page_that_a_worker_gets(owner, language):
    campaign = make_campaign(1, preset="pilot", prices=PRICES, language=language)
    person = Person(campaign)
    for answer in ({"text": "Quite another sentence."}, {"answer": "yes"}, {"answer": "yes"}):
        real, preview = person.client.get(person.page.action), owner.get(f"{SETUP}preview/{person.page.kind}/")
        assert masked(preview.text) == masked(real.text)
        person.do(**answer)
    assert campaign.assignments.filter(state="submitted").values("hit__kind").distinct().count() == 3


def test_a_preview_shows_the_visible_gold_question_and_saves_nothing(owner):
    campaign = make_campaign(1)
    sent = owner.post(f"{SETUP}preview/paraphrase/", {"task": 0, "text": "Something"})
    assert 'data-text="b"' in sent.text and "nothing was saved" in sent.text
    assert not campaign.workers.exists()
    assert owner.get(f"{SETUP}preview/rating/").status_code == 404


def test_missing_gold_is_named_and_can_be_uploaded_or_turned_off(owner):
    campaign = make_campaign(1, launch=False, language="de", gold_min_seen=2)
    assert "at least one equivalence unit" in owner.get(f"{SETUP}gold-and-pay/").text
    assert "Line 6" in owner.post(f"{SETUP}gold/", {"file": file(GOLD + "rating,a,b,yes,\n")}, follow=True).text
    assert not campaign.hits.exists()
    assert "There is enough gold" in owner.post(f"{SETUP}gold/", {"file": file(GOLD)}, follow=True).text
    owner.post(f"{SETUP}gold/off/")
    assert not lifecycle.launch(campaign, None).uses_gold


def test_a_viewer_reads_every_step_and_changes_none_and_a_stranger_sees_none(db):
    campaign = make_campaign(1, launch=False, **NO_GOLD)
    viewer, stranger = signed_in(campaign, "viewer"), signed_in(name="stranger")
    steps = ["", "sources/", "instructions/", "gold-and-pay/", "launch/", "settings/", "campaign.json"]
    assert {viewer.get(SETUP + step).status_code for step in steps} == {200}
    assert {stranger.get(SETUP + step).status_code for step in [*steps, "preview/paraphrase/"]} == {404}
    changes = [*steps, "sources/remove/", "sources/1/", "gold/", "gold/off/", "rehearse/", "clone/"]
    assert {viewer.post(SETUP + step).status_code for step in changes} == {403}


def test_the_starting_consent_text_speaks_of_gold_only_while_it_is_on():
    campaign = make_campaign(launch=False)
    assert "known answers" in campaign.texts["consent"]
    campaign = lifecycle.update(campaign, {"gold_min_seen": 0, "gold_rate": 0.0}, None)
    assert "known answers" not in campaign.texts["consent"]
