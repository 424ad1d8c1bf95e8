from collections import Counter
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

import scoring
from acquisition.background import work
from acquisition.campaigns import reconciling
from acquisition.models import Sentence
from hits import changes
from hits.db.locking import locked
from hits.models import Change, Worker
from hits.trust import standing
from hits.work import answering, joining
from scoring import meaning
from tests.support.campaigns import NO_GOLD, Person, assert_verified, make_campaign

pytestmark = pytest.mark.django_db
SOURCE = "one two three four five six"
NEAR, FAR = "one two three four five nine", "one two seven eight nine ten"


def campaign_on(source=SOURCE, **values):
    return make_campaign([source], **({"min_words": 0, "self_contained": False} | NO_GOLD | values))


def run(campaign, write, judge=lambda kind, text, votes: True, people=7):
    """`write(input, n)` gives the nth rewrite of an input, and `judge` a vote given how many there are."""
    workers = [joining.join(campaign, f"person {n}") for n in range(people)]
    asked, busy = Counter(), True
    while busy:
        busy = False
        for worker in workers:
            if task := answering.ask(worker):
                busy, kind, shown = True, task.hit.kind, task.hit.payload
                text = shown.get("input") or shown.get("b") or shown["a"]
                n = asked[kind, text]
                asked[kind, text] += 1
                answer = {"text": write(text, n)} if kind == "paraphrase" else {"answer": judge(kind, text, n)}
                answering.submit(task, answer)
                work.drain()
    campaign.refresh_from_db()
    return asked


def scripted(script):
    return lambda text, n: script[text][n] if text in script else f"{text} more{n}"


def statuses(campaign, number=1):
    return dict(campaign.sentences.filter(round=number).values_list("text", "status"))


def advanced(campaign):
    return list(campaign.sentences.filter(advanced=True).order_by("round").values_list("text", flat=True))


def exclude(worker):
    with locked(worker.pool_id) as pool:
        worker = Worker.objects.get(pk=worker.pk)
        worker.ruling = False
        standing.review(pool, worker)
    work.drain()


@pytest.mark.parametrize("order", [[NEAR, FAR], [FAR, NEAR]])
def test_the_most_divergent_valid_paraphrase_advances_whichever_came_first(order):
    campaign = campaign_on(rounds=2)
    run(campaign, scripted({SOURCE: order}))
    assert advanced(campaign) == [FAR] and campaign.state == "finished"


@pytest.mark.parametrize("order", [["b c d", "a c d"], ["a c d", "b c d"]])
def test_a_tie_is_broken_by_the_text(order):
    campaign = campaign_on(rounds=2)
    run(campaign, scripted({SOURCE: order}))
    assert advanced(campaign) == ["a c d"]


@pytest.mark.parametrize(
    ("failing", "status"), [("grammaticality", "ungrammatical"), ("equivalence", "not_equivalent")]
)
def test_an_invalid_paraphrase_never_advances_and_grammar_is_judged_first(failing, status):
    campaign = campaign_on(rounds=2)
    asked = run(campaign, scripted({SOURCE: [NEAR, FAR]}), lambda kind, text, n: (kind, text) != (failing, FAR))
    assert statuses(campaign) == {NEAR: "accepted", FAR: status} and advanced(campaign) == [NEAR]
    assert asked["equivalence", FAR] == (2 if failing == "equivalence" else 0)


@pytest.mark.parametrize(("measure_from", "winner"), [("source", "p q seven eight nine ten"), ("parent", NEAR + " x")])
def test_divergence_is_measured_from_the_source_or_the_parent(measure_from, winner):
    campaign = campaign_on(measure_from=measure_from)
    run(campaign, scripted({SOURCE: [NEAR, FAR], FAR: ["p q seven eight nine ten", NEAR + " x"]}))
    assert advanced(campaign) == [FAR, winner]
    assert campaign.sentences.get(text=winner).pinc == scoring.divergence(SOURCE, winner).pinc


@pytest.mark.parametrize(("metric", "winner"), [("pinc", NEAR), ("bleu", "one two"), ("lesk", "one two")])
def test_each_metric_can_choose(metric, winner):
    campaign = campaign_on(rounds=2, metric=metric)
    run(campaign, scripted({SOURCE: [NEAR, "one two"]}))
    assert advanced(campaign) == [winner]


@pytest.mark.parametrize(
    ("lead", "votes", "status"),
    [(2, "yy", "accepted"), (2, "ynnn", "not_equivalent"), (2, "ynyny", "accepted"), (None, "yyynn", "accepted")],
)
def test_voting_stops_at_the_lead_or_the_maximum(lead, votes, status):
    campaign = campaign_on(rounds=1, vote_lead=lead)
    judge = lambda kind, text, n: (kind, text) != ("equivalence", FAR) or votes[n] == "y"  # noqa: E731
    assert run(campaign, scripted({SOURCE: [NEAR, FAR]}), judge)["equivalence", FAR] == len(votes)
    assert statuses(campaign)[FAR] == status


def test_a_text_equal_to_hidden_text_is_paid_marked_duplicate_and_not_judged():
    campaign = campaign_on(rounds=2, prices={"paraphrase": 1000})
    asked = run(campaign, scripted({SOURCE: [NEAR, FAR], FAR: [SOURCE.upper(), "new words"]}))
    assert statuses(campaign, 2) == {SOURCE.upper(): "duplicate", "new words": "accepted"}
    assert campaign.spent == 4000 and not asked["grammaticality", SOURCE.upper()]


def test_a_round_with_no_survivor_is_retried_once_and_then_the_chain_ends():
    campaign = campaign_on()
    run(campaign, scripted({}), lambda *_: False)
    assert list(statuses(campaign).values()) == ["ungrammatical"] * 4
    assert (campaign.chains.get().end, campaign.state) == ("no_survivor", "finished")


def test_a_hit_that_five_people_skip_ends_its_chain():
    campaign = campaign_on()
    for _ in range(5):
        Person(campaign).do(skip="1")
    assert campaign.chains.get().end == "skipped"
    assert_verified()


def test_a_hit_that_everyone_present_skips_is_given_up_after_a_leases_time():
    campaign = campaign_on(preset="pilot")
    Person(campaign).do(skip="1")
    work.sweep()
    assert not campaign.hits.get().given_up
    campaign.assignments.update(ended_at=timezone.now() - timedelta(minutes=11))
    work.sweep()
    work.sweep()
    assert campaign.chains.get().end == "skipped"


def test_a_flagged_paraphrase_ranks_behind_and_needs_one_more_vote(monkeypatch):
    class Model:
        signature = "a stand-in"

        def scores(self, pairs):
            return [0.1 if text == FAR else 0.9 for _, text in pairs]

    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setattr(meaning, "load", lambda name: Model())
    campaign = campaign_on(rounds=2, meaning_check=True)
    asked = run(campaign, scripted({SOURCE: [NEAR, FAR]}))
    assert statuses(campaign) == {NEAR: "accepted", FAR: "accepted"} and advanced(campaign) == [NEAR]
    assert (asked["equivalence", NEAR], asked["equivalence", FAR], asked["grammaticality", FAR]) == (2, 3, 2)


def test_a_model_that_cannot_load_holds_the_chain_back_and_says_why(monkeypatch, tmp_path):
    monkeypatch.setattr(meaning, "is_installed", lambda: True)
    monkeypatch.setenv("RETOLD_MEANING_MODEL", str(tmp_path))
    campaign, healthy = campaign_on(preset="pilot", meaning_check=True), campaign_on(preset="pilot", slug="healthy")
    Person(campaign).send(text=FAR)
    assert Person(healthy).do(text=FAR).kind == "grammaticality"
    change = Change.objects.get()
    assert change.failures == 1 and "MeaningUnavailable" in change.error and not campaign.sentences.exists()


def test_best_first_advances_the_same_paraphrases_with_at_least_thirty_percent_fewer_judgements():
    def outcome(validate):
        sources = [f"{SOURCE} s{n}" for n in range(10)]
        campaign = make_campaign(sources, slug=validate, validate=validate, min_words=0, **NO_GOLD)
        write = lambda text, n: " ".join([f"w{scoring.token_key(text)[: 4 + n]}"] * (n + 1) + text.split()[1:])  # noqa: E731
        asked = run(campaign, write, lambda kind, text, n: int(scoring.token_key(kind + text), 16) % 20 != 0)
        judged = sum(count for (kind, _), count in asked.items() if kind != "paraphrase")
        failed = campaign.sentences.filter(status__in=["ungrammatical", "not_equivalent"]).count()
        return sorted(advanced(campaign)), judged, failed

    (each, each_cost, failed), (best, best_cost, _) = outcome("each_round"), outcome("best_first")
    assert each == best and len(each) == 20 and failed >= 3
    assert best_cost <= 0.7 * each_cost


def test_late_distrust_withdraws_text_and_replaces_votes_but_descendants_and_pay_stay():
    campaign = campaign_on(rounds=2, prices={"paraphrase": 1000})
    run(campaign, scripted({SOURCE: [NEAR, FAR]}))
    author = campaign.sentences.get(text=FAR).worker
    exclude(author)
    campaign.refresh_from_db()
    assert campaign.state == "running" and campaign.sentences.filter(status="pending").exists()
    run(campaign, scripted({}))
    assert statuses(campaign)[FAR] == "withdrawn" and advanced(campaign) == [FAR]
    assert set(statuses(campaign, 2).values()) == {"accepted"}
    assert (campaign.state, campaign.spent, Worker.objects.get(pk=author.pk).earned) == ("finished", 4000, 1000)
    assert_verified()


def test_a_withdrawn_paraphrase_is_rewritten_while_its_round_is_open():
    campaign = campaign_on(rounds=1)
    first = Person(campaign)
    first.do(text="from someone who turned bad")
    exclude(first.worker)
    run(campaign, scripted({SOURCE: [NEAR, FAR]}))
    assert statuses(campaign) == {"from someone who turned bad": "withdrawn", NEAR: "accepted", FAR: "accepted"}


def test_judging_comes_before_writing_and_later_rounds_before_new_chains():
    person = Person(make_campaign(2, preset="pilot", rounds=2))
    person.do(text="first of the first")  # leases the other chain's first round before the background has run
    kinds = [person.do(text="first of the second").kind] + [person.do(answer="yes").kind for _ in range(4)]
    assert kinds == ["grammaticality"] * 2 + ["equivalence"] * 2 + ["paraphrase"]


def test_reconciling_again_changes_nothing():
    campaign = campaign_on()
    Person(campaign).do(text=FAR)

    def everything():
        return [list(rows.order_by("id").values()) for rows in (campaign.hits, campaign.sentences, campaign.chains)]

    before = everything()
    reconciling.reconcile(campaign, [campaign.chains.get().pk])
    assert everything() == before


def test_a_change_claimed_by_a_process_that_died_comes_back():
    campaign = campaign_on(preset="pilot")
    Person(campaign).send(text=FAR)
    assert changes.claim(10) and not changes.claim(10)
    Change.objects.update(due_at=Change.objects.get().due_at - changes.CLAIM)
    work.drain()
    assert campaign.sentences.count() == 1


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda c: Sentence.objects.update(status="ungrammatical"), "but the votes give"),
        (lambda c: Sentence.objects.update(text="edited"), "differ from the submitted answers"),
        (lambda c: c.hits.update(taken=0), "miscounts its taken seats"),
        (lambda c: c.assignments.update(cost=5), "spent money"),
        (lambda c: c.workers.update(trust="untrusted"), "trust that their record does not give"),
        (lambda c: c.hits.update(authors=list(c.workers.values_list("person", flat=True))), "their own text"),
    ],
)
def test_verify_names_what_is_broken(damage, named, capsys):
    campaign = campaign_on(rounds=1)
    run(campaign, scripted({}))
    assert_verified()
    damage(campaign)
    with pytest.raises(CommandError):
        call_command("verify")
    assert named in capsys.readouterr().out
