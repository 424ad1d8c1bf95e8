from tests.hits.in_browser.working import click
from tests.support.campaigns import make_campaign

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
SWITCH_TABS = """for (const value of [true, false]) {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.setData("text/plain", text);
    return task.elements.text.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def paste(page, text):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def test_typing_pasting_and_tab_switches_are_counted_across_a_reload(join):
    campaign = make_campaign(2, preset="pilot", block_paste=False)
    page = join(campaign, **CLIPBOARD)
    page.keyboard.type("Four")
    paste(page, "old stone")
    page.evaluate(SWITCH_TABS)
    page.reload()
    paste(page, "from a chatbot")
    keyboard = page.context.new_cdp_session(page)
    for text in ("q", "qi", "qiao"):
        keyboard.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.insertText", {"text": "桥"})
    click(page)
    signals = campaign.assignments.get(state="submitted").signals
    assert signals == {"typed": 5, "pasted": 14, "pasted_input": 9, "tab_switches": 1}
    assert page.input_value("[name=typed]") == "0"


def test_only_outside_text_is_blocked_and_nothing_is_counted_when_recording_is_off(join):
    page = join(make_campaign(preset="pilot", block_paste=True, record_signals=False, no_ai_notice=True), **CLIPBOARD)
    assert "Do not use chatbots" in page.inner_text("main")
    paste(page, "from a chatbot")
    assert page.input_value("#text") == "" and page.is_visible("#paste-refused")
    page.keyboard.type("My ")
    for key in ("Control+A", "Control+X", "Control+V"):
        page.keyboard.press(key)
    paste(page, "wide river")
    assert page.input_value("#text") == "My wide river" and page.is_hidden("#paste-refused")
    assert (page.evaluate(DROP, "from a chatbot"), page.evaluate(DROP, "small town")) == (False, True)
    assert not page.query_selector("[name=typed]")
