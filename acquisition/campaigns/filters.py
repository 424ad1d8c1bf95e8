"""Which sentences make good sources: the paper's two filters, and its first-sentence rule."""

import re

import regex

MAX_TEXT = 2000

_WORD = re.compile(r"[^\W_]\S*")
# Scripts without spaces, each with a rough number of characters to a word.
_UNSPACED = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+"), 1.6),
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+"), 4.0),
)
_MAYBE_UNSPACED = re.compile("[\u0e00-\u17ff\u2e80-\U0003ffff]")

_OPENER = re.compile(
    r"""\W*+(
        (?:however|moreover|furthermore|nevertheless|nonetheless|therefore|thus|hence|consequently|meanwhile
          |afterwards?|thereafter|subsequently|additionally|likewise|similarly|conversely|otherwise|but|and
          |then|this|these|that|such|another(?=\ (?:one|example|reason))|for\ (?:example|instance)
          |the\ latter|the\ former(?=\ (?:is|was|has|had)\b))(?![\w-])
        |(?:also|later|instead|yet|so|still|besides|in\ addition|as\ a\ result|(?:in|by)\ contrast
          |on\ the\ other\ hand)(?=,)
        |those\b(?!\ (?:who|whose|with|in|of)\b)
        |(?:\w++\ ){1,2}(?:this|these)\b(?!\ (?:week|month|year)\b)
        |(?:after|before|since|until|by|despite)\ (?:that|then)\b
        |the\ (?:same|following|next|previous)\ (?:day|week|month|year|season)\b
        |\w++\ of\ them\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUN = re.compile(r"\b(?:[Hh](?:e|im|is|er)|[Ss]he|[Ii]ts?|[Tt]he(?:y|m|ir))\b(?!-)")
# The "it" that stands for nothing, as in "It is possible to ...".
_EMPTY_IT = re.compile(
    r"""it(?:['’]s|\ (?:is|was|has\ been|had\ been|\w+\ be|became|becomes|remains))
        \ (?:(?:\w+ly|not|often|now|very)\ )*
        (?:(?:\w*possible|(?:un)?necessary|important|difficult|hard|easy|common|(?:un)?usual|rare|useful
             |essential|(?:il)?legal|customary|wise|safe|dangerous|better|best|time)\ (?:to|for|that)
          |(?:(?:un)?likely|(?:un)?clear|true|(?:un)?known|said|thought|believed|estimated|reported|announced
             |expected|assumed|accepted|agreed|argued|claimed|suggested|shown)\ (?:that|whether|if|how|why)
          |raining|snowing)\b
      |it\ (?:seems|appears|turns\ out)\ that\b|it\ (?:takes|took)\ [^,.]{1,60}\ to\b""",
    re.IGNORECASE | re.VERBOSE,
)
# An opening phrase with no subject of its own, such as "In 1905," or "Born in Ulm,".
_OPENING_PHRASE = re.compile(
    r"""\W*+(?:
        (?:in|on|at|by|during|from|for|with|without|under|throughout|despite|following|upon|between|like
          |unlike|born|known|(?:after|before|since|until|while|when|as)(?=\ (?:\d|\w+ing\b|\w+,?\ \Z))
        )\b[^,]*+(?:,\ \d{4})?
        |\w+ly|\w+ed\ (?:in|at|by|as|on|from)\b[^,]*+
        |today|later|now|also|there|here|when|while|although|though|after|before|as|if|because|since
    ),?\ ?""",
    re.IGNORECASE | re.VERBOSE,
)
_SUBJECT_FOLLOWS = re.compile(r"[^,]*, (?!(?:he|she|it|they|his|her|its|their)\b)")

_STOP = regex.compile(r"""[。！？।॥؟۔።։]+["'”’»」』）)]*|(?<![.!?])([.!?]++)["'”’“»)\]]*(?:\[\d+\])*(?=\s)|\n\s*\n""")
_NEXT_WORD = regex.compile(r"""\s+["'“‘„«¿¡(\[]*(\w+)(\.?)""")
_INITIALS = regex.compile(r"\p{Lu}|(?:\p{L}{1,2}\.)+\p{L}")
_TITLE = re.compile(
    r"Mrs?|Ms|Dr|Prof|St|Mt|Ft|Gen|Col|Lt|Sgt|Capt|Cmdr|Adm|Maj|Gov|Sen|Rep|Rev|Hon|Pres|Fr|Sra|Hr|Mme"
    r"|vs?|cf|e\.g|i\.e|bzw|z\.B"
)
_ABBREVIATION = re.compile(
    r"jr|sr|inc|ltd|co|corp|bros|etc|nos?|nr|vol|pp?|fig|ca?|b|d|r|approx|est|dept|univ|ave|blvd|rd|al|op"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|lit|pron|calif|fla",
    re.IGNORECASE,
)
_SENTENCE_OPENER = re.compile(
    r"The|An?|Its?|He|His|She|Her|They|Their|We|I|This|These|That|There|In|On|At|As|After|However|But"
)
_GERMAN_ORDINAL = re.compile(r"\b(?:[Aa]m|[Ii]m|vom|zum|de[mnrs]|die|das|bis|und) \d{1,2}\Z|[(*†] ?\d{1,2}\Z")


def skip_reason(text: str, *, min_words: int, self_contained: bool, language: str) -> str | None:
    """Why `text` should not be a source, or None if it may be one."""
    if len(text) > MAX_TEXT:
        return f"Too long: {len(text):,} characters, and the limit is {MAX_TEXT:,}."
    words = count_words(text)
    if not words:
        return "Empty: there are no words."
    if words < min_words:
        return f"Too short: {words} {'word' if words == 1 else 'words'}, and the minimum is {min_words}."
    is_english = re.split("[-_]", language.lower())[0] == "en"
    if self_contained and is_english and (words_at_fault := _outside_reference(" ".join(text.split()))):
        return f"Not self-contained: “{words_at_fault}” refers to something outside the sentence."
    return None


def count_words(text: str) -> int:
    """Words between spaces, plus an estimate for scripts that have none."""
    estimate = 0.0
    if _MAYBE_UNSPACED.search(text):
        for script, characters_per_word in _UNSPACED:
            estimate += sum(map(len, script.findall(text))) / characters_per_word
            text = script.sub(" ", text)
    return len(_WORD.findall(text)) + (max(1, round(estimate)) if estimate else 0)


def first_sentence(text: str) -> str:
    """The text up to the first sentence end or paragraph break, on one line."""
    text = text.strip()[: 5 * MAX_TEXT]
    end = next((stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop)), len(text))
    return " ".join(text[:end].split())


def _outside_reference(text: str) -> str | None:
    """A connective or demonstrative at the start, or a pronoun before anything that it could stand for."""
    if opener := _OPENER.match(text):
        return opener[1]
    pronoun = _PRONOUN.search(text)
    if not pronoun or _EMPTY_IT.match(text, pronoun.start()):
        return None
    before = text[: pronoun.start()]
    if not _WORD.search(before):
        return pronoun[0]
    if not _OPENING_PHRASE.fullmatch(before):
        return None
    # "In his first paper, Einstein ..." names its subject after the pronoun.
    is_possessive = pronoun[0] in ("his", "her", "its", "their") and "," not in before
    return None if is_possessive and _SUBJECT_FOLLOWS.match(text, pronoun.end()) else pronoun[0]


def _ends_sentence(text: str, stop: regex.Match[str]) -> bool:
    if not stop[1]:
        return True
    following = _NEXT_WORD.match(text, stop.end())
    start, end = stop.start(), stop.end()
    if following and following[1][0].islower():
        return False
    if text.count("(", 0, end) > text.count(")", 0, end) and ")" in text[end : end + 200]:
        return False
    if stop[1] != "." or not following:
        return True
    word = regex.split(r"[^\w.]", text[max(0, start - 20) : start])[-1]
    if _TITLE.fullmatch(word) or _GERMAN_ORDINAL.search(text, max(0, start - 10), start):
        return False
    if _ABBREVIATION.fullmatch(word) or _INITIALS.fullmatch(word):
        return bool(_SENTENCE_OPENER.fullmatch(following[1])) and not following[2]
    return True
