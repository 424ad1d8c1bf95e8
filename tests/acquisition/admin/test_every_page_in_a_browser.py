"""No page of the admin logs an error, and each is usable at 360 px.

Pages are found by following links and from the URL configuration, under every preset and kind of job, in each state.
Most look the same under most presets, so Chromium opens only those that have something new.
"""

import html
import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import resolve

from acquisition.admin import pages
from acquisition.background import work
from acquisition.campaigns import sources
from acquisition.jobs import drawing
from acquisition.models import Job
from acquisition.reading import SourceRow
from acquisition.setup.presets import PRESETS
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle
from hits.models import Recruiter
from tests.acquisition.machines.helpers import candidates, table
from tests.acquisition.recruiting.piloted import Piloted
from tests.support.alignment import build
from tests.support.campaigns import NO_GOLD, Person, api_client, make_campaign, researcher, sentence
from tests.support.jobs import make_job
from tests.support.populated import Populated
from tests.support.researchers import share_session, signed_in
from tests.support.routes import walk

pytestmark = pytest.mark.django_db(transaction=True)
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
FAULTS = (Path(__file__).parents[2] / "support" / "phone.js").read_text().rstrip(";\n")
MONEY = {"budget": 12_345_670_000, "prices": {"paraphrase": 1_234_567, "equivalence": 34_500}}


def campaigns():
    """Each is yielded as a draft, running and finished."""
    for preset in [None, *PRESETS]:
        slug, short = preset or "standard", {"rounds": 2} | ({} if preset == "pilot" else {"gold_min_seen": 2})
        campaign = make_campaign(0, preset=preset, slug=slug, launch=False, **MONEY, **short)
        row = SourceRow(1, sentence(1), "", {"intent": "describe_a_bridge", "answer": "1850"})
        sources.add(campaign, sources.screen(campaign, [row]), None)
        if preset == "paid":
            Recruiter.objects.create(pool=campaign, platform="prolific", id_parameter="PROLIFIC_PID")
        if preset == "lab":
            api_client().post(f"/api/v1/campaigns/{slug}/candidates/", {"file": table(candidates(2))})
            assert campaign.systems.exists()
        yield campaign
        yield (campaign := lifecycle.launch(campaign, None))
        simulate(campaign, Mix(careful=5, always_yes=1), seed=1)
        assert campaign.state == "finished", slug
        yield campaign


def jobs():
    campaign = make_campaign(1, rounds=1, max_votes=1, **NO_GOLD)
    simulate(campaign, Mix(careful=4), seed=1)
    for kind in Job.Kind:
        # In English, an alignment job would load the parser.
        job = make_job(0, kind=kind, slug=kind, language="de", launch=False, prices={kind: 1_234_567})
        drawing.draw(job, campaign, 1, 0, None)
        yield job
        yield (job := lifecycle.launch(job, None))
        work.drain()
        pair = job.pairs.get()
        Person(job).do(score="7", answer="yes", alignment=json.dumps(build(pair.source, pair.paraphrase)))
        job.refresh_from_db()
        assert job.state == "finished", kind
        yield job


def route_of(address):
    """Addresses that differ only in the row that they name are one page."""
    parts = urlsplit(address)
    match = resolve(parts.path)
    words = [value for name, value in match.kwargs.items() if name in ("name", "page", "platform")]
    return match.route, *words, *sorted(parse_qs(parts.query))


def crawl(client, addresses, within):
    """The address and markup of these pages, and of those that they link to under `within`."""
    waiting, seen = list(addresses), set()
    for address in waiting:
        if "." in urlsplit(address).path or (route := route_of(address)) in seen:  # with a dot, it is a download
            continue
        seen.add(route)
        response = client.get(address)
        assert response.status_code < 500, address
        links = [response["Location"]] if "Location" in response else []
        if response.status_code == 200 and not response.streaming and b"<html" in response.content:
            yield address, response.text
            links = re.findall(r'<a\s[^>]*?href="([^"#]*)', response.text)
        found = (urljoin(address, html.unescape(link)) for link in links)
        waiting += [link for link in found if link.startswith(within)]


def features_of(address, markup):
    """Each kind of element on the page, and its set of fields: a script may fail on one that is absent."""
    body = re.sub(r'(?s)<div id="study-head".*?</nav>', "", markup[max(markup.find('<main class="wb'), 0) :])
    elements = {
        re.sub(r"\d+", "", " ".join([tag, *re.findall(r'\s(?:id|class|name)="([^"]*)', rest)]))
        for tag, rest in re.findall(r"<(\w+)([^>]*)>", body)
    }
    fields = frozenset(each for each in elements if each.startswith(("input", "select", "textarea")))
    return {(resolve(urlsplit(address).path).route, feature) for feature in (*elements, fields)}


class Phone:
    def __init__(self, page, server, folder):
        self.page, self.server, self.folder = page, server, folder
        self.features, self.opened, self.faults, self.logged = set(), [], [], []
        page.on("console", lambda message: message.type == "error" and self.logged.append(message.text))
        page.on("pageerror", lambda error: self.logged.append(str(error)))

    def inspect(self):
        self.page.evaluate("() => document.querySelectorAll('.wb details').forEach((part) => (part.open = true))")
        self.page.evaluate("() => document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        found, self.logged = [*self.page.evaluate(FAULTS), *self.logged], []
        return found

    def visit(self, client, addresses, within):
        share_session(client, self.page, self.server)
        for address, markup in crawl(client, addresses, within):
            if new := features_of(address, markup) - self.features:
                self.features |= new
                self.opened.append(address)
                self.page.goto(self.server.url + address)
                if faults := self.inspect():
                    picture = self.folder / f"{len(self.faults)}.png"
                    self.page.screenshot(path=picture, full_page=True)
                    self.faults.append(f"{address} ({picture}): {' | '.join(faults)}")


@pytest.fixture
def phone(new_page, live_server, tmp_path):
    return Phone(new_page(**PHONE), live_server, tmp_path)


def test_each_route_has_a_usable_page(phone):
    site = Populated()
    User.objects.filter(pk=researcher().pk).update(is_superuser=True)
    addresses = [site.address(route) for route, method in walk() if method == "get" and route.startswith("/admin/")]
    phone.visit(Client(headers={"host": "localhost"}), addresses, "/admin/")
    phone.visit(signed_in(), addresses, "/admin/")
    phone.visit(signed_in(name="editor"), [each for each in addresses if "/setup/sources/" in each], "nowhere")
    assert not phone.faults, "\n".join(phone.faults)
    assert len(phone.opened) > 40


@pytest.mark.parametrize("studies", [campaigns, jobs])
def test_so_has_each_kind_of_study_in_each_state(phone, studies):
    for study in studies():
        phone.visit(signed_in(), [pages.url(study)], f"/admin/{study.PLURAL}/{study.slug}/")
    assert not phone.faults, "\n".join(phone.faults)
    assert len(phone.opened) > 20


def test_so_has_a_study_on_prolific(phone, prolific_server, monkeypatch):
    piloted = Piloted(prolific_server, monkeypatch)
    tab = pages.url(piloted.campaign, "recruiting")
    for step in (lambda: None, piloted.confirm, piloted.arrive):
        step()
        phone.visit(signed_in(), [tab], tab)
    assert not phone.faults, "\n".join(phone.faults)


def test_each_fault_is_noticed(phone):
    phone.page.set_content("""
        <main class="wb"><nav class="tabs" style="height: 400px"></nav><button>Go</button>
        <p style="width: 500px">Wide</p>
        <div style="overflow: auto; width: 40px">1,234,567.89</div><script>console.error("Broken")</script></main>
    """)
    assert phone.inspect() == [
        "The page scrolls sideways.",
        "A number is cut or out of sight in <div> 1,234,567.89",
        "<button> Go is too small to tap.",
        "The tabs leave no room.",
        "Broken",
    ]
