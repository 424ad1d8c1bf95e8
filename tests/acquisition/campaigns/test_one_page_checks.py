"""`checks: together`: one page whose three answers are votes on grammar and on meaning."""

import io
import json
import zipfile
from collections import Counter
from itertools import product

import pytest

from acquisition.background import work
from acquisition.campaigns import estimates, verdicts
from acquisition.models import Campaign, Sentence
from acquisition.simulation import crowd
from acquisition.steering import rulings
from acquisition.studies import lifecycle
from hits.kinds.check_form import ANSWERS
from hits.work.board import Answer, Key, Topic
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign
from tests.support.researchers import signed_in

API = "/api/v1/campaigns/study/"
SMALL = {"checks": "together", "rounds": 1, "paraphrases_per_input": 1, "gold_min_seen": 0, "gold_rate": 0.0}


def judged(words, **settings):
    campaign, sentence = Campaign(checks="together", **settings), Sentence(pk=1, key="new")
    answers = [Answer(n, n, str(n), ANSWERS[word], True) for n, word in enumerate(words)]
    verdicts.classify(campaign, "source", [sentence], Topic(answers={Key("check", 1): answers}))
    return sentence, verdicts.votes_wanted(campaign, sentence, "check")


@pytest.mark.parametrize(
    ("words", "tallies", "status", "wanted"),
    [
        ("", (0, 0, 0, 0), "unjudged", 2),
        ("yes yes", (2, 0, 2, 0), "accepted", 2),
        ("no no", (2, 0, 0, 2), "not_equivalent", 2),
        ("ungrammatical ungrammatical", (0, 2, 0, 0), "ungrammatical", 2),
        ("yes ungrammatical", (1, 1, 1, 0), "unjudged", 4),
        ("no ungrammatical", (1, 1, 0, 1), "unjudged", 3),
        ("yes ungrammatical yes yes", (3, 1, 3, 0), "accepted", 4),
        ("yes no ungrammatical yes no", (4, 1, 2, 2), "not_equivalent", 5),
    ],
)
def test_three_answers_are_votes_on_two_questions(words, tallies, status, wanted):
    sentence, seats = judged(words.split())
    found = [
        getattr(sentence, f"{kind}_{side}") for kind in ("grammaticality", "equivalence") for side in ("yes", "no")
    ]
    assert (tuple(found), sentence.status, seats) == (tallies, status, wanted)


@pytest.mark.parametrize(("lead", "most"), [(2, 5), (2, 3), (None, 3), (1, 1)])
def test_however_the_answers_fall_none_is_bought_in_vain_and_the_most_votes_decide(lead, most):
    rule = {"vote_lead": lead, "max_votes": most}
    for words in product(ANSWERS, repeat=most):
        states = [judged(words[:n], **rule) for n in range(most + 1)]
        decided = next(n for n, (sentence, _) in enumerate(states) if sentence.status != "unjudged")
        assert all(n < wanted <= decided for n, (_, wanted) in enumerate(states[:decided]))


def written(**values):
    campaign = make_campaign(1, **SMALL | values)
    Person(campaign).do(text="In 1850 a stone bridge went up over the river.")
    return campaign


def download(name):
    return b"".join(api_client().get(API + name).streaming_content)


@pytest.mark.django_db
def test_a_check_is_shown_paid_exported_and_described():
    prices = {"paraphrase": 150_000, "grammaticality": 20_000, "equivalence": 30_000}
    campaign = lifecycle.update(written(prices=prices), {"texts": {"equivalence_question": "Alike?"}}, None)
    first = Person(campaign)
    assert (first.page.kind, first.page.texts["a"]) == ("check", campaign.chains.get().source)
    assert first.page.texts["b"].startswith("In 1850")
    assert "Alike?" in first.page.markup
    assert "Please choose one of the three answers." in first.send(answer="maybe").markup
    first.do(answer="ungrammatical")
    assert first.worker.earned == 50_000
    assert api_client().patch(API, {"prices": {"check": "0.04"}}, format="json").data["prices"]["check"] == "0.04"
    for word in ("no", "yes", "yes", "yes"):
        Person(campaign).do(answer=word)

    votes = Counter((row["kind"], row["label"]) for row in map(json.loads, download("votes.jsonl").splitlines()))
    assert votes == {
        ("grammaticality", "no"): 1,
        ("grammaticality", "yes"): 4,
        ("equivalence", "no"): 1,
        ("equivalence", "yes"): 3,
    }
    assert campaign.assignments.filter(hit__kind="check").aggregate(n=verdicts.VOTES_CAST)["n"] == votes.total()
    report = api_client().get(API + "report/").data
    assert (report["state"], report["accepted"], report["rounds"][0]["cost"]) == ("finished", 1, "0.36")
    assert [(each["items"], each["votes"]) for each in report["agreement"].values()] == [(1, 5), (1, 4)]
    release = zipfile.ZipFile(io.BytesIO(download("release.zip")))
    card = release.read(next(name for name in release.namelist() if name.endswith("README.md"))).decode()
    assert "on one page" in card
    assert "0.04 for check" in card
    assert "Is this sentence grammatical?" not in card
    for page in ("", "setup/instructions/", "setup/gold-and-pay/", "setup/preview/check/", "workers/", "stalls/"):
        assert signed_in().get(f"/admin/campaigns/study/{page}").status_code == 200, page
    assert_verified()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("word", "status"), [("yes", "accepted"), ("no", "not_equivalent"), ("ungrammatical", "ungrammatical")]
)
def test_a_stalled_check_is_decided_by_its_answers(word, status):
    campaign = written()
    Person(campaign).do(answer=word)
    assert rulings.decide(campaign, campaign.hits.get(kind="check"), None) == (word == "yes")
    work.drain()
    assert campaign.sentences.get().status == status
    assert_verified()


@pytest.mark.django_db
@pytest.mark.parametrize(("most", "status"), [(5, "pending"), (1, "unjudged")])
def test_a_text_that_is_ruled_grammatical_still_needs_votes_on_its_meaning(most, status):
    campaign = written(max_votes=most, vote_lead=1)
    Person(campaign).do(answer="ungrammatical")
    rulings.rule(campaign, campaign.sentences.get(), "grammaticality", True, None)
    work.drain()
    assert campaign.sentences.get().status == status
    assert_verified()


@pytest.mark.django_db
def test_without_the_vote_on_grammar_the_page_is_equivalence():
    assert Person(written(check_grammar=False)).page.kind == "equivalence"


@pytest.mark.django_db
def test_a_simulated_crowd_finishes_a_paid_campaign_on_checks_alone():
    campaign = make_campaign(2, preset="paid", rounds=2)
    assert estimates.smallest_crowd(campaign) <= 8
    assert crowd.simulate(campaign, crowd.Mix(careful=8, spoiling=1), seed=1).state == "finished"
    assert set(campaign.assignments.values_list("hit__kind", flat=True)) == {"paraphrase", "check"}
    assert not campaign.workers.filter(gold_missed__gt=0).exists()
    assert_verified()
