"""What a campaign's pages show. Gold and previews are built here too, so that they look like real work."""

import re
from collections.abc import Mapping

from acquisition.campaigns.utterances import slot_values
from acquisition.models import GRAMMAR, Campaign, Chain
from hits.payloads import Payload

_FINAL_ANSWER = re.compile(r"\n#### *(\S.*)\Z")  # how GSM8K and its relatives end a worked solution


def writing(text: str) -> Payload:
    return {"input": text}


def judging(kind: str, source: str, paraphrase: str) -> Payload:
    """A judge of grammar sees no source."""
    return {"a": paraphrase} if kind == GRAMMAR else {"a": source, "b": paraphrase}


def gold(kind: str, text_a: str, text_b: str) -> Payload:
    """From the columns of a gold file, in which a grammaticality unit has only the first text."""
    return judging(kind, text_a, text_a if kind == GRAMMAR else text_b)


def to_write(campaign: Campaign, chain: Chain, text: str) -> Payload:
    """`variety.bar_words` adds the taboo words, once the round before has been stored."""
    payload = writing(text)
    if context := _shared(campaign, chain.extra):
        payload["context"] = context
    if campaign.keeps_values:
        payload["keep"] = [list(value) for value in slot_values.of(campaign, chain).values]
    if campaign.material == Campaign.Material.QUESTIONS:
        payload["lines"] = True
    return payload


def to_judge(campaign: Campaign, kind: str, source: str, paraphrase: str, columns: Mapping[str, str]) -> Payload:
    """Which keys it has depends on the campaign alone, so a page's layout never tells gold from real work."""
    payload = judging(kind, source, paraphrase)
    if kind == GRAMMAR:
        return payload
    if context := _shared(campaign, columns):
        payload["pair_context"] = context
    if campaign.judge_columns:
        payload["judge_context"] = [[name, cell(campaign, columns, name)] for name in campaign.judge_columns]
    if campaign.keeps_values:
        payload["check_roles"] = True
    return payload


def _shared(campaign: Campaign, columns: Mapping[str, str]) -> list[list[str]]:
    names = (name for name in campaign.context_columns if name not in campaign.judge_columns)
    return [[name, cell(campaign, columns, name)] for name in names]


def cell(campaign: Campaign, columns: Mapping[str, str], name: str) -> str:
    """As a page shows it. Of a worked solution that is the final answer, which is also all that gold has."""
    value = columns.get(name, "")
    if campaign.material == Campaign.Material.QUESTIONS and not campaign.shows_solutions:
        return found[1] if (found := _FINAL_ANSWER.search(value.rstrip())) else value
    return value


def shown_columns(campaign: Campaign) -> list[str]:
    return list(dict.fromkeys([*campaign.context_columns, *campaign.judge_columns]))


def columns_of(payload: Payload) -> dict[str, str]:
    return {column[0]: column[1] for column in payload.get("pair_context", []) + payload.get("judge_context", [])}
