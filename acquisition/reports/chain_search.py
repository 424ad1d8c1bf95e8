"""Finding chains. No index finds part of a text, so a search reads on for a while and says where it stopped."""

import re
import time
from typing import NamedTuple

from django.db.models import Q, QuerySet

from acquisition.models import Campaign, Chain

PAGE = 25
STRIDE = 2500  # chains searched by one query
SECONDS = 0.4
# Phones and word processors curl the quotation marks that a keyboard types straight.
_ALIKE = {mark: f"[{marks}]" for marks in ("'’‘ʼ", '"“”„') for mark in marks}


class Found(NamedTuple):
    chains: list[Chain]
    after: int | None  # where to carry on, if there may be more


def search(campaign: Campaign, *, text: str = "", state: str = "", having: str = "", after: int = 0) -> Found:
    """Chains in order of id.

    `text` is part of the source or of a paraphrase, or else the chain's number or its id in the researcher's file.
    `state` is "open" or a `Chain.End`. `having` is the status of one of its paraphrases, or "flagged".
    """
    deadline = time.monotonic() + SECONDS
    found: list[Chain] = []
    while True:
        rest = campaign.chains.filter(pk__gt=after).order_by("id")
        last = rest.values_list("id", flat=True)[STRIDE - 1 : STRIDE].first()
        stride = rest.filter(pk__lte=last) if last else rest
        sentences = campaign.sentences.filter(chain__gt=after, **({"chain__lte": last} if last else {}))
        found += _matching(stride, sentences, text, state, having)[: PAGE + 1 - len(found)]
        if len(found) > PAGE:
            return Found(found[:PAGE], found[PAGE - 1].pk)
        if last is None or time.monotonic() > deadline:
            return Found(found, last)
        after = last


def _matching(chains: QuerySet[Chain], sentences: QuerySet, text: str, state: str, having: str) -> QuerySet[Chain]:
    if state:
        chains = chains.filter(end="" if state == "open" else state)
    if having:
        wanted = sentences.filter(flagged=True) if having == "flagged" else sentences.filter(status=having)
        chains = chains.filter(pk__in=wanted.values("chain"))
    if text:
        rewritten = sentences.filter(holds("text", text)).values("chain")
        number = Q(pk=int(text)) if re.fullmatch("[0-9]{1,18}", text) else Q()
        chains = chains.filter(holds("source", text) | Q(ref=text) | Q(pk__in=rewritten) | number)
    return chains


def holds(column: str, text: str) -> Q:
    if text.isascii() and _ALIKE.keys().isdisjoint(text):
        return Q(**{f"{column}__icontains": text})
    pattern = "".join(_ALIKE.get(char) or re.escape(char) for char in text)
    return Q(**{f"{column}__iregex": pattern})  # SQLite's LIKE knows the case of ASCII letters only
