"""What grants access, against what ends it. The table is the manual's own, and each cell is tried."""

import io
import re
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from acquisition import backup
from acquisition.accounts import api_tokens, teams
from acquisition.background import errands
from acquisition.machines import calls, systems
from acquisition.notifications import deliveries, mail, password_resets, webhooks
from acquisition.recruiting import erasure, restores, ways_in
from acquisition.studies import lifecycle
from tests.acquisition.notifications.conftest import hook  # noqa: F401
from tests.acquisition.notifications.receivers import with_address
from tests.acquisition.recruiting.people import Guest, fresh
from tests.support.campaigns import NO_GOLD, api_client, make_campaign, researcher
from tests.support.researchers import signed_in

API, ADMIN = "/api/v1/campaigns/study/", "/admin/campaigns/study/"
OLD, NEW = "the earlier phrase", "a long enough phrase"


class Holder:
    """Ada, one of two owners, with one of everything; and a worker who came by an invitation."""

    def __init__(self, receiver, outbox):
        self.receiver, self.outbox = receiver, outbox
        self.study, self.user = make_campaign(preset="pilot", **NO_GOLD), with_address("ada")
        self.user.set_password(OLD)
        self.user.save()
        teams.add(self.study, "ada", "owner", researcher())
        self.browser, self.token = signed_in(name="ada"), api_tokens.issue(self.user)
        self.invitation = teams.invite(self.study, "editor", self.user)[1]
        self.reset_link = self.new_reset_link()
        self.webhook = webhooks.add(self.study, receiver.url, self.user)[0]
        values = {"name": "Tiny", "base_url": receiver.url, "model": "tiny", "api_key": "hers"}
        self.writer = systems.add_writer(self.study, values, self.user)
        self.worker_link = ways_in.invite(self.study, [""], self.user)[0].url
        self.guest = Guest(self.study, self.worker_link)
        self.work_page, self.open_link = self.guest.page.action, self.study.worker_url

    def new_reset_link(self):
        password_resets.request(self.user.email)
        errands.run_next()
        return re.search(r"http\S+", self.outbox.pop().body)[0]

    def working(self):
        api = Client(headers={"Authorization": f"Token {self.token}"})
        return {
            "Sign-in": self.browser.get(ADMIN).status_code == 200,
            "API token": api.get(API).status_code == 200,
            "Link that resets a password": Client().get(self.reset_link, follow=True).status_code == 200,
            "Team invitation": Client().get(self.invitation).status_code == 200,
            **self._told(),
            "Machine writer, and its key": calls.ready().filter(pk=self.writer.pk).exclude(sealed_key="").exists(),
            "A worker's invitation and cookie": (
                Client().get(self.worker_link, follow=True).status_code == 200,
                self.guest.client.get(self.work_page).status_code == 200,
            )
            != (False, False),
            "The worker link": Client().get(self.open_link).status_code == 200,
        }

    def _told(self):
        self.receiver.calls.clear()
        self.outbox.clear()
        lifecycle.MOVES["resume"](lifecycle.pause(fresh(self.study), None), None)
        deliveries.address_news()
        errands.schedule(self.study.pk, deliveries.ERRAND)
        errands.run_next()
        return {"Mail about a study": bool(self.outbox), "Webhook": bool(self.receiver.calls)}

    def reset(self, monkeypatch):
        client = Client()
        form = client.get(self.new_reset_link(), follow=True).request["PATH_INFO"]
        return client.post(form, {"new_password1": NEW, "new_password2": NEW}, follow=True).text

    def change_password(self, monkeypatch):
        given = {"old_password": OLD, "new_password1": NEW, "new_password2": NEW}
        return signed_in(name="ada").post("/admin/password_change/", given, follow=True).text

    def superuser_sets_password(self, monkeypatch):
        return self._as_superuser("password/", password1=NEW, password2=NEW)

    def changepassword(self, monkeypatch):
        monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
        return call_command("changepassword", "ada")

    def demote(self, monkeypatch):
        return signed_in().post(ADMIN + "team/", {"username": "ada", "role": "viewer"}, follow=True).text

    def remove(self, monkeypatch):
        assert api_client().delete(API + "team/ada/").status_code == 204

    def deactivate(self, monkeypatch):
        return self._as_superuser("change/", username="ada", email=self.user.email)

    def erase(self, monkeypatch):
        erasure.erase(self.study, self.guest.worker, None)

    def restore(self, monkeypatch):
        backup.save(file := io.BytesIO())
        call_command("flush", interactive=False)
        file.seek(0)
        backup.restore(file)

    def _as_superuser(self, page, **given):
        client = Client()
        client.force_login(User.objects.create_superuser("root"))
        return client.post(f"/admin/auth/user/{self.user.pk}/{page}", given, follow=True).text


@pytest.fixture
def holder(transactional_db, hook, settings, mailoutbox):  # noqa: F811
    settings.SENDS_MAIL = True
    return Holder(hook, mailoutbox)


def column(name):
    manual = (Path(__file__).parents[3] / "docs/deployment.md").read_text().split("### What ends access")[1]
    table = re.search(r"(^\|.*\n)+", manual, re.MULTILINE)[0]
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return {row[0]: row[header.index(name)] for row in rows}


CAUSES = {
    **dict.fromkeys(["reset", "change_password", "superuser_sets_password", "changepassword"], "New password"),
    "demote": "Made a viewer",
    "remove": "Leaves the team",
    "deactivate": "Made inactive",
    "erase": "Worker erased",
    "restore": "Restore",
}
SAYS = {
    "New password": "1 API token and 1 team invitation",
    "Made a viewer": "1 webhook and 1 machine writer",
    "Made inactive": "1 webhook and 1 machine writer",
}


@pytest.mark.parametrize("cause", CAUSES)
def test_each_cell_of_the_manuals_table(holder, cause, monkeypatch):
    cells = column(CAUSES[cause])
    assert holder.working() == dict.fromkeys(cells, True)
    said = getattr(holder, cause)(monkeypatch)
    assert SAYS.get(CAUSES[cause], "") in (said or "")
    if waiting := {name for name, cell in cells.items() if cell == "Waits"}:
        assert not any(holder._told().values()) and restores.waiting(holder.study), waiting
        errands.schedule(holder.study.pk, calls.ERRAND)
        assert not errands.run_next()
        holder.study.errands.all().delete()
        restores.confirm(holder.study, None)
    assert holder.working() == {name: not cell.startswith(("Ends", "Off")) for name, cell in cells.items()}
    api = Client(headers={"Authorization": f"Token {holder.token}"})
    if cells["API token"] == "Reads only":
        assert (api.post(API + "pause/").status_code, holder.browser.post(ADMIN + "do/pause/").status_code) == (
            403,
            403,
        )


def test_an_invitation_from_a_backup_does_not_work_meanwhile_and_a_new_one_does(holder, monkeypatch):
    holder.restore(monkeypatch)
    new = teams.invite(holder.study, "viewer", researcher())[1]
    assert (Client().get(holder.invitation).status_code, Client().get(new).status_code) == (404, 200)
    restores.confirm(holder.study, None)
    assert Client().get(new).status_code == 200


def test_nothing_comes_back_with_the_account(holder, monkeypatch):
    holder.deactivate(monkeypatch)
    User.objects.filter(pk=holder.user.pk).update(is_active=True)
    holder.new_reset_link()
    back = {name for name, works in holder.working().items() if works}
    assert back == {"Sign-in", "Mail about a study", "A worker's invitation and cookie", "The worker link"}
    assert mail.readers(holder.study.pk).get() == holder.user


def test_an_editor_takes_over_a_webhook_and_a_writer(holder, monkeypatch):
    api, route = api_client(), f"{API}webhooks/{holder.webhook.pk}/"
    api.post(route + "test/")  # it waits, and its success must not switch the webhook on
    holder.remove(monkeypatch)
    assert not holder._told()["Webhook"] and api.post(route + "test/").status_code == 409
    assert [(row["enabled"], row["keeper"]) for row in api.get(API + "webhooks/").json()["results"]] == [(False, None)]
    assert "Take it over" in signed_in().get(ADMIN + "notifications/").text
    assert api.post(route + "take-over/").json()["keeper"] == "researcher"
    api.patch(f"{API}writers/{holder.writer.pk}/", {"api_key": "ours"}, format="json")
    working = holder.working()
    assert working["Webhook"] and working["Machine writer, and its key"]
    teams.add(holder.study, "ada", "owner", researcher())
    assert "1 webhook and 1 machine writer" in teams.remove(holder.study, "researcher", holder.user)


def test_an_owner_who_becomes_an_editor_loses_only_their_invitations(holder):
    teams.change_role(holder.study, "ada", "editor", researcher())
    assert [name for name, works in holder.working().items() if not works] == ["Team invitation"]


def test_a_first_password_ends_no_token(db, monkeypatch, capsys):
    call_command("token", "ada")
    token = capsys.readouterr().out.strip()
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "ada")
    assert api_tokens.owner(token)
