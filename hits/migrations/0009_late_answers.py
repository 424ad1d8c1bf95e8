from typing import Any

from django.db import migrations, models


def name_losses(apps: Any, schema_editor: Any) -> None:
    expired = apps.get_model("hits", "Assignment").objects.filter(state="expired")
    expired.filter(ended_at__gte=models.F("expires_at")).update(loss="time")
    expired.filter(loss="").exclude(worker__way="platform").update(loss="finish")


class Migration(migrations.Migration):
    dependencies = [
        ("hits", "0008_revision_of_a_pool"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="assignment",
            name="one_answer_a_hit",
        ),
        migrations.AddField(
            model_name="assignment",
            name="loss",
            field=models.CharField(
                blank=True, choices=[("time", "Time"), ("erasure", "Erasure"), ("finish", "Finish")], max_length=8
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="former_token",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="state",
            field=models.CharField(
                choices=[
                    ("leased", "Leased"),
                    ("submitted", "Submitted"),
                    ("skipped", "Skipped"),
                    ("expired", "Expired"),
                    ("late", "Late"),
                ],
                default="leased",
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["expired", "late"]), _negated=True),
                fields=("hit", "worker"),
                name="one_answer_a_hit",
            ),
        ),
        migrations.RunPython(name_losses, migrations.RunPython.noop),
    ]
