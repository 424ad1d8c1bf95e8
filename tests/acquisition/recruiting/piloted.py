"""A campaign whose study on the stand-in is run by the autopilot, on a clock that the test moves."""

from datetime import timedelta
from decimal import Decimal

from django.test import Client
from django.utils import timezone

from acquisition.accounts import api_tokens
from acquisition.background import errands, work
from tests.acquisition.recruiting.people import DOLLAR, Guest, fresh, recruited_campaign
from tests.support.campaigns import researcher

API, PAGE = "/api/v1/campaigns/study/", "/admin/campaigns/study/recruiting/prolific/"


class Piloted:
    """A place pays 3.00 for 3 tasks, and costs 4.00."""

    def __init__(self, stand_in, monkeypatch, texts=6, recruiter=None, **values):
        self.now = timezone.now()
        monkeypatch.setattr(timezone, "now", lambda: self.now)
        monkeypatch.setenv("RETOLD_PROLIFIC_URL", stand_in.api_url)
        monkeypatch.setattr(
            "hits.recruiting.prolific.transport.time", type("Clock", (), {"sleep": staticmethod(lambda _: None)})
        )
        self.stand_in = stand_in
        values = {"fee": Decimal("0.3334"), "independence": "none", "vote_lead": 1, "max_votes": 1} | values
        self._campaign = recruited_campaign(texts, recruiter={"reward": 3 * DOLLAR} | (recruiter or {}), **values)
        self.client = Client(headers={"host": "localhost", "authorization": f"Token {api_tokens.issue(researcher())}"})
        self.call("put", "prolific/token/", token=stand_in.token)
        self.id = self.call("post", "prolific/draft/", 201, description="Rewrite.", minutes=5)["study_id"]
        self.remote = stand_in.studies[self.id]

    @property
    def campaign(self):
        return fresh(self._campaign)

    @property
    def pilot(self):
        return self.call("get", "prolific/autopilot/")

    @property
    def free(self):
        return self.stand_in.free_places(self.id)

    def call(self, method, path, status=200, **body):
        response = getattr(self.client, method)(API + path, body, content_type="application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def confirm(self, cap="400", **more):
        self.call("post", "prolific/autopilot/", cap=cap, **more)
        return self.wait()

    def wait(self, seconds=30, **more):
        self.now += timedelta(seconds=seconds, **more)
        work.sweep()
        while errands.run_next():
            pass
        return self

    def arrive(self, participant=None):
        """Someone who has consented, with their `submission` on Prolific."""
        address = self.stand_in.arrive(self.id, participant)
        guest = Guest(self._campaign, address)
        guest.submission = self.stand_in.submission_at(address)
        return guest

    def finish(self, guest, hand_in=True):
        while guest.page.kind != "done":
            if guest.page.kind == "wait":
                self.wait(60)
                guest.send()
            else:
                guest.answer()
        if hand_in:
            self.stand_in.complete(guest.submission["id"], guest.page.texts["code"])
        return guest.submission

    def run(self):
        """One person at a time, until the campaign has finished or no place is offered."""
        while self.wait().free:
            self.finish(self.arrive())
        return self.wait()

    def logged(self, verb):
        return list(self._campaign.actions.filter(verb=verb).order_by("id").values_list("detail", flat=True))

    @property
    def events(self):
        return list(self._campaign.events.order_by("id").values_list("kind", "message"))

    @property
    def writes(self):
        """The calls so far that could change something on Prolific."""
        return [each for each in self.stand_in.requests if each[0] != "GET" and "calculator" not in each[1]]
