import csv
import io
from pathlib import Path

import yaml

from acquisition.models import Campaign
from acquisition.studies import lifecycle
from tests.acquisition.steering.finishing import ONE_VOTE, work_off
from tests.support import axe
from tests.support.campaigns import assert_verified
from tests.support.researchers import share_session, signed_in

SOURCES = [("play [Adele](artist) now", "PlayMusic"), ("will it rain in [Oslo](city)", "GetWeather")]


def as_file(header, rows):
    out = io.StringIO()
    csv.writer(out).writerows([header, *rows])
    return {"name": "rows.csv", "mimeType": "text/csv", "buffer": out.getvalue().encode()}


def finish_and_check_drafts(page, server, sources, look, settings=ONE_VOTE, work=work_off):
    """The steps of docs/finishing.md."""

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).first.click()

    def create(name, *, drafts_only):
        page.goto(server.url + "/admin/new-campaign/")
        page.fill("[name=name]", name)
        page.check("[name=material][value=utterances]")
        page.get_by_label("Check drafts only").set_checked(drafts_only)
        page.set_input_files("#id_file", as_file(["text", "intent"], sources))
        press("Continue")
        page.get_by_role("button", name="Import").first.click()
        page.get_by_text("Upload drafts" if drafts_only else "Ready to launch").first.wait_for()
        return lifecycle.update(Campaign.objects.get(name=name), settings, None)

    def download():
        press("Corpus", "link")
        look("corpus")
        with page.expect_download() as coming:
            press("nlu.yml", "link")
        return yaml.safe_load(Path(coming.value.path()).read_text())["nlu"]

    campaign = lifecycle.launch(lifecycle.update(create("Thin", drafts_only=False), {"rounds": 1}, None), None)
    work(campaign)
    press("Corpus", "link")
    press("Top up", "link")
    page.get_by_label("Accepted paraphrases for each source").fill("4")
    press("Show the price")
    look("price")
    press("Start the top-up")
    page.get_by_text("still need more").wait_for()
    look("asking")
    work(campaign)
    page.reload()
    page.get_by_text("Every source has reached its target").wait_for()

    written = campaign.sentences.filter(status="accepted").latest("id").text
    press("Correct a text", "link")
    look("texts")
    page.get_by_label("Words in the text").fill(written)
    press("Find")
    look("found")
    page.get_by_role("link", name="Correct paraphrase").click()
    page.get_by_label("Corrected text").fill(f"Kindly: {written}")
    press("Save the correction")
    page.get_by_role("button", name="Undo the correction").wait_for()
    look("corrected")
    blocks = download()
    for block in blocks:
        assert block["examples"].count("\n") == 4 * sum(intent == block["intent"] for _, intent in sources)
    assert {block["intent"] for block in blocks} == {intent for _, intent in sources}
    assert sum(block["examples"].count("Kindly: ") for block in blocks) == 1

    checking = create("Drafts", drafts_only=True)
    drafts = [(text, f"could you {text}", "a-model") for text, _ in sources[:50]]
    page.set_input_files("#candidates", as_file(["source", "paraphrase", "system"], drafts))
    press("Upload")
    page.get_by_text(f"Drafts to check: {len(drafts)}.").wait_for()
    look("drafts")
    page.get_by_role("link", name="Gold and pay").click()
    assert not page.locator("[name=paraphrase]").count()
    page.fill("[name=equivalence]", "0.02")
    page.get_by_role("button", name="continue").click()
    look("launch")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Launch").click()
    page.get_by_text("running").first.wait_for()
    work(checking)
    assert set(checking.assignments.values_list("hit__kind", flat=True)) == {"equivalence"}
    blocks = download()
    assert sum(block["examples"].count("\n") for block in blocks) == len(drafts)
    assert all(block["metadata"]["origin"] == "machine" for block in blocks)
    assert_verified()


def test_a_corpus_is_finished_and_drafts_are_checked(transactional_db, live_server, new_page):
    page = new_page()
    share_session(signed_in(), page, live_server)

    def look(name):
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if name in ("price", "corrected"):
            axe.assert_accessible(page)

    finish_and_check_drafts(page, live_server, SOURCES, look)
