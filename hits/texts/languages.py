"""What a study's language code means for its pages."""

from hits.models import Pool

ARABIC = {"ar", "acm", "aeb", "apc", "arb", "arq", "ars", "ary", "arz"}
RIGHT_TO_LEFT = ARABIC | {"azb", "ckb", "dv", "fa", "he", "ks", "pnb", "prs", "ps", "sd", "syr", "ug", "ur", "yi"}
RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "aran", "hebr", "nkoo", "rohg", "syrc", "thaa"}
TRANSLATED = {"en", "de", "es"}


def page_language(pool: Pool) -> str:
    """The language of the page around the sentences: the pool's own if there is a translation."""
    language = pool.language.split("-")[0]
    return language if language in TRANSLATED else "en"


def direction(code: str) -> str:
    """A script in the code wins over the language's usual one, as in ur-Latn and pa-Arab."""
    language, *subtags = code.lower().split("-")
    script = next((subtag for subtag in subtags[:1] if len(subtag) == 4 and subtag.isalpha()), None)
    return "rtl" if (script in RIGHT_TO_LEFT_SCRIPTS if script else language in RIGHT_TO_LEFT) else "ltr"
