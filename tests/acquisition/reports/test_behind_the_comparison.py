"""A system's difference from the crowd, the texts behind each cell, and rulings on a machine's text."""

import html
import random
import re
from statistics import fmean

import pytest

from acquisition import reports
from acquisition.campaigns import machine_chains
from scoring.intervals import difference_over_sources, mean_interval
from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.conftest import chat  # noqa: F401
from tests.acquisition.release.recomputed import table_on_page, words
from tests.acquisition.reports.test_published_figures import catch_up, do, finished, page
from tests.acquisition.steering.scenes import fresh
from tests.support import chat as stand_in
from tests.support.campaigns import api_client, assert_verified, make_campaign
from tests.support.crowd import sentence
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def rule(text, answer):
    given = {"kind": "equivalence", "answer": answer}
    found = api_client().post(f"{h.API}paraphrases/{text.pk}/ruling/", given, format="json")
    assert found.status_code == 200
    return found.json()


def test_with_one_text_a_source_a_difference_has_the_paired_t_interval():
    chance = random.Random(0)
    one, other = ({n: (chance.random(), 1) for n in sources} for sources in (range(12), range(3, 20)))
    paired = mean_interval(one[n][0] - other[n][0] for n in range(3, 12))
    assert difference_over_sources([one], [other]) == pytest.approx(paired)
    assert difference_over_sources([one], [{}]) is None


def test_differences_are_on_shared_sources_and_each_cell_leads_to_its_texts():
    campaign = finished(4)
    texts = [
        (sentence(n % 3), f"Text {n} is {'bad' if n < 2 else 'fine'} on the old bridge.", "Pivot") for n in range(6)
    ]
    h.upload([*texts, (sentence(0), "", "Pivot"), (sentence(1), sentence(1), "Pivot")])
    do(campaign, lambda kind, text: kind == "grammaticality" or "bad" not in text)

    rows, (people, system) = h.rows(), reports.report(fresh(campaign))["systems"]
    shared = {row["source_id"] for row in rows if row["system"]}
    theirs, ours = (
        fmean(r["pinc"] for r in rows if r["system"] == name and r["status"] == "accepted" and r["source_id"] in shared)
        for name in ("Pivot", None)
    )
    found = system["difference"]
    assert people["difference"] is None and found["sources"] == 3
    assert [found[name]["mean"] for name in ("equivalent", "acceptance")] == pytest.approx([4 / 6 - 1, 4 / 8 - 1])
    assert found["rounds"][0]["pinc"]["mean"] == pytest.approx(theirs - ours, abs=1e-8)
    files, shown = h.release(), page()
    assert "| Equivalent, points | -33 (-100 to +38, n.s.) |" in files["README.md"]
    assert "Equivalent, points & $-$33 ($-$100 to +38, n.s.)" in files["paper/differences.tex"]

    def behind(label):
        row = re.search(rf'scope="row">{label}</th>(.*?)</tr>', shown.partition('id="systems"')[2], re.S)[1]
        return [signed_in().get(html.unescape(link)).text for link in re.findall(r'href="([^"]+)"', row)]

    table = table_on_page(shown)
    for label in ("Unusable", "Written", "Judged", "Accepted", "Found equivalent"):
        counts = [re.search(r'data-figure="texts">(\d+)', listed)[1] for listed in behind(label)]
        assert counts == [cell.split()[-1] for cell in table[label] if cell != "–"], label
    assert "Text 0 is bad" in behind("Equivalent, points")[0] and "Text 0 is bad" not in behind("PINC, round 1")[1]
    assert "No text." in behind("Unusable")[0]
    assert words(page(f"texts/?system={system['id']}&show=rejected")).count("is bad") == 2
    assert "Select a valid choice" in page(f"texts/?system={system['id'] + 1}")

    bad = machine_chains.sentences(campaign).get(text__startswith="Text 0")
    assert "Machines gain 1 accepted text" in page(f"paraphrases/{bad.pk}/ruling/")
    signed_in().post(f"{h.ADMIN}paraphrases/{bad.pk}/ruling/", {"kind": "equivalence", "answer": "yes"})
    assert table_on_page(page())["Ruled by a researcher"] == ["0", "1"] and fresh(bad).status == "accepted"
    assert "ruled on 1 of the systems' texts" in h.release()["paper/methods.tex"]
    undone = rule(bad, None)
    assert (undone["status"], undone["source_id"]) == ("not_equivalent", bad.chain.original_id)
    assert reports.report(fresh(campaign))["systems"][1] == system
    make_campaign(slug="other")
    elsewhere = f"/api/v1/campaigns/other/paraphrases/{bad.pk}/ruling/"
    assert api_client().post(elsewhere, {"kind": "equivalence", "answer": True}).status_code == 404


@pytest.mark.parametrize("dropped", [False, True])
def test_a_ruling_takes_a_writers_chain_on_unless_it_was_dropped(chat, dropped):  # noqa: F811
    campaign = make_campaign(1, preset="pilot", rounds=2, paraphrases_per_input=1)
    chat.script.append(stand_in.completion("Since 1850 the", "length"))
    writer = h.add_writer(chat)
    catch_up(campaign)
    h.work_alone(campaign, lambda texts: "no" if stand_in.MARK in texts.get("b", "") else "yes")
    chain = writer.chains.get()
    assert (chain.end, fresh(campaign).state) == ("no_survivor", "finished")
    assert "The reply was cut off." in page(f"texts/?system={writer.pk}&show=unusable")
    if dropped:
        api_client().delete(f"{h.API}writers/{writer.pk}/")

    text = chain.sentences.filter(status="not_equivalent").first()
    asked = {"action": "ruling", "paraphrase": text.pk, "kind": "equivalence", "answer": "true"}
    foreseen = api_client().get(h.API + "effects/", asked).json()
    assert (foreseen["machine_accepted"], foreseen["machine_texts"], foreseen["gained"]) == (1, not dropped, 0)
    assert rule(text, True)["advanced"] == foreseen["runs_again"] == (not dropped)
    assert fresh(campaign).state == ("finished" if dropped else "running")
    if not dropped:
        h.work_alone(fresh(campaign))
    assert (fresh(chain).end, fresh(campaign).state) == ("no_survivor" if dropped else "finished", "finished")
    assert rule(text, None)["status"] == "not_equivalent"
    assert_verified()
