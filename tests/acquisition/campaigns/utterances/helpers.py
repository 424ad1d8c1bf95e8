"""Campaigns of utterances and questions, made over REST."""

import json
import re

from acquisition.background import work
from acquisition.models import Campaign
from hits.work import answering, joining
from tests.acquisition.setup.helpers import API, file
from tests.support.campaigns import NO_GOLD, api_client

ALONE = {"independence": "none", "vote_lead": 1, "max_votes": 1, "paraphrases_per_input": 1, "rounds": 1, **NO_GOLD}
FLIGHT = {"text": "Book a flight from [New York](origin) to [York](destination)", "intent": "book_flight"}
_SHOWN = re.compile(r'(<(\w+)[^>]* data-text="\w+"[^>]*>).*?(</\2>)', re.DOTALL)


def jsonl(rows):
    return file("".join(json.dumps(row) + "\n" for row in rows), "seeds.jsonl")


def draft(rows, preset="utterances", **settings):
    api = api_client()
    values = {"name": "A study", "slug": "study", **({"preset": preset} if preset else {}), **settings}
    created = api.post("/api/v1/campaigns/", values, format="json")
    assert created.status_code == 201, created.data
    return api.post(f"{API}sources/", {"file": jsonl(rows)}).json()


def launch():
    launched = api_client().post(f"{API}launch/")
    assert launched.status_code == 200, launched.data
    return Campaign.objects.get(slug="study")


def running(rows, preset="utterances", **settings):
    assert draft(rows, preset, **settings)["added"] == len(rows)
    return launch()


def download(name):
    response = api_client().get(API + name)
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def lines(name="corpus.jsonl"):
    return [json.loads(line) for line in download(name).splitlines()]


def written(campaign, write, people=1):
    """Work it through, accepting everything. `write` gets each writing task's payload."""
    workers = [joining.join(campaign, f"person-{number}") for number in range(people)]
    while held := [task for worker in workers if (task := answering.ask(worker))]:
        for task in held:
            answering.submit(task, {"text": write(task.shown)} if "input" in task.shown else {"answer": True})
        work.drain()
    return workers


def masked(markup):
    """A page without its texts, and without what differs between any two tasks."""
    markup = re.sub(r'(name="(?:task|csrfmiddlewaretoken)" value=")[^"]*', r"\1", markup)
    return _SHOWN.sub(r"\1\3", markup[markup.index("<main") :])
