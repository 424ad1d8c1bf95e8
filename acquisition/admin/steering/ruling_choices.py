"""The rulings that can be made on a paraphrase, each with what it would do."""

from collections.abc import Iterable
from typing import NamedTuple

from acquisition.admin.steering import forms
from acquisition.models import Campaign, Sentence
from acquisition.steering import effect_wording
from acquisition.steering.effects import of_ruling


class Option(NamedTuple):
    word: str  # a key of `forms.ANSWERS`
    effects: list[str]


def options(campaign: Campaign, sentence: Sentence, kind: str, words: Iterable[str]) -> list[Option]:
    found = ((word, of_ruling(campaign, sentence, kind, forms.ANSWERS[word], total=False)) for word in words)
    return [Option(word, effect_wording.sentences(campaign, effects)) for word, effects in found]
