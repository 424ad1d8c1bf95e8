"""The paraphrases on which a campaign's diversity is measured."""

from collections.abc import Collection

from acquisition.models import Campaign
from scoring.breakdown import Text


def sample(campaign: Campaign, statuses: Collection[str], most: int) -> list[Text]:
    """Whole chains in the order of their keys. Those are hashes, so the first are a random choice that stays."""
    found = campaign.sentences.filter(status__in=statuses).order_by("chain__key", "key", "id")
    rows = list(found.values_list("text", "chain_id", "round")[:most])
    groups = {}
    if campaign.group_column:
        chains = campaign.chains.only("extra").in_bulk({row[1] for row in rows})
        groups = {number: chain.extra.get(campaign.group_column, "") for number, chain in chains.items()}
    return [Text(text, chain, number, groups.get(chain)) for text, chain, number in rows]
