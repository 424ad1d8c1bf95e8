"""Whole campaigns, simulated through the real pages."""

import json
from collections import Counter, defaultdict

import pytest

from acquisition.campaigns import filters
from tests.support import crowd


def simulate(site, *options):
    done = site.command("simulate", "study", *options, timeout=600)
    assert done.returncode == 0 and "finished" in done.stdout, done.stdout + done.stderr
    crowd.assert_verified(site)
    return crowd.export(site)


def test_the_paper_preset_gives_2_4_and_8_texts_a_source_and_judges_the_last_8(site):
    crowd.launch(site, 20, preset="paper")
    rows = simulate(site)
    assert Counter((row["round"], row["status"]) for row in rows) == {
        (1, "unjudged"): 40,
        (2, "unjudged"): 80,
        (3, "accepted"): 160,
    }
    votes = Counter(vote["task"] for vote in crowd.export(site, "votes.jsonl"))
    assert votes == {row["id"]: 6 for row in rows if row["round"] == 3}


@pytest.mark.parametrize(("which", "part"), [("site", slice(20)), ("celery_site", slice(20, 40))])
def test_replayed_asset_rewrites_advance_by_highest_accepted_pinc(which, part, public_data, request, tmp_path):
    site = request.getfixturevalue(which)
    names = ["orig", *(f"simp.{n}" for n in range(10))]
    lines = zip(
        *((public_data / "asset" / f"asset.test.{name}").read_text().splitlines() for name in names), strict=True
    )
    usable = [
        line for line in lines if not filters.skip_reason(line[0], min_words=15, self_contained=True, language="en")
    ]
    pairs = [{"source": source, "paraphrase": text} for source, *texts in usable[part] for text in texts]
    (tmp_path / "replay.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    crowd.launch(site, [line[0] for line in usable[part]], guard_details=False)

    # Timing decides who gets which task. With one bad writer and no wrong vote, every round still has a survivor, and
    # nobody is excluded late, which would withdraw paraphrases that have advanced.
    rows = simulate(site, "--replay", tmp_path / "replay.jsonl", "--careful", 9, "--spoiling", 1, "--always-yes", 1)

    rounds = defaultdict(list)
    for row in rows:
        rounds[row["source_id"], row["round"]].append(row)
    assert len(rounds) == 60
    for (_, number), written in rounds.items():
        best = max(row["pinc"] for row in written if row["status"] == "accepted")
        assert [(row["status"], row["pinc"]) for row in written if row["advanced"]] == [("accepted", best)] * (
            number < 3
        )
    tops = [max(written, key=lambda row: row["pinc"]) for (_, number), written in rounds.items() if number < 3]
    assert any(row["status"] != "accepted" for row in tops)  # so PINC alone would have chosen otherwise
    human = {pair["paraphrase"] for pair in pairs}
    assert sum(row["paraphrase"] in human for row in rows) > 0.75 * len(rows)  # the rest are spoilt, or ASSET ran out
    assert {"ungrammatical", "not_equivalent"} <= {row["status"] for row in rows}
