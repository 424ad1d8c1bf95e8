"""The campaigns of `retold serve --demo`. Every step can be interrupted and run again."""

from django.db.models import QuerySet

from acquisition.accounts import sign_in
from acquisition.campaigns import sources, starter
from acquisition.campaigns.utterances import slot_values
from acquisition.models import Campaign, Member
from acquisition.reading import SourceRow
from acquisition.setup.presets import PRESETS
from acquisition.simulation.crowd import Mix, simulate
from acquisition.studies import lifecycle

SIMULATED, PILOT = "demo-simulated", "demo-pilot"
_UTTERANCES = "demo-utterances"
PILOT_SOURCES = 3
CROWD = Mix(careful=7, sloppy=2, always_yes=1, abandoning=1)
_SETTINGS = {
    SIMULATED: {
        "name": "Demo: a simulated crowd",
        "prices": {"paraphrase": 150_000, "grammaticality": 30_000, "equivalence": 50_000},
        "budget": 80_000_000,
    },
    PILOT: {"name": "Demo: try it yourself", **PRESETS["pilot"]},
    _UTTERANCES: {"name": "Demo: utterances for an assistant", "rounds": 2, **PRESETS["utterances"]},
}


def prepare() -> Campaign | None:
    """Create and launch the campaigns, which is quick. Returns the pilot."""
    for slug, values in _SETTINGS.items():
        if not Campaign.objects.filter(slug=slug).exists():
            lifecycle.create(Campaign, {"slug": slug, **values}, None)
    for campaign in _campaigns().filter(state=Campaign.State.DRAFT):
        sources.add(campaign, sources.screen(campaign, _sources(campaign.slug)), None)
        lifecycle.launch(campaign, None)
    hand_over()
    return _campaigns().filter(slug=PILOT).first()


def _sources(slug: str) -> list[SourceRow]:
    if slug == _UTTERANCES:
        seeds = enumerate(starter.demo_utterances(), 1)
        return [SourceRow(line, seed["text"], "", {"intent": seed["intent"]}) for line, seed in seeds]
    texts = list(starter.demo_sources())[: PILOT_SOURCES if slug == PILOT else None]
    return [SourceRow(line, text, "", {}) for line, text in enumerate(texts, 1)]


def play() -> None:
    """Let simulated crowds finish their campaigns, which takes some seconds."""
    utterances = {slot_values.parse(seed["text"], "rasa").text: seed["rewrites"] for seed in starter.demo_utterances()}
    scripts = {SIMULATED: (CROWD, starter.demo_sources()), _UTTERANCES: (Mix(careful=5, sloppy=1), utterances)}
    for slug, (crowd, rewrites) in scripts.items():
        campaign = _campaigns().filter(slug=slug, state=Campaign.State.RUNNING).first()
        if campaign and not campaign.workers.filter(simulated=False).exists():
            simulate(campaign, crowd, rewrites=rewrites)


def hand_over() -> None:
    """Give the demo to the first researcher, if there is one yet."""
    if owner := sign_in.administrator():
        for campaign in _campaigns().filter(members=None):
            Member.objects.get_or_create(pool_id=campaign.pk, user=owner, role=Member.Role.OWNER)


def _campaigns() -> QuerySet[Campaign]:
    """Made by no researcher: someone's own campaign with one of these slugs is left alone."""
    return Campaign.objects.filter(slug__in=_SETTINGS, actions__verb="create", actions__researcher="")
