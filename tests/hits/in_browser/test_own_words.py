"""Under the defaults, outside text is refused, and every way of writing one's own is stored as typed."""

from acquisition.background import work
from tests.hits.in_browser.test_signs_of_outside_help import CLIPBOARD, paste
from tests.hits.in_browser.working import assert_usable, click
from tests.support.campaigns import NO_GOLD, make_campaign
from tests.support.corpus_rows import corpus_rows

OUTSIDE = "A fluent answer from a chatbot."
NO_STORAGE = "Storage.prototype.setItem = () => { throw new Error('refused'); }"


def drop(page, devtools, text):
    box = page.locator("#text").bounding_box()
    data = {"items": [{"mimeType": "text/plain", "data": text}], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 30, "y": box["y"] + 20, "data": data})


def entries(campaign):
    work.drain()
    return [(row["paraphrase"], row["entry"]) for row in corpus_rows(campaign, everything=True)]


def test_outside_text_is_refused_and_ones_own_is_typed(join):
    campaign = make_campaign(8, **NO_GOLD)
    page = join(campaign, **CLIPBOARD)
    devtools = page.context.new_cdp_session(page)
    assert "Do not use chatbots" in page.inner_text("#own-words")

    paste(page, OUTSIDE)
    assert page.input_value("#text") == "" and "your own words" in page.inner_text("#paste-refused")
    drop(page, devtools, "old stone")  # from the sentence, which also shows that such a drop arrives
    assert page.input_value("#text") == "old stone" and page.is_hidden("#paste-refused")
    drop(page, devtools, OUTSIDE)
    assert page.input_value("#text") == "old stone" and page.is_visible("#paste-refused")
    page.click(".report summary")
    assert_usable(page)
    page.fill("#text", "")
    page.keyboard.type("By hand.")
    page.keyboard.press("Control+A")
    page.keyboard.press("Control+X")
    page.reload()
    page.keyboard.press("Control+V")
    page.reload()
    click(page)

    for text in ("q", "qiao", "桥很老"):
        devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
    assert page.input_value("[name=typed]") == "3"  # before the composition has ended
    devtools.send("Input.insertText", {"text": "桥很老"})
    click(page)

    page.keyboard.insert_text("A whole sentence, as dictation brings it.")
    click(page)

    shown = page.text_content("#input")
    page.click("#input", click_count=3)
    page.keyboard.press("Control+C")
    page.click("#text")
    page.keyboard.press("Control+V")
    page.keyboard.type(" Yes.")
    click(page)

    page.evaluate("task.elements.text.value = 'Put here by an extension.'")
    page.add_init_script(NO_STORAGE)
    click(page)

    again = page.text_content("#input")
    page.keyboard.insert_text(again)
    click(page)  # refused as the same words, and handed back with its counts
    page.keyboard.press("End")
    page.keyboard.type("So ")
    rewritten = " ".join(page.input_value("#text").split())
    click(page)

    assert entries(campaign) == [
        ("By hand.", "typed"),
        ("桥很老", "typed"),
        ("A whole sentence, as dictation brings it.", "typed"),
        (f"{shown} Yes.", "typed"),
        ("Put here by an extension.", "inserted"),
        (rewritten, "typed"),
    ]


def test_without_javascript_one_can_write_and_report(join):
    campaign = make_campaign(3, **NO_GOLD)
    page = join(campaign, java_script_enabled=False)
    reported = page.text_content("#input")
    page.click(".report summary")
    click(page, "text=It is offensive")
    assert "Thank you for your report" in page.inner_text("main") and page.text_content("#input") != reported
    page.fill("#text", "Written without a script.")
    click(page)
    assert entries(campaign) == [("Written without a script.", "unknown")]
    assert campaign.reports.get().reason == "offensive"
