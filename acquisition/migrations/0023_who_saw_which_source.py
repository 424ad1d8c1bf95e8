"""Stored campaigns keep their rule of selection, and learn from their tasks who had seen which source."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill(apps: Any, editor: Any) -> None:
    Chain, Sentence = (apps.get_model("acquisition", name) for name in ("Chain", "Sentence"))
    Hit = apps.get_model("hits", "Hit")
    apps.get_model("acquisition", "Campaign").objects.update(guard_details=False)
    for pool in apps.get_model("acquisition", "Campaign").objects.values_list("pk", flat=True):
        hits, machines = Hit.objects.filter(pool=pool), Chain.objects.filter(system__campaign=pool)
        original = machines.filter(pk=OuterRef("topic")).values("original")
        hits.filter(topic__in=machines.values("id")).update(from_topic=Subquery(original))
        made_gold = hits.filter(topic=None, subject__gt=0)
        paraphrase = Sentence.objects.filter(pk=OuterRef("subject"), campaign=pool)
        made_gold.update(from_topic=Subquery(paraphrase.values("chain")))
        _replay(apps, pool)


def _replay(apps: Any, pool: int) -> None:
    Assignment, Exposure, Hit = (apps.get_model("hits", name) for name in ("Assignment", "Exposure", "Hit"))
    levels: dict[tuple[int, str], int] = {}
    saw_source: dict[bool, list[int]] = {True: [], False: []}
    made_gold = Hit.objects.filter(pool=pool, topic=None, from_topic__isnull=False, kind="equivalence")
    chain_of = dict(made_gold.values_list("id", "from_topic"))
    columns = ("id", "worker__person", "gold", "hit__topic", "hit__from_topic", "hit__reveals", "hit__blind_below")
    tasks = Assignment.objects.filter(pool=pool).order_by("id").values_list(*columns)
    for pk, person, unit, topic, original, reveals, blind_below in tasks.iterator():
        if unit in chain_of:
            levels[chain_of[unit], person] = 0
        if topic is not None:
            key = (original or topic, person)
            if blind_below:
                saw_source[levels.get(key) == 0].append(pk)
            levels[key] = min(reveals, levels.get(key, reveals))
    new = (Exposure(pool_id=pool, topic=topic, person=person, level=n) for (topic, person), n in levels.items())
    Exposure.objects.bulk_create(new, batch_size=2000)
    for value, found in saw_source.items():
        for start in range(0, len(found), 500):
            Assignment.objects.filter(pk__in=found[start : start + 500]).update(saw_source=value)


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0022_how_texts_were_entered")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
