"""The studies that the first release could not store: utterances with machines and a webhook, and an autopilot."""

import json

from tests.promises.stored_data import ORIGIN, Person, read, truth_of
from tests.support.servers import wait_until

INTENTS, PILOTED = "campaigns/intents/", "campaigns/piloted/"
WRITER_KEY = "sk-made-up-for-the-stored-data-test"
CITIES = ("Ghent", "Malmö", "東京", "Łódź", "Porto", "Cork", "Split", "Turku", "Basel", "Graz")
# Enough sources for each split to get some.
SOURCES = "id,text,intent\n" + "".join(
    f'00{number}a,"find me a train to [{city}](city) on [Friday](day)",find_train\n'
    f'00{number}b,"is it going to rain in [{city}](city) at all",weather\n'
    for number, city in enumerate(CITIES)
)
CANDIDATES = """source_ref,paraphrase,system
000a,on Friday I need a train to Ghent,back-translation
001b,will Malmö get any rain,back-translation
"""
SENTENCES = "".join(f"The ferry to {city} leaves at dawn and returns before the evening tide.\n" for city in CITIES[:2])
_BOTH = ("", "report/", "pay/", "log/", "workers/", "sources/", "campaign.json", "release.zip", "corpus.parquet")
_INTENTS = (
    *("corpus.jsonl?include=all&origin=all", "corpus.jsonl?include=all", "corpus.csv", "votes.jsonl?origin=all"),
    *("nlu.yml", "corpus.conll", "benchmark.jsonl", "writers/", "candidates/", "webhooks/", "events/", "deliveries/"),
)
_PILOTED = ("corpus.jsonl?include=all", "votes.jsonl", "recruiter/", "prolific/", "prolific/autopilot/")
ROUTES = [INTENTS + route for route in (*_BOTH, *_INTENTS)] + [PILOTED + route for route in (*_BOTH, *_PILOTED)]
_QUICK = {"rounds": 1, "vote_lead": 1, "max_votes": 1, "gold_min_seen": 0, "gold_rate": 0, "paraphrases_per_input": 1}


def work_on_intents(maker, chat):
    pay = {"budget": "30", "prices": {"paraphrase": "0.05", "equivalence": "0.01"}}
    maker.send("campaigns/", name="Intents", slug="intents", preset="utterances", **_QUICK, **pay)
    maker.upload(f"{INTENTS}sources/", "intents.csv", SOURCES)
    maker.upload(f"{INTENTS}candidates/", "candidates.csv", CANDIDATES)
    writer = {"base_url": chat.url, "model": "tiny", "api_key": WRITER_KEY, "input_price": "2", "output_price": "10"}
    maker.send(f"{INTENTS}writers/", name="Tiny", temperature=0.7, seed=3, **writer)
    maker.send(f"{INTENTS}webhooks/", url=f"{chat.url}/hook")
    maker.send(f"{INTENTS}launch/")
    people = [maker.join(INTENTS), maker.join(INTENTS)]

    def enough():
        for person in people:
            person.step()
        rows = read(maker.api, f"{INTENTS}corpus.jsonl?origin=all")
        return sum(not row["system"] for row in rows) >= 16 and len({row["system"] for row in rows}) == 3

    wait_until(enough, 180, "accepted texts of people and of both systems")


def work_with_the_autopilot(maker):
    settings = _QUICK | {"independence": "none", "paraphrases_per_input": 2, "min_words": 5}
    maker.send("campaigns/", name="Piloted", slug="piloted", fee="0.3334", budget="80", **settings)
    maker.upload(f"{PILOTED}sources/", "ferries.txt", SENTENCES)
    maker.send(f"{PILOTED}recruiter/", "PUT", platform="prolific", reward="3.00", tasks=4, minutes=20)
    maker.send(f"{PILOTED}launch/")
    maker.send(f"{PILOTED}prolific/token/", "PUT", token=maker.prolific.token)
    maker.piloted = maker.send(f"{PILOTED}prolific/draft/", description="Rewrite.", minutes=5)["study_id"]
    maker.send(f"{PILOTED}prolific/autopilot/", cap="60")
    submission = take_a_place(maker.site, maker.api, maker.prolific, maker.piloted)
    wait_until(lambda: submission["status"] == "APPROVED", 90, "the autopilot to approve")


def take_a_place(site, api, prolific, study):
    """Someone does a whole session, and hands it in."""
    address = wait_until(lambda: prolific.arrive(study), 90, "a place on Prolific")
    person = Person(site, address, truth_of(api, PILOTED))
    wait_until(lambda: person.step().kind == "done", 90, "the end of a session")
    submission = prolific.submission_at(address)
    prolific.complete(submission["id"], person.page.texts["code"])
    return submission


def leave_work_pending(maker, chat):
    """A writer that has yet to be called, a trial of it, and a message. Returns what Prolific holds."""
    maker.send(f"{INTENTS}webhooks/{read(maker.api, f'{INTENTS}webhooks/')[0]['id']}/test/")
    writer = maker.send(f"{INTENTS}writers/", name="Late", base_url=chat.url, model="late", max_tokens=200)
    maker.send(f"{INTENTS}writers/{writer['id']}/try/")
    prolific = maker.prolific
    held = {
        "study": prolific.studies[maker.piloted],
        "submissions": [row for row in prolific.submissions.values() if row["study_id"] == maker.piloted],
    }
    return json.loads(json.dumps(held, default=str).replace(maker.site.url, ORIGIN))
