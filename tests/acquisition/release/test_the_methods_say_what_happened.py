import json

import pytest

from acquisition import reports
from acquisition.background import work
from acquisition.release.versions import msrp_line
from acquisition.steering import exclusions, rulings
from acquisition.studies import lifecycle
from tests.acquisition.release.claims import Release
from tests.acquisition.release.releases import awkward_campaign, files_of, worked_campaign
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase
from tests.acquisition.steering.test_no_verdict_is_lost_in_silence import judged_in_two_rounds
from tests.support.campaigns import NO_GOLD, make_campaign
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def methods(campaign):
    """The paragraph, once each of its sentences has been checked against the release's rows."""
    release = Release(files_of(campaign), fresh(campaign))
    release.check()
    return release.text


def rule_on(campaign, worker, move):
    exclusions.rule(campaign, worker, move, None)
    work.drain()


def two_of_seventeen():
    campaign = make_campaign(17, rounds=1, paraphrases_per_input=1, max_votes=1, **NO_GOLD)
    writer, judge = join(campaign), join(campaign)
    for worker, value in [(writer, "One."), (judge, "Two.")]:
        answer(worker, value)
    for sentence in campaign.sentences.all():
        for kind in ("grammaticality", "equivalence"):
            rulings.rule(campaign, sentence, kind, True, None)
    return campaign


def test_closing_early_is_said_and_leaves_the_progress_where_it_was():
    campaign = two_of_seventeen()
    progress = reports.report(campaign)["progress"]
    campaign = lifecycle.close(campaign, None)
    text = methods(campaign)
    assert text.startswith(
        "Collection was closed early, which cut short 15 of 17 chains; 15 sources got no paraphrase."
    )
    assert "Workers rewrote 2 of 17 source sentences" in text and "We started from" not in text
    assert reports.report(campaign)["progress"] == progress == pytest.approx(2 / 17)
    client = signed_in()
    dashboard = client.get("/admin/campaigns/study/").text
    assert 'data-figure="progress">11%<' in dashboard and "closed early" in dashboard
    assert "closed early" in client.get("/admin/campaigns/study/corpus/").text


def test_a_train_split_without_a_labelled_pair_is_said():
    campaign = two_of_seventeen()
    campaign.chains.filter(sentences__isnull=False).update(split="test")
    assert "The train split is empty" in files_of(campaign)["README.md"]
    assert "The train split is empty" in files_of(lifecycle.close(campaign, None))["README.md"]


def test_votes_beyond_the_maximum_are_counted_and_so_is_the_researchers_hand():
    campaign, _ = one_paraphrase([True] * 3, [True] * 3, vote_lead=None)
    judge = campaign.workers.latest("id")
    rule_on(campaign, judge, "exclude")
    newcomer = join(campaign)
    for _ in range(2):
        answer(newcomer, True)
    text = methods(campaign)
    assert "A researcher excluded 1 worker by hand." in text and "gold rule" not in text
    rule_on(campaign, judge, "reinstate")
    text = methods(campaign)
    assert "2 questions have more than 3 counted votes, up to 4." in text and "3 votes decided" not in text
    assert "A researcher reinstated 1 worker by hand." in text


def test_a_ruling_after_the_selection_is_said_to_depart_from_the_rule():
    campaign = make_campaign(1, rounds=2, paraphrases_per_input=1, max_votes=1, **NO_GOLD)
    answer(join(campaign), "One.")
    judge = join(campaign)
    for _ in range(2):
        answer(judge, True)
    assert "the valid paraphrase with the highest PINC from the source advanced" in methods(campaign)
    rulings.rule(campaign, campaign.sentences.get(), "equivalence", False, None)
    text = methods(campaign)
    assert "depart from this rule in 1 of the 1 chain that went on" in text and "advanced to the next" not in text


def test_a_round_added_to_a_paper_campaign_makes_two_judged_rounds():
    text = methods(judged_in_two_rounds()[0])
    assert "judged paraphrases of every round" in text and "We added round 2 after the launch." in text


def test_the_meaning_check_and_own_votes_are_counted_whatever_the_settings_are_now():
    campaign = worked_campaign(1, people=2, rounds=1, paraphrases_per_input=1)
    campaign.sentences.update(meaning=0.1, flagged=True)
    own = campaign.sentences.get().worker.assignments.filter(state="submitted").count() - 1
    text = files_of(campaign)["paper/methods.tex"]
    assert "An entailment model scored 1 paraphrase and flagged 1." in text
    assert (f"Of the counted votes, {own} w" in text) == bool(own)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('=HYPERLINK("http://a.example")', '\'=HYPERLINK("http://a.example")'),
        ('"=1+1"', '\'"=1+1"'),
        *((f" \t{start}1", f"'{start}1") for start in "=+-@＝"),
        ("1+1=2", "1+1=2"),
        ('"Yes," she said', '"Yes," she said'),
    ],
)
def test_no_cell_of_the_msrp_layout_runs_as_a_formula(text, cell):
    line = msrp_line({"label": 1, "source_id": 2, "id": 3, "source": text, "paraphrase": text})
    assert line.decode() == f"1\t2\t3\t{cell}\t{cell}\n"


def test_the_card_says_what_the_tsv_changes_and_the_jsonl_stays_exact():
    files = files_of(awkward_campaign())
    assert "\t'=SUM(A1)" in files["msrp/natural/train.tsv"]
    assert json.loads(files["pairs/natural/train.jsonl"].split("\n")[3])["paraphrase"].startswith("=SUM(A1)")
    assert "has an apostrophe in front" in files["README.md"]
