import pytest

from acquisition.background import work
from acquisition.troubles.listing import troubles
from hits.models import Worker
from hits.work import answering, joining
from tests.hits.work.timed_crowd import answer, blind, next_task, questions, run, virtual_clock
from tests.support.campaigns import NO_GOLD, api_client, assert_verified, make_campaign

pytestmark = pytest.mark.django_db
SMALL = {"rounds": 2, "paraphrases_per_input": 1, "vote_lead": 1, "max_votes": 1, "check_grammar": False, **NO_GOLD}


def do(worker):
    answer(task := next_task(worker))
    work.drain()
    return task


def at_round_two(campaign):
    """The writer of round 1, and its judge."""
    writer = joining.join(campaign, "writer")
    do(writer)
    judge = joining.join(campaign, "judge")
    do(judge)
    return writer, judge


def test_a_later_round_is_kept_for_someone_blind_but_not_for_over_half_a_minute():
    campaign = make_campaign(1, **SMALL)
    with virtual_clock() as clock:
        _, judge = at_round_two(campaign)
        newcomer = joining.join(campaign, "newcomer")
        answering.leave(newcomer)
        Worker.objects.filter(pk=newcomer.pk).update(left_at=None, wait="")  # here, and has not asked yet
        for clock.seconds in (0, 29):
            assert answering.ask(judge) is None
        assert Worker.objects.get(pk=judge.pk).wait == "busy"
        clock.seconds = 30
        assert answering.ask(judge).saw_source is True


@pytest.mark.parametrize("gone", ["left", "silent", "stopped"])
def test_it_gives_way_at_once_when_nobody_here_can_write_blind(gone):
    campaign = make_campaign(1, **SMALL)
    with virtual_clock() as clock:
        _, judge = at_round_two(campaign)
        newcomer = joining.join(campaign, "newcomer")
        assert answering.ask(newcomer).saw_source is False
        answering.leave(newcomer)
        if gone != "left":
            Worker.objects.filter(pk=newcomer.pk).update(left_at=None, wait="", writing_ruling=gone != "stopped")
        clock.seconds = 121 if gone == "silent" else 0
        assert answering.ask(judge).saw_source is True


def test_a_new_chain_comes_before_giving_way_and_a_skip_counts_as_seeing():
    campaign = make_campaign(2, **SMALL)
    writer = joining.join(campaign, "writer")
    first = do(writer)
    answering.leave(writer)
    skipper = joining.join(campaign, "skipper")
    answering.skip(next_task(skipper))
    answering.leave(skipper)
    judge = joining.join(campaign, "judge")
    assert do(judge).hit.topic == first.hit.topic
    assert do(judge).hit.topic != first.hit.topic
    answering.leave(judge)
    assert do(skipper).hit.kind == "equivalence"
    assert next_task(skipper).saw_source is True


@pytest.mark.parametrize("independence", ["own_text", "fresh_if_possible"])
def test_who_has_seen_an_answer_never_writes_for_that_question(independence):
    campaign = questions(1, independence=independence, **SMALL)
    with virtual_clock() as clock:
        writer = joining.join(campaign, "writer")
        do(writer)
        assert [trouble.code for trouble in troubles(campaign)] == ["hidden_answers"]
        judge = joining.join(campaign, "judge")
        assert next_task(judge) is None  # the only one who could write round 2
        do(joining.join(campaign, "third"))
        third = campaign.workers.latest("id")
        for clock.seconds in (0, 600):
            assert answering.ask(third) is None
        assert answering.ask(judge).saw_source is False
    assert_verified()


def test_the_launch_check_says_how_many_people_hidden_answers_need_and_when_verdicts_come_late():
    make_campaign(1, preset="paper", judge_columns=["answer"], launch=False)
    warnings = " ".join(api_client().get("/api/v1/campaigns/study/launch-check/").json()["warnings"])
    assert "That can take 7 people" in warnings
    assert "No verdicts come until a chain's last round" in warnings


@pytest.mark.parametrize(
    ("make", "people", "least"), [(make_campaign, 12, 0.9), (questions, 12, 1), (make_campaign, 6, 0)]
)
def test_a_crowd_finishes_and_writes_blind(make, people, least):
    campaign = make(2, **NO_GOLD)
    run(campaign, [0.2] * people, seed=1, errors=0.1)
    unseen, later = blind(campaign)
    assert (campaign.state, later >= 6, unseen >= least * later) == ("finished", True, True)
    assert_verified()
