"""The questions on which judges agreed, as material for gold. It only reads: `studies.harvest` keeps the units."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

from acquisition.campaigns import verdicts
from acquisition.models import CHECK, GRAMMAR, MEANING, Campaign, Chain, Sentence
from hits.models import Assignment, Hit, Worker
from hits.trust import gold, harvest

Status = Sentence.Status
LATEST = 1000  # paraphrases that are looked at, so that a harvest costs the same in a campaign of any size
MOST_AT_ONCE = 30
_READ = ("chain", "key", "status", "grammaticality_ruling", "equivalence_ruling", "corrected_from")

_GRAMMATICAL = Q(status__in=[Status.ACCEPTED, Status.NOT_EQUIVALENT], grammaticality_no=0)
_UNGRAMMATICAL = Q(status=Status.UNGRAMMATICAL, grammaticality_yes=0)
_EQUIVALENT = Q(status=Status.ACCEPTED, equivalence_no=0, flagged=False)
_DIFFERENT = Q(status=Status.NOT_EQUIVALENT, equivalence_yes=0)
_UNANIMOUS = {
    (GRAMMAR, True): _GRAMMATICAL,
    (GRAMMAR, False): _UNGRAMMATICAL,
    (MEANING, True): _EQUIVALENT,
    (MEANING, False): _DIFFERENT,
    (CHECK, True): _GRAMMATICAL & _EQUIVALENT,
    (CHECK, False): _UNGRAMMATICAL | (_GRAMMATICAL & _DIFFERENT),
}


class Vote(NamedTuple):
    worker: int
    answer: dict[str, Any]
    by_good_judge: bool


@dataclass(frozen=True)
class Item:
    """A real question about one paraphrase, as it stands now."""

    hit: Hit
    sentence: Sentence
    votes: list[Vote]  # those that count
    barred: list[int]  # as in `harvest.Basis`
    audience: list[int] | None

    @property
    def is_unanimous(self) -> bool:
        agreed = all(vote.by_good_judge and vote.answer == self.votes[0].answer for vote in self.votes)
        return bool(self.votes) and agreed and not (self.hit.open or self.hit.given_up or self.hit.held)

    @property
    def is_set_aside(self) -> bool:
        """A researcher has stepped in, or the text has left the corpus."""
        sentence = self.sentence
        ruled = (sentence.grammaticality_ruling, sentence.equivalence_ruling) != (None, None)
        return ruled or bool(sentence.corrected_from) or sentence.status in (Status.WITHDRAWN, Status.DUPLICATE)

    def is_ruled_against(self, expected: dict[str, Any]) -> bool:
        """Whether a researcher's ruling or correction speaks against this answer."""
        implied = verdicts.votes_in(self.hit.kind, expected)
        overruled = any(getattr(self.sentence, f"{kind}_ruling") == (not answer) for kind, answer in implied.items())
        return overruled or bool(self.sentence.corrected_from and expected["answer"])

    def is_for(self, worker: Worker) -> bool:
        return worker.pk not in self.barred and harvest.admits(self.audience, worker)


def overruled_by(campaign: Campaign, sentence: Sentence, kind: str, answer: bool | None) -> list[Hit]:
    """The harvested units that such a ruling would strike."""
    units = gold.units(campaign.pk, Hit.Role.HARVEST).filter(subject=sentence.pk) if answer is not None else []
    return [unit for unit in units if verdicts.votes_in(unit.kind, unit.expected or {}).get(kind, answer) != answer]


def latest(campaign: Campaign) -> QuerySet[Sentence]:
    """People's texts only: a machine's has no campaign."""
    before = campaign.sentences.order_by("-id").values_list("id", flat=True)[LATEST : LATEST + 1]
    untouched = {"grammaticality_ruling": None, "equivalence_ruling": None, "corrected_from": ""}
    return campaign.sentences.filter(id__gt=next(iter(before), 0), **untouched)


def fresh(campaign: Campaign, among: QuerySet[Sentence], kind: str, side: bool) -> list[Item]:
    """Some unanimous questions that have never been harvested, those of ended chains first."""
    taken = Hit.objects.filter(pool=campaign.pk, topic=None, kind=kind).values("subject")
    found = among.filter(_UNANIMOUS[kind, side]).exclude(pk__in=taken).order_by("-chain__end", "-id")
    real = Hit.objects.filter(pool=campaign.pk, topic=OuterRef("chain"), kind=kind, subject=OuterRef("pk"))
    ids = list(found.values_list(Subquery(real.values("id")[:1]), flat=True)[:MOST_AT_ONCE])
    items = read(campaign, list(Hit.objects.filter(pk__in=ids))) if ids else []
    unanimous = (item for item in items if item.is_unanimous)
    return sorted(unanimous, key=lambda item: (item.audience is not None, -item.sentence.pk))


def read(campaign: Campaign, hits: Sequence[Hit]) -> list[Item]:
    sentences = Sentence.objects.only(*_READ).in_bulk({hit.subject for hit in hits})
    votes, shown = answers([hit.pk for hit in hits])
    writers = defaultdict(set)  # with those who wrote the same text again
    same = Sentence.objects.filter(key__in={sentence.key for sentence in sentences.values() if sentence.key})
    for chain, key, worker in same.filter(worker__pool=campaign.pk).values_list("chain", "key", "worker"):
        writers[chain, key].add(worker)
    going_on = Chain.objects.filter(pk__in={sentence.chain_id for sentence in sentences.values()}, end="")
    audiences = _audiences(campaign, list(going_on.values_list("id", flat=True)))
    items = []
    for hit in hits:
        sentence = sentences[hit.subject]
        barred = sorted(shown[hit.pk] | writers[sentence.chain_id, sentence.key])
        items.append(Item(hit, sentence, votes[hit.pk], barred, audiences.get(sentence.chain_id)))
    return items


def answers(hits: Collection[int]) -> tuple[dict[int, list[Vote]], dict[int, set[int]]]:
    """For each HIT, the answers that count, and everybody who was shown it."""
    votes, shown = defaultdict(list), defaultdict(set)
    for hit, worker, counted, answer, trust, run in Assignment.objects.filter(hit__in=hits).values_list(
        "hit", "worker", "counted", "answer", "worker__trust", "worker__gold_run"
    ):
        shown[hit].add(worker)
        if counted:
            votes[hit].append(Vote(worker, answer or {}, harvest.is_good_judge(trust, run)))
    return votes, shown


def _audiences(campaign: Campaign, chains: Collection[int]) -> dict[int, list[int]]:
    """Who has seen the source of each of these open chains, with what only judges see. Others may yet write for it."""
    if campaign.independence == Campaign.Independence.NONE or not chains:
        return {}
    seen = campaign.exposures.filter(topic__in=chains, level=0)
    pairs = list((seen.filter(answer=True) if campaign.judge_columns else seen).values_list("topic", "person"))
    people = campaign.workers.filter(person__in={person for _, person in pairs})
    workers = dict(people.order_by("id").values_list("person", "id"))  # of each person, the latest record
    found: dict[int, list[int]] = {chain: [] for chain in chains}
    for chain, worker in sorted((chain, workers[person]) for chain, person in pairs if person in workers):
        found[chain].append(worker)
    return found
