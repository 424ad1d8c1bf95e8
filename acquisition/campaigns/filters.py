"""Which sentences make good sources: the paper's two filters, and its first-sentence rule."""

import re

import chardet
import pysbd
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

# pysbd's English rules end a sentence at "。", so other scripts' stops are shown to it as that.
_STOPS = str.maketrans(dict.fromkeys("।॥؟۔።։", "。"))
_OWN_RULES = ("bg", "da", "de", "es", "fr", "it", "ja", "kk", "nl", "pl", "ru", "sk", "zh")
_PARAGRAPH = re.compile(r"\n\s*\n")
_INNER_STOP = re.compile(r"[.!?。！？].*\w")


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


def first_sentence(text: str, language: str = "") -> str:
    """The text up to the first sentence end or paragraph break, on one line. The language is detected if not given."""
    text = " ".join(_PARAGRAPH.split(text.strip()[: 5 * MAX_TEXT], maxsplit=1)[0].split())
    if not _INNER_STOP.search(shown := text.translate(_STOPS)):
        return text
    language = (language or chardet.detect(text.encode(errors="replace"))["language"] or "").split("-")[0]
    segmenter = pysbd.Segmenter(language if language in _OWN_RULES else "en", char_span=True)
    # pysbd's time grows with the square of the length, so it sees more only if the end is not well inside.
    for window in (400, MAX_TEXT + 200):
        end = next((span.end for span in segmenter.segment(shown[:window])), len(text))
        if end <= window - 150 or len(text) <= window:
            break
    return text[:end].strip()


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
