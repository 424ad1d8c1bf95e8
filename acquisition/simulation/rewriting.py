"""How a simulated worker writes when it has no human rewrite to replay.

The rules know a little English and no grammar. Text in any other language still changes, but crudely.
"""

import itertools
import random
import re
from collections.abc import Container, Iterator

from scoring import token_key, tokenize

_MAX_CHARACTERS = 1999
_TRIES = 20

# No replacement is itself replaced, so a chain drifts away from its source and never back.
_SYNONYMS = {
    "a few": ("a handful of",),
    "a pair of": ("two",),
    "ancient": ("age-old", "very old"),
    "although": ("though", "even though"),
    "almost": ("nearly", "practically"),
    "appears": ("shows up",),
    "area": ("expanse", "zone"),
    "around the world": ("across the globe", "all over the globe"),
    "because of": ("owing to", "on account of"),
    "began": ("started", "commenced"),
    "beneath": ("underneath",),
    "built": ("constructed",),
    "called": ("named",),
    "carry": ("convey", "transport"),
    "catches": ("captures", "traps"),
    "chamber": ("compartment", "enclosure"),
    "close to": ("near",),
    "closing": ("shutting",),
    "coast": ("shore", "seaboard"),
    "columns": ("pillars",),
    "completed": ("finished",),
    "consists of": ("is made up of", "comprises"),
    "contains": ("holds",),
    "country": ("nation",),
    "created": ("brought into being",),
    "develops": ("acquires", "gains"),
    "different": ("differing", "distinct"),
    "during": ("in the course of",),
    "event": ("episode", "occurrence"),
    "famous": ("renowned", "celebrated"),
    "founded": ("established", "set up"),
    "glowing": ("luminous", "shining"),
    "however": ("nevertheless",),
    "important": ("significant", "notable"),
    "in order to": ("so as to",),
    "in the world": ("on Earth", "on the planet"),
    "inside": ("within",),
    "instrument": ("device",),
    "known as": ("referred to as", "termed"),
    "large": ("big", "sizeable"),
    "largest": ("biggest",),
    "less than": ("under",),
    "located": ("situated",),
    "main": ("principal", "chief"),
    "mainly": ("chiefly", "primarily"),
    "many": ("numerous", "a lot of"),
    "method": ("way", "means"),
    "more than": ("over", "upwards of"),
    "often": ("frequently",),
    "pattern": ("sequence", "arrangement"),
    "pieces": ("bits", "fragments"),
    "protects": ("safeguards", "shields"),
    "quickly": ("rapidly", "swiftly"),
    "raises": ("lifts",),
    "regrow": ("regenerate", "grow back"),
    "sending": ("transmitting",),
    "several": ("a number of",),
    "small": ("little", "modest-sized"),
    "societies": ("cultures", "communities"),
    "turns into": ("becomes", "changes into"),
    "usually": ("normally", "typically"),
    "vast": ("huge", "immense"),
}
_SYNONYM = re.compile(
    rf"(?<![\w'’-])(?:(?P<article>[Aa])n? )?(?P<phrase>{'|'.join(_SYNONYMS)})(?![\w'’-])",
)
_MOVES = [
    (re.compile(pattern), template)
    for pattern, template in (
        # X is a Y that has Z -> X, a Y, has Z
        (r"([^,]{1,60}) is (an? [^,]{1,80}?) that ((?:is|was|has|can) [^,]+)", r"\1, \2, \3"),
        # In 1903, X -> X in 1903
        (r"In (\d{4}), ((?:the|an?) [^,]+)", r"\2 in \1"),
    )
]
_FRAMES = (
    "In other words",
    "Put differently",
    "That is to say",
    "To put it another way",
    "Simply put",
    "In fact",
    "As it happens",
    "In plain terms",
)
_FRAME = re.compile(rf"^(?:{'|'.join(_FRAMES)})(?: \(\d+\))?[,:] ")
_COMMON_OPENING = re.compile(r"(?:The|An?|In|On|At|By|To|When|It|This|There) ")
_ENDING = re.compile(r"[.!?。।؟]?\Z")

# Best first: the earlier a pattern, the likelier that the rest is still a sentence.
_DETAILS = [
    re.compile(pattern)
    for pattern in (
        r" \([^()]+\)",
        r", (?:which|who|an?) [^,]+,(?= )",
        r"(?<=[\w ]{15}),? (?:(?:in|on|with|from|during) which|(?:so )?that(?= (?:is|was|has|can) )|which"
        r"|when|where|because|in order to) [^,]+\Z",
        r"(?<= is a )(?:large|small|major|vast|dark) (?=[^aeiou])",
        r"(?<=[\w ]{15}) (?:that|by|in \d{4}) [^,]+\Z| in \d{4}\Z",
        r"(?<=.{15})(?:, (?:and|but|including) |[，،、])[^,，،、]+\Z",
        r"(?<=.{30})(?<!ed) (?:of(?= [A-Z])|in|on|at|for|with|from|and)(?: \S*[^ ,]){1,7}\Z",
    )
]


def rewrite(text: str, rng: random.Random, avoid: Container[str] = ()) -> str:
    """Reword the text, so that its tokens change and its `token_key` is not in `avoid`.

    The result is under 2,000 characters. A text that leaves no room for a change loses its end.
    """
    original = token_key(text)
    options = (option[:_MAX_CHARACTERS] for option in _rewordings(text, rng))
    return next(option for option in options if (key := token_key(option)) != original and key not in avoid)


def garble(text: str, rng: random.Random) -> str:
    """Break the grammar: turn a few words around, and say one of them twice."""
    gap = " " if " " in text.strip() else ""
    words = text.split() if gap else tokenize(text)
    start = rng.randrange(max(1, len(words) - 4))
    run = words[start : start + 4]
    words[start : start + 4] = [*run[-1:], *reversed(run)]
    garbled = " ".join(words) if gap or len(words) < 3 else "".join(words)
    return _first_change(text, garbled, f"Of the is {text}", f"Is of the {text}")


def drop_detail(text: str, rng: random.Random) -> str:
    """Leave out an aside, a clause or a phrase; failing that, the last few words."""
    body, ending = _split_ending(text)
    for detail in _DETAILS:
        if matches := list(detail.finditer(body)):
            start, end = rng.choice(matches).span()
            shorter = body[:start] + body[end:]
            break
    else:
        shorter = body[: len(body) * 3 // 4].rsplit(" ", 1)[0]
    return _first_change(text, shorter + ending, "There is something.", "It exists.")


def _rewordings(text: str, rng: random.Random) -> Iterator[str]:
    """Endless rewordings, the most natural first."""
    plain = _FRAME.sub("", text.strip())
    for _ in range(_TRIES):
        yield _capitalise(_swap_synonyms(_move_phrase(plain, rng), rng))
    for _ in range(_TRIES):
        yield _frame(rng.choice(_FRAMES), _swap_synonyms(plain, rng))
    for number in itertools.count(2):
        yield _frame(f"{rng.choice(_FRAMES)} ({number})", plain)


def _swap_synonyms(text: str, rng: random.Random) -> str:
    def swap(match: re.Match[str]) -> str:
        if rng.random() < 0.5:
            return match[0]
        synonym = rng.choice(_SYNONYMS[match["phrase"]])
        if not match["article"]:
            return synonym
        return f"{match['article']}{'n' if synonym[0] in 'aeiou' else ''} {synonym}"

    return _SYNONYM.sub(swap, text)


def _move_phrase(text: str, rng: random.Random) -> str:
    body, ending = _split_ending(text)
    for pattern, template in _MOVES:
        if (match := pattern.fullmatch(body)) and rng.random() < 0.5:
            return match.expand(template) + ending
    return text


def _frame(frame: str, text: str) -> str:
    if _COMMON_OPENING.match(text):
        return f"{frame}, {text[0].lower()}{text[1:]}"
    return f"{frame}: {text}"  # The first word may be a name, so it keeps its capital.


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def _split_ending(text: str) -> tuple[str, str]:
    text = text.strip()
    body = _ENDING.sub("", text)
    return body, text[len(body) :]


def _first_change(text: str, *options: str) -> str:
    """The first option that has tokens, and not those of the text."""
    cut = (option[:_MAX_CHARACTERS] for option in options)
    return next(option for option in cut if tokenize(option) not in ([], tokenize(text)))
