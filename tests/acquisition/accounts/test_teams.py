from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from acquisition.accounts import teams
from acquisition.models import TeamInvitation
from hits.errors import Refused
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.jobs import make_job
from tests.support.researchers import signed_in

pytestmark = pytest.mark.django_db
TEAM = "/admin/campaigns/study/team/"
ACCOUNT = {"username": "newcomer", "password1": "a long pass phrase", "password2": "a long pass phrase"}


@pytest.fixture
def campaign():
    return make_campaign(1, launch=False)


def roles(study):
    return dict(teams.members(study).values_list("user__username", "role"))


def link(role="editor"):
    return api_client().post(f"{API}team-invitations/", {"role": role}).json()["url"]


@pytest.mark.parametrize("make", [make_campaign, make_job])
def test_an_owner_adds_promotes_and_removes_a_colleague(owner, make):
    study, colleague = make(), signed_in(name="a.b@c")
    page = f"/admin/{study.PLURAL}/{study.slug}/team/"
    owner.post(page, {"add": "", "username": "a.b@c", "role": "viewer"})
    assert colleague.get(page).status_code == 200
    owner.post(page, {"username": "a.b@c", "role": "editor"})
    assert roles(study) == {"researcher": "owner", "a.b@c": "editor"}
    assert colleague.post(page, {"username": "a.b@c", "role": "owner"}).status_code == 403
    owner.post(page, {"remove": "", "username": "a.b@c"})
    assert colleague.get(page).status_code == 404
    assert {"add_member", "change_role", "remove_member"} <= set(study.actions.values_list("verb", flat=True))


@pytest.mark.parametrize("make", [make_campaign, make_job])
def test_the_same_works_over_rest(make):
    study, api, colleague = make(), api_client(), api_client("a.b@c")
    base = f"/api/v1/{study.PLURAL}/{study.slug}/"
    assert api.post(f"{base}team/", {"username": "a.b@c", "role": "viewer"}).status_code == 201
    assert api.patch(f"{base}team/a.b@c/", {"role": "editor"}).status_code == 200
    assert colleague.get(f"{base}team/").json()["results"][1] == {"username": "a.b@c", "role": "editor"}
    refused = [
        colleague.post(f"{base}team/", {"username": "x", "role": "viewer"}),
        colleague.patch(f"{base}team/a.b@c/", {"role": "owner"}),
        colleague.delete(f"{base}team/researcher/"),
        colleague.post(f"{base}team-invitations/", {"role": "viewer"}),
        colleague.delete(f"{base}team-invitations/1/"),
    ]
    assert {answer.status_code for answer in refused} == {403}
    assert api.delete(f"{base}team/a.b@c/").status_code == 204
    assert colleague.get(base).status_code == 404


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"add": "", "username": "nobody", "role": "viewer"}, "No researcher is called"),
        ({"add": "", "username": "researcher", "role": "viewer"}, "already in the team"),
        ({"username": "researcher", "role": "viewer"}, "needs an owner"),
        ({"remove": "", "username": "researcher"}, "needs an owner"),
        ({"invite": "", "role": "owner"}, "Select a valid choice"),
        ({"withdraw": "9" * 30}, "already been used"),
    ],
)
def test_a_mistake_is_explained(owner, campaign, sent, message):
    assert message in owner.post(TEAM, sent, follow=True, headers={"Referer": TEAM}).text
    assert roles(campaign) == {"researcher": "owner"} and not TeamInvitation.objects.exists()


def test_a_link_makes_one_ordinary_account_and_then_stops_working(campaign):
    url, newcomer = link(), Client()
    assert newcomer.get(url).status_code == 200
    assert "too common" in newcomer.post(url, ACCOUNT | {"password1": "password", "password2": "password"}).text
    assert newcomer.post(url, ACCOUNT, follow=True).context["can_edit"]
    assert not User.objects.get(username="newcomer").is_superuser
    assert Client().post(url, ACCOUNT | {"username": "second"}).status_code == 404
    assert roles(campaign) == {"researcher": "owner", "newcomer": "editor"}


def test_of_two_people_who_opened_one_link_only_the_first_gets_an_account(campaign):
    secret = link().split("/")[-2]
    first, second = teams.find_invitation(secret), teams.find_invitation(secret)
    teams.accept(first, User(username="first"))
    with pytest.raises(Refused, match="has been used"):
        teams.accept(second, User(username="second"))
    assert not User.objects.filter(username="second").exists()


def test_a_member_does_not_use_up_a_link_and_a_colleague_with_an_account_can(owner, campaign):
    url = link("viewer")
    assert "already in this team" in owner.post(url).text
    signed_in(name="colleague").post(url)
    assert roles(campaign) == {"researcher": "owner", "colleague": "viewer"}


@pytest.mark.parametrize("cause", ["expired", "withdrawn", "inviter left", "inviter deactivated"])
def test_a_dead_link_lets_nobody_in(campaign, cause):
    url, api = link(), api_client()
    signed_in(campaign, "owner", name="heir")
    number = api.get(f"{API}team-invitations/").json()["results"][0]["id"]
    {
        "expired": lambda: TeamInvitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        "withdrawn": lambda: api.delete(f"{API}team-invitations/{number}/"),
        "inviter left": lambda: api.delete(f"{API}team/researcher/"),
        "inviter deactivated": lambda: User.objects.filter(pk=researcher().pk).update(is_active=False),
    }[cause]()
    answer = Client().post(url, ACCOUNT)
    assert answer.status_code == 404 and "Ask for a new link" in answer.text
    assert not User.objects.filter(username="newcomer").exists()
