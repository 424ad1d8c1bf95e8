"""Where “continue” leads in a draft's set-up: past every step that needs nothing from the researcher."""

from collections.abc import Callable

from acquisition.campaigns import gold, instructions
from acquisition.models import Campaign
from acquisition.recruiting.prolific import start


def _in_another_language(campaign: Campaign) -> bool:
    """Then the starting texts are English or model-translated, and want reading."""
    untouched = instructions.default_texts(campaign).items() <= campaign.texts.items()
    return untouched and campaign.language.split("-")[0] != "en"


_NEEDS: dict[str, Callable[[Campaign], object]] = {
    "setup_sources": lambda campaign: not campaign.chains.exists(),
    "setup_texts": _in_another_language,
    "setup_pay": gold.shortfall,
    "prolific_start": start.is_unfinished,
}


def after(campaign: Campaign, step: str) -> str:
    """The name of a route."""
    steps = list(_NEEDS)
    later = steps[steps.index(step) + 1 :] if step in steps else []
    return next((name for name in later if _NEEDS[name](campaign)), "setup_launch")
