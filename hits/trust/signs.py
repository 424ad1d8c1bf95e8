"""Signs of outside help: counts that the page sends with an answer. They are for a person to review."""

from collections.abc import Mapping

COUNTS = ("typed", "pasted", "pasted_input", "tab_switches")
LARGEST = 10_000_000


def read(data: Mapping[str, object]) -> dict[str, int] | None:
    """The counts in a posted form. None when the page ran no script; bad values never cost the answer."""
    values = {name: str(data.get(name, "")) for name in COUNTS}
    counts = {name: min(int(v), LARGEST) for name, v in values.items() if v.isascii() and v.isdigit() and len(v) < 12}
    return counts or None
