import re
from datetime import timedelta

import pytest
from django.db.models import F

from acquisition.background import work
from acquisition.jobs import drawing, gold_units, pairs, reports
from acquisition.models import JobPair
from acquisition.setup import launch_check
from acquisition.steering import exclusions
from acquisition.studies import lifecycle
from tests.acquisition.admin.form_table import J, campaign, draft_job, job, judged
from tests.acquisition.admin.forms_by_hand import Tab
from tests.acquisition.admin.test_pages_say_what_is_so import words
from tests.support.campaigns import Person, assert_verified, make_campaign
from tests.support.jobs import as_file, make_job, pair_rows, results_of, work_through
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db


def gold_file(count=12):
    return as_file([row | {"answer": "yes" if n % 2 else "no"} for n, row in enumerate(pair_rows(count))])


def rate(page):
    written = {"first": "We saw two owls.", "text": "A pair of owls was seen."} if page.kind == "collecting" else {}
    return {"score": "7", **written}


def everybody_leaves():
    hour = timedelta(hours=1)
    job().workers.update(seen_at=F("seen_at") - hour)
    job().assignments.update(ended_at=F("ended_at") - hour)
    work.sweep()


@pytest.mark.parametrize(
    "button, entered",
    [("Upload pairs", {"file": as_file(pair_rows(3))}), ("Upload gold", {"gold-file": gold_file()}), ("Launch", {})],
)
def test_every_button_keeps_ticked_scales_typed_prices_and_texts(button, entered):
    draft_job()
    typed = {"fluency": "on", "rating": "0.02", "text-rating": "Rate well."}
    assert "out of date" not in Tab(signed_in(), J + "setup/").press(button, typed | entered, follow=True).text
    assert (job().scales, job().prices, job().texts["rating"]) == (["fluency"], {"rating": 20_000}, "Rate well.")
    assert job().state == ("running" if button == "Launch" else "draft")


def test_a_refused_value_stops_the_launch_and_keeps_the_rest_on_the_page():
    draft_job()
    tab = Tab(signed_in(), J + "setup/")
    shown = tab.press("Launch", {"fluency": "on", "fee": "33"}).text
    assert (job().state, job().fluency) == ("draft", False)
    Tab(tab.client, tab.address, shown).press("Launch", {"fee": "0.33"})
    assert (job().state, job().fluency) == ("running", True)


def test_a_stale_launch_keeps_both_sets_of_edits_and_says_so():
    draft_job()
    tab = Tab(signed_in(), J + "setup/")
    lifecycle.update(job(), {"raters": 9}, None)
    assert "launched with that change" in tab.press("Launch", {"fluency": "on"}, follow=True).text
    assert (job().state, job().fluency, job().raters) == ("running", True, 9)


def test_the_launch_check_gives_the_tasks_and_cost_that_the_job_then_takes():
    make_job(4, raters=2, collect=1, prices={"rating": 20_000, "collecting": 100_000}, launch=False)
    check = launch_check.check(job(), None)
    assert (check.smallest_crowd, check.tasks.high, check.cost.high) == (3, 11, 300_000)
    assert "with fewer than 3 the job cannot finish" in words(J + "setup/")
    study = lifecycle.launch(job(), None)
    for _ in range(3):
        work_through(study, rate)
    assert (job().state, job().assignments.count(), job().spent) == ("finished", 11, 300_000)


def test_uploading_gold_turns_it_on_with_a_probation_unless_that_is_unticked():
    draft_job()
    Tab(signed_in(), J + "setup/").press("Upload gold", {"gold-file": gold_file(4), "use_gold": None})
    assert "Gold is uploaded but off" in words(J + "setup/")
    Tab(signed_in(), J + "setup/").press("Upload gold", {"gold-file": gold_file(6)})
    assert (job().gold_min_seen, job().gold_rate, launch_check.check(job(), None).warnings) == (6, 0.15, [])


def test_both_launch_checks_warn_when_one_slip_would_exclude(settings):
    settings.BASE_URL = "https://retold.example.org"
    gold_units.upload(make_job(launch=False, gold_rate=0.2), gold_file(), "gold.jsonl", None)
    (warning,) = launch_check.check(job(), None).warnings
    assert "one early slip on gold excludes" in warning and "probation of 4 or more" in warning
    assert launch_check.check(make_campaign(launch=False, gold_min_seen=0), None).warnings == [warning]
    assert launch_check.check(lifecycle.update(job(), {"gold_min_seen": 4}, None), None).warnings == []


@pytest.mark.parametrize("values, people, answers", [({"rows": 1}, 2, 2), ({"rows": 0, "collect": 1}, 3, 2)])
def test_too_few_people_bring_a_notice_that_stays_and_a_way_to_finish(values, people, answers):
    study = make_job(raters=3, **values)
    assert "cannot be finished" not in words(J)
    for _ in range(people):
        work_through(study, rate)
    everybody_leaves()
    shown = words(J)
    assert "1 pair cannot be finished" in shown and f"at least {people + 1} people" in shown
    Tab(signed_in(), J).press("Settle for the answers in hand")
    work.drain()
    assert (job().state, [row["n"] for row in results_of(job())]) == ("finished", [answers])
    assert_verified()


def test_new_pairs_that_the_same_people_can_do_are_no_stall():
    work_through(make_job(raters=2), rate)
    everybody_leaves()
    pairs.upload(job(), as_file(pair_rows(2)), "pairs.jsonl", None)
    assert "cannot be finished" not in words(J)


def test_one_skip_does_not_keep_a_job_running():
    study = make_job(raters=2)
    first, second = Person(study), Person(study)
    first.do(score="7")  # and is told that someone else holds what is left
    second.do(skip="1")
    assert "cannot be finished" in words(J)
    everybody_leaves()
    work.drain()
    assert job().state == "finished"


def test_pairs_show_their_answers_and_a_rater_their_own():
    study = make_job(2, raters=2, fluency=True)
    kept = work_through(study, lambda page: {"score": "0", "fluency": "9", "phenomenon": "negation"}).worker
    excluded = work_through(study, rate).worker
    exclusions.rule(study, excluded, "exclude", None)
    shown = words(J + "pairs/")
    assert shown.count(f"{kept} Meaning 0, fluency 9 · Negation") == 2
    assert shown.count(f"{excluded} Meaning 7 does not count") == 2
    own = words(J + f"pairs/?worker={kept}")
    assert "Meaning 0" in own and "Meaning 7" not in own
    assert f"pairs/?worker={kept}" in signed_in().get(J + f"workers/{kept}/").text


def test_an_audit_shows_its_faults():
    work_through(make_job(kind="audit"), lambda page: {"answer": "no", "fault": "wrong_synonym"})
    assert "Wrong synonym" in words(J + "pairs/")


def test_a_comparison_shows_the_text_that_was_chosen_whichever_came_first():
    study = make_job(pair_rows(6, other="Something else."), kind="comparison")
    work_through(study, lambda page: {"answer": "yes" if page.texts["a"] == "Something else." else "no"})
    assert set(study.pairs.values_list("swapped", flat=True)) == {True, False}
    assert words(J + "pairs/").count("Prefers the other paraphrase") == 6


def test_an_alignment_is_drawn_with_its_words_marked():
    make_job([{"source": "😀 <b>Mia</b> fed it", "paraphrase": "Mia gave it food"}], kind="alignment", language="nl")
    spans = [
        {"id": "a", "level": "element", "side": "a", "ranges": [[13, 16]]},
        {"id": "b", "level": "element", "side": "b", "ranges": [[4, 8], [12, 16]]},
    ]
    JobPair.objects.update(
        imported={"i1": {"spans": spans, "links": [{"source": "a", "target": "b", "label": "sure"}]}}
    )
    assert "Links: 1 element" in words(J + "pairs/")
    markup = signed_in().get(J + f"pairs/{JobPair.objects.get().pk}/").text
    assert re.findall("<mark>(.*?)</mark>", markup) == ["fed", "gave", "food"]
    assert "😀 &lt;b&gt;Mia&lt;/b&gt; <mark>fed</mark> it" in markup


def test_progress_counts_the_pairs_that_are_still_to_be_written():
    study = make_job(0, collect=6)
    writer = Person(study)
    writer.send(**rate(writer.page))
    work.drain()
    Person(study).do(score="7")
    assert "1 of 6 pairs complete" in words(J) and "Not written yet: 5" in words(J)


def test_a_mean_says_how_many_pairs_it_rests_on():
    given = iter(["2", "4"])
    work_through(
        make_job(pair_rows(8, system="A"), fluency=True), lambda page: {"score": "7", "fluency": next(given, "")}
    )
    assert reports.report(job())["rating"]["systems"][0]["fluency"]["n"] == 2
    # Equal ratings give no interval, as it would have no width.
    assert re.search(r"A 8 7.00 3.00 \([^)]*\) from 2 pairs", words(J))


def test_a_system_uploaded_after_launch_is_shuffled_in():
    study = make_job(pair_rows(20, system="A"))
    pairs.upload(study, as_file(pair_rows(20, system="B")), "b.jsonl", None)
    work_through(study, rate)
    systems = dict(study.pairs.values_list("id", "system"))
    order = [systems[topic] for topic in study.assignments.order_by("id").values_list("hit__topic", flat=True)]
    assert len(order) == 40 and 5 <= order[:20].count("B") <= 15
    assert_verified()


def test_pairs_leave_a_draft_and_only_a_draft():
    judged()
    draft_job()
    drawing.draw(job(), campaign(), None, 0, None)
    first, _, drawn = job().pairs.order_by("id")
    tab = Tab(signed_in(), J + "pairs/")
    tab.press("Remove the ticked pairs", {"pair": [first.pk, drawn.pk]})
    assert (job().pairs.count(), job().drawn_from) == (1, None)
    lifecycle.launch(job(), None)
    assert "only from a draft" in tab.press("Remove all", follow=True).text and job().pairs.count() == 1
