"""Numbers and lists in English sentences."""

from collections.abc import Sequence

from django.template.defaultfilters import pluralize


def count(number: int, noun: str, verb: str = "") -> str:
    """`verb` has its singular and its plural, as in "is,are"."""
    return f"{number:,} {noun}{pluralize(number)} {pluralize(number, verb) if verb else ''}".strip()


def were(number: int) -> str:
    return f"{number:,} {'was' if number == 1 else 'were'}"


def have(number: int) -> str:
    return "has" if number == 1 else "have"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def rounds(numbers: Sequence[int]) -> str:
    return f"round{'' if len(numbers) == 1 else 's'} {listed([str(number) for number in numbers])}"
