"""The short names and ISO codes by which people call countries and languages."""

from functools import cache

from babel import Locale
from babel.core import get_global

_ALSO_CALLED = {
    "AE": ["uae"],
    "CZ": ["czech republic"],
    "GB": ["britain", "great britain"],
    "KR": ["korea", "republic of korea"],
    "NL": ["holland"],
    "RU": ["russian federation"],
    "TR": ["turkey"],
    "US": ["america", "united states of america"],
}


@cache
def _countries() -> dict[str, str]:
    names: dict[str, str] = dict(Locale("en").territories)
    codes: dict[str, str] = {name: code for code, name in names.items()} | {code: code for code in names}
    codes |= {alias: now[0] for alias, now in get_global("territory_aliases").items() if len(now) == 1}
    codes |= {name: code for code, others in _ALSO_CALLED.items() for name in others}
    return {_plain(name): names[code] for name, code in codes.items() if code in names}


def _plain(name: str) -> str:
    return name.strip().casefold().replace(".", "").removeprefix("the ")


def country(name: str) -> str:
    """Its usual English name, or `name` if it is not known.

    >>> [country(name) for name in ("UK", "U.S.A.", "de", "NLD", "Narnia")]
    ['United Kingdom', 'United States', 'Germany', 'Netherlands', 'Narnia']
    """
    return _countries().get(_plain(name), name)


def language(name: str) -> str:
    """The English name for a code, or else `name`."""
    return str(Locale("en").languages.get(name.strip().lower(), name))
