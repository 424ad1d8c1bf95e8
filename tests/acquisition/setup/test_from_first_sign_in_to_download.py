import json
import re

import openpyxl
import pytest

from acquisition.campaigns.starter import demo_utterances
from tests.support.campaigns import sentence
from tests.support.processes import wait_until
from tests.support.servers import Site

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


@pytest.fixture
def site(tmp_path, prolific_server):
    with Site(tmp_path / "site", env={"RETOLD_PROLIFIC_URL": prolific_server.api_url}) as running:
        yield running
        print(running.log()[-20_000:])


@pytest.fixture
def intents(request, tmp_path):
    """SNIPS where the public corpora are at hand, and else the demo's utterances."""
    try:
        return request.getfixturevalue("public_data") / "snips" / "validate.csv"
    except pytest.skip.Exception:
        lines = "".join(json.dumps({"text": row["text"], "intent": row["intent"]}) + "\n" for row in demo_utterances())
        (tmp_path / "intents.jsonl").write_text(lines)
        return tmp_path / "intents.jsonl"


def test_a_paid_study_takes_five_screens_and_a_spreadsheet_becomes_a_corpus(
    site, new_page, prolific_server, intents, tmp_path
):
    page = new_page()
    page.goto(re.search(r"works once\): (\S+)", site.log())[1])
    page.fill("[name=username]", "researcher")
    page.fill("[name=password1]", "a long pass phrase")
    page.fill("[name=password2]", "a long pass phrase")
    start_a_paid_study(page, prolific_server, intents)
    collect_alone(page, site, new_page, tmp_path)


def start_a_paid_study(page, stand_in, intents):
    """The browser does the counting: every page after the sign-in, the last too, and every control that is touched."""
    screens, fields = [], set()
    page.on("domcontentloaded", lambda _: screens.append(page.url))
    page.expose_function("touched", lambda name: fields.add(name))
    page.add_init_script("addEventListener('input', (event) => touched(location.pathname + event.target.name))")
    press(page, "Create the account")

    page.get_by_label("Name", exact=True).fill("Intents")
    page.get_by_role("radio", name="Utterances").check()
    page.get_by_role("radio", name="A paid crowd").check()
    page.get_by_label("Upload a file").set_input_files(intents)
    press(page, "Continue")

    assert "Writers and judges see “intent”" in page.locator("#fits").inner_text()
    button = page.get_by_role("button", name="Import and continue").bounding_box()
    assert button["y"] + button["height"] < page.viewport_size["height"]
    press(page, "Import and continue")

    assert page.locator("main.wb :is(input, select, textarea):visible").count() == 4
    page.get_by_label("Prolific API token").fill(stand_in.token)
    page.get_by_label("Hourly rate").fill("13.50")
    page.get_by_label("Who may take part").fill("United Kingdom, United States")
    page.get_by_label("Spending cap").fill("200")
    press(page, "Save and continue")

    assert page.locator("[data-figure=likely]").is_visible() and not stand_in.studies
    page.get_by_label("Retold may spend up to 200").check()
    press(page, "Launch and start the autopilot")

    page.get_by_text("The autopilot is on.").first.wait_for()
    assert (len(screens), len(fields)) == (5, 9), (screens, fields)
    (remote,) = stand_in.studies.values()
    wait_until(lambda: remote["status"] == "ACTIVE", timeout=90, what="the autopilot to publish")
    assert remote["reward"] * 60 / remote["estimated_completion_time"] == pytest.approx(1350, abs=6)
    assert [each["selected_values"] for each in remote["filters"]] == [["0", "1"], ["19"]]


def collect_alone(page, site, new_page, tmp_path):
    book = openpyxl.Workbook()
    for row in (["My sentences"], [], ["ID", "Sentence"], ["b1", sentence(1)], ["b2", "Too short."]):
        book.active.append(row)
    book.save(tmp_path / "bridges.xlsx")

    page.goto(site.url + "/admin/new-campaign/")
    page.get_by_label("Name", exact=True).fill("Bridges")
    page.get_by_role("radio", name="I alone").check()
    page.get_by_label("Upload a file").set_input_files(tmp_path / "bridges.xlsx")
    press(page, "Continue")
    page.get_by_text("Too short: 2 words").wait_for()
    press(page, "Import and continue")
    assert page.get_by_role("heading", name="Ready to launch", exact=True).is_visible()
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
