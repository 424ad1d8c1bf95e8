import re

import pytest

from acquisition.admin.reports import chains
from acquisition.reports import chain_search
from tests.support.campaigns import api_client, make_campaign, researcher

CHAINS = "/admin/campaigns/study/chains/"


def listed(admin, **query):
    return [int(number) for number in re.findall(r">Chain (\d+)</a>", admin.get(CHAINS, query).text)]


def test_search_and_filters(admin, retold):
    done, waiting = retold.chains.order_by("id").values_list("id", flat=True)
    assert listed(admin) == [done, waiting]
    assert listed(admin, q="VIADUCT") == listed(admin, state="open") == [waiting]
    assert listed(admin, q="ZÜRICH") == listed(admin, having="accepted", state="finished") == [done]
    assert waiting in listed(admin, q=waiting)
    for nothing in ({"q": "%"}, {"q": "ü.*("}, {"having": "flagged"}, {"q": "viaduct", "having": "accepted"}):
        assert listed(admin, **nothing) == []


@pytest.mark.parametrize("query", [{"q": "\0"}, {"q": "a" * 201}, {"state": "lost"}, {"after": "9" * 30}])
def test_a_bad_search_is_explained(admin, query):
    make_campaign(preset="pilot")
    assert 'role="alert"' in admin.get(CHAINS, query).text


@pytest.mark.parametrize("seconds", [0, 60])
def test_reading_on_finds_each_match_once_however_often_a_search_stops(transactional_db, monkeypatch, seconds):
    campaign = make_campaign(24, preset="pilot")
    for name, value in {"PAGE": 3, "STRIDE": 4, "SECONDS": seconds}.items():
        monkeypatch.setattr(chain_search, name, value)
    found, after = [], 0
    while after is not None:
        page, after = chain_search.search(campaign, text="number 1", after=after)
        found += page
    assert found == [chain for chain in campaign.chains.order_by("id") if "number 1" in chain.source]
    assert len(found) == 11


def test_the_tree_shows_path_votes_and_changed_words_as_text(admin, retold):
    page = admin.get(f"{CHAINS}{retold.chains.earliest('id').pk}/").text
    assert len(re.findall(r'id="paraphrase-\d+" class="bold"', page)) == 2
    assert page.count("Equivalent: <b>1</b> yes, <b>0</b> no") == 2
    assert ("1", "ancient") in re.findall(r'data-round="(\d)"[^>]*>(.*?)</mark>', page)
    assert "<script>Z" not in page and "script&gt;Zürich" in page


def test_a_long_tree_is_paged(admin, retold, monkeypatch):
    monkeypatch.setattr(chains, "NODES_A_PAGE", 1)
    last = retold.sentences.get(round=2)
    page = admin.get(f"{CHAINS}{last.chain_id}/", {"page": 2}).text
    assert re.findall(r'id="paraphrase-(\d+)"', page) == [str(last.pk)]


def test_a_chain_over_rest(retold):
    first, last = retold.sentences.order_by("id")
    chain = api_client().get(f"/api/v1/campaigns/study/chains/{first.chain_id}/").json()
    assert [(row["id"], row["parent_id"]) for row in chain["paraphrases"]] == [(first.pk, None), (last.pk, first.pk)]
    assert chain["paraphrases"][1]["pieces"][:2] == [{"text": "The ", "round": 0}, {"text": "ancient", "round": 1}]
    assert chain["paraphrases"][1]["votes"]["equivalence"] == {"yes": 1, "no": 0, "ruling": None}


def test_a_chain_is_found_only_in_its_campaign_and_by_its_researchers(admin, retold):
    ours, theirs = retold.chains.first().pk, make_campaign(slug="other", preset="pilot").chains.get().pk
    for number in (theirs, 10**30):
        assert admin.get(f"{CHAINS}{number}/").status_code == 404
        assert api_client().get(f"/api/v1/campaigns/study/chains/{number}/").status_code == 404
    admin.force_login(researcher("stranger"))
    for route in ("", "chains/", f"chains/{ours}/"):
        assert admin.get(f"/admin/campaigns/study/{route}").status_code == 404
    for route in ("report/", f"chains/{ours}/"):
        assert api_client("stranger").get(f"/api/v1/campaigns/study/{route}").status_code == 404
