"""Starting points for a campaign's settings."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    description: str
    values: dict[str, Any]


PRESETS = {
    "paper": Preset(
        "As in Negri et al. (2012): every paraphrase advances, and three people judge each one of the last round.",
        {"keep": None, "validate": "end", "vote_lead": None, "max_votes": 3},
    ),
    "lab": Preset(
        "For four or five people: the best paraphrase of each round advances, on at most three votes.",
        {"max_votes": 3},
    ),
    "paid": Preset(
        "For a paid crowd, as on Prolific: the standard method, with less paid time spent on gold.",
        {"gold_clean_start": 4, "gold_on_every_page": False},
    ),
    "pilot": Preset(
        "For trying it alone: one person does every step, with no gold.",
        {
            "independence": "none",
            "paraphrases_per_input": 1,
            "vote_lead": 1,
            "max_votes": 1,
            "gold_min_seen": 0,
            "gold_rate": 0.0,
        },
    ),
}
