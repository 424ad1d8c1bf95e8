"""A source's split is drawn once and kept."""

import importlib
import json
from collections import Counter
from pathlib import Path

import pytest
from django.apps import apps
from hypothesis import given
from hypothesis import strategies as st

from acquisition.campaigns import sources, splits
from acquisition.models import Chain
from acquisition.reading import ReadError, SourceRow
from acquisition.setup import campaign_file, clones
from acquisition.studies import lifecycle
from tests.acquisition.campaigns.utterances.helpers import ALONE, jsonl, lines, running, written
from tests.acquisition.exports.stored_campaigns import stored_campaign
from tests.acquisition.machines import helpers as machines
from tests.acquisition.release.releases import files_of, rows, worked_campaign
from tests.acquisition.setup.helpers import API, file
from tests.support.campaigns import add_sources, api_client, make_campaign, researcher
from tests.support.crowd import sentence


def stored(campaign):
    return list(campaign.chains.order_by("id").values_list("split", flat=True))


def released(campaign):
    return {row["source_id"]: row["split"] for row in rows(files_of(campaign), "paraphrases.jsonl")}


def shares(count):
    tenth = max(1, round(count / 10)) if count >= 3 else 0
    return Counter(train=count - 2 * tenth, dev=tenth, test=tenth)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=8))
def test_however_sources_arrive_the_shares_are_met_and_nothing_moves(arrivals):
    drawn, texts = {}, []
    for count in arrivals:
        texts += map(str, range(len(texts), len(texts) + count))
        new = splits._fill(texts, drawn)
        assert new.keys().isdisjoint(drawn)
        drawn |= new
        if len(texts) == 3 and count == 1:  # one new source fills one place
            assert Counter(drawn.values()) == Counter(train=2, test=1)
        else:
            assert shares(len(texts))["train"] <= Counter(drawn.values())["train"] <= shares(len(texts))["train"] + 1
            assert count == 1 or Counter(drawn.values()) == shares(len(texts))


def test_the_sources_that_an_early_close_reached_have_their_shares(db):
    drawn = stored(make_campaign(200, preset="pilot"))
    for reached in range(10, 201, 10):
        found = Counter(drawn[:reached])
        assert abs(found["test"] - reached / 10) <= 1 and abs(found["dev"] - reached / 10) <= 1
        assert len(found) == 3


def test_adding_ending_and_closing_move_no_source(db):
    campaign = worked_campaign(12, tasks=9, rounds=1, paraphrases_per_input=1)
    before, first = stored(campaign), released(campaign)
    assert len(first) >= 3 and {row["source_id"]: row["split"] for row in lines("corpus.jsonl?include=all")} == first
    add_sources(campaign, map(sentence, range(12, 60)))
    assert released(campaign) == first
    for chain in campaign.chains.filter(split="test", end=""):
        assert api_client().post(f"{API}sources/{chain.pk}/end/").status_code == 200
    campaign = lifecycle.close(campaign, None)
    assert released(campaign) == first
    assert stored(campaign)[:12] == before and Counter(stored(campaign)) == shares(60)


def test_each_group_has_its_shares_and_a_new_group_draws_its_own(db):
    def seeds(name, count):
        return [{"text": f"ask {name} about thing{n}", "intent": name} for n in range(count)]

    campaign = running(seeds("a", 4) + seeds("b", 20) + seeds("c", 2), **ALONE)
    before = stored(campaign)
    assert api_client().post(f"{API}sources/", {"file": jsonl(seeds("d", 3))}).json()["added"] == 3
    written(campaign, lambda shown: f"please {shown['input']}")
    found = {name: Counter(row["split"] for row in lines() if row["intent"] == name) for name in "abcd"}
    assert found == {"a": shares(4), "b": shares(20), "c": shares(2), "d": shares(3)}
    assert stored(campaign)[:26] == before


def test_a_repeated_source_takes_the_split_of_the_first_even_in_another_group(db):
    campaign = make_campaign(10, preset="pilot")
    campaign.group_column = "intent"
    campaign.save(update_fields=["group_column"])
    campaign.chains.filter(split="test").update(key="0" * 32)  # as a release with another rule for signs stored it
    again = [SourceRow(n, sentence(n), "again", {"intent": "other"}) for n in reversed(range(10))]
    sources.add(campaign, sources.screen(campaign, again, keep_duplicates=True), None)
    assert stored(campaign)[10:] == stored(campaign)[9::-1]


def test_a_clone_and_a_campaign_file_keep_the_splits_and_a_draft_has_none(db):
    campaign = make_campaign(5, preset="pilot")
    add_sources(campaign, map(sentence, range(5, 30)))
    saved = b"".join(campaign_file.save(campaign))
    for copy in (clones.clone(campaign, researcher()), campaign_file.load(file(saved), researcher())):
        add_sources(copy, map(sentence, range(30, 50)))
        assert stored(copy) == stored(campaign) + [""] * 20
        lifecycle.launch(copy, None)
        assert stored(copy)[:30] == stored(campaign) and Counter(stored(copy)) == shares(50)
    with pytest.raises(ReadError, match="sources.0.split"):
        campaign_file.load(file(saved.replace(b'"train"', b'"eval"')), researcher())


def test_a_machines_text_is_in_the_split_of_its_source(db):
    campaign = make_campaign(3, preset="pilot", rounds=1, paraphrases_per_input=1, launch=False)
    assert machines.upload(machines.candidates(3)).status_code == 200
    machines.work_alone(lifecycle.launch(campaign, None))
    expected = set(campaign.chains.values_list("id", "split"))
    in_corpus = [row for row in machines.rows() if row["origin"] == "machine"]
    for found in (in_corpus, rows(files_of(machines.study()), "machines/paraphrases.jsonl")):
        assert {(row["source_id"], row["split"]) for row in found} == expected


def test_the_migration_stores_the_splits_that_release_db2cfcb_gave(db):
    """That release's own code made the file from the same seeds. In it, a dot is train."""
    expected = json.loads((Path(__file__).parent / "splits_of_db2cfcb.json").read_text())
    campaigns, draft = [stored_campaign(int(seed)) for seed in expected], make_campaign(3, launch=False)
    importlib.import_module("acquisition.migrations.0011_sources_keep_their_split").store(apps, None)
    letters = {Chain.Split.TRAIN: ".", Chain.Split.DEV: "d", Chain.Split.TEST: "t"}
    assert ["".join(letters[split] for split in stored(each)) for each in campaigns] == list(expected.values())
    assert stored(draft) == [""] * 3
