"""Train, dev and test. A source draws its split once, when its chain opens, and `Chain.split` keeps it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

from django.db.models import Exists, Expression, OuterRef
from django.db.models.functions import Coalesce

from acquisition.db import batching
from acquisition.models import Campaign, Chain, Sentence
from hits._batches import batches
from hits.locking import needs_lock

SEED = 2012
SPLITS = TRAIN, DEV, TEST = tuple(Chain.Split.values)


def of(chain: str = "chain") -> Expression:
    """For a query: the split of the chain that this field names. A machine's is that of people's on the source."""
    return Coalesce(f"{chain}__original__split", f"{chain}__split")


@needs_lock
def draw(campaign: Campaign) -> None:
    """Give a split to each source that has none, so that each group has a tenth of its texts in dev and in test.

    Sources with the same text share a split, even across groups.
    """
    column = campaign.group_column
    drawn: dict[str, str] = {}
    groups: dict[str, dict[str, None]] = defaultdict(dict)  # each one's texts, in order
    waiting = []
    for row in batching.in_batches(campaign.chains.values("id", "key", "split", *(["extra"] if column else []))):
        text = row["key"][:32]  # what follows numbers the repeats
        groups[row["extra"].get(column, "") if column else ""][text] = None
        if row["split"]:
            drawn.setdefault(text, row["split"])
        else:
            waiting.append((row["id"], text))
    for texts in groups.values():
        drawn |= _fill(texts, drawn)
    for split in (DEV, TEST):
        for batch in batches(pk for pk, text in waiting if drawn[text] == split):
            Chain.objects.filter(pk__in=batch).update(split=split)
    campaign.chains.filter(split="").update(split=TRAIN)


def _fill(texts: Iterable[str], drawn: dict[str, str]) -> dict[str, str]:
    """The splits of a group's new texts.

    Chains are worked on in order. So the new texts are cut into equal runs, one for each place to fill, and the lowest
    lot of each run takes it. A campaign that is closed early then has its shares too.
    """
    have = Counter(drawn.get(text) for text in texts)
    share = max(1, round(have.total() / 10)) if have.total() >= len(SPLITS) else 0
    new = {text: TRAIN for text in texts if text not in drawn}
    for split in (TEST, DEV):
        free = [text for text in new if new[text] == TRAIN]
        if (places := min(share - have[split], len(free))) > 0:
            for start, end in pairwise(len(free) * number // places for number in range(places + 1)):
                new[min(free[start:end], key=_lot)] = split
    return new


def _lot(text: str) -> bytes:
    return hashlib.blake2b(f"{SEED} {text}".encode(), digest_size=8).digest()


def lot(key: str) -> int:
    """Sources with the same text differ only after the 32nd character, and so share a split."""
    return int.from_bytes(hashlib.blake2b(f"{SEED} {key[:32]}".encode(), digest_size=8).digest())


def by_group(campaign: Campaign) -> Callable[[str], str]:
    """From a source's key to its split, such that each group gives a tenth of its sources to dev and to test.

    All of a group's sources draw, so that a chain keeps its split as the campaign goes on. If the group's chains have
    ended and a split has nothing accepted, only those with an accepted paraphrase draw.
    """
    accepted = Sentence.objects.filter(chain=OuterRef("pk"), status=Sentence.Status.ACCEPTED)
    chains = campaign.chains.values("id", "key", "extra", "end", fruitful=Exists(accepted))
    groups: dict[str, dict[int, bool]] = defaultdict(dict)  # for each lot, whether it has an accepted paraphrase
    unfinished = set()
    for row in batching.in_batches(chains):
        group, number = row["extra"].get(campaign.group_column, ""), lot(row["key"])
        groups[group][number] = groups[group].get(number, False) or row["fruitful"]
        if not row["end"]:
            unfinished.add(group)
    held_out: dict[int, str] = {}
    for group, lots in groups.items():
        drawn, fruitful = _draw(list(lots)), [number for number in lots if lots[number]]
        filled = {drawn.get(number, "train") for number in fruitful}
        held_out |= drawn if group in unfinished or len(filled) == len(SPLITS) else _draw(fruitful)
    return lambda key: held_out.get(lot(key), "train")


def _draw(lots: list[int]) -> dict[int, str]:
    tenth = max(1, round(len(lots) / 10)) if len(lots) >= len(SPLITS) else 0
    return dict(zip(sorted(lots), ["test"] * tenth + ["dev"] * tenth, strict=False))
