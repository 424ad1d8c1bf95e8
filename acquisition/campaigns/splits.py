"""Train, dev and test. A source draws its split once, when its chain opens, and `Chain.split` keeps it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from django.db.models import Expression
from django.db.models.functions import Coalesce

from acquisition.db import batching
from acquisition.models import Campaign, Chain
from hits.db.batches import batches
from hits.db.locking import needs_lock

SEED = 2012
SPLITS = TRAIN, DEV, TEST = tuple(Chain.Split.values)


def of(path: str) -> Expression:
    """For a query: the split of the chain at this path, such as "chain__". A machine's chain has its original's."""
    return Coalesce(f"{path}original__split", f"{path}split")


@needs_lock
def draw(campaign: Campaign) -> None:
    """Give a split to each source that has none, so that each group has a tenth of its texts in dev and in test.

    Sources with the same text share a split, even across groups.
    """
    column = campaign.group_column
    drawn: dict[str, str] = {}
    groups: dict[str, dict[str, None]] = defaultdict(dict)  # each one's texts, in order
    known: dict[str, str] = {}  # an earlier release may have given the same text another key
    waiting, fields = [], ["id", "source", "marked", "key", "split", *(["extra"] if column else [])]
    for row in batching.in_batches(campaign.chains.values(*fields)):
        text = known.setdefault(row["marked"] or row["source"], row["key"][:32])  # the rest numbers the repeats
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

    Chains are worked on in order. So the new texts are cut into equal runs, one for each place to fill, which goes to
    the text with the lowest hash. A campaign that is closed early then has its shares too. The very first text is
    always train, so that even the smallest trial has something to train on.
    """
    have = Counter(drawn.get(text) for text in texts)
    share = max(1, round(have.total() / 10)) if have.total() >= len(SPLITS) else 0
    new = {text: TRAIN for text in texts if text not in drawn}
    for split in (TEST, DEV):
        free = [text for text in new if new[text] == TRAIN][0 if have[TRAIN] else 1 :]
        if (places := min(share - have[split], len(free))) > 0:
            for start, end in pairwise(len(free) * number // places for number in range(places + 1)):
                new[min(free[start:end], key=_lot)] = split
    return new


def _lot(text: str) -> bytes:
    return hashlib.blake2b(f"{SEED} {text}".encode(), digest_size=8).digest()
