"""Stored paraphrases get their `entry`, and a withdrawn person's text is no longer handed out."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F, Q


def _entry(text: str, counts: dict[str, int]) -> str:
    if 2 * counts.get("pasted", 0) >= len(text):
        return "pasted"
    return "typed" if 2 * (counts.get("typed", 0) + counts.get("pasted_input", 0)) >= len(text) else "inserted"


def note_entries(apps: Any, editor: Any) -> None:
    sentences = apps.get_model("acquisition", "Sentence").objects
    stored = sentences.exclude(assignment=None).order_by("id").values_list("id", "text", "assignment__signals")
    after = 0
    while batch := list(stored.filter(id__gt=after)[:2000]):
        after, found = batch[-1][0], defaultdict(list)
        for pk, text, counts in batch:
            if text and counts:
                found[_entry(text, counts)].append(pk)
        for entry, ids in found.items():
            sentences.filter(pk__in=ids).update(entry=entry)


def stop_rewriting_withdrawn(apps: Any, editor: Any) -> None:
    Hit, Change = apps.get_model("hits", "Hit"), apps.get_model("hits", "Change")
    inputs = apps.get_model("acquisition", "Sentence").objects.filter(
        worker__withdrawn_at__isnull=False, advanced=True, chain__end="", round=F("chain__round") - 1
    )
    for pk, pool, chain in list(inputs.values_list("id", "campaign", "chain")):
        hits = Hit.objects.filter(pool=pool, topic=chain, kind="paraphrase", subject=pk, given_up=False)
        if hits.update(open=False, given_up=True, ticket=None):
            Change.objects.create(pool_id=pool, topic=chain)


def stop_annotating_withdrawn(apps: Any, editor: Any) -> None:
    Hit, Change = apps.get_model("hits", "Hit"), apps.get_model("hits", "Change")
    gone = Q(sentence__worker__withdrawn_at__isnull=False) | Q(other_sentence__worker__withdrawn_at__isnull=False)
    for pk, job in list(apps.get_model("acquisition", "JobPair").objects.filter(gone).values_list("id", "job")):
        if Hit.objects.filter(pool=job, topic=pk, open=True).update(open=False, given_up=True, ticket=None):
            Change.objects.create(pool_id=job, topic=pk)


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0021_writers_questions_and_corrections"),
        ("hits", "0016_stored_studies_keep_their_rules"),
    ]

    operations = [
        migrations.RunPython(note_entries, migrations.RunPython.noop),
        migrations.RunPython(stop_rewriting_withdrawn, migrations.RunPython.noop),
        migrations.RunPython(stop_annotating_withdrawn, migrations.RunPython.noop),
    ]
