"""Small campaigns whose every answer the test chooses."""

import itertools

from acquisition.background import work
from hits.work import answering, joining
from tests.support.campaigns import NO_GOLD, make_campaign

_numbers = itertools.count()


def join(study):
    worker = joining.join(study, f"person-{next(_numbers)}")
    study.workers.filter(pk=worker.pk).update(practice_step=None)
    return worker


def answer(worker, value, signals=None):
    """Answer the worker's next task with a text or a vote, and let the background catch up."""
    task = answering.ask(worker)
    assert (task.hit.kind == "paraphrase") == isinstance(value, str), task.hit.kind
    beside = task.gold.expected if task.gold_id else {}
    answering.submit(task, beside | {"text" if isinstance(value, str) else "answer": value}, signals)
    work.drain()
    worker.refresh_from_db()
    return task


def one_paraphrase(grammar=(), meaning=(), **values):
    """A campaign of one chain whose first paraphrase got these votes, and the paraphrase."""
    campaign = make_campaign(1, **NO_GOLD | {"rounds": 1, "paraphrases_per_input": 1, "max_votes": 3} | values)
    answer(join(campaign), "Built in 1850, the bridge still carries traffic.")
    judges = [None] * max(len(grammar), len(meaning))
    for votes in (grammar, meaning):
        for seat, vote in enumerate(votes):
            judges[seat] = judges[seat] or join(campaign)
            answer(judges[seat], vote)
    campaign.refresh_from_db()
    return campaign, campaign.sentences.get()


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def verbs(study):
    return list(study.actions.order_by("id").values_list("verb", flat=True))
