import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from acquisition import reading
from acquisition.campaigns import gold as campaign_gold
from acquisition.campaigns import sources
from acquisition.models import Campaign
from acquisition.reading import ReadError, SourceRow
from acquisition.setup import campaign_file, clones
from acquisition.studies import lifecycle
from hits.trust import gold
from tests.acquisition.setup.helpers import API, GOLD, PRICES, SETUP, file
from tests.support.campaigns import Person, api_client, assert_verified, make_campaign, sentence

pytestmark = pytest.mark.django_db


@pytest.fixture
def original():
    values = {"prices": PRICES, "budget": 10**7, "declaration": "I am 18.", "gold_min_seen": 2}
    campaign = make_campaign(2, preset="paper", launch=False, **values)
    campaign = lifecycle.update(campaign, {"texts": {"consent": "Ça **va**? 😀"}}, None)
    kept = SourceRow(1, "He said =1+1, «مرحبا».", "a/1", {"topic": ' "x"\n'})
    sources.add(campaign, sources.screen(campaign, [kept], keep=[1]), None)
    campaign_gold.add(campaign, reading.read_gold(GOLD.encode()), None)
    campaign = lifecycle.launch(campaign, None)
    Person(campaign).do(answer="yes")
    return campaign


def contents(campaign):
    plan = clones.blueprint(campaign)
    return plan.values | {"name": "", "slug": ""}, list(plan.sources), plan.gold


def load(content, **data):
    content = content if isinstance(content, bytes) else json.dumps(content)
    return api_client("colleague").post("/api/v1/campaign-files/", {"file": file(content, "c.json"), **data})


def saved():
    return b"".join(api_client().get(f"{API}campaign.json").streaming_content)


@pytest.mark.parametrize("way", ["admin clone", "REST clone", "admin file", "REST file"])
def test_a_copy_has_the_same_contents_and_none_of_the_work(original, owner, way):
    {
        "admin clone": lambda: owner.post(f"{SETUP}clone/"),
        "REST clone": lambda: api_client().post(f"{API}clone/"),
        "admin file": lambda: owner.post("/admin/new-campaign/from-file/", {"file": file(saved())}),
        "REST file": lambda: load(saved()),
    }[way]()
    copy = Campaign.objects.get(slug="study-2")
    assert contents(copy) == contents(original)
    assert (copy.chains.count(), len(campaign_gold.own(copy))) == (3, 4)
    assert (copy.state, copy.spent, copy.workers.count(), copy.members.count()) == ("draft", 0, 0, 1)
    assert copy.worker_url != original.worker_url
    lifecycle.launch(copy, None)
    assert gold.units(copy.pk).count() == gold.units(original.pk).count()
    assert_verified()


def test_retired_gold_and_the_worker_link_stay_behind(original):
    gold.units(original.pk).filter(payload__a="Dog the bark.").update(open=False)
    assert len(json.loads(saved())["gold"]) == 3
    assert original.key.encode() not in saved()


def minimal(**parts):
    return {"format": "retold-campaign", "version": 1, "settings": {"name": "A"}} | parts


def test_a_file_needs_only_a_name_and_may_use_a_preset():
    made = load(minimal(settings={"name": "A", "preset": "pilot"}), slug="mine").json()
    assert (made["slug"], made["independence"]) == ("mine", "none")
    assert "slug" in load(minimal(), slug="mine").json()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"format": }', "Line 2: This is not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"\xff\x00\xfe", "not valid JSON"),
        ([], "not a campaign file"),
        (minimal(version=2), "version 1"),
        (minimal(settings={"name": "A", "budgit": "1"}), "settings.budgit: There is no such field"),
        (minimal(settings={"name": "A", "max_votes": 4}), "settings.max_votes: Use an odd number"),
        (minimal(settings={"name": "A", "prices": {"rating": "1"}}), "settings.prices: No task is of kind"),
        (minimal(sources=[{"text": sentence(1)}, {"text": "…"}]), "sources.1.text: Empty"),
        (minimal(sources=[{"text": "A b"}, {"text": "a, b"}]), "sources.1: Duplicate of sources.0"),
        (minimal(sources=[{"text": "A b", "columns": {"\0": "x"}}]), "cannot be stored"),
        (minimal(gold=[{"kind": "equivalence", "text_a": "A", "answer": "no"}]), "gold.0.text_b"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_whole_with_its_cause(content, message):
    answer = load(content)
    assert answer.status_code == 400 and message in answer.json()["file"][0]
    assert not Campaign.objects.exists()


TEXT = st.text(st.sampled_from("a1 \0\ud800é"), max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(name=st.sampled_from(list(Campaign.settings())), value=JSON, place=st.sampled_from([None, "ref", "columns"]))
def test_any_value_in_a_file_loads_or_is_refused_clearly(name, value, place):
    content = (
        minimal(sources=[{"text": "A b", place: value}]) if place else minimal(settings={"name": "A", name: value})
    )
    before = Campaign.objects.count()
    try:
        campaign = campaign_file.load(io.BytesIO(json.dumps(content).encode()), None)
    except ReadError as error:
        assert str(error).startswith(("settings", "sources")) and Campaign.objects.count() == before
    else:
        assert json.loads(b"".join(campaign_file.save(campaign)))["version"] == 1
