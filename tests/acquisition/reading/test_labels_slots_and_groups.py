"""Each file in inputs/ is model-written, and stands for a kind of fault seen in public corpora."""

import io
import json
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from acquisition.models import Campaign
from acquisition.reading import ReadError, read_aligned, read_gold, read_pairs, read_sources
from acquisition.setup import launch_check
from hits.trust import gold
from tests.acquisition.campaigns.utterances import helpers as u
from tests.acquisition.machines import helpers as machines
from tests.acquisition.setup.helpers import API, SETUP, file
from tests.support.campaigns import api_client, researcher
from tests.support.jobs import make_job

from .forms import delimited

pytestmark = pytest.mark.django_db

INPUTS = Path(__file__).parent / "inputs"
A, B = "The boats left at dawn.", "At dawn the boats left."
GHENT, LEEDS = "find a train to [Ghent](city)", "any seats for [Leeds](city)"
UTTERANCES = {  # each source as stored, and its intent
    "merged-intents.xlsx": [
        ("Find a train to the coast.", "find_train"),
        ("Are there any seats on the late train?", "find_train"),
        ("Show me the slow trains.", "find_train"),
        ("Drop my booking, please.", "cancel"),
        ("I no longer need the ticket.", "cancel"),
    ],
    "same-text-two-intents.csv": [("Ja", "zustimmung"), ("Ja", "bestätigung"), ("Mach das Licht an", "licht_an")],
    "bio.conll": [(GHENT, "find_train"), (LEEDS, "find_train")],
    "offsets.json": [(GHENT, "find_train"), ("cancel my seat to [Leeds](city)", "cancel")],
    "chunks.json": [
        ("Is there a train to [Ghent](city) after [six](time)?", "FindTrain"),
        ("Show me the slow trains to [Leeds](city)", "FindTrain"),
    ],
    "nlu.md": [
        (GHENT, "find_train"),
        ("any seats left for [Leeds](city)", "find_train"),
        ("drop my booking please", "cancel"),
    ],
}


def upload(name):
    return file((INPUTS / name).read_bytes(), name)


def draft(preset="utterances", **values):
    made = api_client().post(
        "/api/v1/campaigns/", {"name": "study", "slug": "study", "preset": preset, **u.ALONE, **values}, format="json"
    )
    assert made.status_code == 201, made.data
    return Campaign.objects.get(slug="study")


def send(sent, **options):
    return api_client().post(f"{API}sources/", {"file": sent, **options}).json()


def stored(column="intent"):
    chains = Campaign.objects.get(slug="study").chains.order_by("id")
    return [(chain.source, chain.extra.get(column)) for chain in chains]


def labels(data, **options):
    return [pair.label for pair in read_pairs(data, **options)]


def labelled(*cells):
    return delimited([["source", "paraphrase", "label"], *([A, B, cell] for cell in cells)]).encode()


def with_classes(names, **columns):
    about = {"info": {"features": {"label": {"_type": "ClassLabel", "names": names}}}}
    out = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata={"huggingface": json.dumps(about)}), out)
    return out.getvalue()


def test_a_parquet_files_labels_go_by_their_names():
    assert labels(INPUTS / "classlabel.parquet") == [True, True, True, False]
    job = make_job([], launch=False, kind="audit")
    assert (
        api_client().post(f"/api/v1/jobs/{job.slug}/gold/", {"file": upload("classlabel.parquet")}).status_code == 200
    )
    assert [unit.expected["answer"] for unit in gold.units(job.pk).order_by("id")] == [True, True, True, False]
    hans = with_classes(["entailment", "non-entailment"], premise=[A] * 3, hypothesis=[B] * 3, label=[0, 1, -1])
    assert labels(hans) == [True, False, None]
    [row] = read_sources(with_classes(["greet", "leave"], text=[A], label=[1])).rows
    assert row.extra == {"label": "leave"}


def test_minus_one_is_no_where_nothing_else_is():
    corpus = read_pairs(INPUTS / "plus-minus-labels.tsv")
    assert [pair.label for pair in corpus] == [True, False, True, False]
    assert corpus.read_as["negative_label"] == "-1"
    assert labels(labelled("+1", "-1.0")) == [True, False]
    assert labels(labelled(1, -1) + b",,0") == [True, False, None]
    assert labels(labelled(-1, -1)) == [None, None]
    assert labels(labelled(-1, *[1] * 300, 0)) == [None, *[True] * 300, False]


def test_a_stray_carriage_return_ends_no_line():
    aligned = read_aligned(INPUTS / "stray-cr.sources.txt", INPUTS / "stray-cr.rewrites.txt")
    assert [(pair.source[:9], pair.paraphrase[:9]) for pair in aligned] == [
        ("Opening h", "Opening h"),
        ("The pond ", "During th"),
        ("A fox ran", "A fox cro"),
        ("The bus w", "Late agai"),
    ]
    assert [(pair.paraphrase, pair.label) for pair in read_pairs(INPUTS / "stray-cr.tsv")] == [
        ("The pond iced over.", True),
        ("Opening hours.\r It shuts at six.", True),
        ("A dog ran by.", False),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\r\n"])
def test_a_stray_carriage_return_spoils_no_quoted_cell(end):
    lines = ["source,paraphrase", 'One.\rTwo.,"Well, yes."', '"Three.\rFour.",Five.', "Six.,Seven.", ""]
    found = [(pair.source, pair.paraphrase) for pair in read_pairs(end.join(lines).encode())]
    assert found == [("One.\rTwo.", "Well, yes."), ("Three.\rFour.", "Five."), ("Six.", "Seven.")]


def test_a_macs_rows_end_with_cr_and_its_cells_may_hold_lf():
    assert [row.text for row in read_sources(b'id,text\r1,"a\nb\nc\nd"\r2,e').rows] == ["a\nb\nc\nd", "e"]


def test_seeds_are_the_sources_wherever_they_stand():
    first, *_ = read_pairs(INPUTS / "seeds-second.csv")
    assert (first.source, first.paraphrase) == ("when does the pool open", "at what hour do the doors of the pool open")


def test_the_members_of_a_list_are_offered_as_columns():
    with pytest.raises(ReadError) as asked:
        read_pairs(INPUTS / "pair-in-a-list.jsonl")
    assert asked.value.choices == ["item_id", "text_pair.0", "text_pair.1"]
    found = read_pairs(INPUTS / "pair-in-a-list.jsonl", source_column="text_pair.0", paraphrase_column="text_pair.1")
    assert [(pair.ref, pair.source, pair.paraphrase) for pair in found] == [
        ("p1", "The pond froze at night.", "During the night the pond iced over."),
        ("p2", "A fox ran by the gate.", "A fox went past the gate."),
    ]


nested = st.recursive(
    st.just(A),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner, min_size=1, max_size=2),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from("abc"), nested, min_size=1, max_size=2))
def test_no_offered_path_is_then_refused(document):
    waiting, tried = [""], set()
    while waiting:
        tried.add(path := waiting.pop())
        try:
            read_sources(json.dumps(document).encode(), name="a.json", path=path)
        except ReadError as error:
            assert "Nothing lies" not in str(error), path
            waiting += set(error.choices) - tried if error.option == "path" else ()


def test_windows_1252_is_preferred_and_its_accented_lines_are_shown(owner):
    line = "A naïve man from São Paulo paid ½ price."
    assert read_sources(INPUTS / "half-price.txt").rows[-1].text == line
    draft()
    page = owner.post(f"{SETUP}sources/", {"file": upload("half-price.txt")}, follow=True)
    assert page.context["accented"] == [(201, line)] and line in page.text
    assert 'id="accented"' not in owner.post(f"{SETUP}sources/", {"file": file(line, "a.txt")}, follow=True).text


@pytest.mark.parametrize("name", UTTERANCES)
def test_utterances_come_in_with_their_slots_and_intents(name):
    draft()
    done = send(upload(name))
    assert (done["skipped"], done.get("advice"), done["read_as"]["unused_columns"]) == ([], None, [])
    assert stored() == UTTERANCES[name]
    assert send(upload(name))["added"] == 0


def test_a_merged_title_stays_a_title_and_a_merged_source_serves_each_row():
    book = openpyxl.Workbook()
    for row in (["Spring batch"], ["source", "paraphrase"], [A, B], [None, A], [None, B]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A4")
    book.save(out := io.BytesIO())
    assert [(pair.source, pair.paraphrase) for pair in read_pairs(out)] == [(A, B), (A, A), ("", B)]


def test_a_source_without_its_group_is_reported(owner):
    campaign, table, said = draft(), "text,intent\nstop,halt\ngo on,\nwait,\n", "Sources with no “intent”: 2"
    preview = owner.post(f"{SETUP}sources/", {"file": file(table)}).url
    assert f"{said} (lines 3, 4)." in owner.get(preview).text
    assert said in owner.post(preview, {"import": ""}, follow=True).text
    assert said in " ".join(launch_check.check(campaign, researcher()).warnings)
    u.launch()
    assert send(file("text\nturn left\n"))["advice"] == "Sources with no “intent”: 1 (line 2)."


def test_slots_that_are_not_read_are_reported():
    draft(slots="none")
    assert "slots are not read" in send(upload("offsets.json"))["advice"]
    assert stored()[0] == ("find a train to Ghent", "find_train")


@pytest.mark.parametrize(
    ("slot", "tag"),
    [
        ({"start": 4, "end": 9, "label": "city"}, "(city)"),
        ({"start": 4, "end": 9, "entity": "city", "role": "to"}, '{"entity": "city", "role": "to"}'),
        ({"start": 4, "end": 9, "entity": "city", "value": "Gent"}, '{"entity": "city", "value": "Gent"}'),
        ({"start": 4, "end": 8, "entity": "city", "value": "Ghent"}, None),
        ({"start": 4, "end": 90, "entity": "city"}, None),
        ({"start": "4", "entity": "city"}, None),
    ],
)
def test_offsets_give_markup_or_a_reason(slot, tag):
    done = u.draft([{"text": " to Ghent now", "intent": "go", "entities": [slot]}])
    assert stored() == ([(f"to [Ghent]{tag} now", "go")] if tag else [])
    assert tag or "Unreadable slots" in done["skipped"][0]["reason"]


def test_conll_may_have_spaces_no_comments_and_a_hash_for_a_token():
    data = b"-DOCSTART- -X- O O\n\nto TO O\nNew NNP B-city\nYork NNP I-city\nUlm NNP B-city\n\ngate\tO\n#\tO\n4\tB-n\n"
    assert [row.marked for row in read_sources(data).rows] == ["to [New York](city) [Ulm](city)", "gate # [4](n)"]
    with pytest.raises(ReadError, match="Line 2: “Ghent city” is not a token and its BIO tag"):
        read_sources(b"to O\nGhent city\n", name="a.conll")


def test_questions_that_share_their_last_sentence_keep_their_answers():
    draft("benchmark", context_columns=["Body"])
    done = send(upload("body-and-question.json"), column="Question")
    assert (done["added"], done["read_as"]["renamed"]) == (2, {"Answer": "answer"})
    assert stored("answer") == [("How many pears are left?", "7"), ("How many pears are left?", "3")]
    u.written(u.launch(), lambda _: "What number of pears remains?")
    assert [(row["ID"], row["Answer"]) for row in u.lines("benchmark.jsonl")] == [("q1", 7), ("q2", 3)]


def test_a_factorial_is_no_duplicate():
    draft("benchmark")
    assert send(upload("factorial.txt"))["added"] == 2


def test_a_slots_name_loses_its_quotes():
    draft()
    send(upload("quoted-entity.yml"))
    u.written(u.launch(), lambda _: "how much is in holiday")
    assert [slot["name"] for slot in u.lines()[0]["slots"]] == ["account"]
    assert yaml.safe_load(u.download("nlu.yml"))["nlu"][0]["examples"] == "- how much is in [holiday](account)\n"


def test_a_control_character_in_yaml_is_found():
    with pytest.raises(ReadError, match=r"Line 5: .*U\+0092"):
        read_sources(INPUTS / "control-character.yml")


def test_labelled_pairs_are_a_campaigns_gold():
    campaign = draft("pilot")
    assert api_client().post(f"{API}gold/", {"file": upload("labelled-pairs-as-gold.tsv")}).json()["added"] == 2
    assert [(unit.kind, unit.payload["b"], unit.expected) for unit in gold.units(campaign.pk).order_by("id")] == [
        ("equivalence", "What time does the pool open?", {"answer": True}),
        ("equivalence", "When does the pool close?", {"answer": False}),
    ]
    with pytest.raises(ReadError, match="Line 3: A gold unit needs a known answer"):
        read_gold(labelled(1, ""))


@pytest.mark.parametrize("slots_at_upload", ["rasa", "none"])
def test_judges_see_no_markup_in_a_candidate(slots_at_upload):
    draft(slots=slots_at_upload)
    send(upload("markup-sources.csv"))
    assert api_client().post(f"{API}candidates/", {"file": upload("markup-outputs.csv")}).json()["added"] == 1
    api_client().patch(API, {"slots": "rasa"}, format="json")
    campaign = u.launch()
    u.written(campaign, lambda _: "get me to Ghent by rail on Friday")
    assert [row["paraphrase"] for row in machines.rows() if row["system"]] == ["on Friday I need a train to Ghent"]
    assert "(city)" not in str(list(campaign.hits.values_list("payload")))


def test_an_upload_is_never_trimmed():
    draft("pilot", min_words=0)
    send(file("The revised law covers fines and permits.", "a.txt"))
    api_client().post(f"{API}candidates/", {"file": upload("colon-output.csv")})
    u.written(u.launch(), lambda _: "Fines and permits fall under the new law.")
    found = [row["paraphrase"] for row in machines.rows() if row["system"]]
    assert found == ["The rewritten law has two parts: fines and permits."]


def test_a_job_calls_no_column_unused_that_it_takes():
    job = make_job([], launch=False, kind="rating")
    table = delimited([["source", "paraphrase", "System", "note"], [A, B, "alpha", "x"]])
    done = api_client().post(f"/api/v1/jobs/{job.slug}/pairs/", {"file": file(table)}).json()
    assert (done["read_as"]["unused_columns"], job.pairs.get().system) == (["note"], "alpha")


def test_an_upload_that_adds_nothing_is_a_warning(owner):
    draft("pilot", min_words=0)
    send(file("The revised law covers fines and permits.", "a.txt"))
    for said in (("success", "Candidates added: 1. Skipped: 0."), ("warning", "Candidates added: 0. Skipped: 1.")):
        page = owner.post(machines.ADMIN + "machines/candidates/", {"file": upload("colon-output.csv")}, follow=True)
        assert [(m.level_tag, m.message) for m in page.context["messages"] if "added" in m.message] == [said]
