"""A campaign's gold: the researcher's own, and the starter units where they fit."""

from collections import Counter
from collections.abc import Iterable

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.campaigns import payloads, starter
from acquisition.models import Campaign, taxonomy
from acquisition.models.campaign import GRAMMAR, MEANING
from acquisition.reading import GoldRow
from acquisition.reading.outcome import Imported, _with_notes, imported
from hits import gold
from hits.locking import locked_again, needs_lock
from hits.models import Hit

JUDGING = (GRAMMAR, MEANING)
STARTER = "model-labelled"  # the origin of the bundled units


def _unit(row: GoldRow | starter.Unit, origin: str) -> gold.Unit:
    payload = payloads.gold(row.kind, row.text_a, row.text_b)
    return gold.Unit(row.kind, payload, {"answer": row.answer}, row.explanation, origin)


def add(campaign: Campaign, rows: list[GoldRow], user: User | None) -> Imported:
    with locked_again(campaign) as campaign:
        skipped, replaced = gold.add_or_correct(campaign, [_unit(row, "researcher") for row in rows])
        access.log(campaign, user, "add_gold", added=skipped.count(None))
    done = imported(zip((row.line for row in rows), skipped, strict=True))
    return _with_notes(done, getattr(rows, "read_as", None), replaced)


def starter_kinds(campaign: Campaign) -> tuple[str, ...]:
    """The kinds whose starter units suit the campaign's language and question."""
    if not (campaign.uses_gold and campaign.starter_gold and campaign.language.split("-")[0] == "en"):
        return ()
    return JUDGING if taxonomy.TASKS[campaign.task].starter_equivalence else (GRAMMAR,)


def _starter(campaign: Campaign, units: Iterable[starter.Unit]) -> list[gold.Unit]:
    kinds = starter_kinds(campaign)
    return [_unit(unit, STARTER) for unit in units if unit.kind in kinds]


def _stored(hits: Iterable[Hit]) -> list[gold.Unit]:
    return [gold.Unit(h.kind, h.payload, h.expected, h.explanation, h.origin, tuple(h.authors)) for h in hits]


def own(campaign: Campaign) -> list[gold.Unit]:
    """The researchers' units that are not retired, with those that launch set aside for practice."""
    return _stored(Hit.objects.filter(pool=campaign.pk, topic=None, open=True).exclude(origin=STARTER).order_by("id"))


def available(campaign: Campaign) -> list[gold.Unit]:
    """The units that workers can be dealt, with the starter units if launch has yet to add them."""
    stored = gold.units(campaign.pk)
    coming = [] if stored.filter(origin=STARTER).exists() else _starter(campaign, starter.gold_units())
    return _stored(stored.filter(open=True)) + coming


def census(campaign: Campaign) -> list[dict]:
    """For each kind, how many available units expect yes and no, and how many are starter units."""
    units = available(campaign)
    sides = Counter((unit.kind, unit.expected["answer"]) for unit in units)
    bundled = Counter(unit.kind for unit in units if unit.origin == STARTER)
    return [{"kind": k, "yes": sides[k, True], "no": sides[k, False], "starter": bundled[k]} for k in JUDGING]


def shortfall(campaign: Campaign) -> list[str]:
    return gold.shortfall(campaign, [(unit.kind, unit.expected) for unit in available(campaign)], JUDGING)


@needs_lock
def prepare(campaign: Campaign) -> None:
    """At launch: add the starter units, and set practice units aside."""
    if not campaign.uses_gold:
        return
    gold.add(campaign, _starter(campaign, starter.practice_units()), Hit.Role.PRACTICE)
    gold.add(campaign, _starter(campaign, starter.gold_units()))
    gold.set_practice_aside(campaign, [kind for kind in JUDGING if kind not in starter_kinds(campaign)], JUDGING)
