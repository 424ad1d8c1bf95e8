"""Gold that was made from a writer's text used to stay in use after they had withdrawn."""

from typing import Any

from django.db import migrations
from django.db.models import F


def blank(apps: Any, editor: Any) -> None:
    Assignment, Hit, Pool, Worker = (apps.get_model("hits", name) for name in ("Assignment", "Hit", "Pool", "Worker"))
    written = Assignment.objects.filter(worker__withdrawn_at__isnull=False, hit__kind="paraphrase", state="submitted")
    gone = {(person, answer["text"]) for person, answer in written.values_list("worker__person", "answer")}
    for unit in list(Hit.objects.filter(topic=None).exclude(authors=[])):
        theirs = [name for name in "ab" if any((person, unit.payload.get(name)) in gone for person in unit.authors)]
        if not theirs:
            continue
        unit.payload |= dict.fromkeys(theirs, "")
        unit.open, unit.given_up, unit.role, unit.explanation = False, True, "gold", ""
        unit.save()
        practice = Hit.objects.filter(pool=unit.pool_id, topic=None, role="practice").count()
        Worker.objects.filter(pool=unit.pool_id, practice_step__gte=2 * practice).update(practice_step=None)
        Pool.objects.filter(pk=unit.pool_id).update(gold_version=F("gold_version") + 1)


class Migration(migrations.Migration):
    dependencies = [("hits", "0013_pay_owed_for_late_answers")]

    operations = [migrations.RunPython(blank, migrations.RunPython.noop)]
