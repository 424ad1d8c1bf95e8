"""A study has at most seven tabs, each page lies under one, and each tab opens with what matters now."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from django.utils.html import strip_tags

from acquisition.admin import pages
from acquisition.admin.navigation import TABS
from acquisition.recruiting import payments
from acquisition.studies import lifecycle
from hits.models import Worker
from tests.acquisition.admin.test_every_page_in_a_browser import crawl
from tests.support.campaigns import NO_GOLD, Person, make_campaign, researcher
from tests.support.jobs import make_job
from tests.support.populated import Populated
from tests.support.researchers import signed_in
from tests.support.routes import walk

pytestmark = pytest.mark.django_db
LIFE = ["Set-up", "Recruiting", "Results", "Quality", "Pay", "Corpus", "Manage"]
OUR_OWN_WORDS = re.compile(
    r"\b(sittings?|leases?|errands?|earmarks?|HITs|seats?|untrusted|dashboard|open link)\b", re.I
)
# Their links appear only in a state or a kind of study that `Populated` lacks, or once a form has been sent.
OFFERED_LATER = {"setup_import", "delete_draft", "texts", "make_gold", "job_pair"}


def row(markup, name):
    """The label and address of each link in a row of navigation, and the labels of those that are marked."""
    found = re.search(rf'(?s)<nav class="{name}".*?</nav>', markup)
    links = re.findall(r'<a href="([^"]*)"\s*(aria-current)?[^>]*>([^<]*)</a>', found[0] if found else "")
    return {label: address for address, _, label in links}, [label for _, marked, label in links if marked]


def route(address):
    return resolve(urlsplit(address).path).url_name


def opening(client, study, name):
    return " ".join(
        strip_tags(re.search(r"(?s)data-opening>(.*?)</p>", client.get(pages.url(study, name)).text)[1]).split()
    )


def test_every_page_is_reached_by_links_and_marks_its_tab():
    site, client, jargon = Populated(), signed_in(), {}
    addresses = {site.address(each) for each, method in walk() if method == "get" and each.startswith("/admin/")}
    for study in site.studies.values():
        front = pages.url(study)
        study.role = "owner"
        homes = {page.route: tab.label for tab in TABS[study.PLURAL] for page in tab.pages if page.offered(study)}
        linked = dict(crawl(client, [front], front))
        reached = set(map(route, linked))
        others = [each for each in addresses if each.startswith(front) and route(each) not in reached]
        unlinked = {each: text for each, text in crawl(client, others, "nowhere") if 'id="study-head"' in text}
        assert reached >= set(homes) and set(map(route, unlinked)) <= OFFERED_LATER
        for address, markup in (linked | unlinked).items():
            if "/preview/" in address:  # a worker's page
                continue
            (tabs, marked), (under, marked_page) = row(markup, "tabs"), row(markup, "tab-pages")
            assert list(tabs) == [label for label in LIFE if label != "Corpus" or study.NOUN == "campaign"]
            assert len(marked) == 1 and len(marked_page) <= 1, address
            if route(address) in homes:
                assert marked == [homes[route(address)]], address
                assert not under or [route(under[label]) for label in marked_page] == [route(address)], address
            if found := OUR_OWN_WORDS.findall(strip_tags(markup[markup.index('<main class="wb') :])):
                jargon[address] = found
    assert jargon == {}


@pytest.mark.parametrize("make", [make_campaign, make_job])
def test_each_tab_opens_under_itself_for_a_viewer_and_an_editor_in_every_state(make):
    study = make(1, launch=False, **NO_GOLD)
    clients = [signed_in(study, role) for role in ("viewer", "editor")]
    for move in (None, lifecycle.launch, lifecycle.close):
        study = move(study, None) if move else study
        for client in clients:
            for label, address in row(client.get(pages.url(study, "pay")).text, "tabs")[0].items():
                page = client.get(address).text
                assert row(page, "tabs")[1] == [label], address
                if client is clients[0]:  # a viewer is offered nothing that is refused
                    for each in set(row(page, "tab-pages")[0].values()) - {address}:
                        assert client.head(each).status_code == 200, each


def test_a_tab_opens_with_what_to_know_or_do_next():
    campaign, client = make_campaign(2, preset="pilot", launch=False, prices={"paraphrase": 50_000}), signed_in()
    for name in ("recruiting", "chains", "review", "pay"):
        assert "before the launch" in opening(client, campaign, name)
    assert opening(client, campaign, "team").startswith("Nobody else can open this campaign.")

    campaign = lifecycle.launch(campaign, None)
    assert "Send people the worker link" in opening(client, campaign, "recruiting")
    Person(campaign).do(text="Traffic has crossed that old bridge ever since 1850.")
    assert opening(client, campaign, "recruiting") == "Workers who have joined: 1. See the workers"
    assert opening(client, campaign, "pay") == "Workers are due 0.05 USD. Pay them"
    payments.make_payout(campaign, researcher())
    assert "not yet marked as paid" in opening(client, campaign, "pay")
    campaign.workers.update(trust=Worker.Trust.UNTRUSTED)
    assert opening(client, campaign, "review").endswith("Excluded workers: 1 of 1.")

    lifecycle.close(campaign, None)
    assert "needs nobody more" in opening(client, campaign, "recruiting")
    assert opening(client, campaign, "team").endswith("Anonymise it")
