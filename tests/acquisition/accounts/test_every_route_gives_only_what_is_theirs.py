"""The rules are in `routes`. A new route fails here until it has one."""

import re

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from acquisition.accounts import api_tokens
from acquisition.models import Campaign, Job
from acquisition.studies import lifecycle
from hits.views.pages import COOKIE
from tests.acquisition.accounts.routes import RULES, walk
from tests.support.campaigns import Person, make_campaign, researcher
from tests.support.populated import PRIVATE_TEXT, Populated

TEAM = ["viewer", "editor", "owner"]
SIGNED_IN = ["stranger", "superuser", *TEAM]
ALLOWED = {
    "researcher": SIGNED_IN,
    "maker": ["owner"],
    "superuser": ["superuser"],
    "worker": ["worker"],
    "nobody": [],
    **{role: TEAM[place:] for place, role in enumerate(TEAM)},
}


class Visitors:
    def __init__(self):
        self.known = Populated()
        users = {role: researcher(role) for role in ("stranger", "viewer", "editor")}
        users |= {"owner": researcher(), "superuser": User.objects.create_superuser("root")}
        self.clients = {"anonymous": Client(), "worker": Client(), "another worker": Client()}
        self.clients["worker"].cookies[COOKIE] = self.known.worker.client.cookies[COOKIE].value
        elsewhere = Person(make_campaign(preset="pilot", slug="elsewhere"))
        self.clients["another worker"].cookies[COOKIE] = elsewhere.client.cookies[COOKIE].value
        for name, user in users.items():
            self.clients[name] = Client(headers={"Authorization": f"Token {api_tokens.issue(user)}"})
            self.clients[name].force_login(user)
        for model in (Campaign, Job):
            extra = {"kind": "rating"} if model is Job else {}
            lifecycle.create(model, {"name": "Own", "slug": "own", **extra}, users["stranger"])

    def ask(self, who, route, address=None):
        """The response, with its `shown` text and whether it `wrote` to the database."""
        writes, client = [], self.clients[who]

        def watch(run, sql, params, many, context):
            result = run(sql, params, many, context)
            changed = sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount
            writes.append(changed or sql.startswith("INSERT"))
            return result

        client.raise_request_exception = False
        with connection.execute_wrapper(watch):
            response = client.generic(route.method.upper(), address or self.known.address(route.path))
            response.shown = response.getvalue().decode(errors="replace")
        response.wrote = any(writes)
        response.gave_nothing = not response.wrote and PRIVATE_TEXT not in response.shown
        return response


@pytest.fixture
def visitors(transactional_db):
    return Visitors()


def refusal(route, who):
    """The statuses that someone who may not use the route can get."""
    if route.needs == "worker":
        return {404}
    if who not in SIGNED_IN:
        return {401 if route.path.startswith("/api/") else 302}
    if "STUDY" in route.key:
        return {403 if who in TEAM else 404}  # an outsider does not learn that the study exists
    return {302, 403, 404, 405}


def test_every_route_has_a_rule_and_every_rule_a_route():
    keys = {route.key for route in walk()}
    assert sorted(keys - RULES.keys()) == [], "add these to routes.py"
    assert sorted(RULES.keys() - keys) == []


def test_people_without_the_right_are_refused_and_see_and_change_nothing(visitors):
    faults = []
    for route in (route for route in walk() if route.needs in ALLOWED):
        for who in sorted(visitors.clients.keys() - ALLOWED[route.needs]):
            response = visitors.ask(who, route)
            if response.status_code not in refusal(route, who) or not response.gave_nothing:
                faults.append((route, who, response.status_code))
            elif response.status_code == 302 and who not in SIGNED_IN:
                assert response["Location"].startswith("/admin/"), route
    assert not faults, "\n".join(map(str, faults))


def test_the_least_right_is_enough(visitors):
    """It also shows that the addresses refused above lead to something."""
    routes = [route for route in walk() if route.needs in (*TEAM, "maker", "worker")]
    last = r"close|erase|withdraw|webhooks/\*/(delete/)?$"
    routes.sort(key=lambda route: (route.method != "get", bool(re.search(last, route.key))))
    statuses = {route: visitors.ask(ALLOWED[route.needs][0], route).status_code for route in routes}
    assert {route: status for route, status in statuses.items() if status in (401, 403, 404) or status >= 500} == {}


def test_routes_that_are_open_to_many_show_nothing_of_other_peoples_studies(visitors):
    askers = {"anyone": ["anonymous", "worker", "stranger"], "researcher": ["stranger", "superuser"]}
    for route in walk():
        for who in askers.get(route.needs, []) if "logout" not in route.path else []:
            response = visitors.ask(who, route)
            assert response.status_code < 500 and PRIVATE_TEXT not in response.shown, (route, who)
            assert route.path != "/admin/" or response.status_code == 200


def test_a_link_with_a_wrong_key_leads_nowhere(visitors):
    for route in (route for route in walk() if route.needs == "link"):
        response = visitors.ask("anonymous", route, re.sub(r"{\w+}", "A" * 22, route.path))
        assert response.status_code == 404 and response.gave_nothing, route


def test_ones_own_study_is_no_way_to_the_parts_of_someone_elses(visitors):
    words = ("/preview/", "/platform/", "/corpus/", "/download/", "/do/")  # their parameters name no row
    faults = []
    for route in walk():
        if re.search(r"STUDY/.*\*", route.key) and not any(word in route.key for word in words):
            response = visitors.ask("stranger", route, visitors.known.address(route.path.replace("{slug}", "own")))
            if response.status_code not in (302, 400, 404, 405, 409) or not response.gave_nothing:
                faults.append((route, response.status_code))
    assert not faults, "\n".join(map(str, faults))


def test_a_report_named_in_a_query_is_only_for_its_maker(visitors):
    number = visitors.known.argument("/reports/{pk}", "pk")
    assert visitors.clients["editor"].get(f"/admin/describe/reports/?id={number}").status_code == 404
    assert visitors.clients["owner"].get(f"/admin/describe/reports/{number}/progress/").status_code == 200


def test_a_worker_cannot_answer_the_task_of_another(visitors):
    first = visitors.known.worker
    second = Person(first.study)
    second.send(task=first.page.hidden["task"], answer="yes", text="A bridge of 1850.")
    assert first.worker.assignments.get(pk=first.page.hidden["task"]).state == "leased"
