import pytest
import yaml

from acquisition.models import Campaign
from acquisition.setup import uploads
from tests.acquisition.campaigns.utterances import helpers as u
from tests.acquisition.setup.helpers import SETUP, file
from tests.support.axe import assert_accessible
from tests.support.campaigns import researcher
from tests.support.researchers import share_session

from .test_labels_slots_and_groups import INPUTS, draft, send, stored, upload

pytestmark = pytest.mark.django_db

LABELLED = "text,label\nyes,agree\nyes,confirm\nplay [song : Blue],music\n"


def preview_of(owner, sent):
    return owner.post(f"{SETUP}sources/", {"file": sent}).url


@pytest.mark.parametrize("name", sorted(path.name for path in INPUTS.iterdir()))
def test_every_file_is_stored_as_it_was_shown(owner, name):
    campaign, url, options = draft(), preview_of(owner, upload(name)), {}
    shown = owner.get(url).context
    while (error := shown.get("error")) and error.choices and error.option not in options:
        options[error.option] = error.choices[-1]
        shown = owner.get(url, options).context
    owner.post(url, {"import": "", **options})
    if error:
        assert (name, campaign.chains.count()) == ("control-character.yml", 0)
        return
    campaign.refresh_from_db()
    table, skipped = shown["table"], [item.row.line for item in shown["skipped"].paginator.object_list]
    assert (campaign.chains.count(), [line for line, *_ in campaign.imports.get().lines]) == (shown["passed"], skipped)
    rows = [dict(zip(table.columns, row.cells, strict=True)) for row in table.rows if row.line not in skipped]
    intent = shown["suggestion"] and shown["suggestion"].column or "intent"
    assert rows and campaign.group_column == intent
    for cells, chain in zip(rows, campaign.chains.order_by("id"), strict=False):
        assert (cells.pop(shown["chosen"]), cells.pop(shown["read_as"].get("id_column"), "")) == (
            chain.source,
            chain.ref,
        )
        assert cells == {column: chain.extra.get(column, "") for column in cells}


@pytest.mark.parametrize(("sent", "group", "count"), [({}, "label", 3), ({"main_column": ""}, "intent", 2)])
def test_the_first_file_sets_the_intents_column_and_the_markup(owner, sent, group, count):
    campaign, url = draft(), preview_of(owner, file(LABELLED))
    assert owner.post(url, {"page": 1, **sent}).context["passed"] == count
    assert Campaign.objects.get().slots == "rasa"
    owner.post(url, {"import": "", **sent})
    campaign.refresh_from_db()
    assert (campaign.group_column, campaign.context_columns, campaign.slots) == (group, [group], "massive")
    assert campaign.chains.count() == count


@pytest.mark.parametrize("launched", [False, True])
def test_a_later_file_takes_the_campaigns_name_for_its_column(owner, launched):
    draft()
    send(file("text,intent\nstop,halt\n"))
    if launched:
        u.launch()
    owner.post(preview_of(owner, file("text,label\ngo on,resume\n")), {"import": "", "main_column": "label"})
    assert (Campaign.objects.get().group_column, stored()) == ("intent", [("stop", "halt"), ("go on", "resume")])


def test_a_preset_is_not_adopted_unasked(owner):
    draft("pilot", min_words=0)
    url = preview_of(owner, file(LABELLED))
    assert "As utterances, their intent is in" in " ".join(owner.get(url).text.split())
    owner.post(url, {"import": "", "main_column": "label"})
    assert list(Campaign.objects.values_list("material", "publish_columns")) == [("sentences", [])]


@pytest.mark.django_db(transaction=True)
def test_import_and_continue_keeps_the_intent_that_the_page_shows(live_server, owner, new_page):
    held = uploads.hold(draft(), researcher(), "a.csv", LABELLED.replace("Blue", "Café Olé").encode("cp1252"))
    page = new_page(base_url=live_server.url, viewport={"width": 360, "height": 800})
    share_session(owner, page, live_server)
    page.goto(f"{SETUP}sources/{held.pk}/")
    assert page.get_by_label("The intent is in").input_value() == "label"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert_accessible(page)
    page.get_by_role("button", name="Import and continue").click()
    page.get_by_text("Sources imported: 3.").wait_for()
    u.written(u.launch(), lambda shown: f"{shown['input']} please")
    assert [entry["intent"] for entry in yaml.safe_load(u.download("nlu.yml"))["nlu"]] == ["agree", "confirm", "music"]
