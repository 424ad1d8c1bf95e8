import pytest

from tests.support.axe import assert_accessible
from tests.support.browsing import watch


def show(page, body, policy="default-src 'none'"):
    html = f'<!doctype html><html lang="en"><title>Page</title><main><h1>Page</h1>{body}</main></html>'
    headers = {"Content-Type": "text/html", "Content-Security-Policy": policy}
    page.route("**/*", lambda route: route.fulfill(body=html, headers=headers))
    page.goto("http://localhost/")


def test_axe_finds_an_unlabelled_field_under_a_strict_policy(page):
    show(page, "<label>Text <input></label>")
    assert_accessible(page)
    show(page, "<input>")
    with pytest.raises(AssertionError, match="label"):
        assert_accessible(page)


@pytest.mark.parametrize(
    ("policy", "expected"),
    [("default-src 'none'", "Content Security Policy"), ("script-src 'unsafe-inline'", "JavaScript error")],
)
def test_script_errors_and_policy_violations_are_noticed(browser, policy, expected):
    problems = []
    with browser.new_context() as context:
        watch(context, problems)
        show(context.new_page(), "<script>undefinedFunction()</script>", policy)
    assert [expected in problem for problem in problems] == [True]
