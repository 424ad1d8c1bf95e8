"""Accessibility checks with axe-core."""

from tests.support import needs


def assert_accessible(page):
    """The page as it stands has no serious or critical violation."""
    needs.need_module("axe_playwright_python", "test")
    from axe_playwright_python.sync_playwright import Axe

    # Preloading fetches style sheets from script, which a strict content security policy forbids.
    results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    found = [
        f"{violation['id']}: {violation['help']}\n  {node['html'][:200]}\n  {node.get('failureSummary', '')}"
        for violation in results.response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not found, f"{page.url} is not accessible:\n" + "\n".join(found)
