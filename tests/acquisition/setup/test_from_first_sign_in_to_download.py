import json
import re

import openpyxl

from tests.support.campaigns import sentence
from tests.support.processes import wait_until

REWRITE = "Built in 1850, stone bridge number 1 spans the broad river and even now takes heavy traffic into town."


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def submit_and_await(worker, kind):
    def send():
        with worker.expect_navigation():
            worker.locator("#task button.primary").click()
        shown = worker.locator("main").get_attribute("data-page")
        assert shown in (kind, "wait")
        return shown == kind

    wait_until(send, timeout=60, what=f"the {kind} page")


def test_a_spreadsheet_becomes_a_corpus(site, new_page, tmp_path):
    book = openpyxl.Workbook()
    for row in (["My sentences"], [], ["ID", "Sentence"], ["b1", sentence(1)], ["b2", "Too short."]):
        book.active.append(row)
    book.save(tmp_path / "bridges.xlsx")

    page = new_page()
    page.goto(re.search(r"works once\): (\S+)", site.log())[1])
    page.fill("[name=username]", "researcher")
    page.fill("[name=password1]", "a long pass phrase")
    page.fill("[name=password2]", "a long pass phrase")
    press(page, "Create the account")
    with page.expect_navigation():
        page.locator("main.wb").get_by_role("link", name="New campaign").click()

    page.get_by_label("Name", exact=True).fill("Bridges")
    page.get_by_label("Pilot.").check()
    page.get_by_label("Upload a file").set_input_files(tmp_path / "bridges.xlsx")
    press(page, "Continue")
    page.get_by_text("Too short: 2 words").wait_for()
    press(page, "Import and continue")
    assert page.frame_locator("iframe").first.locator("[data-text=input]").text_content() == sentence(1)
    press(page, "Save and continue")
    press(page, "Save and continue")
    assert page.get_by_role("heading", name="Ready to launch", exact=True).is_visible()  # the fifth screen
    assert site.api().patch("campaigns/bridges/", json={"rounds": 1}).status_code == 200
    press(page, "Launch")

    worker = new_page(java_script_enabled=False)
    worker.goto(page.get_by_label("Worker link").first.input_value())
    worker.check("[name=consent]")
    submit_and_await(worker, "paraphrase")
    worker.fill("[name=text]", REWRITE)
    submit_and_await(worker, "grammaticality")
    for following in ("equivalence", "done"):
        worker.check("[name=answer][value=yes]")
        submit_and_await(worker, following)

    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Corpus").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="corpus.jsonl", exact=True).first.click()
    rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert [(row["source"], row["paraphrase"], row["status"], row["origin"]) for row in rows] == [
        (sentence(1), REWRITE, "accepted", "human")
    ]
