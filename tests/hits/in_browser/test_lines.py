from tests.hits.in_browser.working import assert_usable, press
from tests.support.campaigns import make_campaign

TEXT = "Pack these:\n  - a torch\n  - dry socks"


def test_lines_are_shown_untranslated_and_can_be_typed(join):
    campaign = make_campaign([TEXT], preset="pilot", min_words=0, self_contained=False)
    page = join(campaign)
    assert page.inner_text("[data-text=input]") == TEXT
    assert not page.evaluate("document.querySelector('[data-text=input]').translate")
    assert_usable(page)
    page.keyboard.type("Bring:\n  - a lamp")
    press(page, "Control+Enter")
    assert campaign.assignments.get(state="submitted").answer["text"] == "Bring:\n  - a lamp"
