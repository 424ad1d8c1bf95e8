"""What a campaign's pages show. Gold and previews are built here too, so that they look like real work."""

from acquisition.models.campaign import GRAMMAR
from hits.payloads import Payload


def writing(text: str) -> Payload:
    return {"input": text}


def judging(kind: str, source: str, paraphrase: str) -> Payload:
    """A judge of grammar sees no source."""
    return {"a": paraphrase} if kind == GRAMMAR else {"a": source, "b": paraphrase}


def gold(kind: str, text_a: str, text_b: str) -> Payload:
    """From the columns of a gold file, in which a grammaticality unit has only the first text."""
    return judging(kind, text_a, text_a if kind == GRAMMAR else text_b)
