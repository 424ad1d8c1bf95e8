import pytest

from tests.hits.in_browser.working import assert_usable, catch_up, press, stop_asking_again
from tests.support.campaigns import make_campaign

LANGUAGE_AND_DIRECTION = "(element) => [element.closest('[lang]').lang, getComputedStyle(element).direction]"


# Each rewrite changes the last of four tokens, so its PINC is the mean of 1/4, 1/3, 1/2 and 1.
@pytest.mark.parametrize(
    ("language", "direction", "source", "rewrite", "changed"),
    [
        ("hi", "ltr", "नदी पर पुल बना।", "नदी पर पुल बनाया।", ["बना", "बनाया"]),
        ("zh-Hans", "ltr", "这桥很旧。", "这桥很老。", ["旧", "老"]),
        ("ar", "rtl", "الجسر فوق النهر قديم.", "الجسر فوق النهر عتيق.", ["قديم", "عتيق"]),
    ],
    ids=["hi", "zh", "ar"],
)
def test_sentences_are_shown_and_scored_in_their_script_inside_an_english_page(
    join, language, direction, source, rewrite, changed
):
    campaign = make_campaign([source], preset="pilot", language=language, min_words=1)
    page = join(campaign)
    stop_asking_again(page)
    for selector, expected in [
        ("#input", [language, direction]),
        ("#text", [language, direction]),
        *((english, ["en", "ltr"]) for english in ("h1", ".prose", ".primary", "header")),
    ]:
        assert page.eval_on_selector(selector, LANGUAGE_AND_DIRECTION) == expected
    page.fill("#text", rewrite)
    assert page.inner_text("#changed span") == "52%"
    press(page, "Enter")
    catch_up(page)
    page.dispatch_event("body", "keydown", {"key": "غ", "code": "KeyY"})
    press(page, "Enter")
    catch_up(page)
    assert page.locator("mark").all_text_contents() == changed
    assert "underline" in page.eval_on_selector("mark", "(mark) => getComputedStyle(mark).textDecorationLine")
    assert campaign.sentences.get().pinc == pytest.approx(25 / 48)
    if direction == "rtl":
        assert_usable(page)
