"""Starting points for a campaign's settings: one for the material, and one for the crowd or for the paper's method."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from acquisition.campaigns import estimates
from acquisition.models import Campaign

LAB_PEOPLE = 5  # unless the crowd size says otherwise
OF_MATERIAL = {"sentences": [], "utterances": ["utterances"], "questions": ["benchmark"]}
CROWDS = ("pilot", "lab", "paid")
# What a lab gets, from the most people to the fewest: it gives up a second writer, then a round, and votes last.
_SIZES = [
    dict(zip(("max_votes", "rounds", "paraphrases_per_input"), size, strict=True))
    for size in ((3, 3, 2), (3, 3, 1), (3, 2, 1), (1, 2, 2), (1, 2, 1))
]


PRESETS: dict[str, dict[str, Any]] = {
    # As in Negri et al. (2012): every paraphrase advances, and three people judge each one of the last round.
    "paper": {
        "keep": None,
        "guard_details": False,
        "validate": "end",
        "vote_lead": None,
        "max_votes": 3,
        "independence": "own_text",
        "check_writers": False,
        "harvest_gold": False,
    },
    # For four or five people: the best paraphrase of each round advances, on at most three votes.
    "lab": {"max_votes": 3},
    # For a paid crowd, as on Prolific: grammar and meaning on one page, and less paid time spent on gold.
    "paid": {"checks": "together", "gold_rate": 0.1, "gold_clean_start": 4, "gold_on_every_page": False},
    # For trying it alone: one person does every step, with no gold.
    "pilot": {
        "independence": "none",
        "paraphrases_per_input": 1,
        "vote_lead": 1,
        "max_votes": 1,
        "gold_min_seen": 0,
        "gold_rate": 0.0,
    },
    # For training an assistant: short requests with an intent, whose slot values are kept. No vote on grammar.
    "utterances": {
        "material": "utterances",
        "slots": "rasa",
        "context_columns": ["intent"],
        "publish_columns": ["intent"],
        "group_column": "intent",
        "metric": "novelty",
        "check_grammar": False,
        "min_words": 1,
        "self_contained": False,
    },
    # For rewording test questions: their digits are kept, and only judges see the answer.
    "benchmark": {
        "material": "questions",
        "keep_numbers": True,
        "judge_columns": ["answer"],
        "publish_columns": ["answer"],
        "min_words": 1,
        "self_contained": False,
    },
}


def clash(names: Sequence[str]) -> str:
    """Why these presets cannot be combined, if they cannot."""
    for rivals in ({"utterances", "benchmark"}, {"paper", *CROWDS}):
        if len(both := sorted(rivals.intersection(names))) > 1:
            return f"“{both[0]}” and “{both[1]}” are alternatives. Choose one of them."
    return ""


def settings(names: Sequence[str], given: dict[str, Any]) -> dict[str, Any]:
    """The values of these presets together. Those that are `given` win."""
    values = {name: value for preset in names for name, value in PRESETS[preset].items()}
    if "lab" in names:
        given = Campaign().implied(given) | given
        size = _size(Campaign(**{name: value for name, value in (values | given).items() if name != "texts"}), given)
        values |= {} if size == _SIZES[0] else size
    return values | given


def _size(campaign: Campaign, given: dict[str, Any]) -> dict[str, Any]:
    """The most that its people can be sure to finish. If they are too few for any size, the launch check says so."""
    trial = copy(campaign)
    for size in _SIZES:
        vars(trial).update(size | {name: given[name] for name in size if name in given})
        if estimates.smallest_crowd(trial) <= (campaign.crowd_size or LAB_PEOPLE):
            return size
    return {}


def resized(campaign: Campaign, changes: dict[str, Any]) -> dict[str, Any]:
    """These changes, with the rounds that a lab then has people for, unless the researcher has chosen its size."""
    present, changed = _size(campaign, {}), copy(campaign)
    is_as_fitted = present and all(getattr(campaign, name) == value for name, value in present.items())
    vars(changed).update(changes)
    return (_size(changed, {}) if campaign.crowd_size and is_as_fitted else {}) | changes


def starting_values(campaign: Campaign) -> dict[str, Any]:
    """What it would have with nothing touched. Its crowd is taken to be the one that its settings are closest to."""
    given = {"task": campaign.task, "crowd_size": campaign.crowd_size}
    given |= {"paraphrases_per_input": 0} if campaign.drafts_only else {}
    given = Campaign().implied(given) | given
    crowds: list[list[str]] = [[], *([name] for name in (*CROWDS, "paper"))]
    starts = (Campaign(**settings(OF_MATERIAL[campaign.material] + crowd, given)) for crowd in crowds)
    candidates = ({name: getattr(start, name) for name in Campaign.settings()} for start in starts)
    return min(candidates, key=lambda values: sum(getattr(campaign, name) != value for name, value in values.items()))


def fitted(preset: str, slots: str, column: str) -> dict[str, Any]:
    """`utterances` or `benchmark` for a file with this markup, whose intent or answer is in this column, if in any."""
    values = PRESETS[preset]
    named: dict[str, Any] = {name: [column] if column else [] for name in values if name.endswith("_columns")}
    if "group_column" in values:
        named["group_column"] = column
    return values | named | ({} if slots == "none" else {"slots": slots})
