"""The English texts that ship with Retold: gold units, practice units and the demo's sentences.

They were written for the project, and the units are model-labelled.
"""

import json
from dataclasses import dataclass, field
from importlib import resources
from typing import Any


@dataclass(frozen=True)
class Unit:
    """A yes/no question with a known answer. A grammaticality unit has an empty `text_b`."""

    kind: str
    text_a: str
    text_b: str
    answer: bool
    explanation: str
    columns: dict[str, str] = field(default_factory=dict, hash=False)  # its context; the first is the main one
    ungrammatical: bool = False  # why the answer is no, on the page that asks about grammar and meaning at once


def demo_sources() -> dict[str, list[str]]:
    """Each source of the demo with its rewrites, least divergent first."""
    return {row["text"]: row["rewrites"] for row in _rows("demo_en.jsonl")}


def demo_utterances() -> list[dict[str, Any]]:
    """Each has a `text` in Rasa's syntax, an `intent` and `rewrites`."""
    return _rows("demo_utterances_en.jsonl")


def of_material(material: str, use: str, *, ungrammatical: bool = False) -> list[Unit]:
    """`use` is "gold", which is balanced between yes and no, or "practice", whose explanations teach the rule.

    `ungrammatical` adds the equivalence units with that answer.
    """
    name = f"{use}_en.jsonl" if material == "sentences" else f"{use}_{material}_en.jsonl"
    return [
        Unit(
            row["kind"],
            row["text_a"],
            row["text_b"],
            row["answer"] == "yes",
            row["explanation"],
            row.get("columns", {}),
            row["answer"] == "ungrammatical",
        )
        for row in _rows(name)
        if ungrammatical or row["answer"] != "ungrammatical"
    ]


def _rows(name: str) -> list[dict[str, Any]]:
    text = (resources.files("acquisition") / "data" / name).read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]
