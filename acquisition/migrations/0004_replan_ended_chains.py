"""Ask the background for another look at the chains that planning now treats differently. No other row changes.

They are those called finished with no survivor, or the reverse, and those whose lost votes were never asked for again.
"""

from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q


def replan(apps: Any, schema_editor: Any) -> None:
    Chain, Sentence = (apps.get_model("acquisition", name) for name in ("Chain", "Sentence"))
    Assignment, Change = (apps.get_model("hits", name) for name in ("Assignment", "Change"))
    last = Sentence.objects.filter(chain=OuterRef("pk"), round=OuterRef("round"))
    emptied = Q(~Exists(last.filter(status="accepted")), end="finished")
    revived = Q(
        Exists(last.filter(status__in=["accepted", "pending"])),
        end__in=["no_survivor", "skipped"],
        round__gte=F("campaign__rounds"),
    )
    votes = Assignment.objects.filter(
        Q(hit__kind="equivalence") | Q(hit__kind="grammaticality", counted=False),
        state="submitted",
        hit__pool=OuterRef("campaign"),
        hit__topic=OuterRef("chain"),
        hit__subject=OuterRef("pk"),
    )
    voted = Sentence.objects.filter(Exists(votes), chain=OuterRef("pk"), status__in=["unjudged", "duplicate"])
    forgotten = Q(Exists(voted), ~Q(campaign__reason="closed"), campaign__validate="end")
    chains = Chain.objects.filter(emptied | revived | forgotten).values_list("campaign", "id")
    Change.objects.bulk_create([Change(pool_id=pool, topic=topic) for pool, topic in chains], batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0003_publication_details"), ("hits", "0002_late_checks_and_changed_subjects")]
    operations = [migrations.RunPython(replan, migrations.RunPython.noop)]
