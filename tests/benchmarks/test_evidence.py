import pytest

from benchmarks.evidence import data_folder, pipelines, votes
from benchmarks.evidence.meaning import auc, pick


def test_the_default_rule_beats_a_majority_of_three_on_real_votes_with_fewer_of_them(public_data):
    truth, ballots = votes.read_snow(public_data)
    trials = [votes.draw_trial(truth, ballots, seed) for seed in range(20)]
    ours, majority = (votes.mean_outcome(trials, rule) for rule in (votes.DEFAULT, votes.MAJORITY_OF_3))
    assert ours.accuracy > majority.accuracy
    assert ours.votes <= 0.85 * majority.votes


@pytest.mark.parametrize(("items", "untrusted"), [(100, {"wrong"}), (90, set())])
def test_a_trial_holds_gold_out_and_excludes_only_after_enough_of_it(items, untrusted):
    truth = {str(item): True for item in range(items)}
    trial = votes.draw_trial(truth, {item: [("right", True), ("wrong", False)] for item in truth}, seed=0)
    assert len(trial.ballots) == items * 9 // 10
    assert trial.untrusted == untrusted


def test_a_replay_skips_untrusted_workers_and_stops_at_the_verdict():
    ballots = {"decided": [("bad", False), ("a", True), ("b", True), ("c", False)], "tied": [("bad", True)]}
    trial = votes.Trial({"decided": True, "tied": True}, ballots, untrusted={"bad"})
    assert votes.replay(trial, votes.DEFAULT) == (0.5, 1)


def test_auc_counts_a_tie_as_half():
    assert auc([0.9, 0.5], [0.5, 0.1]) == 3.5 / 4


def test_a_flagged_rewrite_is_picked_only_when_all_are_flagged():
    source, near, far = "one two three", "one two four", "five six"
    assert pick(source, [near, far]) == far
    assert pick(source, [near, far], lambda pairs: [float(text == near) for _, text in pairs]) == near
    assert pick(source, [near, far], lambda pairs: [0.0]) == far


def test_missing_data_names_the_setting(monkeypatch, tmp_path):
    monkeypatch.setenv("RETOLD_TEST_DATA", str(tmp_path / "nowhere"))
    with pytest.raises(SystemExit, match="RETOLD_TEST_DATA"):
        data_folder()


@pytest.mark.django_db(transaction=True)
def test_pipelines_get_the_same_rewrites_and_differ_in_what_they_pay_for(monkeypatch):
    monkeypatch.setattr(pipelines, "PASSES", 1)
    monkeypatch.setattr(pipelines, "VOTE_IS_RIGHT", 1)
    words = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]
    rewrites = [" ".join([*words[:kept], "new"]) for kept in range(1, 10)]
    sample = pipelines.draw([(" ".join(words), rewrites), ("too few", ["one", "One!"] * 5)], size=2, seed=0)
    paper, default, best_first = (
        pipelines.run(pipelines.PIPELINES[name], sample, seed=0) for name in ("The paper's", "Default", "Best first")
    )
    # Rewrites, plus judged paraphrases times two questions times votes.
    assert (paper.tasks, default.tasks, best_first.tasks) == (6 + 4 * 2 * 3, 4 + 4 * 2 * 2, 4 + 2 * 2 * 2)
    assert default.pick_pinc == best_first.pick_pinc > default.pinc
