"""Train, dev and test, drawn by lot for whole chains."""

import hashlib
from collections import defaultdict
from collections.abc import Callable

from django.db.models import Exists, OuterRef

from acquisition.db import batching
from acquisition.models import Campaign, Sentence

SEED = 2012
SPLITS = ("train", "dev", "test")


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
