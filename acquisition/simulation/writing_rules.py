"""How a simulated writer follows a page's values to keep and its taboo words."""

from typing import NamedTuple

from hits.kinds import kept_values, taboo_words


class Rules(NamedTuple):
    keep: tuple[kept_values.Value, ...] = ()
    taboo: tuple[str, ...] = ()
    language: str = "en"

    def obey(self, text: str) -> str:
        """Crudely: a barred word is left out, and a lost value is added at the end."""
        for start, end in reversed(taboo_words.used(text, self.taboo, self.language) if self.taboo else []):
            text = text[:start] + text[end:].removeprefix(" ")
        places = zip(self.keep, kept_values.locate(self.keep, text), strict=True)
        return ", ".join([text, *(value.text for value, place in places if place is None)])

    def without_a_value(self, text: str) -> str:
        return kept_values.without(self.keep[:1], text)


def of_page(texts: dict[str, str], language: str) -> Rules:
    shown = texts["input"]
    loose = [kept_values.Value(value, "nothing") for value in texts.get("keep", "").splitlines()]
    strict = [value._replace(whole="word") for value in loose]
    # A value that the input joins to a word, as in "16GB", need not stand alone.
    places = zip(strict, loose, kept_values.locate(strict, shown), strict=True)
    return Rules(
        tuple(one if place else other for one, other, place in places), tuple(texts.get("taboo", "").split()), language
    )
