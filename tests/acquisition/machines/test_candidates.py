import io

import pytest

from acquisition.campaigns import machine_chains, sources
from acquisition.models.machines import Output
from acquisition.reading import SourceRow
from acquisition.setup import campaign_file, clones, launch_check
from acquisition.simulation import crowd
from acquisition.studies import lifecycle
from tests.acquisition.machines import helpers as h
from tests.support.campaigns import NO_GOLD, api_client, assert_verified, make_campaign, researcher
from tests.support.crowd import sentence
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def test_rows_are_matched_by_text_or_id_and_the_rest_are_listed_with_their_lines():
    campaign = make_campaign([], preset="pilot", launch=False, keep_numbers=True)
    sources.add(campaign, sources.screen(campaign, [SourceRow(n, sentence(n), f"s{n}", {}) for n in (7, 8)]), None)
    good = "Bridge 7 dates from 1850."
    rows = {
        (sentence(7).upper(), "", good, "A"): None,
        ("", "s7", f"=Yes, {good}", "A"): None,
        ("", "s7", good, "B"): None,
        ("", "s7", good, "A"): "already has this text",
        ("Another sentence.", "", good, "A"): "No source has this text",
        ("", "s9", good, "A"): "No source has this source_ref",
        (sentence(7), "s8", good, "A"): "another source_ref",
        ("", "s8", good, "A"): "must keep this",
        ("", "s7", sentence(7), "A"): "same words",
        ("", "s7", good, ""): "names no system",
        ("", "s7", f"Paraphrase: “{good}”", "B"): None,
        ("", "s7", "", "B"): "paraphrase is empty",
        ("", "s7", "#N/A", "B"): "spreadsheet's error",
    }
    header = ("source", "source_ref", "paraphrase", "system")
    done = h.upload(rows, header=header).json()
    reasons = {skip["line"]: skip["reason"] for skip in done["skipped"]}
    assert done["added"] == 4
    assert all(said in reasons[line] for line, said in enumerate(rows.values(), 2) if said)
    assert h.upload(rows, header=header).json()["added"] == 0
    assert "no column paraphrase" in str(h.upload([("a", "b")], header=("source", "system")).json())
    assert "ine 3" in str(h.upload([(sentence(7), good, "C"), (sentence(7), good, "x" * 61)]).json())
    assert [row["name"] for row in api_client().get(h.API + "candidates/").json()["results"]] == ["A", "B"]
    for left in (["A"], []):  # A has a failure on the second source
        sources.remove(campaign, [campaign.chains.earliest("id").pk], None)
        assert ([system.name for system in campaign.systems.all()], h.study().has_machines) == (left, bool(left))


def test_the_launch_check_counts_the_judging_and_its_figure_is_enough_as_a_budget(chat):
    campaign = make_campaign(3, launch=False, rounds=2, prices=h.PRICES, **NO_GOLD)
    alone = launch_check.check(campaign, researcher())
    h.add_writer(chat)
    h.upload(h.candidates(3))
    check = launch_check.check(h.study(), researcher())
    assert (check.machine_texts, check.tasks.low - alone.tasks.low) == (18, 18 * 4)
    assert chat.place in " ".join(check.warnings) and "18 machine-written texts" in " ".join(
        signed_in().get(h.ADMIN + "setup/launch/").text.split()
    )
    campaign = lifecycle.launch(lifecycle.update(h.study(), {"budget": check.cost.high}, None), None)
    assert crowd.simulate(campaign, crowd.Mix(careful=4)).state == "finished"
    assert h.study().spent == check.cost.low
    assert_verified()


def test_a_small_budget_buys_both_sides_of_some_sources_and_nothing_of_the_rest():
    make_campaign(5, preset="pilot", rounds=1, prices=h.PRICES, budget=2 * 140_000 + 10_000)
    h.upload(h.candidates(5))
    h.work_alone(h.study())
    assert h.study().reason == "budget"
    assert (
        sorted(row["source"] for row in h.rows() if row["status"] == "accepted")
        == [sentence(0)] * 3 + [sentence(1)] * 3
    )
    assert_verified()


def test_candidates_reopen_a_finished_campaign_and_all_are_judged():
    h.work_alone(make_campaign(1, preset="pilot", rounds=2, validate="best_first"))
    for rows in ([h.candidates(1)[0]], h.candidates(1)):
        assert h.study().state == "finished"
        assert h.upload(rows).json()["added"] == 1 and h.study().state == "running"
        h.work_alone(h.study())
    assert [row["status"] for row in h.rows() if row["system"]] == ["accepted"] * 2
    assert_verified()


def test_with_fresh_eyes_no_judge_of_a_machine_sees_a_source_whose_chain_goes_on():
    campaign = make_campaign(2, launch=False, rounds=2, independence="fresh_eyes", **NO_GOLD)
    h.upload(h.candidates(2))
    assert crowd.simulate(lifecycle.launch(campaign, None), crowd.Mix(careful=9)).state == "finished"
    for twin in machine_chains.chains(campaign):
        theirs, peoples = (campaign.assignments.filter(hit__topic=pk) for pk in (twin.pk, twin.original_id))
        assert theirs.earliest("id").pk > peoples.latest("id").pk
    assert api_client().post(h.API + "add-round/", {"number": 3, "crowd_size": 12}).json()["reopened"] == 0


def test_a_stalled_vote_on_a_candidate_can_be_decided():
    make_campaign(1, preset="pilot", rounds=1, max_votes=3, vote_lead=2)
    h.upload(h.candidates(1))
    h.work_alone(h.study())
    assert h.MARK in signed_in().get(h.ADMIN + "stalls/").text
    while waiting := api_client().get(h.API + "stalls/?waiting=true").json()["results"]:
        assert api_client().post(f"{h.API}stalls/{waiting[0]['id']}/decide/").json() == {"answer": True}
        h.work_alone(h.study())
    assert {row["status"] for row in h.rows()} == {"accepted"} and h.study().state == "finished"
    assert_verified()


def test_the_launch_sets_aside_what_lacks_a_value_that_was_asked_for_later():
    campaign = make_campaign(1, preset="pilot", launch=False)
    assert h.upload(h.candidates(1)).json()["added"] == 2
    lifecycle.launch(lifecycle.update(campaign, {"keep_numbers": True}, None), None)
    h.background()
    assert ["1850" in row["paraphrase"] for row in h.rows()] == [True]
    assert_verified()


def stored(campaign):
    return sorted(Output.objects.filter(system__campaign=campaign).values_list("system__name", "outcome", "text"))


def test_unusable_uploads_are_kept_once_and_travel_with_the_campaign():
    campaign = make_campaign([sentence(7)], preset="pilot", launch=False, keep_numbers=True)
    texts = ["", "", "#N/A", sentence(7), "An old bridge."]
    for _ in range(2):
        done = h.upload([(sentence(7), text, "A") for text in texts]).json()
        assert ["counts against" in skip["reason"] for skip in done["skipped"]] == [True] * 5
    expected = sorted(zip("AAAAA", ["empty"] * 3 + ["invalid"] * 2, texts, strict=True))
    assert stored(campaign) == expected
    assert stored(clones.clone(h.study(), researcher())) == expected
    assert stored(campaign_file.load(io.BytesIO(h.download("campaign.json")), researcher())) == expected
    lifecycle.launch(lifecycle.update(h.study(), {"keep_numbers": False}, None), None)
    assert [outcome for _, outcome, _ in stored(campaign)] == ["empty"] * 3 + ["invalid", "written"]
