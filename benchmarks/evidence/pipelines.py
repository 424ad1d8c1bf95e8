"""One campaign on replayed rewrites, through the real leases, votes and rounds."""

import random
from collections import defaultdict
from statistics import fmean
from typing import Any, NamedTuple

from acquisition.background import work
from acquisition.campaigns import rounds, sources
from acquisition.models import Campaign, Sentence
from acquisition.models.campaign import WRITE
from acquisition.reading import SourceRow
from acquisition.setup.presets import PRESETS
from acquisition.studies import lifecycle
from hits.work import answering, joining
from scoring import token_key

PIPELINES: dict[str, dict[str, Any]] = {
    "The paper's": PRESETS["paper"],
    "Default": {},
    "Best first": {"validate": "best_first"},
    "Best first, with the meaning check": {"validate": "best_first", "meaning_check": True},
}
# Three rounds of the paper's pipeline would need 14 rewrites of a source. Two need 6, and ours at most 8.
SHARED: dict[str, Any] = {"rounds": 2, "gold_min_seen": 0, "gold_rate": 0.0, "min_words": 0, "self_contained": False}
SHARED |= {"guard_details": False, "independence": "own_text", "check_writers": False}  # measured on their own
MOST_REWRITES = 8
WORKERS = 8
PASSES, VOTE_IS_RIGHT = 0.95, 0.9  # for each of the two questions

Sample = list[tuple[str, list[str]]]


class Outcome(NamedTuple):
    """The first two are for each source. A chain's pick is its accepted paraphrase that `rounds.rank` puts first."""

    tasks: float
    accepted: float
    pinc: float
    length: float
    pick_pinc: float
    pick_length: float


def draw(sentences: Sample, size: int, seed: int) -> Sample:
    """Sources, each with its distinct rewrites in the order in which every pipeline will get them."""
    chance, usable = random.Random(seed), []
    for source, rewrites in sentences:
        distinct = [text for key, text in {token_key(t): t for t in rewrites}.items() if key != token_key(source)]
        if len(distinct) >= MOST_REWRITES:
            usable.append((source, chance.sample(distinct, len(distinct))))
    return chance.sample(usable, min(size, len(usable)))


def vote(seed: int, kind: str, text: str, number: int) -> bool:
    """The nth vote on a text is the same in every pipeline. It knows nothing of the text's length or meaning."""
    truth = random.Random(f"{seed} {kind} {text}").random() < PASSES
    return truth == (random.Random(f"{seed} {kind} {text} {number}").random() < VOTE_IS_RIGHT)


def run(settings: dict[str, Any], sample: Sample, seed: int) -> Outcome:
    slug = f"replay-{Campaign.objects.count()}"
    campaign = lifecycle.create(Campaign, {"name": slug, "slug": slug} | SHARED | settings, None)
    rows = [SourceRow(line, source, str(line), {}) for line, (source, _) in enumerate(sample)]
    sources.add(campaign, sources.screen(campaign, rows), None)
    unused = {pk: iter(sample[int(ref)][1]) for pk, ref in campaign.chains.values_list("pk", "ref")}
    campaign = lifecycle.launch(campaign, None)
    workers = [joining.join(campaign, f"{slug}-{number}", simulated=True) for number in range(WORKERS)]
    cast: dict[int, int] = defaultdict(int)
    while tasks := [task for worker in workers if (task := answering.ask(worker))]:
        for task in tasks:
            hit = task.hit
            if hit.kind == WRITE:
                answering.submit(task, {"text": next(unused[hit.topic or 0])})
            else:
                cast[hit.pk] += 1
                answering.submit(
                    task, {"answer": vote(seed, hit.kind, hit.payload.get("b", hit.payload["a"]), cast[hit.pk])}
                )
        work.drain(campaign.pk)
    if campaign.chains.filter(end="").exists():
        raise RuntimeError(f"The replay stalled. {' '.join(campaign.changes.values_list('error', flat=True)[:1])}")
    return _outcome(campaign, len(unused))


def _outcome(campaign: Campaign, chains: int) -> Outcome:
    accepted = sorted(campaign.sentences.filter(status=Sentence.Status.ACCEPTED), key=rounds.rank)
    picks = {sentence.chain_id: sentence for sentence in reversed(accepted)}.values()
    return Outcome(
        campaign.assignments.filter(state="submitted").count() / chains,
        len(accepted) / chains,
        *(fmean(getattr(s, name) for s in found) for found in (accepted, picks) for name in ("pinc", "length_ratio")),
    )
