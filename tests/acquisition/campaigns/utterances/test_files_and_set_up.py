import io
import json

import pyarrow.parquet
import pytest
from django.core.management import call_command

import scoring
from acquisition.background import errands
from acquisition.campaigns.utterances import slot_values
from acquisition.describing import errand as describing
from acquisition.exports import training_data
from acquisition.models import Campaign
from acquisition.reading import read_sources
from acquisition.reports import figures
from acquisition.setup import campaign_file, clones
from acquisition.studies import lifecycle
from hits.work import joining
from tests.acquisition.campaigns.utterances.helpers import (
    ALONE,
    FLIGHT,
    download,
    draft,
    launch,
    lines,
    running,
    written,
)
from tests.acquisition.release.releases import files_of, rows, unpacked, worked_campaign
from tests.acquisition.setup.helpers import API, SETUP, file, filled
from tests.support.campaigns import api_client, researcher
from tests.support.needs import need_module
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db(transaction=True)


def seeds(*sizes):
    return [
        {"text": f"do job {g}x{n} in [Rome](city)", "intent": f"group{g}"}
        for g, size in enumerate(sizes)
        for n in range(size)
    ]


def test_awkward_texts_and_intents_read_back_from_nlu_yml_or_are_named_as_left_out():
    exact = ['# "no": Rome', "- Rome [sic]", "Rome\u2028日本 😀", "Rome\x85 ok", "Rome\nthen on", "yes: {Rome}"]
    lost = ["[Paris](city) or Rome", "[ Rome"]
    texts = iter(exact + lost)
    seed = {"text": 'go to [Rome]{"entity": "city", "role": "to"}', "intent": "no: #1"}
    written(running([seed], **ALONE | {"paraphrases_per_input": 8}), lambda _: next(texts), people=8)
    nlu = download("nlu.yml")
    found = read_sources(io.BytesIO(nlu), name="nlu.yml").rows
    assert sorted(row.text for row in found) == sorted(text.replace("Rome", seed["text"][6:]) for text in exact)
    assert {row.extra["intent"] for row in found} == {"no: #1"}
    assert nlu.count(b"is left out") == len(lost)


def test_tags_cut_words_at_values_and_scripts_without_spaces_at_characters():
    source = slot_values.parse('Play "[St. Elmo](song name)"\'s mix, 在[北京](city)!', "rasa")
    assert list(training_data.tagged(source.text, source.kept)) == [
        *[("Play", "O"), ('"', "O"), ("St.", "B-song_name"), ("Elmo", "I-song_name"), ('"', "O"), ("'s", "O")],
        *[("mix", "O"), (",", "O"), ("在", "O"), ("北", "B-city"), ("京", "I-city"), ("!", "O")],
    ]


def test_a_campaign_without_paraphrases_has_empty_files_that_open():
    running([FLIGHT], **ALONE)
    assert download("nlu.yml") == b'version: "3.1"\nnlu: []\n' and download("corpus.conll") == b""
    table = pyarrow.parquet.read_table(io.BytesIO(download("corpus.parquet")))
    assert table.num_rows == 0 and table.column_names[-3:] == ["slots", "split", "intent"]


def test_a_benchmark_keeps_its_own_names_and_types_and_releases_only_published_columns(tmp_path):
    row = {"uid": "q7", "prompt": "What is 6 x 7?", "answer": 1, "choices": ["41", "42"], "code": "007", "note": "hush"}
    draft([], "benchmark", publish_columns=["answer", "choices", "code"], **ALONE)
    api_client().post(
        f"{API}sources/", {"file": file(json.dumps(row), "a.jsonl"), "column": "prompt", "id_column": "uid"}
    )
    copy = clones.clone(Campaign.objects.get(), researcher())  # it has no record of the import
    written(lifecycle.launch(copy, None), lambda _: "Multiply 7 by 6.\nWhat comes out?")
    call_command("export", copy.slug, "--format", "benchmark", "-o", tmp_path / "out.jsonl")
    reworded = row | {"prompt": "Multiply 7 by 6.\nWhat comes out?", "paraphrase_id": copy.sentences.get().pk}
    assert json.loads((tmp_path / "out.jsonl").read_text()) == reworded
    files = files_of(copy)
    assert rows(files, "benchmark.jsonl") == [{name: cell for name, cell in reworded.items() if name != "note"}]
    assert "hush" not in str(files)


def test_a_release_counts_what_was_shown_and_holds_nothing_of_a_writer_who_withdrew(tmp_path):
    need_module("mlcroissant", "readers")
    import mlcroissant

    given = [FLIGHT | {"label": "a|b", "my `note`": "x"}, {"text": "say hello", "intent": "greet"}]
    settings = ALONE | {"rounds": 2, "taboo_words": 1, "publish_columns": ["label", "my `note`"]}
    campaign = running(given, **settings)
    [worker] = written(campaign, lambda shown: f"quux{len(shown['input'])} {shown['input']}")
    card = (unpacked(campaign, tmp_path) / "README.md").read_text()
    for said in (
        "In 4 of 4 writing tasks, the writer also saw the source's “intent” column",
        "In 2 of 4 writing tasks, the writer had to keep the source's slot values",
        "Requests to an assistant (language",
        "**Task:** Ask an assistant for the same thing in other words. Two utterances counted as equivalent if",
        "We started from 2 source utterances.",
        "Sources with the same `intent` form a group. Each group's sources were assigned",
        "| All texts, compared within a source |",
        "In 2 of 4 writing tasks, the most used content words",
        "For 4 of 4 votes on equivalence, the judge saw the same",
        "and not for grammaticality",
        "n-gram distance from the nearest earlier text",
        "Of 2 groups with an accepted paraphrase, 0 have one in every split",
        "| Group book\\_flight | 2 |",
        "only at equal sizes",
    ):
        assert said in card
    records = list(mlcroissant.Dataset(tmp_path / "croissant.json").records("paraphrases_train"))
    assert {record["paraphrases_train/source_label"] for record in records} == {b"a|b", b""}
    joining.withdraw(worker)
    assert "quux" not in str(files_of(campaign))


def test_the_report_the_dashboard_and_describe_agree_with_the_corpus(monkeypatch):
    campaign = running(seeds(3, 2), **ALONE | {"rounds": 2})
    written(campaign, lambda shown: f"w{len(shown['input'])} {shown['input']}")
    found, corpus = api_client().get(f"{API}report/").json()["diversity"], lines()

    def distance(**where):
        return scoring.diversity(r["paraphrase"] for r in corpus if where.items() <= r.items()).ngram_distance

    groups = [distance(intent=f"group{n}") for n in range(2)]
    assert [row["ngram_distance"] for row in found["groups"]] == pytest.approx(groups)
    assert found["overall"]["ngram_distance"] == pytest.approx(sum(groups) / 2)
    rounds = [sum(distance(intent=f"group{n}", round=number) for n in range(2)) / 2 for number in (1, 2)]
    assert [row["ngram_distance"] for row in found["rounds"]] == pytest.approx(rounds)
    page = signed_in().get("/admin/campaigns/study/").text
    assert f"{groups[1]:.3f}" in page and "only at equal sizes" in page and "Grammatical" not in page
    asked = describing.ask_for_study(researcher(), campaign)
    errands.run_next()
    asked.refresh_from_db()
    assert asked.result["diversity"] == found
    monkeypatch.setattr(figures, "_MOST_MEASURED", 4)
    assert "a sample of 4 of 10 paraphrases" in signed_in().get("/admin/campaigns/study/").text


def test_a_default_campaign_has_its_diversity_and_no_word_of_slots():
    campaign = worked_campaign(1)
    files = files_of(campaign)
    assert "## Diversity" in files["README.md"]
    assert "slots" not in str(files) + download("campaign.json").decode() + download("corpus.csv").decode()
    assert json.loads(files["report.json"])["diversity"]["overall"]["texts"] == len(lines())


def test_markup_and_settings_survive_a_launch_a_clone_and_a_campaign_file():
    seed = {"text": "wake me at [time : five am] [date : today]", "intent": "alarm"}
    draft([seed], slots="massive", taboo_words=3)
    before = api_client().get(f"{API}sources/").json()["results"]
    assert before[0]["text"] == "wake me at five am today" and [s["name"] for s in before[0]["slots"]] == [
        "time",
        "date",
    ]
    campaign = launch()
    assert api_client().get(f"{API}sources/").json()["results"] == [before[0] | {"split": "train"}]
    assert api_client().patch(API, {"slots": "none"}, format="json").status_code == 400
    loaded = campaign_file.load(io.BytesIO(download("campaign.json")), researcher())
    for copy in (loaded, clones.clone(campaign, researcher())):
        copy = lifecycle.launch(copy, None)
        assert (copy.taboo_words, copy.check_grammar, copy.group_column) == (3, False, "intent")
        assert copy.hits.get(kind="paraphrase").payload == campaign.hits.get(kind="paraphrase").payload


def test_broken_markup_and_an_unknown_column_are_named():
    texts = ["to [Rome](city", "to [city : Rome]", "to [Rome", "to Rome [sic]"]
    done = draft([{"text": text, "intent": "go"} for text in texts], group_column="intnet", **ALONE)
    assert [(line["line"], line["reason"][:13]) for line in done["skipped"]] == [
        (n, "Broken markup") for n in (1, 2, 3)
    ]
    assert "No source has the column “intnet”" in api_client().post(f"{API}launch/").json()["detail"]
    assert api_client().patch(API, {"context_columns": ["a", "a"]}, format="json").status_code == 400


def test_the_set_up_suggests_the_preset_and_fits_it_to_the_file():
    client = signed_in()
    table = "text,label\n" + "".join(f"play [song : number {n}],music\n" for n in range(5))
    values = {"name": "study", "language": "en", "task": "paraphrase", "file": file(table)}
    preview = client.post("/admin/new-campaign/", values).url
    assert "Treat them as utterances" in client.get(preview).text
    assert 'id="suggestion"' not in client.post(preview, {"adopt": "", "main_column": "label"}, follow=True).text
    client.post(preview, {"import": ""})
    for step in ("instructions/", "gold-and-pay/", "launch/", "preview/paraphrase/", "preview/equivalence/"):
        assert client.get(SETUP + step).status_code == 200
    client.post(f"{SETUP}settings/", filled(client, f"{SETUP}settings/", publish_columns="label\r\n", taboo_words=2))
    campaign = launch()
    assert (campaign.slots, campaign.context_columns, campaign.taboo_words) == ("massive", ["label"], 2)
    assert campaign.chains.count() == 5 and campaign.texts["paraphrase_question"] == "Ask for the same in another way"


def test_rest_advises_the_preset_for_short_texts():
    done = draft([{"text": f"turn on lamp {n}"} for n in range(5)], preset=None)
    assert done["added"] == 0 and "“utterances”" in done["advice"]
