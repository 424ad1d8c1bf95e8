"""Store the split that a release would have given each source, which until now was worked out at every export."""

import hashlib
from collections import defaultdict
from typing import Any, NamedTuple

from django.db import migrations, models
from django.db.models import Exists, OuterRef


class Source(NamedTuple):
    id: int
    lot: int
    group: str
    end: str
    written: bool
    accepted: bool
    labelled: bool


def store(apps: Any, schema_editor: Any) -> None:
    Campaign, Chain, Sentence = (apps.get_model("acquisition", name) for name in ("Campaign", "Chain", "Sentence"))
    written = Sentence.objects.filter(chain=OuterRef("pk"))
    facts = (
        Exists(written),
        Exists(written.filter(status="accepted")),
        Exists(written.filter(status__in=["accepted", "not_equivalent"], worker__withdrawn_at=None)),
    )
    for campaign, column in list(Campaign.objects.exclude(state="draft").values_list("pk", "group_column")):
        chains = Chain.objects.filter(campaign=campaign)
        sources = [
            Source(pk, lot(key), extra.get(column, ""), *rest)
            for pk, key, extra, *rest in chains.values_list("id", "key", "extra", "end", *facts)
            .order_by("id")
            .iterator()
        ]
        held_out = by_group(sources) if column else as_a_whole(sources)
        chains.update(split="train")
        for split in ("dev", "test"):
            ids = [source.id for source in sources if held_out.get(source.lot) == split]
            for start in range(0, len(ids), 500):
                Chain.objects.filter(pk__in=ids[start : start + 500]).update(split=split)


def lot(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"2012 {key[:32]}".encode(), digest_size=8).digest())


def tenth(count: int) -> int:
    return max(1, round(count / 10)) if count >= 3 else 0


def as_a_whole(sources: list[Source]) -> dict[int, str]:
    """The lots that are in dev or test."""

    def draw(drawing: list[Source]) -> dict[int, str]:
        lots = sorted(source.lot for source in drawing)
        if not (size := tenth(len(lots))):
            return {}
        last_test, last_dev = lots[size - 1], lots[2 * size - 1]
        return {each.lot: "dev" if each.lot > last_test else "test" for each in sources if each.lot <= last_dev}

    if any(not source.end for source in sources):
        return draw(sources)
    held_out = draw([source for source in sources if source.written or source.end not in ("closed", "ended")])
    labelled = [source for source in sources if source.labelled]
    return held_out if any(source.lot not in held_out for source in labelled) else draw(labelled)


def by_group(sources: list[Source]) -> dict[int, str]:
    def draw(lots: set[int]) -> dict[int, str]:
        return dict(zip(sorted(lots), ["test"] * tenth(len(lots)) + ["dev"] * tenth(len(lots)), strict=False))

    groups = defaultdict(list)
    for source in sources:
        groups[source.group].append(source)
    held_out: dict[int, str] = {}
    for members in groups.values():
        drawn, fruitful = draw({each.lot for each in members}), {each.lot for each in members if each.accepted}
        filled = {drawn.get(number, "train") for number in fruitful}
        held_out |= drawn if len(filled) == 3 or any(not each.end for each in members) else draw(fruitful)
    return held_out


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0010_campaigns_keep_their_meaning_model"),
        ("hits", "0005_autopilot"),
    ]

    operations = [
        migrations.AddField(
            model_name="chain",
            name="split",
            field=models.CharField(
                blank=True, choices=[("train", "Train"), ("dev", "Dev"), ("test", "Test")], max_length=5
            ),
        ),
        migrations.RunPython(store, migrations.RunPython.noop),
    ]
