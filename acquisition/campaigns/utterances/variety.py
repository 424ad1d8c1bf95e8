"""Steering a chain away from the wording that it has: novelty, and taboo words (Larson et al. 2020).

Both look only at the chain's earlier rounds and at its group's sources, so the pace of other chains changes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from acquisition.campaigns.utterances import slot_values
from acquisition.db import batching
from acquisition.models import WRITE, Campaign, Chain, Sentence
from hits.db.batches import batches
from hits.kinds.taboo_words import stem
from hits.models import Hit
from hits.work import board
from scoring import set_diversity, tokenize
from scoring.content_words import content_words

Status = Sentence.Status
REMEMBERED = 200  # of a chain's latest paraphrases, so that an answer costs the same however long the chain is
GROUP_WORDS = 40
Shares = dict[str, float]


def _wordings(campaign: Campaign, chain: Chain, before: int) -> list[str]:
    """The source, and the paraphrases before this round that have not been rejected, all without their values."""
    source = slot_values.of(campaign, chain)
    earlier = chain.sentences.filter(round__lt=before, status__in=[Status.ACCEPTED, Status.UNJUDGED, Status.PENDING])
    texts = earlier.order_by("-round", "key").values_list("text", flat=True)[:REMEMBERED] if before > 1 else []
    return [source.wording(text) for text in (source.text, *texts)]


def novelty(campaign: Campaign, chain: Chain, parent: int, wording: str) -> float:
    """The n-gram distance to the nearest text that the chain had before the round that rewrites `parent`."""
    number = chain.sentences.values_list("round", flat=True).get(pk=parent) + 1 if parent else 1
    new, *had = (set_diversity.grams(tokenize(text)) for text in (wording, *_wordings(campaign, chain, number)))
    return min(set_diversity.distance(new, other) for other in had)


class _Usage:
    """How many texts use each content word, in any inflection."""

    def __init__(self, language: str) -> None:
        self.language, self.texts = language, 0
        self.stems: Counter[str] = Counter()
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, text: str) -> None:
        words = {word: stem(word, self.language) for word in content_words(text, self.language)}
        self.texts += 1
        self.stems.update(set(words.values()))
        for word, root in words.items():
            self.forms[root][word] += 1

    def shares(self) -> Shares:
        """Under each word's commonest form."""
        return {_top(self.forms[root], 1)[0]: count / self.texts for root, count in self.stems.items()}


def _top(weights: Shares | Counter[str], count: int) -> list[str]:
    return sorted(weights, key=lambda word: (-round(weights[word], 9), word))[:count]


def note_group_words(campaign: Campaign, chains: QuerySet[Chain]) -> None:
    """Give `group_words` to those that lack them. This reads every source, so call it outside the lock."""
    lacking = defaultdict(list)
    for row in batching.in_batches(chains.filter(group_words__isnull=True).values("id", "extra")):
        lacking[row["extra"].get(campaign.group_column)].append(row["id"])
    words = _words_of_groups(campaign)
    for group, ids in lacking.items():
        for batch in batches(ids):
            Chain.objects.filter(pk__in=batch, group_words__isnull=True).update(group_words=words.get(group, {}))


def _words_of_groups(campaign: Campaign) -> dict[str, Shares]:
    """A source without a group has none."""
    groups: dict[str, _Usage] = defaultdict(lambda: _Usage(campaign.language))
    for row in batching.in_batches(campaign.chains.values("id", "source", "marked", "extra")):
        if group := row["extra"].get(campaign.group_column):
            groups[group].add(slot_values.source_wording(campaign, row["marked"] or row["source"]))
    shares = {group: usage.shares() for group, usage in groups.items()}
    return {group: {word: found[word] for word in _top(found, GROUP_WORDS)} for group, found in shares.items()}


def taboo_words(campaign: Campaign, chain: Chain) -> list[str]:
    """For the chain's current round. A word weighs its share of the chain's texts plus that of the group's sources."""
    usage, language = _Usage(campaign.language), campaign.language
    for text in _wordings(campaign, chain, chain.round):
        usage.add(text)
    kept = {stem(token, language) for value in slot_values.of(campaign, chain).values for token in tokenize(value.text)}
    weights: Shares = defaultdict(float)
    shown: dict[str, str] = {}
    for word, share in (*usage.shares().items(), *(chain.group_words or {}).items()):
        if (root := stem(word, language)) not in kept:
            weights[shown.setdefault(root, word)] += share
    return _top(weights, campaign.taboo_words)


def bar_words(campaign: Campaign, chain: Chain, topic: board.Topic, wanted: Iterable[board.Wanted]) -> None:
    """Add them to the writing HITs that are about to be posted. A plan may have seen only part of the chain."""
    new = [want for want in wanted if want.kind == WRITE and want.subject and want.key not in topic.hits]
    words = taboo_words(campaign, chain) if new else []
    for want in new:
        want.payload |= {"taboo": words, "taboo_language": campaign.language}


def forget_erased(chain: Chain, sentences: Sequence[Sentence], hits: Iterable[Hit]) -> None:
    """A barred word that only an erased text had may be personal, so it goes too."""
    if all(sentence.text for sentence in sentences):
        return
    known = {*tokenize(" ".join([chain.source, *(each.text for each in sentences)])), *(chain.group_words or ())}
    for hit in hits:
        if not known.issuperset(words := hit.payload.get("taboo", ())):
            hit.payload["taboo"] = [word for word in words if word in known]
            Hit.objects.filter(pk=hit.pk).update(payload=hit.payload)
