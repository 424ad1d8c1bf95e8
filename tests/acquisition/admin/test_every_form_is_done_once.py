"""The forms are in `form_table`. A new form fails here until it has a row."""

import re
import threading
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.template.defaulttags import CsrfTokenNode
from django.test import Client
from django.utils import timezone
from django.utils.safestring import mark_safe

from acquisition.admin.posts import once
from acquisition.background import work
from acquisition.models import ApiToken, Campaign, Job
from acquisition.models.receipt import Receipt
from acquisition.studies import lifecycle
from tests.acquisition.admin.form_table import DOLLAR, ELSEWHERE, EXEMPT, TABLE, C, campaign, draft, judged, running
from tests.acquisition.admin.forms_by_hand import Tab
from tests.support.researchers import share_session, signed_in

TEMPLATES = Path(settings.TEMPLATES[0]["DIRS"][0], "workbench")
TOKEN = re.compile(r"{% csrf_token %}")
BOOKKEEPING = {"Session", "Receipt", "SignInAttempt", "Permission", "ContentType"}
# These follow from other values, and so move with any change.
DERIVED = {"topic_cost", "topic_reward", "gold_version", "wording_id", "revision"}


def name_of(path, position):
    return f"{path.relative_to(TEMPLATES).with_suffix('')}#{len(TOKEN.findall(path.read_text()[:position])) + 1}"


@pytest.fixture
def stand_in(db, request, monkeypatch):
    """Also has each form say where it comes from, so that a row cannot claim a form that it does not send."""
    render = CsrfTokenNode.render

    def with_origin(node, context):
        path, field = Path(node.origin.name), render(node, context)
        if not path.is_relative_to(TEMPLATES):
            return field
        start = sum(map(len, path.read_text().splitlines(True)[: node.token.lineno - 1]))
        return mark_safe(f'{field[:-1]} data-origin="{name_of(path, start)}">')

    monkeypatch.setattr(CsrfTokenNode, "render", with_origin)
    monkeypatch.setattr(settings, "SENDS_MAIL", True)  # for the forms that need it; no errand is run, so none is sent
    if not re.search("prolific|publish|submissions|recruiting/start", request.node.name):
        return None
    server = request.getfixturevalue("prolific_server")
    monkeypatch.setenv("RETOLD_PROLIFIC_URL", server.api_url)
    return server


def cells():
    work.drain()
    models = [model for model in apps.get_models() if model.__name__ not in BOOKKEEPING]
    return {
        (model.__name__, row[model._meta.pk.attname], name): bytes(value) if isinstance(value, memoryview) else value
        for model in models
        for row in model._base_manager.values()
        for name, value in row.items()
        if name not in DERIVED
    } | {("Texts", study.pk, name): text for study in studies() for name, text in study.texts.items()}


def without_log(found):
    return {key: value for key, value in found.items() if key[0] != "Action"}


def studies():
    return [*Campaign.objects.all(), *Job.objects.all()]


def open_page(case, stand_in):
    address = case.scene(stand_in)
    client = Client() if "welcome" in address else signed_in()
    return Tab(client, address), case.entered(stand_in) if callable(case.entered) else case.entered


def cases(rows):
    return pytest.mark.parametrize("case", rows, ids=[f"{case.form} {case.button}" for case in rows])


def test_every_form_is_in_the_table():
    found = {name_of(path, at.start()) for path in TEMPLATES.rglob("*.html") for at in TOKEN.finditer(path.read_text())}
    listed = {case.form for case in TABLE} | EXEMPT.keys()
    assert sorted(found - listed) == [], "add these to form_table.py"
    assert sorted(listed - found) == []


@cases(TABLE)
def test_a_form_that_is_sent_twice_is_done_once(case, stand_in):
    tab, entered = open_page(case, stand_in)
    assert tab.find(case.button)[0].origin == case.form
    before = cells()
    assert tab.press(case.button, entered).status_code in (200, 302)
    done = cells()
    assert without_log(done) != without_log(before), "the form did nothing"
    assert tab.press(case.button, entered, follow=True).status_code in (200, 404)  # a used link leads nowhere
    assert cells() == done


@cases(TABLE)
def test_a_stale_page_undoes_and_doubles_nothing(case, stand_in):
    tab, entered = open_page(case, stand_in)
    before = cells()
    if case.rival == ELSEWHERE:
        Tab(tab.client, tab.address).press(case.button, entered)
    elif case.rival:
        case.rival()
    for study in studies():
        changes = {"name": "Renamed", "budget": 400 * DOLLAR, "texts": {f"{study.kinds[0]}_question": "Well?"}}
        lifecycle.update(study, changes, None)
    meanwhile = cells()
    assert tab.press(case.button, entered).status_code < 500
    now = cells()
    touched = [key for key in before | meanwhile if before.get(key) != meanwhile.get(key)]
    assert {key: now.get(key) for key in touched} == {key: meanwhile.get(key) for key in touched}
    if case.rival == ELSEWHERE:
        assert without_log(now) == without_log(meanwhile)


def test_a_repeat_leads_to_the_result_and_other_values_are_another_wish(db):
    tab = Tab(signed_in(), "/admin/new-campaign/")
    first = tab.press("Continue", {"name": "News"})
    again = tab.press("Continue", {"name": "News"}, follow=True)
    assert again.redirect_chain == [(first.url, 302)] and "nothing was done twice" in again.text
    tab.press("Continue", {"name": "Sport"})
    Tab(tab.client, tab.address).press("Continue", {"name": "News"})
    assert sorted(Campaign.objects.values_list("slug", flat=True)) == ["news", "news-2", "sport"]


def test_a_refused_form_can_be_sent_again(db):
    running()
    tab = Tab(signed_in(), C + "team/")
    assert "No researcher is called" in tab.press("Add", {"username": "late"}, follow=True).text
    User.objects.create(username="late")
    assert "late now has the role" in tab.press("Add", {"username": "late"}, follow=True).text


def test_a_launch_says_if_it_was_not_the_one_that_was_checked(db):
    draft()
    tab = Tab(signed_in(), C + "setup/launch/")
    lifecycle.update(campaign(), {"rounds": 9}, None)
    assert "launched with that change" in tab.press("Launch", follow=True).text
    assert (campaign().state, campaign().rounds) == ("running", 9)


def test_a_form_whose_process_died_is_not_done_again_unasked(db):
    tab = Tab(signed_in(), "/admin/tokens/")
    tab.press("Issue a token")
    Receipt.objects.update(location="", at=timezone.now() - 2 * once.PATIENCE)
    assert "was interrupted" in tab.press("Issue a token", follow=True).text
    assert ApiToken.objects.count() == 1


def test_a_script_needs_no_stamp_and_each_of_its_posts_counts(db):
    client = signed_in()
    for _ in range(2):
        client.post("/admin/tokens/", {"label": "script"})
    assert ApiToken.objects.count() == 2


def test_two_clicks_that_arrive_together_make_one_campaign(transactional_db):
    page, gate, answers = Tab(signed_in(), "/admin/new-campaign/"), threading.Barrier(4), []

    def click(tab):
        gate.wait()
        answers.append(tab.press("Continue", {"name": "News"}).url)
        connection.close()

    threads = [threading.Thread(target=click, args=[Tab(signed_in(), page.address, page.markup)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == ["/admin/campaigns/news/setup/sources/"] * 4 and Campaign.objects.count() == 1


def test_a_double_click_in_a_browser_still_shows_the_token(transactional_db, live_server, page):
    share_session(signed_in(), page, live_server)
    page.goto(live_server.url + "/admin/tokens/")
    page.get_by_role("button", name="Issue a token").dblclick()
    assert page.input_value("#new-token").startswith(ApiToken.objects.get().prefix)


def test_an_exclusion_that_was_foretold_before_the_close_is_not_made(db):
    judged()
    worker = campaign().workers.last()
    tab = Tab(signed_in(), f"{C}workers/{worker}/")
    for _ in range(2):
        lifecycle.close(campaign(), None)
    assert "Nothing was done" in tab.press("Exclude", follow=True).text
    assert campaign().workers.last().counts
    assert campaign().actions.filter(verb="close").count() == 1
