"""A campaign's gold: the researcher's own, and the starter units where they fit.

Where grammar and meaning are checked on one page, its gold is the equivalence units. From launch on they are stored
as checks, so that they get that page and its price. Everywhere else they keep their name.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.campaigns import payloads, starter, verdicts
from acquisition.campaigns.utterances import slot_values
from acquisition.models import CHECK, GRAMMAR, MEANING, Campaign, Chain, Sentence, taxonomy
from acquisition.reading import GoldRow, headers
from acquisition.reading.outcome import Imported, imported, with_notes
from hits.db.locking import locked_again, needs_lock
from hits.errors import Refused
from hits.kinds.check_form import ANSWERS
from hits.models import Hit
from hits.trust import gold
from hits.trust.gold import STARTER

JUDGING = (GRAMMAR, MEANING)


def _judged_kinds(campaign: Campaign) -> tuple[str, ...]:
    return (MEANING,) if campaign.checks_together else campaign.judged_on


def kind_of(unit: Hit) -> str:
    """As researchers and their files name it."""
    return MEANING if unit.kind == CHECK else unit.kind


def _as_dealt(campaign: Campaign, unit: gold.Unit) -> gold.Unit:
    return unit if campaign.state == Campaign.State.DRAFT else unit._replace(kind=campaign.task_for(unit.kind))


def _unit(campaign: Campaign, row: GoldRow | starter.Unit, origin: str, columns: Mapping[str, str]) -> gold.Unit:
    expected = ANSWERS["ungrammatical"] if row.ungrammatical else {"answer": row.answer}
    bare = gold.Unit(row.kind, payloads.gold(row.kind, row.text_a, row.text_b), dict(expected), row.explanation)
    syntax = Campaign.Slots.RASA if origin == STARTER else campaign.slots
    return _dressed(campaign, bare._replace(origin=origin), columns, syntax)


def _dressed(campaign: Campaign, unit: gold.Unit, columns: Mapping[str, str], syntax: str) -> gold.Unit:
    """With the payload that real work would have."""
    a, b = (
        slot_values.parse(text, syntax).text for text in (unit.payload["a"], unit.payload.get("b", unit.payload["a"]))
    )
    return unit._replace(payload=payloads.to_judge(campaign, unit.kind, a, b, columns))


def _misfit(campaign: Campaign, kind: str, columns: Mapping[str, str], ungrammatical: bool = False) -> str | None:
    """Why workers could tell such a unit from real work, or could not give its answer."""
    if (kind == GRAMMAR or ungrammatical) and not campaign.check_grammar:
        return "This campaign has no vote on grammar (check_grammar)."
    if kind == GRAMMAR and campaign.checks_together:
        return "Judges check grammar beside the source (checks). Give an equivalence unit the answer ungrammatical."
    if ungrammatical and not campaign.checks_together:
        return "Judges check grammar on a page of its own (checks). Give a grammaticality unit whose answer is no."
    lacking = [name for name in payloads.shown_columns(campaign) if name not in columns]
    if kind == MEANING and lacking:
        return f"Judges see each source's “{lacking[0]}”, so gold needs it too. Add a column context_{lacking[0]}."
    return None


def _headings(campaign: Campaign, given: Iterable[str]) -> dict[str, str]:
    """For each column that judges see, its heading in a gold file. There, `answer` already means yes or no."""
    shown, given = payloads.shown_columns(campaign), list(given)
    alone = ["context"] if len(shown) == 1 else []
    found = {name: headers.find(given, map(headers.key, [f"context_{name}", name, *alone])) for name in shown}
    return {name: heading for name, heading in found.items() if heading}


def add(campaign: Campaign, rows: list[GoldRow], user: User | None) -> Imported:
    with locked_again(campaign) as campaign:
        headings = _headings(campaign, dict.fromkeys(heading for row in rows for heading in row.columns))
        contexts = [{name: row.columns.get(heading, "") for name, heading in headings.items()} for row in rows]
        misfits = [
            _misfit(campaign, row.kind, context, row.ungrammatical) for row, context in zip(rows, contexts, strict=True)
        ]
        fitting = [(row, context) for row, context, misfit in zip(rows, contexts, misfits, strict=True) if not misfit]
        units = [_as_dealt(campaign, _unit(campaign, row, "researcher", context)) for row, context in fitting]
        skipped, replaced = gold.add_or_correct(campaign, units)
        access.log(campaign, user, "add_gold", added=skipped.count(None))
    reasons = iter(skipped)
    done = imported((row.line, misfit or next(reasons)) for row, misfit in zip(rows, misfits, strict=True))
    if read_as := getattr(rows, "read_as", None):
        read_as = read_as | {"unused_columns": [c for c in read_as["unused_columns"] if c not in headings.values()]}
    return with_notes(done, read_as, replaced)


def starter_kinds(campaign: Campaign) -> tuple[str, ...]:
    """The kinds whose starter units suit the campaign's language, question and context."""
    if not (campaign.uses_gold and campaign.starter_gold and campaign.language.split("-")[0] == "en"):
        return ()
    samples = starter.of_material(campaign.material, "practice")
    fitting = {unit.kind for unit in samples if not _misfit(campaign, unit.kind, _starter_context(campaign, unit))}
    if not taxonomy.TASKS[campaign.task].starter_equivalence:
        fitting.discard(MEANING)
    return tuple(kind for kind in JUDGING if kind in fitting)


def _starter_context(campaign: Campaign, unit: starter.Unit) -> dict[str, str]:
    """A campaign that shows one column may call it anything: it is taken for the intent, or the answer."""
    shown = payloads.shown_columns(campaign)
    if len(shown) == 1 and unit.columns:
        return {shown[0]: next(iter(unit.columns.values()))} | unit.columns
    return unit.columns


def _starter(campaign: Campaign, use: str) -> list[gold.Unit]:
    kinds = starter_kinds(campaign)
    bundled = starter.of_material(campaign.material, use, ungrammatical=campaign.checks_together)
    units = (unit for unit in bundled if unit.kind in kinds)
    return [_unit(campaign, unit, STARTER, _starter_context(campaign, unit)) for unit in units]


def fits(campaign: Campaign, unit: gold.Unit) -> bool:
    """A draft's settings may have changed since the unit was added."""
    return not _misfit(campaign, unit.kind, payloads.columns_of(unit.payload), "ungrammatical" in unit.expected)


def _stored(hits: Iterable[Hit]) -> list[gold.Unit]:
    return [gold.Unit(kind_of(h), h.payload, h.expected or {}, h.explanation, h.origin, tuple(h.authors)) for h in hits]


def own(campaign: Campaign) -> list[gold.Unit]:
    """The researchers' units that are not retired, with those that launch set aside for practice."""
    return _stored(gold.given_units(campaign.pk).filter(open=True).exclude(origin=STARTER))


def available(campaign: Campaign) -> list[gold.Unit]:
    """The units that workers can be dealt, with the starter units if launch has yet to add them."""
    stored = gold.units(campaign.pk)
    coming = [] if stored.filter(origin=STARTER).exists() else _starter(campaign, "gold")
    return [unit for unit in _stored(stored.filter(open=True)) if fits(campaign, unit)] + coming


def census(campaign: Campaign) -> list[dict]:
    """For each kind, how many available units expect yes and no, and how many are starter units."""
    units = available(campaign)
    sides = Counter((unit.kind, unit.expected["answer"]) for unit in units)
    bundled = Counter(unit.kind for unit in units if unit.origin == STARTER)
    kinds = _judged_kinds(campaign)
    return [{"kind": k, "yes": sides[k, True], "no": sides[k, False], "starter": bundled[k]} for k in kinds]


def shortfall(campaign: Campaign) -> list[str]:
    units = [(unit.kind, unit.expected) for unit in available(campaign)]
    missing = gold.shortfall(campaign, units, _judged_kinds(campaign))
    if missing and (shown := payloads.shown_columns(campaign)):
        missing[-1] += f" (equivalence units need the columns {', '.join(f'context_{name}' for name in shown)})"
    return missing


@needs_lock
def prepare(campaign: Campaign) -> None:
    """At launch: add the starter units, and set practice units aside."""
    if not campaign.uses_gold:
        return
    _refit(campaign)
    gold.add(campaign, _starter(campaign, "practice"), Hit.Role.PRACTICE)
    gold.add(campaign, _starter(campaign, "gold"))
    kinds = _judged_kinds(campaign)
    gold.set_practice_aside(campaign, [kind for kind in kinds if kind not in starter_kinds(campaign)], kinds)
    if campaign.checks_together:
        gold.given_units(campaign.pk).filter(kind=MEANING).update(kind=CHECK)


def _refit(campaign: Campaign) -> None:
    """Rebuild the draft's gold pages for its final settings, and retire the units that no longer fit."""
    hits = list(gold.units(campaign.pk).filter(open=True))
    for hit, unit in zip(hits, _stored(hits), strict=True):
        payload = _dressed(campaign, unit, payloads.columns_of(unit.payload), campaign.slots).payload
        if not fits(campaign, unit):
            Hit.objects.filter(pk=hit.pk).update(open=False)
        elif payload != hit.payload:
            Hit.objects.filter(pk=hit.pk).update(payload=payload)


def from_ruling(
    campaign: Campaign, chain: Chain, sentence: Sentence, kind: str, answer: bool, explanation: str
) -> gold.Unit:
    """The unit that asks workers what a researcher has just answered."""
    if kind not in campaign.judged_on:
        raise Refused("This campaign has no vote on grammar, so workers would know such a unit for gold.")
    expected, task = {"answer": answer}, campaign.task_for(kind)
    if task == CHECK and kind == GRAMMAR:
        if answer:
            raise Refused("One page asks about grammar and meaning, so this unit needs your answer on meaning.")
        expected = dict(ANSWERS["ungrammatical"])
    elif task == CHECK and verdicts.verdict(campaign, sentence, GRAMMAR) is False:
        raise Refused("This text was found ungrammatical, so that is what workers would answer. Rule on grammar first.")
    payload = payloads.to_judge(campaign, task, chain.source, sentence.text, chain.extra)
    return gold.Unit(task, payload, expected, explanation, authors=tuple(sentence.authors))


def outdated_by(campaign: Campaign, sentence: Sentence, kind: str, answer: bool | None) -> list[Hit]:
    """The units made from this paraphrase that a ruling contradicts, or whose own ruling it undoes (None)."""
    found = []
    for unit in gold.units(campaign.pk).filter(subject=sentence.pk, open=True):
        votes = verdicts.votes_in(unit.kind, unit.expected or {})
        ruled_on = MEANING if MEANING in votes else GRAMMAR
        if kind == ruled_on if answer is None else votes.get(kind, answer) != answer:
            found.append(unit)
    return found
