"""People who come from a platform."""

import csv
import io
import itertools
from decimal import Decimal

from django.apps import apps

from acquisition.background import work
from acquisition.recruiting import ways_in
from acquisition.simulation.visitor import Visitor
from acquisition.studies import lifecycle
from hits.views.pages import COOKIE
from hits.work import joining
from tests.support.campaigns import NO_GOLD, make_campaign
from tests.support.crowd import TRUTH

DOLLAR, CENT = 1_000_000, 10_000
_numbers = itertools.count()


def recruited_campaign(texts=6, *, recruiter=None, **values):
    """A campaign whose Prolific recruiter pays 2.00 for 3 tasks. It counts no fee, unless it is given a `fee`."""
    campaign = make_campaign(texts, **NO_GOLD | {"rounds": 1} | values)
    given = {"platform": "prolific", "reward": 2 * DOLLAR, "tasks": 3, "code": "DONE", "decline_code": "NOPE"}
    ways_in.set_recruiter(campaign, given | (recruiter or {}), None)
    return fresh(campaign) if "fee" in values else lifecycle.update(campaign, {"fee": Decimal(0)}, None)


def fresh(study):
    return type(study).objects.get(pk=study.pk)


def arrival_url(study, pid, session=None):
    return f"{study.recruiter.url}?PROLIFIC_PID={pid}&STUDY_ID=study1&SESSION_ID={session or 'visit' + pid}"


class Guest(Visitor):
    """Someone who has opened a link and, if asked, consented."""

    def __init__(self, study, url, **options):
        super().__init__(url, **options)
        self.study = study
        if self.page.kind == "welcome":
            self.send(consent="yes")
        self.practise()

    def practise(self):
        while self.page.kind == "practice":
            self.send()
        return self.page

    @property
    def worker(self):
        return joining.find(self.study, self.client.cookies[COOKIE].value)

    def answer(self, times=1):
        for _ in range(times):
            self.send(text=f"A quite different wording, the {next(_numbers)}th of its kind.", answer="yes")
            work.drain()
            if self.page.kind == "wait":
                self.send()
            self.practise()
        return self.page

    def judge(self, right=True):
        """Answer one page, and its gold question rightly or wrongly."""
        texts = self.page.texts
        truth = TRUTH.get((texts.get("a"), texts.get("b")))
        answer = "yes" if truth is None or truth == right else "no"
        self.send(text=f"A quite different wording, the {next(_numbers)}th of its kind.", answer=answer)
        work.drain()
        return self.practise()


def arrive(study, pid, session=None, **options):
    return Guest(study, arrival_url(study, pid, session), **options)


def csv_rows(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


def whole_database():
    return repr([list(model._base_manager.values()) for model in apps.get_models()])
