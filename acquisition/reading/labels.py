"""The ways in which files say yes and no."""

from itertools import product

ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(("no", "n", "false", "0", "0.0"), False)
_SAME = ("entails", "entailment", "entailed", "paraphrase", "equivalent", "duplicate")
LABELS: dict[str, bool | None] = {
    **ANSWERS,
    **dict.fromkeys((*_SAME, "e", "good", "positive"), True),
    **dict.fromkeys(("neutral", "c", "contradiction", "rejected", "negative"), False),
    **dict.fromkeys(map("".join, product(("not", "non", "no"), "_- ", _SAME)), False),
    **dict.fromkeys(("", "-", "-1", "na", "n/a", "nan", "borderline")),
}
# Of our own corpus. The other statuses say nothing about equivalence.
STATUSES: dict[str, bool | None] = {
    "accepted": True,
    "not_equivalent": False,
    **dict.fromkeys(("", "pending", "unjudged", "ungrammatical", "duplicate", "withdrawn")),
}


def answers(language: str) -> dict[str, bool]:
    """With yes and no from Django's translations, and a spreadsheet's TRUE and FALSE where workers' pages exist."""
    if not language:
        return ANSWERS
    from django.utils import translation

    with translation.override(language):
        yes, no = (translation.gettext(word).casefold() for word in ("Yes", "No"))
    more = {"de": {"j": True, "wahr": True, "falsch": False}, "es": {"si": True, "verdadero": True, "falso": False}}
    return ANSWERS | more.get(language.split("-")[0], {}) | {yes: True, no: False}
