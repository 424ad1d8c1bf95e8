"""Figures that were once published wrong, each with its right value."""

import itertools
import re

import pytest

from acquisition import reports
from acquisition.background import work
from acquisition.jobs import kinds
from acquisition.reports import pace, progress
from acquisition.steering import exclusions, rulings
from acquisition.studies import lifecycle
from hits.work import answering
from scoring.intervals import mean_interval, share_interval
from tests.acquisition.machines import helpers as h
from tests.acquisition.machines.conftest import chat  # noqa: F401
from tests.acquisition.release.recomputed import funnel_on, table_on_card, table_on_page, words
from tests.acquisition.release.releases import files_of
from tests.acquisition.steering.scenes import answer, fresh, join, one_paraphrase
from tests.support import chat as stand_in
from tests.support.campaigns import NO_GOLD, add_sources, make_campaign
from tests.support.crowd import sentence
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
_numbers = itertools.count()


def page(tab=""):
    return signed_in().get(h.ADMIN + tab).text


def catch_up(campaign):
    campaign.changes.update(due_at=campaign.created_at)  # machines' chains would open over the next moments
    work.drain()


def do(campaign, vote=lambda kind, text: True, tasks=1000):
    """One newcomer works. Where `vote` gives None, they skip."""
    worker = join(fresh(campaign))
    catch_up(campaign)
    while tasks and (task := answering.ask(worker)):
        if task.hit.kind == "paraphrase":
            answering.submit(task, {"text": f"Put another way, span {next(_numbers)} is old."})
        elif (given := vote(task.hit.kind, task.shown.get("b", task.shown["a"]))) is None:
            answering.skip(task)
        else:
            answering.submit(task, {"answer": given})
        work.drain()
        tasks -= 1
    return worker


def finished(sources=2, **values):
    campaign = make_campaign(sources, preset="pilot", rounds=1, **values)
    do(campaign)
    return campaign


def system(campaign):
    return reports.report(fresh(campaign))["systems"][1]


@pytest.mark.parametrize("end", ["running", "closed", "dropped"])
def test_11_of_14_grammatical_is_79_percent_while_meaning_is_undecided(end):
    campaign = finished()
    h.upload([(sentence(n % 2), f"Text {n} is {'bad' if n < 3 else 'fine'} on bridges.", "Pivot") for n in range(14)])

    def vote(kind, text):
        return "bad" not in text if kind == "grammaticality" else text.startswith(("Text 3", "Text 4")) or None

    do(campaign, vote)
    if end == "closed":
        lifecycle.close(fresh(campaign), None)
    if end == "dropped":
        h.api_client().delete(f"{h.API}candidates/{campaign.systems.get().pk}/")
    catch_up(campaign)

    found = system(campaign)
    assert [found[name]["mean"] for name in ("grammatical", "equivalent", "acceptance")] == pytest.approx(
        [11 / 14, 1, 11 / 14]
    )
    table = table_on_card(files_of(fresh(campaign))["README.md"])
    assert table["Grammatical, %"][1].startswith("79 (") and table["Found grammatical"][1] == "11 of 14"
    assert (table["Undecided"][1], table["Judged"][1], table["Found equivalent"][1]) == ("9", "5", "2 of 2")


def test_one_source_has_no_interval_and_four_passes_have_a_wide_one():
    campaign = finished(1)
    h.upload(h.candidates(1))
    do(campaign)
    assert not re.search(r"\d–\d", words(page()))
    assert reports.report(fresh(campaign))["rounds"][0]["intervals"]["pinc"] is None

    add_sources(fresh(campaign), [sentence(1)])
    h.upload(h.candidates(2)[2:])
    do(campaign)
    assert table_on_page(page())["Grammatical, %"][1] == "100 (34–100)"


def test_unusable_and_repeated_outputs_count_against_a_system(chat):  # noqa: F811
    campaign = finished()
    good = h.candidates(2, "Good")[::2]
    poor = [(source, text, "Poor") for source, text, _ in good]
    h.upload([*good, *poor, (sentence(0), "", "Poor"), (sentence(1), sentence(1), "Poor"), (sentence(0), "", "Mute")])
    h.upload([(sentence(0), poor[0][1].upper(), "Poor")])
    chat.script.append(stand_in.completion("Since 1850 the", "length"))
    h.add_writer(chat)
    catch_up(campaign)
    h.background()
    do(campaign)

    table = table_on_page(page())
    assert table["Unusable"] == ["–", "0", "2", "1", "1"] and table["Duplicates"] == ["0", "0", "1", "0", "0"]
    assert [cell.split()[0] for cell in table["Accepted, % of outputs"]] == ["100", "100", "40", "0", "67"]
    assert "We counted 4 further outputs against them" in files_of(fresh(campaign))["paper/methods.tex"]


def test_a_late_system_takes_progress_back_and_a_close_that_cuts_it_short_is_disclosed():
    campaign = finished()
    h.upload(h.candidates(2))
    catch_up(campaign)
    report = reports.report(fresh(campaign))
    assert (report["progress"], progress.count(fresh(campaign))["percent"]) == (0.5, 50)
    assert pace.time_left(fresh(campaign), report)["tasks"] == 8
    assert "people 100%, machines 0%" in words(page())

    lifecycle.close(fresh(campaign), None)
    files = files_of(fresh(campaign))
    said = "Closing early cut short 2 of 2 chains of the systems compared, and left 4 of their 4 texts unjudged."
    assert said in files["README.md"] and said in files["paper/methods.tex"]
    assert "Chains of Pivot cut short by closing: 2 of 2." in files["paper/comparison.tex"]
    assert "50% closed early, with 2 of 4 chains cut short" in words(page())


def test_money_and_uncounted_votes_add_up_with_machines(chat):  # noqa: F811
    campaign = finished(prices=h.PRICES)
    h.add_writer(chat, input_price="100", output_price="500")  # 0.02 a call
    catch_up(campaign)
    h.background()
    exclusions.rule(fresh(campaign), do(campaign), "exclude", None)
    do(campaign)

    shown = words(page())
    assert "0.080 USD 0.32 spent 0.16 on the corpus, and 0.16 on machines" in shown
    assert table_on_page(page())["Cost, USD"] == ["0.16", "0.16"]
    said = "We did not count 4 votes by excluded workers, of which 4 were on systems' texts."
    assert said in files_of(fresh(campaign))["paper/methods.tex"]


def test_the_funnel_adds_up_when_a_text_is_rejected_before_its_grammar_is_judged():
    campaign, text = one_paraphrase()
    rulings.rule(campaign, text, "equivalence", False, None)
    work.drain()
    assert funnel_on(page()) == [(1, 0), (1, 0), (0, 1), (0, 0), (0, 0)]
    assert "1 with no verdict on grammar, of which 1 not equivalent" in words(page())


@pytest.mark.parametrize(
    ("lead", "most", "alpha"), [(2, 5, 4 / 9), (2, 3, 4 / 9), (None, 3, 4 / 9), (3, 5, 4 / 9), (1, 3, None)]
)
def test_the_same_judges_give_the_same_alpha_under_any_rule(lead, most, alpha):
    opinions = {"First": "yyyyy", "Second": "nnnnn", "Third": "ynnyn"}
    campaign = make_campaign(1, rounds=1, paraphrases_per_input=3, vote_lead=lead, max_votes=most, **NO_GOLD)
    for name in opinions:
        worker = join(campaign)
        while (task := answering.ask(worker)).hit.kind != "paraphrase":
            answering.skip(task)
        answer(worker, f"{name} way to say that the bridge is old.")
    for seat in range(most):
        do(campaign, lambda kind, text, seat=seat: opinions[text.split()[0]][seat] == "y", tasks=6)
    assert reports.report(fresh(campaign))["agreement"]["grammaticality"]["alpha"] == pytest.approx(alpha)


def test_a_jobs_intervals_are_over_sources():
    def results(values, **row):
        return [{"source": source, "annotations": [], **row, **value} for source, value in values for _ in range(5)]

    audit = kinds.audit.figures(results([("a", {"label": 1}), ("b", {"label": 1})]))["faulty"]
    assert (audit["n"], audit["high"]) == (10, share_interval(0, 2).high)
    choices = kinds.comparison.figures(results([("a", {"preferred": "other"})]))["preferred"]
    assert (choices["share"], choices["low"], choices["high"]) == (0, None, None)
    rated = results(
        [("a", {"mean": 5}), ("b", {"mean": 5.5}), ("c", {"mean": 6})], fluency=None, clarity=None, system=""
    )
    meaning = kinds.rating.KIND.figures(rated)["meaning"]
    assert (meaning["mean"], meaning["low"], meaning["high"]) == pytest.approx(mean_interval([5, 5.5, 6]))
