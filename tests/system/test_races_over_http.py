"""Many browsers against several server processes, on both databases."""

from functools import partial

import pytest

from tests.support import crowd
from tests.support.campaigns import NO_GOLD
from tests.support.servers import Site, wait_until


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def shared_site(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").create_database() if request.param == "postgres" else None
    with Site(tmp_path_factory.mktemp("races"), url) as site:
        yield site
        crowd.assert_verified(site)


def arrive(site, campaign, count):
    return [crowd.Remote(site, campaign["worker_url"]) for _ in range(count)]


def written(site, slug, count):
    wait_until(lambda: len(crowd.export(site, slug=slug)) >= count, 60, "the paraphrases to be scored")
    return crowd.export(site, slug=slug)


def test_32_workers_racing_for_20_seats_give_exactly_20_answers(shared_site):
    people = arrive(shared_site, crowd.launch(shared_site, 1, "seats", paraphrases_per_input=20, **NO_GOLD), 32)
    crowd.at_once(person.step for person in people)
    seated = [person for person in people if person.page.kind == "paraphrase"]
    assert len(seated) == 20
    crowd.at_once(person.step for person in seated)
    assert len(written(shared_site, "seats", 20)) == 20


def test_one_submit_sent_five_times_at_once_is_one_answer_one_payment_and_one_step(shared_site):
    campaign = crowd.launch(shared_site, 5, "repeat", preset="pilot", prices={"paraphrase": "0.05"})
    (person,) = arrive(shared_site, campaign, 1)
    person.step()
    following = crowd.at_once([partial(person.post, person.page, person.fields())] * 5)
    assert len({page.hidden["task"] for page in following}) == 1
    assert len(written(shared_site, "repeat", 1)) == 1
    assert shared_site.api().get("campaigns/repeat/").json()["spent"] == "0.05"


def test_two_tabs_are_one_worker_and_only_one_of_their_answers_is_taken(shared_site):
    (person,) = arrive(shared_site, crowd.launch(shared_site, 5, "tabs", preset="pilot"), 1)
    tabs = crowd.at_once([partial(person.post, person.page, person.fields())] * 2)
    assert tabs[0].hidden["task"] == tabs[1].hidden["task"]
    texts = ["From the first tab", "From the second tab"]
    pages = crowd.at_once(partial(person.post, tab, {"text": text}) for tab, text in zip(tabs, texts, strict=True))
    (row,) = written(shared_site, "tabs", 1)
    loser = 1 - texts.index(row["paraphrase"])
    assert "Your first answer stands" in pages[loser].markup and texts[loser] in pages[loser].markup
