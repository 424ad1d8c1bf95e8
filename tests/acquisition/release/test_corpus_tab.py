import json

import pytest

from tests.support.campaigns import Person, make_campaign, researcher

pytestmark = pytest.mark.django_db(transaction=True)
TAB = "/admin/campaigns/study/corpus/"


def test_the_tab_says_what_is_pending_and_serves_accepted_or_all(client):
    campaign = make_campaign(preset="pilot")
    client.force_login(researcher())
    assert "Nobody has written" in client.get(TAB).text
    Person(campaign).do(text="A bridge of stone from 1850 takes lorries into town.")
    assert "1 chain is open, and 1 paraphrase awaits a verdict" in " ".join(client.get(TAB).text.split())
    assert client.get(f"{TAB}corpus.jsonl").getvalue() == b""
    assert json.loads(client.get(f"{TAB}corpus.jsonl?include=all").getvalue())["status"] == "pending"
    assert client.get(f"{TAB}secrets.txt").status_code == 404


@pytest.mark.parametrize("name", ["", "corpus.csv", "votes.jsonl"])
def test_another_researcher_gets_nothing(client, name):
    make_campaign(preset="pilot")
    client.force_login(researcher("stranger"))
    assert client.get(TAB + name).status_code == 404
