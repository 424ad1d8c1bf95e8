"""A campaign's gold: the researcher's own, and the starter units where they fit."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from acquisition import access, starter, taxonomy
from acquisition.models import Campaign
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.reading import GoldRow
from hits import gold
from hits.locking import locked_again
from hits.models import Hit

JUDGING = (GRAMMAR, MEANING)


def _unit(row: GoldRow | starter.Unit, origin: str) -> gold.Unit:
    payload = {"a": row.text_a} if row.kind == GRAMMAR else {"a": row.text_a, "b": row.text_b}
    return gold.Unit(row.kind, payload, {"answer": row.answer}, row.explanation, origin)


def add(campaign: Campaign, rows: list[GoldRow], user: User | None) -> dict:
    with locked_again(campaign) as campaign:
        added = gold.add(campaign, [_unit(row, "researcher") for row in rows])
        access.log(campaign, user, "add_gold", added=sum(added))
    repeated = [row.line for row, new in zip(rows, added, strict=True) if not new]
    return {"added": sum(added), "skipped": [{"line": line, "reason": "Already a gold unit."} for line in repeated]}


def starter_kinds(campaign: Campaign) -> tuple[str, ...]:
    """The kinds whose starter units suit the campaign's language and question."""
    if not (campaign.uses_gold and campaign.starter_gold and campaign.language.split("-")[0] == "en"):
        return ()
    return JUDGING if taxonomy.TASKS[campaign.task].starter_equivalence else (GRAMMAR,)


def _starter(campaign: Campaign, units: Iterable[starter.Unit]) -> list[gold.Unit]:
    kinds = starter_kinds(campaign)
    return [_unit(unit, "model-labelled") for unit in units if unit.kind in kinds]


def shortfall(campaign: Campaign) -> list[str]:
    own = gold.units(campaign.pk).filter(open=True).values_list("kind", "expected")
    bundled = [(unit.kind, unit.expected) for unit in _starter(campaign, starter.gold_units())]
    return gold.shortfall(campaign, [*own, *bundled], JUDGING)


def prepare(campaign: Campaign) -> None:
    """At launch, under the lock: add the starter units, and set practice units aside."""
    if not campaign.uses_gold:
        return
    gold.add(campaign, _starter(campaign, starter.practice_units()), Hit.Role.PRACTICE)
    gold.add(campaign, _starter(campaign, starter.gold_units()))
    gold.set_practice_aside(campaign, [kind for kind in JUDGING if kind not in starter_kinds(campaign)], JUDGING)
