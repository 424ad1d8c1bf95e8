from acquisition.background import errands
from acquisition.studies import lifecycle
from tests.acquisition.machines import helpers as h
from tests.support import axe
from tests.support.campaigns import make_campaign
from tests.support.researchers import share_session, signed_in


def test_a_writer_is_added_tried_and_compared_on_a_phone(transactional_db, live_server, chat, new_page):
    make_campaign(2, preset="pilot", launch=False, rounds=2, prices=h.PRICES)
    page = new_page(viewport={"width": 360, "height": 740})
    share_session(signed_in(), page, live_server)

    def look(name):
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert h.KEY not in page.content()
        axe.assert_accessible(page)

    page.goto(live_server.url + h.ADMIN + "machines/")
    file = h.table([*h.candidates(2), ("No such source.", "Any text.", "Pivot")])
    page.set_input_files("#candidates", {"name": file.name, "mimeType": "text/csv", "buffer": file.read()})
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Line 6: No source has this text.").wait_for()
    for name, value in {"name": "Tiny", "base_url": chat.url, "model": "tiny", "api_key": h.KEY}.items():
        page.fill(f"[name={name}]", value)
    look("tab")
    page.get_by_role("button", name="Add the writer").click()
    page.get_by_role("button", name="Save and try it").click()
    page.get_by_text("Asking for three outputs").wait_for()
    errands.run_next()
    page.get_by_text(chat.given[2]).wait_for()
    look("writer")
    assert h.study().systems.get(name="Tiny").prompt == "" and chat.headers[0]["Authorization"].endswith(h.KEY)
    h.work_alone(lifecycle.launch(h.study(), None))
    page.goto(live_server.url + h.ADMIN)
    assert page.locator("#systems thead th").all_inner_texts()[1:] == ["People", "Pivot", "Tiny"]
    look("dashboard")
