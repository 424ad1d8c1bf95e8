"""Each file in inputs/ is model-written, and stands for a kind of fault seen in public corpora."""

import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from acquisition.reading import ReadError, read_pairs, read_sources
from tests.acquisition.setup.helpers import API, SETUP, file
from tests.support.campaigns import Person, api_client, make_campaign
from tests.support.jobs import make_job

pytestmark = pytest.mark.django_db

INPUTS = Path(__file__).parent / "inputs"
FERRY, SNOW = "The ferry leaves the pier at noon.", "Snow closed the mountain road today."
LINES = "Pack these for the trip:\n- a torch\n- dry socks\nAnn: Ready?\nBo: Not yet."
SOURCES = [  # the file, its options, how many sources it gives, and how the first starts, its id and its other columns
    ("source-is-a-citation.csv", {}, 3, "Which river flows", "", ["topic", "source"]),
    (
        "mturk-batch.csv",
        {"column": "Input.original"},
        3,
        FERRY,
        "H1",
        ["RequesterAnnotation", "WorkerId", "Answer.rewrite"],
    ),
    ("short-german.csv", {}, 12, "Reserviere einen Tisch für zwei", "", ["Intent"]),
    ("no-header.csv", {}, 4, "Licht aus", "", ["Column 2"]),
    ("near-twins.csv", {}, 6, "Das Licht ist an.", "", ["Intent"]),
    ("near-twins.csv", {"keep_duplicates": "true"}, 8, "Das Licht ist an.", "", ["Intent"]),
    ("signs-and-symbols.txt", {}, 10, "The night low in the valley was -5", "", []),
    ("item-id.xlsx", {}, 4, "The lighthouse", "Q0", ["topic"]),
    ("item-id.xlsx", {"id_column": "none", "sheet": "1"}, 4, "The lighthouse", "", ["item_id", "topic"]),
    ("turkish-cp1254.csv", {}, 2, "Yağmur başlayınca çocuklar bahçeden içeri koştu.", "1", []),
    ("multiline.jsonl", {}, 1, LINES, "", []),
    ("intents.yml", {}, 2, "I would like a table for [two](guests) this evening", "", ["intent"]),
    ("sentences.parquet", {}, 1, FERRY, "", []),
    ("splits.json", {"path": "train"}, 2, "book me a table for two tonight", "", ["Column 2"]),
    ("nested-data.json", {"path": "data"}, 2, FERRY, "1", []),
    ("nested-data.json", {"path": "data.text"}, 2, FERRY, "1", []),
    ("nested-data.json", {"column": "data.text"}, 2, FERRY, "1", ["data"]),
]
QUESTIONS = [
    ("mturk-batch.csv", "column", ["HITId", "RequesterAnnotation", "WorkerId", "Input.original", "Answer.rewrite"]),
    ("splits.json", "path", ["train", "test"]),
    ("nested-data.json", "path", ["data.text"]),
]


def upload(name):
    return file((INPUTS / name).read_bytes(), name)


def draft(**values):
    return make_campaign(0, launch=False, **{"min_words": 0, "self_contained": False} | values)


def run(command, name, *flags):
    out, notes = io.StringIO(), io.StringIO()
    call_command(command, INPUTS / name, *flags, stdout=out, stderr=notes)
    return out.getvalue(), notes.getvalue()


def score(name, *flags):
    return [json.loads(line) for line in run("score", name, *flags)[0].splitlines()]


def describe(name, *flags):
    return json.loads(run("describe", name, "--json", "--no-profile", *flags)[0])


@pytest.mark.parametrize("way", ["rest", "admin"])
@pytest.mark.parametrize(("name", "options", "count", "start", "ref", "others"), SOURCES)
def test_sources_come_in_right(owner, way, name, options, count, start, ref, others):
    campaign = draft()
    if way == "rest":
        answer = api_client().post(f"{API}sources/", {"file": upload(name), **options}).json()
        assert (answer["added"], answer["read_as"].get("unused_columns", [])) == (count, others)
    else:
        preview = owner.post(f"{SETUP}sources/", {"file": upload(name)})["Location"]
        assert owner.get(preview, options).context["passed"] == count
        owner.post(preview, {"import": "", **options})
    first = campaign.chains.earliest("id")
    assert (campaign.chains.count(), first.source[: len(start)]) == (count, start)
    assert (first.ref, sorted(first.extra)) == (ref, sorted(others))


@pytest.mark.parametrize(("name", "option", "choices"), QUESTIONS)
def test_a_question_names_its_option_and_the_choices(owner, name, option, choices):
    draft()
    answer = api_client().post(f"{API}sources/", {"file": upload(name)})
    assert (answer.status_code, answer.json()["option"], answer.json()["choices"]) == (400, option, choices)
    page = owner.post(f"{SETUP}sources/", {"file": upload(name)}, follow=True).text
    assert f"Set {option} to one of “{choices[0]}”" in page and f'name="{option}"' in page
    assert 'name="import"' not in page


def test_import_all_takes_as_many_as_it_says(owner):
    campaign = draft(min_words=15)
    preview = owner.post(f"{SETUP}sources/", {"file": upload("near-twins.csv")})["Location"]
    page = owner.get(preview).text
    assert "Import with all 8" in page and "min_words" in page
    owner.post(preview, {"import_all": ""})
    assert campaign.chains.count() == 8


def test_every_skipped_line_can_be_seen_afterwards(owner):
    campaign = draft()
    api_client().post(f"{API}sources/", {"file": upload("near-twins.csv")})
    link = f"{SETUP}sources/?import={campaign.imports.get().pk}"
    assert link in owner.get(f"{SETUP}sources/").text
    page = owner.get(link).text
    assert all(said in page for said in ("Das Licht ist an?", "Duplicate of line 2", "in Massen trinken", "cp1252"))
    make_campaign(0, launch=False, slug="other")
    assert owner.get(link.replace("/study/", "/other/")).status_code == 404


def test_a_first_row_that_may_be_either_is_asked_about(owner):
    campaign, table = draft(), "Licht aus;licht\nSpiel mir etwas Jazz;musik\nMach das Fenster zu;fenster\n"
    preview = owner.post(f"{SETUP}sources/", {"file": file(table)})["Location"]
    page = owner.get(preview).text
    assert "Set header to one of" in page and "Mach das Fenster zu" in page
    owner.post(preview, {"import": "", "header": "false"})
    assert campaign.chains.count() == 3
    assert api_client().post(f"{API}sources/", {"file": file(table), "header": "true"}).json()["read_as"]["header"]


def test_lines_are_shown_and_stored():
    campaign = make_campaign(
        [row.text for row in read_sources(INPUTS / "multiline.jsonl").rows],
        preset="pilot",
        min_words=0,
        self_contained=False,
    )
    person = Person(campaign)
    assert person.page.texts["input"] == LINES
    person.do(text="Bring:\r\n  - a lamp\r\n\t- socks\r\n")
    assert campaign.sentences.get().text == "Bring:\n  - a lamp\n\t- socks"


def test_pairs_that_differ_in_a_sign_are_not_identical():
    assert describe("signs-and-symbols.csv")["duplicates"]["identical"] == 0


def test_a_turkish_copy_in_capitals_earns_nothing():
    [row] = score("turkish-case.csv")
    assert (row["pinc"], row["lesk_divergence"]) == (0, 0)
    person = Person(make_campaign([row["source"]], preset="pilot", min_words=0, language="tr"))
    assert "the same words" in person.send(text=row["paraphrase"]).markup


def test_unused_columns_are_named_and_can_be_used():
    unused = ["relatedness_score", "entailment_judgment"]
    assert describe("relatedness-columns.tsv")["read_as"]["unused_columns"] == unused
    assert ", ".join(unused) in run("describe", "relatedness-columns.tsv", "--no-profile")[0]
    report = describe("relatedness-columns.tsv", "--score-column", "4", "--label-column", unused[1])
    assert (report["positive"], report["negative"], round(report["scores"]["mean"], 2)) == (1, 2, 3.03)


def test_a_sentence_in_quotes_keeps_them():
    assert score("quotes-lost.tsv")[-1]["paraphrase"] == '"This is a fresh start for the town."'


@pytest.mark.parametrize(
    ("name", "columns", "paraphrase"),
    [
        ("number-list-as-source.tsv", ("systems", "candidate"), "The ferry departs at midday."),
        ("txt1-txt2.json", ("txt1", "txt2"), "At midday the ferry departs."),
        ("two-texts-and-a-third.tsv", ("sentence_A_de", "sentence_B_de"), "Mittags fährt die Fähre los."),
        ("headerless-with-tags.tsv", ("3", "4"), "At midday the ferry departs"),
    ],
)
def test_options_name_the_columns_of_pairs(name, columns, paraphrase):
    with pytest.raises(CommandError, match="Set source_column to one of .* --source-column and --paraphrase-column"):
        score(name)
    assert score(name, "--source-column", columns[0], "--paraphrase-column", columns[1])[0]["paraphrase"] == paraphrase
    job = make_job([], launch=False)
    sent = {"file": upload(name), "source_column": columns[0], "paraphrase_column": columns[1]}
    assert api_client().post(f"/api/v1/jobs/{job.slug}/pairs/", sent).status_code == 200
    assert job.pairs.earliest("id").paraphrase == paraphrase


def test_a_total_stops_nothing():
    scores, notes = run("score", "total-row.csv")
    assert len(scores.splitlines()) == 4 and "Line 6 is left out" in notes and "unused columns “label”" in notes
    assert describe("total-row.csv")["positive"] == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "Set encoding"),
        ({"encoding": "base64"}, "Set encoding"),
        ({"separator": "::"}, "Set separator"),
        ({"source_column": 9}, "no column “9”"),
        ({"source_column": 1, "paraphrase_column": "source"}, "two purposes"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(ReadError, match=cause):
        read_pairs(INPUTS / "signs-and-symbols.csv", **options)


@pytest.mark.parametrize(("path", "count"), [("gsm8k/test_200.jsonl", 200), ("rasa/nlu.yml", 578)])
def test_public_files_import_whole(public_data, path, count):
    campaign, data = draft(), (public_data / path).read_bytes()
    texts = [row.text for row in read_sources(public_data / path).rows]
    api_client().post(f"{API}sources/", {"file": file(data, Path(path).name), "keep_duplicates": "true"})
    assert (len(texts), set(campaign.chains.values_list("source", flat=True))) == (count, set(texts))
