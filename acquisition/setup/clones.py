"""Everything that defines a campaign, and none of the work done on it: for clones and campaign files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from acquisition.accounts import access
from acquisition.campaigns import gold as campaign_gold
from acquisition.campaigns import sources
from acquisition.campaigns.utterances import source_columns
from acquisition.db import batching
from acquisition.models import Campaign
from acquisition.setup import machine_settings
from acquisition.studies import lifecycle
from acquisition.studies.slugs import free_slug
from hits.db.locking import creating
from hits.trust import gold

# A copy keeps the splits, so that its corpus and the original's can be used together.
_OF_A_SOURCE = (*sources.CHAIN_FIELDS, "split")


@dataclass(frozen=True)
class Blueprint:
    values: dict[str, Any]  # as `lifecycle.create` takes them
    sources: Iterable[dict[str, Any]]  # each has a chain's source, key, ref, extra and split
    gold: list[gold.Unit]
    writers: list[dict[str, Any]] = field(default_factory=list)  # without their keys
    candidates: Iterable[dict[str, Any]] = ()


def blueprint(campaign: Campaign) -> Blueprint:
    values = {name: getattr(campaign, name) for name in campaign.settings()}
    if campaign.material == Campaign.Material.QUESTIONS:  # a copy has no imports to take these from
        values["question_column"], values["question_id_column"] = source_columns.of_questions(campaign)
    return Blueprint(
        values,
        _sources(campaign),
        campaign_gold.own(campaign),
        machine_settings.writers(campaign),
        machine_settings.uploaded(campaign),
    )


def _sources(campaign: Campaign) -> Iterator[dict[str, Any]]:
    for row in batching.in_batches(campaign.chains.values("id", "marked", *_OF_A_SOURCE)):
        yield {name: row[name] for name in _OF_A_SOURCE} | {"source": row["marked"] or row["source"]}


def build(plan: Blueprint, user: User | None, *, name: str = "", slug: str = "") -> Campaign:
    """A new draft, all or nothing. Without `slug` it takes the blueprint's, numbered if that is taken."""
    name = name or plan.values["name"]
    values = plan.values | {"name": name, "slug": slug or free_slug(Campaign, plan.values.get("slug", name))}
    with transaction.atomic():
        campaign = lifecycle.create(Campaign, values, user)
        with creating(campaign):
            sources.insert_chains(campaign, map(itemgetter(*_OF_A_SOURCE), plan.sources), _OF_A_SOURCE)
            gold.add(campaign, plan.gold)
            if (candidates := list(plan.candidates)) or plan.writers:
                machine_settings.copy_into(campaign, plan.writers, candidates)
    return campaign


def clone(campaign: Campaign, user: User | None, *, name: str = "", slug: str = "") -> Campaign:
    """A draft of `user`'s, with the same settings, texts, sources, gold and systems, and no key."""
    copy = build(blueprint(campaign), user, name=name or f"{campaign.name[:190]} (copy)", slug=slug)
    access.log(campaign, user, "clone", to=copy.slug)
    return copy
