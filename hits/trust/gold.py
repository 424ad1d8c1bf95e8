"""Gold units: adding them, and dealing them to workers."""

import json
import random
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from hits.db.locking import needs_lock
from hits.errors import Refused
from hits.kinds import KINDS
from hits.models import Hit, Pool, Worker
from hits.payloads import Payload
from hits.trust import harvest, runs

MOST_UNITS = 5000
BLOCK = 10  # gold is dealt in blocks of this size, half yes and half no; with a probation, in blocks of its length
TRIALS = 1 / 3  # the share of draws in which a harvested unit on trial goes before those that grade the worker
SPARINGLY = 1 / 4  # the share of draws that still deal a unit, when the wanted side has all but run out
FEW_UNITS = 120
STARTER = "model-labelled"  # the origin of the bundled units


class Unit(NamedTuple):
    kind: str
    payload: Payload
    expected: dict[str, Any]
    explanation: str = ""
    origin: str = "researcher"
    authors: tuple[str, ...] = ()


def units(pool_id: int, role: str = Hit.Role.GOLD) -> QuerySet[Hit]:
    """All of a pool's units, retired ones too."""
    return Hit.objects.filter(pool=pool_id, topic=None, role=role).order_by("id")


def dealt_units(pool_id: int) -> QuerySet[Hit]:
    """Gold of any origin, harvested too."""
    return Hit.objects.filter(pool=pool_id, topic=None).exclude(role=Hit.Role.PRACTICE).order_by("id")


def given_units(pool_id: int) -> QuerySet[Hit]:
    """Gold and practice that a researcher or Retold's starter set gave, and so nothing harvested."""
    return Hit.objects.filter(pool=pool_id, topic=None).exclude(role=Hit.Role.HARVEST).order_by("id")


@needs_lock
def add(pool: Pool, new: Iterable[Unit], role: str = Hit.Role.GOLD) -> list[bool]:
    """Add units, and say of each whether it was new. A retired question with another answer counts as new."""
    existing = list(given_units(pool.pk).values_list("kind", "payload", "expected", "open"))
    live = {_identity(kind, payload) for kind, payload, _, is_open in existing if is_open}
    answered = {_identity(kind, payload, expected) for kind, payload, expected, _ in existing}
    added, hits = [], []
    for unit in new:
        question = _identity(unit.kind, unit.payload)
        added.append(question not in live and _identity(unit.kind, unit.payload, unit.expected) not in answered)
        if added[-1]:
            live.add(question)
            hits.append(Hit(pool_id=pool.pk, role=role, **unit._asdict()))
    if (total := len(existing) + len(hits)) > MOST_UNITS:
        raise Refused(f"That would make {total:,} gold units; the limit is {MOST_UNITS:,}.")
    Hit.objects.bulk_create(hits)
    reshuffle(pool)
    return added


@needs_lock
def add_or_correct(pool: Pool, new: Sequence[Unit]) -> tuple[list[str | None], int]:
    """As `add`, but in a draft a unit replaces one with the same question. Later, workers have been graded on it.

    Gives, for each unit, why it was not taken, and the number of units that were replaced.
    """
    live = {_identity(hit.kind, hit.payload): hit for hit in given_units(pool.pk).filter(open=True)}
    first: dict[str, Unit] = {}
    skipped: list[str | None] = []
    replaced = 0
    for unit, added in zip(new, add(pool, new), strict=True):
        question = _identity(unit.kind, unit.payload)
        earlier, stored = first.setdefault(question, unit), live.get(question)
        differs = stored is not None and stored.expected != unit.expected
        explained = stored is not None and unit.explanation not in ("", stored.explanation)
        if not added and earlier.expected != unit.expected:
            skipped.append("Conflict: an earlier line of the file gives this question the other answer.")
        elif stored and pool.state == Pool.State.DRAFT and (differs or explained):
            stored.expected, stored.explanation, stored.origin = unit.expected, unit.explanation, unit.origin
            stored.save(update_fields=["expected", "explanation", "origin"])
            skipped.append(None)
            replaced += 1
        elif differs:
            skipped.append(
                "Conflict: the unit in use has the other answer, and stays. Retire it, then add this one again."
            )
        else:
            skipped.append(None if added else "Already a gold unit.")
    return skipped, replaced


def _identity(*parts: Any) -> str:
    return json.dumps(parts, sort_keys=True)


@needs_lock
def reshuffle(pool: Pool) -> None:
    """Tell every process that the pool's units have changed."""
    pool.gold_version += 1
    pool.save(update_fields=["gold_version"])


def _signed(unit: Hit) -> int:
    """Its id, negative if its answer is no."""
    return unit.pk if KINDS[unit.kind].side(unit.expected) else -unit.pk


class _Card(NamedTuple):
    unit: Hit
    barred: frozenset[str]  # people, so that a second browser changes nothing
    audience: frozenset[int] | None
    on_trial: bool

    @property
    def may_be_visible(self) -> bool:
        return not self.unit.basis and "ungrammatical" not in (self.unit.expected or {})


@lru_cache(maxsize=16)
def _deck(pool_id: int, handle: str, version: int) -> dict[int, _Card]:
    """The live units, shared by all threads and so only to be read."""
    live = list(dealt_units(pool_id).filter(open=True).defer("payload", "explanation"))
    barred = {pk for unit in live if unit.basis for pk in unit.basis["barred"]}
    persons = dict(Worker.objects.filter(pk__in=barred).values_list("id", "person"))
    deck = {}
    for unit in live:
        workers, audience = (unit.basis["barred"], unit.basis["audience"]) if unit.basis else ((), None)
        people = frozenset([*unit.authors, *(persons[pk] for pk in workers)])
        deck[_signed(unit)] = _Card(
            unit, people, None if audience is None else frozenset(audience), harvest.is_on_trial(unit)
        )
    return deck


@needs_lock
def reshuffle_if_few(pool: Pool) -> None:
    """For news that may wait for the next harvest, unless units are scarce. Every process reads them all again."""
    if len(_deck(pool.pk, pool.handle, pool.gold_version)) <= FEW_UNITS:
        reshuffle(pool)


def unseen(pool: Pool, worker: Worker, kinds: Collection[str] = KINDS) -> list[int]:
    """The units that this worker can still be dealt, as `Worker.gold_dealt` lists them."""
    dealt = set(worker.gold_dealt)
    may_try = harvest.is_good_judge(worker.trust, worker.gold_run) and worker.gold_seen >= worker.gold_due
    return [
        card
        for card, (unit, barred, audience, on_trial) in _deck(pool.pk, pool.handle, pool.gold_version).items()
        if card not in dealt
        and unit.kind in kinds
        and worker.person not in barred
        and (may_try or not on_trial)
        and harvest.admits(audience, worker)
    ]


def _chance(worker: Worker, purpose: str) -> random.Random:
    """Chance that a person cannot foresee, and that a simulated crowd can repeat."""
    if worker.simulated:
        return random.Random(f"{purpose} {worker.token} {worker.done} {len(worker.gold_dealt)}")
    return random.SystemRandom()


def _to_follow_up(pool: Pool, worker: Worker) -> bool | None:
    """The side on which a miss is to be followed up. Probation stays half and half, and a ruling needs no evidence."""
    is_open = worker.trust == Worker.Trust.TRUSTED and worker.ruling is None
    return runs.doubted_side(worker.gold_run) if is_open and pool.gold_rate and runs.is_judged(pool) else None


def is_due(pool: Pool, worker: Worker) -> bool:
    """Whether hidden gold takes the place of this worker's next real task."""
    rate = pool.gold_rate if _to_follow_up(pool, worker) is None else max(pool.gold_rate, runs.FOLLOW_UP_RATE)
    return worker.gold_seen < worker.gold_due or _chance(worker, "due").random() < rate


def draw(pool: Pool, worker: Worker, kinds: Collection[str] = KINDS) -> Hit | None:
    """A unit that the worker has not seen, or None when there is none to deal. `mark_dealt` uses it up."""
    return _draw(pool, worker, unseen(pool, worker, kinds))


def draw_visible(pool: Pool, worker: Worker, kind: str) -> Hit | None:
    """As `draw`, for a yes or no that is asked openly. A harvested unit would show a writer another source.

    Where checks have taken the place of that kind, their units serve, but only for a question on every page.
    """
    deck = _deck(pool.pk, pool.handle, pool.gold_version)
    cards = unseen(pool, worker, [kind, "check"] if pool.gold_on_every_page else [kind])
    return _draw(pool, worker, [card for card in cards if deck[card].may_be_visible])


def _draw(pool: Pool, worker: Worker, cards: list[int]) -> Hit | None:
    if not cards:
        return None
    deck, chance = _deck(pool.pk, pool.handle, pool.gold_version), _chance(worker, "draw")
    follow_up = _to_follow_up(pool, worker)
    wants_yes = _balances(pool, worker, chance) if follow_up is None else follow_up
    wanted = [card for card in cards if (card > 0) == wants_yes]
    if follow_up is None and _is_reserve(worker, [deck[card] for card in wanted]) and chance.random() > SPARINGLY:
        wanted = [card for card in wanted if deck[card].on_trial]
    # Harvested yeses never run out, and alone they would make a judge who says only yes look perfect.
    cards = wanted or [card for card in cards if (card > 0) != wants_yes]
    is_one_sided = not wanted and (follow_up is not None or all(deck[card].unit.basis for card in cards))
    if not cards or (is_one_sided and chance.random() > SPARINGLY):
        return None
    if pool.harvest_gold:
        tries = chance.random() < TRIALS
        ranks = [_rank(deck[card], worker, tries) for card in cards]
        best = min(ranks)
        cards = [card for card, rank in zip(cards, ranks, strict=True) if rank == best]
    return deck[chance.choice(cards)].unit


def _is_reserve(worker: Worker, cards: Sequence[_Card]) -> bool:
    """Whether these are the last of a side, which a miss would need for its follow-up. Noes can be few."""
    is_free = worker.trust == Worker.Trust.TRUSTED and worker.gold_seen >= worker.gold_due
    grading = [card for card in cards if not card.on_trial]
    return is_free and 0 < len(grading) < runs.TOO_MANY and all(card.unit.basis for card in grading)


def _balances(pool: Pool, worker: Worker, chance: random.Random) -> bool:
    """The side of the next unit, such that each block comes out half and half."""
    half = (pool.gold_min_seen + 1) // 2 if pool.gold_min_seen > 1 else BLOCK // 2
    block = worker.gold_dealt[len(worker.gold_dealt) // (2 * half) * (2 * half) :]
    return chance.randrange(2 * half - len(block)) < half - sum(card > 0 for card in block)


def _rank(card: _Card, worker: Worker, tries: bool) -> int:
    """The lowest is dealt. Probation takes the surest units. Later the starter units come last, as they stand out."""
    if card.on_trial:
        return -1 if tries else 2
    return bool(card.unit.basis) if worker.trust == Worker.Trust.PROBATION else card.unit.origin == STARTER


def mark_dealt(worker: Worker, unit: Hit) -> None:
    worker.gold_dealt.append(_signed(unit))


def take_back(worker: Worker, unit: Hit) -> None:
    """A unit whose lease ran out has not been scored, so it can be dealt again."""
    worker.gold_dealt = [card for card in worker.gold_dealt if abs(card) != unit.pk]


def shortfall(pool: Pool, available: Iterable[tuple[str, Any]], kinds: Collection[str]) -> list[str]:
    """What is missing among these (kind, expected) units for the pool's gold rules to work."""
    if not pool.uses_gold:
        return []
    sides = [(kind, KINDS[kind].side(expected)) for kind, expected in available]
    missing = []
    for side, word in ((True, "yes"), (False, "no")):
        lacking = [kind for kind in kinds if (kind, side) not in sides]
        missing += [f"at least one {kind} unit whose answer is {word}" for kind in lacking]
        short = (pool.gold_min_seen + 1) // 2 - sum(s == side for _, s in sides) - len(lacking)
        if short > 0:
            missing.append(f"{short} more whose answer is {word}, for a probation of {pool.gold_min_seen}")
    return missing


@needs_lock
def set_practice_aside(pool: Pool, kinds: Collection[str], all_kinds: Collection[str]) -> None:
    """Turn a unit from each side of each kind into practice, where gold can spare it. Explained ones go first."""
    left = sorted(units(pool.pk).filter(open=True), key=lambda unit: not unit.explanation)
    for wanted in [(kind, side) for kind in kinds for side in (True, False)]:
        unit = next((u for u in left if (u.kind, KINDS[u.kind].side(u.expected)) == wanted), None)
        if unit and not shortfall(pool, [(u.kind, u.expected) for u in left if u is not unit], all_kinds):
            left.remove(unit)
            unit.role = Hit.Role.PRACTICE
            unit.save(update_fields=["role"])
    reshuffle(pool)
