"""Noticing that a file holds utterances or benchmark questions, or that it does not fit the campaign's settings."""

from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from acquisition.campaigns import filters
from acquisition.campaigns.utterances import slot_values, source_columns
from acquisition.models import Campaign
from acquisition.reading import SourceRow, headers

Material = Campaign.Material
SAMPLE = 1000
SHORT = 12  # words
FEWEST_SHORT = 5  # rows; fewer say nothing about a file
_PRESETS = {Material.UTTERANCES: "utterances", Material.QUESTIONS: "benchmark"}
_NAMES = {"intent": ("intent", "label", "category"), "answer": ("answer", "solution", "target", "label")}


class Suggestion(NamedTuple):
    preset: str  # empty if the campaign needs none, but the file does not fit its settings
    cause: str
    slots: str
    wanted: str  # the column that the preset or the settings need, if the file may have to supply it
    columns: list[str]  # those that could
    column: str  # the likeliest of them

    @property
    def material(self) -> str:
        return "benchmark questions" if self.preset == "benchmark" else "utterances"

    @property
    def advice(self) -> str:
        if not self.preset:
            return f"{self.cause} Change the settings before the launch."
        markup = f", with slots set to {self.slots}" if self.slots != "none" else ""
        return f"{self.cause} The preset “{self.preset}” is made for this{markup}."

    def settings(self, campaign: Campaign) -> dict[str, Any]:
        """What makes the campaign fit the file. Whatever else the researcher has set stays."""
        values: dict[str, Any] = {} if self.slots == "none" else {"slots": self.slots}
        if self.wanted:
            for name in source_columns.LISTS:
                new = (self.column if column == self.wanted else column for column in getattr(campaign, name))
                values[name] = list(dict.fromkeys(filter(None, new)))
            if campaign.group_column == self.wanted:
                values["group_column"] = self.column
        return values


def suggest(campaign: Campaign, rows: Sequence[SourceRow]) -> Suggestion | None:
    """From the first rows of a file. Once a campaign is launched, only a lacking column can be made up for."""
    if not (rows := rows[:SAMPLE]):
        return None
    texts, columns = [row.text for row in rows], list(dict.fromkeys(name for row in rows for name in row.extra))
    is_draft, needed = campaign.state == Campaign.State.DRAFT, source_columns.telling(campaign)
    slots = slot_values.syntax_of([row.marked or row.text for row in rows]) if is_draft else "none"
    has_preset, wanted = campaign.material in _PRESETS, next((name for name in needed if name not in columns), "")
    causes = [f"These texts have slot markup ({Campaign.Slots(slots).label})."] * (
        slots not in ("none", campaign.slots)
    )
    if wanted or (has_preset and causes):
        preset, causes = "", causes + [f"The file has no column “{wanted}”."] * bool(wanted)
    elif causes:
        preset = "utterances"
    elif has_preset or campaign.keeps_values or not is_draft:
        return None
    elif headers.find(columns, ["answer"]) and sum("?" in text for text in texts) * 2 > len(texts):
        preset, causes = "benchmark", ["These look like questions with answers."]
    elif len(texts) >= FEWEST_SHORT and median(map(filters.count_words, texts)) < min(SHORT, campaign.min_words):
        preset, causes = "utterances", ["These texts are short, like requests to an assistant."]
    else:
        return None
    wanted = {"utterances": "intent", "benchmark": "answer"}.get(preset, wanted)
    columns = [name for name in columns if preset or name not in needed] if wanted else []
    return Suggestion(
        preset, " ".join(causes), slots, wanted, columns, headers.find(columns, _NAMES.get(wanted, ())) or ""
    )
