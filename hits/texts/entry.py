"""How a text came into its box, by the counts that the page sent with it (see signs.js)."""

from collections.abc import Mapping


def of(text: str, counts: Mapping[str, int] | None) -> str:
    """Dictation and IMEs count as typing, and so does copying from the page, as editing the shown text is normal.

    >>> of("The bridge is old.", {"typed": 3, "pasted": 0, "pasted_input": 17})
    'typed'
    """
    if not counts:
        return "unknown"
    if 2 * counts.get("pasted", 0) >= len(text):
        return "pasted"
    if 2 * (counts.get("typed", 0) + counts.get("pasted_input", 0)) >= len(text):
        return "typed"
    return "inserted"
