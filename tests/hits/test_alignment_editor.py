import pytest
from playwright.sync_api import expect

from tests.support.alignment import EXAMPLE_LINKS, A, B, Keyboard, Mouse, align_example, ranges, readable
from tests.support.alignment_page import editor_page
from tests.support.axe import assert_accessible


@pytest.fixture
def task(settings):
    settings.STATIC_URL = "/static/"
    settings.STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
    with editor_page({"a": A, "b": B}) as state:
        yield state


def proposal(text, phrase, **elements):
    return {
        "ranges": ranges(text, phrase),
        "elements": [{"role": role, "ranges": ranges(text, words)} for role, words in elements.items()],
    }


def with_proposals(a="Tom didn't call and Ann left.", b="Ann went away."):
    events = [
        proposal(a, "Tom didn't call and", verb="call", negation="n't"),
        proposal(a, "Ann left", verb="left"),
    ]
    return {"a": a, "b": b, "proposals": {"a": events, "b": [proposal(b, "Ann went", verb="went")]}}


def start(page, task, user=Mouse):
    page.goto(task.url)
    return user(page)


@pytest.mark.parametrize("hands", [Mouse, Keyboard])
def test_an_alignment_keeps_its_offsets_through_emoji_and_combining_marks(page, task, hands):
    user = start(page, task, hands)
    align_example(user)
    user.submit()
    assert [readable(answer) for answer in task.answers] == [EXAMPLE_LINKS]


@pytest.mark.parametrize("hands", [Mouse, Keyboard])
def test_proposed_events_can_be_corrected(page, task, hands):
    task.payload = with_proposals()
    user = start(page, task, hands)
    user.decide("none")
    user.step("event")
    user.choose("b", "Ann went")
    user.press(user.find("[data-edit]", "b"))
    user.mark("b", "away")
    user.link("Ann left", "Ann went away", "sure")
    user.step("element")
    user.choose_event("a", "Ann left")
    user.link("left", "went", "unsure")
    user.submit()
    assert readable(task.answers[0], task.payload["a"], task.payload["b"]) == {
        ("event", "sure", "Ann left", "Ann went away"),
        ("element", "unsure", "left", "went"),
        ("element", "negation", "n't", "call"),
    }


def test_removing_an_event_takes_its_elements_and_links_and_can_be_undone(page, task):
    task.payload = with_proposals()
    user = start(page, task)
    user.step("event")
    user.link("Tom didn't call and", "Ann went", "unsure")
    before = page.input_value('[name="alignment"]')
    user.press(user.find("[data-remove]", "a"))
    after = page.input_value('[name="alignment"]')
    assert "negation" in before and "negation" not in after and '"links":[]' in after
    page.click("[data-undo]")
    assert page.input_value('[name="alignment"]') == before
    user.press(user.find("[data-links] button"))
    expect(user.find("[data-links] li")).to_have_count(0)


def test_work_survives_a_reload_and_an_error_but_never_reaches_another_worker(page, task):
    user = start(page, task)
    align_example(user)
    page.reload()
    task.refusal = "Try again."
    Mouse(page).submit()
    expect(page.get_by_role("alert")).to_have_text("Try again.")

    page.evaluate("localStorage.clear()")
    page.reload()  # posts again: now only the server has the work
    task.refusal = None
    for level in ("event", "element"):
        Mouse(page).step(level)
    user.submit()
    assert readable(task.answers[0]) == EXAMPLE_LINKS

    task.worker = task.lease = 2
    start(page, task)
    assert page.input_value('[name="alignment"]') == '{"spans":[],"links":[]}'


def test_sending_leads_through_the_steps_not_yet_seen_but_skipping_does_not(page, task):
    user = start(page, task)
    page.click("text=Send")
    expect(page.get_by_role("status")).to_contain_text("Say whether")
    user.decide("none")
    page.keyboard.press("Enter")
    for level in ("event", "element"):
        page.click("text=Send")
        expect(page.locator(f'[data-level="{level}"]')).to_be_visible()
    assert task.answers == []

    task.worker = task.lease = 2
    start(page, task)
    with page.expect_navigation():
        page.click("text=Skip")
    assert task.answers == ["skipped"]


def test_a_drag_or_shift_selects_a_run_and_mistakes_are_named(page, task):
    user = start(page, task)
    user.step("element")
    user.mark("a", "feed", "verb")
    expect(page.get_by_role("status")).to_contain_text("in step 2 first")
    user.step("event")
    mark, words = user.find("[data-mark]", "a"), user.find('[role="option"]', "a")
    mark.click()
    expect(page.get_by_role("status")).to_have_text("Select some words first.")
    words.nth(3).drag_to(words.nth(0))
    mark.click()
    expect(page.get_by_role("status")).to_have_text("Marked: Mia did not feed")
    words.nth(0).click()
    words.nth(3).click(modifiers=["Shift"])
    mark.click()
    expect(page.get_by_role("status")).to_have_text("Those words are already marked.")
    user.find('[data-link="sure"]').click()
    expect(page.get_by_role("status")).to_contain_text("Choose one under each")


def test_going_back_shrinks_a_run_and_keeps_what_was_selected_before(page, task):
    task.payload = {"a": "one two three four five six", "b": "seven"}
    user = start(page, task)
    user.step("event")
    words, selected = user.find('[role="option"]', "a"), user.find('[aria-selected="true"]', "a")
    words.nth(3).click()
    words.nth(0).hover()
    page.mouse.down()
    words.nth(5).hover()
    words.nth(1).hover()
    page.mouse.up()
    expect(selected).to_have_text(["one", "two", "four"])
    page.keyboard.press("Escape")
    for key in ("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    expect(selected).to_have_text(["one", "two"])


def test_markup_line_ends_and_unspaced_scripts_stay_text_with_true_offsets(page, task):
    a, b = '<img src=x onerror="alert(1)">\r\n&amp; नमस्ते दुनिया', "𠮷田さんは猫が好きです"
    task.payload = {"a": a, "b": b}
    user = start(page, task)
    user.decide("none")
    user.step("event")
    for side, word in (("a", "दुनिया"), ("b", "猫")):
        user.find('[role="option"]', side).get_by_text(word, exact=True).click()
        user.find("[data-mark]", side).click()
    user.link("दुनिया", "猫", "unsure")
    assert page.locator("img").count() == 0
    user.step("element")
    user.submit()
    assert readable(task.answers[0], a, b) == {("event", "unsure", "दुनिया", "猫")}


def test_arrows_follow_right_to_left_text(page, task):
    task.payload, task.direction = {"a": "أكل الولد التفاحة", "b": "تناول الصبي التفاحة"}, "rtl"
    user = start(page, task)
    user.step("event")
    user.select("a", "أكل")
    page.keyboard.press("Shift+ArrowLeft")
    expect(user.find('[aria-selected="true"]', "a")).to_have_text(["أكل", "الولد"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_step_is_accessible_and_fits_a_phone(new_page, task, scheme):
    task.payload = with_proposals(b="Ann went to " + "Llanfairpwll" * 8)
    page = new_page(viewport={"width": 360, "height": 700}, color_scheme=scheme, has_touch=True)
    user = start(page, task)
    for level in ("sentence", "event", "element"):
        user.step(level)
        if level == "event":
            user.link("Ann left", "Ann went", "sure")
            user.find('[role="option"]', "a").first.tap()
            expect(user.find('[aria-selected="true"]', "a")).to_have_text(["Tom"])
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
