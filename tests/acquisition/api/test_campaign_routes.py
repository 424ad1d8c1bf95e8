import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from acquisition import downloads
from acquisition.reading import read_pairs
from tests.support.campaigns import Person, api_client, make_campaign, sentence

pytestmark = pytest.mark.django_db
ROOT, STUDY = "/api/v1/campaigns/", "/api/v1/campaigns/study/"


@pytest.fixture
def api():
    return api_client()


def create(api, **values):
    return api.post(ROOT, {"name": "A study", "slug": "study"} | values, format="json")


def upload(api, route, text, name="file.txt", **fields):
    return api.post(STUDY + route, {"file": SimpleUploadedFile(name, text.encode()), **fields})


def body(response):
    return b"".join(response.streaming_content)


def test_a_new_campaign_has_the_documented_defaults(api):
    expected = {
        **{"language": "en", "rounds": 3, "paraphrases_per_input": 2, "keep": 1, "metric": "pinc"},
        **{"measure_from": "source", "validate": "each_round", "vote_lead": 2, "max_votes": 5, "gold_min_seen": 10},
        **{"gold_rate": 0.15, "gold_max_miss": 0.3, "starter_gold": True, "min_words": 15},
        **{"independence": "fresh_if_possible", "check_writers": True, "harvest_gold": True, "guard_details": True},
        **{"checks": "separate", "block_paste": True, "no_ai_notice": True, "questions": []},
        **{"self_contained": True, "lease_minutes": 10, "currency": "USD", "budget": None, "state": "draft"},
        **{"spent": "0.00", "prices": {"paraphrase": "0.00", "grammaticality": "0.00", "equivalence": "0.00"}},
    }
    assert expected.items() <= create(api).json().items()
    assert api.get(ROOT).json().keys() == {"next", "results"}


def test_a_form_post_has_the_same_defaults_as_json(api):
    as_json = create(api).json()
    as_form = api.post(ROOT, {"name": "A study", "slug": "other"}).json()
    assert {name for name in as_json if as_json[name] != as_form[name]} == {"slug", "worker_url", "created_at"}


def test_fields_beside_a_preset_win(api):
    shown = create(api, preset="paper", max_votes=5).json()
    assert (shown["keep"], shown["validate"], shown["vote_lead"], shown["max_votes"]) == (None, "end", None, 5)


@pytest.mark.parametrize(
    "values",
    [
        *({"rounds": 0}, {"max_votes": 4}, {"metric": "rouge"}, {"gold_rate": "NaN"}, {"language": "English!"}),
        *({"budget": "-1"}, {"budget": "0.0000001"}, {"prices": {"dancing": "1"}}, {"prices": {"paraphrase": "x"}}),
        *({"budgit": "5"}, {"name": "a\0b"}, {"slug": "no spaces"}, {"texts": {"other": "x"}}, {"preset": "big"}),
        {"rounds": 40, "keep": None},
    ],
    ids=str,
)
def test_bad_settings_are_refused_by_name(api, values):
    response = create(api, **values)
    assert response.status_code == 400 and next(iter(values)) in response.json()
    assert api.get(STUDY).status_code == 404


def test_the_method_freezes_at_launch_and_money_does_not(api):
    make_campaign(prices={"equivalence": 20_000})
    assert api.patch(STUDY, {"rounds": 4}, format="json").json().keys() == {"rounds"}
    changes = {"rounds": 3, "state": "draft", "budget": "12.5", "prices": {"paraphrase": "0.005"}}
    shown = api.patch(STUDY, changes, format="json").json()
    assert (shown["state"], shown["budget"]) == ("running", "12.50")
    assert shown["prices"] == {"paraphrase": "0.005", "grammaticality": "0.00", "equivalence": "0.02"}


def test_the_budget_cannot_fall_below_what_is_promised(api):
    Person(make_campaign(preset="pilot", prices={"paraphrase": 50_000}))
    assert "0.05 is already" in api.patch(STUDY, {"budget": "0.04"}, format="json").json()["budget"][0]


def test_skipped_lines_are_listed_with_reasons_and_sources_are_paged(api):
    create(api)
    lines = [sentence(1), "Too short.", "He was born in " + sentence(2), sentence(1).upper(), sentence(3)]
    result = upload(api, "sources/", "\n".join(lines)).json()
    assert result["added"] == 2 and [row["line"] for row in result["skipped"]] == [2, 3, 4]
    assert "line 1" in result["skipped"][2]["reason"]
    first = api.get(STUDY + "sources/?page_size=1").json()
    second = api.get(first["next"]).json()
    assert [page["results"][0]["text"] for page in (first, second)] == [sentence(1), sentence(3)]
    assert second["next"] is None


def test_a_bad_file_names_its_line_and_imports_nothing(api):
    create(api)
    response = upload(api, "sources/", json.dumps({"text": sentence(1)}) + "\n{broken\n", "sources.jsonl")
    assert (response.status_code, response.json()["line"]) == (400, 2)
    assert api.get(STUDY + "sources/").json()["results"] == []


def test_launch_says_what_is_missing_and_works_once_it_is_there(api):
    create(api, starter_gold=False, gold_min_seen=4)
    refusal = api.post(STUDY + "launch/")
    assert 400 <= refusal.status_code < 500 and api.get(STUDY).json()["state"] == "draft"
    assert "no sources" in refusal.json()["detail"] and "too little gold" in refusal.json()["detail"]
    upload(api, "sources/", sentence(1))
    rows = ["grammaticality,It is.,,yes", "grammaticality,It are.,,no", "equivalence,A b,B a,yes", "equivalence,A,C,no"]
    assert upload(api, "gold/", "\n".join(["kind,text_a,text_b,answer", *rows]), "gold.csv").json()["added"] == 4
    states = [
        api.post(f"{STUDY}{move}/").json().get("state") for move in ("launch", "launch", "pause", "resume", "close")
    ]
    assert states == ["running", None, "paused", "running", "finished"]


def test_fresh_eyes_refuses_a_crowd_that_is_too_small(api):
    make_campaign(launch=False, independence="fresh_eyes", max_votes=3, crowd_size=7)
    assert "at least 8 people" in api.post(STUDY + "launch/").json()["detail"]


def test_exports_stream_and_join_up(api):
    person = Person(make_campaign(preset="pilot", rounds=2))
    for fields in ({"text": "=1+1 café"}, {"answer": "yes"}, {"answer": "yes"}, {"text": "still pending"}):
        person.do(**fields)
    (row,) = map(json.loads, body(api.get(STUDY + "corpus.jsonl")).splitlines())
    assert (row["paraphrase"], row["parent_id"], row["advanced"]) == ("=1+1 café", None, True)
    assert row["source_id"] == api.get(STUDY + "sources/").json()["results"][0]["id"]
    everything = body(api.get(STUDY + "corpus.jsonl?include=all"))
    child = json.loads(everything.splitlines()[1])
    assert (child["parent_id"], child["round"], child["status"]) == (row["id"], 2, "pending")
    assert [pair.label for pair in read_pairs(everything)] == [True, None]
    votes = [json.loads(line) for line in body(api.get(STUDY + "votes.jsonl")).splitlines()]
    assert [(v["task"], v["worker"], v["label"], v["counted"]) for v in votes] == [
        (row["id"], row["worker"], "yes", True)
    ] * 2
    sheet = body(api.get(STUDY + "corpus.csv", headers={"Accept": "text/csv"}))
    assert sheet.startswith(b"\xef\xbb\xbf")
    assert next(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))["paraphrase"] == "'=1+1 café"
    assert "include" in api.get(STUDY + "corpus.csv?include=some").json()


texts = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from('=+-@\n\u2028",')))


@given(texts)
def test_jsonl_is_exact_however_its_lines_are_split(values):
    lines = b"".join(downloads.as_jsonl({"text": value} for value in values)).decode().splitlines()
    assert [json.loads(line)["text"] for line in lines] == values


@given(texts)
def test_no_csv_cell_starts_like_a_formula_and_nothing_else_changes(values):
    sheet = b"".join(downloads.as_csv(({"text": value} for value in values), ["text"])).decode("utf-8-sig")
    cells = [row[0] for row in csv.reader(io.StringIO(sheet, newline=""))][1:]
    for value, cell in zip(values, cells, strict=True):
        assert cell in (value, "'" + value) and not cell.lstrip().startswith(tuple("=+-@"))
