import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("hits", "0009_late_answers"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="autopilot",
            name="price",
        ),
        migrations.RemoveField(
            model_name="autopilot",
            name="priced_reward",
        ),
        migrations.AddField(
            model_name="autopilot",
            name="bonuses",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="autopilot",
            name="given_back",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="payout",
            name="charge",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="look_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="pause",
            field=models.CharField(
                blank=True, choices=[("wanted", "Wanted"), ("with_study", "With Study")], editable=False, max_length=10
            ),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="sets_fee",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="stance",
            field=models.CharField(blank=True, editable=False, max_length=7),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="unreachable_since",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="sitting",
            name="approver",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.CreateModel(
            name="Bill",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.BigIntegerField(default=0)),
                ("priced_reward", models.BigIntegerField(null=True)),
                ("all_bonuses", models.BigIntegerField(default=0)),
                ("all_bonuses_cost", models.BigIntegerField(default=0)),
                ("spent", models.BigIntegerField(default=0)),
                ("rewards", models.BigIntegerField(default=0)),
                ("bonuses", models.BigIntegerField(default=0)),
                ("reserved", models.BigIntegerField(default=0)),
                ("over_budget", models.BigIntegerField(default=0)),
                ("strays", models.PositiveIntegerField(default=0)),
                ("undecided", models.PositiveIntegerField(default=0)),
                ("timed_out", models.PositiveIntegerField(default=0)),
                (
                    "pool",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="bill", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payee",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sealed_id", models.TextField()),
                (
                    "worker",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="payee", to="hits.worker"
                    ),
                ),
            ],
        ),
    ]
