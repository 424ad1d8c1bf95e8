"""The guide's recipe for a reworded benchmark, on a file whose answers are worked solutions."""

import html
import json
import re
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from acquisition import migrations
from acquisition.campaigns import payloads
from acquisition.campaigns.utterances import slot_values
from acquisition.models import Campaign
from acquisition.setup import clones
from acquisition.setup.presets import PRESETS
from tests.acquisition.campaigns.utterances.helpers import ALONE, API, FLIGHT, draft, launch, lines, running
from tests.support.campaigns import Person, api_client
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)
RECIPE = {"texts": {"equivalence_question": "Is the answer still {answer}?"}}
EGGS = {
    "question": "A hen lays 16 eggs, and 7 break. What are the rest worth at $2 each?",
    "answer": "There are 16 - 7 = <<16-7=9>>9 eggs.\nThey are worth 9 * 2 = $<<9*2=18>>18.\n#### 18",
}


def text_of(markup, tag="main"):
    inside = re.search(rf"<{tag}\b[^>]*>(.*?)</{tag}>", markup, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", inside)).split())


def preview(kind):
    return signed_in().get(f"/admin/campaigns/study/setup/preview/{kind}/").text


def test_judges_see_the_final_answer_and_the_export_keeps_the_solution():
    person = Person(running([EGGS], "benchmark", **ALONE, **RECIPE))
    person.do(text="Of 16 eggs, 7 break. At $2 each, what is the value of the others?")
    person.do(answer="yes")
    page = person.page.markup
    assert text_of(page, "h1") == "Is the answer still 18?" and "16-7" not in page
    person.do(answer="yes")
    assert [row["answer"] for row in lines("benchmark.jsonl")] == [EGGS["answer"]]


def test_every_answer_of_gsm8k_is_a_number_as_in_the_starter_gold(public_data):
    rows = [json.loads(line) for line in (public_data / "gsm8k" / "test_200.jsonl").read_text().splitlines()]
    assert draft(rows, "benchmark", **RECIPE)["added"] == 200
    assert text_of(preview("equivalence"), "h1") == "Is the answer still 18?"
    warnings = api_client().get(f"{API}launch-check/").json()["warnings"]
    assert ["9 people" in each for each in warnings if "answer" in each] == [True]  # none about the answers' form
    campaign = launch()
    shown = [payloads.cell(campaign, chain.extra, "answer") for chain in campaign.chains.order_by("id")]
    assert shown == [row["answer"].split()[-1] for row in rows]


@pytest.mark.parametrize(
    ("settings", "answer", "shown"),
    [
        ({}, "So it is 5.\r\n#### -1,250 \n", "-1,250"),
        ({}, "Paris", "Paris"),
        ({}, "Notes\n#### A heading\nand its text", "Notes\n#### A heading\nand its text"),
        ({"material": "sentences"}, EGGS["answer"], EGGS["answer"]),
        ({"shows_solutions": True}, EGGS["answer"], EGGS["answer"]),
    ],
)
def test_only_a_worked_solution_is_shortened(settings, answer, shown):
    campaign = Campaign(**PRESETS["benchmark"] | settings)
    assert payloads.cell(campaign, {"answer": answer}, "answer") == shown


@pytest.mark.parametrize("kind", ["paraphrase", "grammaticality", "equivalence"])
def test_each_preview_shows_the_researchers_row(kind):
    draft([EGGS], "benchmark", **RECIPE)
    page = text_of(preview(kind))
    assert EGGS["question"] in page and ("still 18?" in page) == (kind == "equivalence")


def test_a_preview_has_the_rows_intent_and_no_markup():
    draft([FLIGHT])
    page = text_of(preview("equivalence"))
    assert "Book a flight from New York to York" in page and "book_flight" in page and "(origin)" not in page


def test_a_launch_finds_the_same_group_words_as_a_search_for_each_value(public_data):
    for line in (public_data / "snips" / "validate.csv").read_text().splitlines()[1::7]:
        source = slot_values.parse(line, "rasa", True)
        assert sorted(slot_values.source_wording(Campaign(slots="rasa", keep_numbers=True), line).split()) == sorted(
            source.wording(source.text).split()
        )


def test_the_launch_check_names_a_quoted_column_that_would_fill_the_heading():
    draft([EGGS | {"answer": "First take the broken eggs away, and then multiply. " * 3}], "benchmark", **RECIPE)
    assert "too long for a heading" in " ".join(api_client().get(f"{API}launch-check/").json()["warnings"])


def test_an_upgrade_changes_what_judges_see_only_in_drafts_and_clones():
    launched = running([EGGS], "benchmark", **ALONE)
    clones.clone(launched, None, slug="draft")
    (migration,) = Path(migrations.__file__).parent.glob("*_final_answers.py")
    import_module(f"acquisition.migrations.{migration.stem}").keep_the_method(apps, None)
    clones.clone(Campaign.objects.get(slug="study"), None, slug="clone")
    shown = {each.slug: payloads.cell(each, EGGS, "answer") for each in Campaign.objects.all()}
    assert shown == {"study": EGGS["answer"], "draft": "18", "clone": "18"}
