"""A crowd that does whatever a campaign offers, with texts and votes that the test chooses."""

import itertools

from django.utils import timezone

from acquisition.background import work
from hits.models import Change
from hits.work import answering
from tests.acquisition.steering.scenes import join

_numbers = itertools.count()
API, ADMIN = "/api/v1/campaigns/study/", "/admin/campaigns/study/"
ONE_VOTE = {"gold_min_seen": 0, "gold_rate": 0.0, "vote_lead": 1, "max_votes": 1, "check_grammar": False}


def reworded(shown):
    return f"Variant {next(_numbers)}: {shown['input']}"


def catch_up():
    Change.objects.update(due_at=timezone.now())
    work.drain()


def work_off(campaign, write=reworded, vote=lambda shown: True, people=3):
    """Until nobody gets a task. Gives the HITs that were answered."""
    crowd, done, before = list(campaign.workers.filter(ruling=None)) or [join(campaign) for _ in range(people)], [], -1
    while len(done) > before:
        before = len(done)
        for worker in crowd:
            catch_up()
            if hit := getattr(task := answering.ask(worker), "hit", None):
                given = {"text": write(hit.payload)} if hit.kind == "paraphrase" else {"answer": vote(hit.payload)}
                answering.submit(task, given, None)
                done.append(hit)
    campaign.refresh_from_db()
    return done


def accepted(campaign):
    return [chain.sentences.filter(status="accepted").count() for chain in campaign.chains.order_by("id")]
