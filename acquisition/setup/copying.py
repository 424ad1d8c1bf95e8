"""Everything that defines a campaign, and none of the work done on it: for clones and campaign files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from acquisition.accounts import access
from acquisition.campaigns import _columns, sources
from acquisition.campaigns import gold as campaign_gold
from acquisition.db import batching
from acquisition.models import Campaign
from acquisition.setup import _systems
from acquisition.studies import lifecycle
from acquisition.studies.slugs import free_slug
from hits import gold
from hits.locking import creating

SETTINGS = tuple(f.name for f in Campaign._meta.concrete_fields if f.editable and not f.auto_created)


@dataclass(frozen=True)
class Blueprint:
    values: dict[str, Any]  # as `lifecycle.create` takes them
    sources: Iterable[dict[str, Any]]  # each has a chain's source, key, ref and extra
    gold: list[gold.Unit]
    writers: list[dict[str, Any]] = field(default_factory=list)  # without their keys
    candidates: Iterable[dict[str, Any]] = ()


def blueprint(campaign: Campaign) -> Blueprint:
    values = {name: getattr(campaign, name) for name in SETTINGS} | {"texts": campaign.texts}
    if campaign.material == Campaign.Material.QUESTIONS:  # a copy has no imports to take these from
        values["question_column"], values["question_id_column"] = _columns.of_questions(campaign)
    return Blueprint(
        values, _sources(campaign), campaign_gold.own(campaign), _systems.writers(campaign), _systems.uploaded(campaign)
    )


def _sources(campaign: Campaign) -> Iterator[dict[str, Any]]:
    for row in batching.in_batches(campaign.chains.values("id", "marked", *sources.CHAIN_FIELDS)):
        yield {name: row[name] for name in sources.CHAIN_FIELDS} | {"source": row["marked"] or row["source"]}


def build(plan: Blueprint, user: User | None, *, name: str = "", slug: str = "") -> Campaign:
    """A new draft, all or nothing. Without `slug` it takes the blueprint's, numbered if that is taken."""
    name = name or plan.values["name"]
    values = plan.values | {"name": name, "slug": slug or free_slug(Campaign, plan.values.get("slug", name))}
    with transaction.atomic():
        campaign = lifecycle.create(Campaign, values, user)
        with creating(campaign):
            sources.insert_chains(campaign, map(itemgetter(*sources.CHAIN_FIELDS), plan.sources))
            gold.add(campaign, plan.gold)
            if (candidates := list(plan.candidates)) or plan.writers:
                _systems.copy_into(campaign, plan.writers, candidates)
    return campaign


def clone(campaign: Campaign, user: User | None, *, name: str = "", slug: str = "") -> Campaign:
    """A draft of `user`'s, with the same settings, texts, sources, gold and systems, and no key."""
    copy = build(blueprint(campaign), user, name=name or f"{campaign.name[:190]} (copy)", slug=slug)
    access.log(campaign, user, "clone", to=copy.slug)
    return copy
