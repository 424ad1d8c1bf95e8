"""Drawing a job's pairs from a campaign's accepted paraphrases."""

import random
import secrets
from collections.abc import Iterator, Sequence
from itertools import groupby

from django.contrib.auth.models import User
from django.db.models import F, Max, Min, Q, QuerySet

from acquisition.jobs import kinds, pairs
from acquisition.models import Campaign, Job, JobPair, Sentence
from acquisition.reading.outcome import Imported
from hits.db.batches import batches
from hits.db.locking import locked
from hits.errors import Refused
from hits.work import erasing


def draw(job: Job, campaign: Campaign, size: int | None, seed: int, user: User | None) -> Imported:
    """Add a random sample of this size, or all. The same seed on the same corpus gives the same sample."""
    accepted = campaign.sentences.filter(status=Sentence.Status.ACCEPTED)
    comparing = kinds.of(job).compares
    if comparing:
        spread = accepted.values("chain").annotate(top=Max("pinc"), bottom=Min("pinc")).filter(top__gt=F("bottom"))
        numbers = list(spread.order_by("chain").values_list("chain", flat=True))
    else:
        numbers = list(accepted.order_by("id").values_list("id", flat=True))
    if not numbers:
        lacking = "chain with two accepted paraphrases of different PINC" if comparing else "accepted paraphrase"
        raise Refused(f"The campaign has no {lacking} yet. Let it run further.")
    chance = random.Random(seed)
    numbers = sorted(chance.sample(numbers, min(size or len(numbers), len(numbers))))
    if len(numbers) > job.most_pairs:
        raise Refused(f"That is {len(numbers):,} pairs, and this job holds {job.most_pairs:,}. Draw a sample.")
    if comparing:
        chains = groupby(_sentences(accepted, "chain", numbers), lambda sentence: sentence.chain_id)
        found = [pair for _, chain in chains if (pair := _top_and_lower(list(chain), chance))]
    else:
        found = [_pair(sentence) for sentence in _sentences(accepted, "id", numbers)]
    return pairs.add(job, list(enumerate(found, 1)), user, campaign=campaign, size=size, seed=seed)


def _sentences(accepted: QuerySet[Sentence], field: str, numbers: Sequence[int]) -> Iterator[Sentence]:
    for some in batches(numbers, 500):
        batch = accepted.filter(**{f"{field}__in": some})
        yield from batch.select_related("chain", "worker").order_by("chain_id", "id")


def _pair(sentence: Sentence) -> JobPair:
    return JobPair(source=sentence.chain.source, paraphrase=sentence.text, sentence=sentence, authors=sentence.authors)


def _top_and_lower(chain: list[Sentence], chance: random.Random) -> JobPair | None:
    top = max(chain, key=lambda sentence: sentence.pinc)
    lower = [sentence for sentence in chain if sentence.pinc < top.pinc]
    if not lower:  # a verdict changed since the chain was chosen
        return None
    pair, other = _pair(top), chance.choice(lower)
    pair.other, pair.other_sentence = other.text, other
    pair.authors += other.authors
    return pair


def blank_drawn(sentences: QuerySet[Sentence], writer: erasing.Person) -> None:
    """Drop the pairs that were drawn from these paraphrases, and blank the jobs' copies of their text."""
    drawn = JobPair.objects.filter(Q(sentence__in=sentences) | Q(other_sentence__in=sentences))
    for job_id in set(drawn.values_list("job", flat=True)):
        with locked(job_id) as pool:
            copies = drawn.filter(job=job_id)
            erasing.blank_hits(pool, writer, Q(topic__in=copies.values("id")))
            for pair in copies:
                JobPair.objects.filter(pk=pair.pk).update(
                    state=JobPair.State.DROPPED,
                    key=secrets.token_hex(16),
                    paraphrase=writer.text_without(pair.paraphrase),
                    other=writer.text_without(pair.other),
                    authors=writer.authors_without(pair.authors),
                )
