"""Noticing that a file holds utterances or benchmark questions. It only suggests: the researcher decides."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from acquisition.campaigns import _slots, filters
from acquisition.models import Campaign
from acquisition.reading import SourceRow, headers

Material = Campaign.Material
SAMPLE = 1000
SHORT = 12  # words
FEWEST_SHORT = 5  # rows; fewer say nothing about a file
_PRESETS = {Material.UTTERANCES: "utterances", Material.QUESTIONS: "benchmark"}
_NAMES = {"utterances": ("intent", "label", "category"), "benchmark": ("answer", "solution", "target", "label")}


class Suggestion(NamedTuple):
    preset: str
    cause: str
    slots: str
    columns: list[str]
    column: str  # the likeliest to hold the intent or the answer
    is_chosen: bool  # the campaign has the preset already, but the file does not fit it

    @property
    def advice(self) -> str:
        if self.is_chosen:
            return f"{self.cause} Change the settings before the launch."
        markup = f", with slots set to {self.slots}" if self.slots != "none" else ""
        return f"{self.cause} The preset “{self.preset}” is made for this{markup}."


def suggest(campaign: Campaign, rows: Sequence[SourceRow]) -> Suggestion | None:
    """For a draft, from the first rows of a file."""
    if campaign.state != Campaign.State.DRAFT or not rows:
        return None
    texts, columns = [row.text for row in rows], list(dict.fromkeys(name for row in rows for name in row.extra))
    slots, chosen = _slots.syntax_of(texts), _PRESETS.get(Material(campaign.material), "")
    lacking = [name for name in (*campaign.context_columns, *campaign.judge_columns) if name not in columns]
    if slots not in ("none", campaign.slots):
        preset, cause = chosen or "utterances", f"These texts have slot markup ({Campaign.Slots(slots).label})."
    elif chosen and lacking:
        preset, cause = chosen, f"The file has no column “{lacking[0]}”, which workers are to see."
    elif chosen or campaign.keeps_values:
        return None
    elif headers.find(columns, ["answer"]) and sum("?" in text for text in texts) * 2 > len(texts):
        preset, cause = "benchmark", "These look like questions with answers."
    elif len(texts) >= FEWEST_SHORT and median(map(filters.count_words, texts)) < min(SHORT, campaign.min_words):
        preset, cause = "utterances", "These texts are short, like requests to an assistant."
    else:
        return None
    return Suggestion(preset, cause, slots, columns, headers.find(columns, _NAMES[preset]) or "", bool(chosen))
