from playwright.sync_api import expect

from tests.acquisition.campaigns.utterances.helpers import ALONE, FLIGHT, lines, running
from tests.hits.in_browser.conftest import join, served  # noqa: F401
from tests.hits.in_browser.working import assert_usable, catch_up, kind, press, stop_asking_again
from tests.hits.kinds.test_values import CASES

LONG = FLIGHT | {"intent": "book_a_flight_" * 6}


def test_ticks_follow_the_typing_and_agree_with_the_server(join):  # noqa: F811
    page = join(running([LONG], **ALONE | {"rounds": 2, "taboo_words": 3}))
    stop_asking_again(page)
    ticks = page.locator('[data-kept="true"]')
    page.keyboard.type("Fly me out of new york")
    expect(ticks).to_have_text(["New York"])
    assert_usable(page)
    found = page.evaluate(
        """async (cases) => {
          const { findValues } = await import("/static/hits/values.js");
          const item = ([textContent, whole]) => ({ textContent, dataset: { whole } });
          return cases.map(([values, text]) => findValues(values.map(item), text).missing.length);
        }""",
        [[[list(value) for value in case.values], case.text] for case in CASES],
    )
    assert found == [case.found.count(None) for case in CASES]
    page.keyboard.type(" to York")
    expect(ticks).to_have_count(2)
    press(page, "Enter")
    catch_up(page)
    assert kind(page) == "equivalence"
    assert_usable(page)
    press(page, "y", "Enter")
    catch_up(page)
    expect(page.locator('[data-text="taboo"] li')).to_have_count(3)
    assert_usable(page)


def test_without_javascript_a_refused_draft_stays_in_the_box(join):  # noqa: F811
    page = join(running([FLIGHT], **ALONE), java_script_enabled=False)
    page.fill("#text", "Fly to York")
    press(page, "Tab", "Enter")
    assert "“New York”" in page.inner_text(".error") and page.input_value("#text") == "Fly to York"
    page.fill("#text", "Fly to York from New York")
    press(page, "Tab", "Enter")
    catch_up(page)
    assert [len(row["slots"]) for row in lines("corpus.jsonl?include=all")] == [2]
