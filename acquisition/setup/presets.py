"""Starting points for a campaign's settings."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    description: str
    values: dict[str, Any]


PRESETS = {
    "paper": Preset(
        "As in Negri et al. (2012): every paraphrase advances, and three people judge each one of the last round.",
        {
            "keep": None,
            "guard_details": False,
            "validate": "end",
            "vote_lead": None,
            "max_votes": 3,
            "independence": "own_text",
            "check_writers": False,
            "harvest_gold": False,
        },
    ),
    "lab": Preset(
        "For four or five people: the best paraphrase of each round advances, on at most three votes.",
        {"max_votes": 3},
    ),
    "paid": Preset(
        "For a paid crowd, as on Prolific: grammar and meaning on one page, and less paid time spent on gold.",
        {"checks": "together", "gold_rate": 0.1, "gold_clean_start": 4, "gold_on_every_page": False},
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
    "utterances": Preset(
        "For training an assistant: short requests with an intent, whose slot values are kept. No vote on grammar.",
        {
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
    ),
    "benchmark": Preset(
        "For rewording test questions: their digits are kept, and only judges see the answer.",
        {
            "material": "questions",
            "keep_numbers": True,
            "judge_columns": ["answer"],
            "publish_columns": ["answer"],
            "min_words": 1,
            "self_contained": False,
        },
    ),
}


def fitted(preset: str, slots: str, column: str) -> dict[str, Any]:
    """`utterances` or `benchmark` for a file with this markup, whose intent or answer is in this column, if in any."""
    values = PRESETS[preset].values
    named: dict[str, Any] = {name: [column] if column else [] for name in values if name.endswith("_columns")}
    if "group_column" in values:
        named["group_column"] = column
    return values | named | ({} if slots == "none" else {"slots": slots})
