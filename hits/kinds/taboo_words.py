"""Words that a rewrite must not use, in any inflection that a stemmer knows."""

from collections.abc import Sequence
from functools import lru_cache

import snowballstemmer
from django.conf.locale import LANG_INFO

import scoring

# Snowball knows only endings. Forms that are as often another word, such as "left" and "won", are not here.
_IRREGULAR_ENGLISH = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
    choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen
    feed:fed feel:felt find:found fly:flew,flown foot:feet forget:forgot,forgotten freeze:froze,frozen get:got,gotten
    give:gave,given go:went,gone,goes grow:grew,grown half:halves hear:heard hold:held keep:kept know:knew,known
    lend:lent lose:lost make:made man:men meet:met pay:paid person:people ride:rode,ridden ring:rang,rung run:ran
    say:said see:seen seek:sought sell:sold send:sent shelf:shelves show:shown sing:sang,sung sit:sat sleep:slept
    speak:spoke,spoken spend:spent stand:stood steal:stole,stolen swim:swam,swum take:took,taken teach:taught tell:told
    think:thought throw:threw,thrown wake:woke,woken wear:wore,worn withdraw:withdrew,withdrawn woman:women
    write:wrote,written
"""
_BASE_FORMS = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR_ENGLISH.split())
    for form in forms.split(",")
}


@lru_cache(maxsize=50_000)
def stem(token: str, language: str) -> str:
    """The token itself in a language for which Snowball has no stemmer."""
    info = LANG_INFO.get(language.split("-")[0])
    name = str(info.get("name", "") if info else "").lower().partition(" ")[0]  # as in "Norwegian Bokmål"
    token = _BASE_FORMS.get(token, token) if name == "english" else token
    # A stemmer keeps state, so threads must not share one.
    return snowballstemmer.stemmer(name).stemWord(token) if name in snowballstemmer.algorithms() else token


def used(written: str, taboo: Sequence[str], language: str) -> list[tuple[int, int]]:
    """Where the text has one of these words."""
    barred = {stem(word, language) for word in taboo}
    return [(start, end) for start, end, token in scoring.token_spans(written) if stem(token, language) in barred]
