"""A worker's moves in Chromium."""

from acquisition.background import work
from tests.support.axe import assert_accessible

PHONE = {"width": 360, "height": 740}


def kind(page):
    return page.get_attribute("main", "data-page")


def press(page, *keys):
    """Presses the keys; the last one must lead to another page."""
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(keys[-1])


def click(page, selector="#task .primary"):
    with page.expect_navigation():
        page.click(selector)


def consent(page):
    page.check("[name=consent]")
    click(page)


def stop_asking_again(page):
    """From now on the tab counts as hidden, so that a wait page does not race the test."""
    page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")


def catch_up(page):
    """Lets the background work, then posts the form for the next task without touching the page."""
    work.drain()
    token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken")
    page.request.post(page.url, form={"waiting": "1", "csrfmiddlewaretoken": token})
    page.goto(page.url)


def assert_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"
    assert_accessible(page)
