"""Building campaigns and working on them inside the test's own process."""

import io
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from rest_framework.test import APIClient

from acquisition.accounts import api_tokens
from acquisition.background import work
from acquisition.campaigns import sources
from acquisition.models import Campaign
from acquisition.reading import SourceRow
from acquisition.setup.presets import PRESETS
from acquisition.simulation.visitor import Visitor
from acquisition.studies import lifecycle
from hits.views.pages import COOKIE
from hits.work import joining
from tests.support.crowd import sentence

NO_GOLD = {"gold_min_seen": 0, "gold_rate": 0.0}


def researcher(name="researcher"):
    return User.objects.get_or_create(username=name, defaults={"is_staff": True})[0]


def api_client(name="researcher"):
    return APIClient(headers={"Authorization": f"Token {api_tokens.issue(researcher(name))}"})


def add_sources(campaign, texts):
    rows = [SourceRow(line, text, "", {}) for line, text in enumerate(texts, 1)]
    return sources.add(campaign, sources.screen(campaign, rows), None)


def make_campaign(texts=1, *, preset=None, launch=True, slug="study", **values):
    """A campaign of `researcher()`, on these texts or on so many made-up ones. Amounts are in millionths."""
    values = {"name": "A study", "slug": slug} | (PRESETS[preset] if preset else {}) | values
    campaign = lifecycle.create(Campaign, values, researcher())
    add_sources(campaign, map(sentence, range(texts)) if isinstance(texts, int) else texts)
    return lifecycle.launch(campaign, None) if launch else campaign


class Person(Visitor):
    """Someone who has opened the worker link, consented and clicked through the practice."""

    def __init__(self, study):
        super().__init__(study.worker_url)
        self.study = study
        self.send(consent="yes")
        while self.page.kind == "practice":
            self.send()

    @property
    def worker(self):
        return joining.find(self.study, self.client.cookies[COOKIE].value)

    def do(self, **fields):
        """Send the form, let the background catch up, and ask again if that left them waiting."""
        self.send(**fields)
        work.drain()
        if self.page.kind == "wait":
            self.send()
        while self.page.kind == "practice":
            self.send()
        return self.page


def expire_leases(study, *, reap=True):
    study.assignments.filter(state="leased").update(expires_at=timezone.now() - timedelta(seconds=1))
    if reap:
        work.tidy(study.pk)


def assert_verified():
    out = io.StringIO()
    try:
        call_command("verify", stdout=out)
    except Exception as error:
        raise AssertionError(out.getvalue()) from error
