"""Numbers and lists in English sentences."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def were(number: int) -> str:
    return f"{number:,} {'was' if number == 1 else 'were'}"


def have(number: int) -> str:
    return "has" if number == 1 else "have"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def rounds(numbers: Sequence[int]) -> str:
    return f"round{'' if len(numbers) == 1 else 's'} {listed([str(number) for number in numbers])}"
