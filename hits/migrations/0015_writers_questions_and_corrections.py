import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("hits", "0014_gold_of_withdrawn_writers"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="saw_source",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="hit",
            name="basis",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="hit",
            name="from_topic",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="hit",
            name="held",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="anonymise_after_days",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(3650),
                ],
            ),
        ),
        migrations.AddField(
            model_name="pool",
            name="anonymised_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="pool",
            name="check_writers",
            field=models.BooleanField(default=True, verbose_name="hold writers to their verdicts"),
        ),
        migrations.AddField(
            model_name="pool",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="pool",
            name="guards_answers",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="harvest_due",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="harvest_gold",
            field=models.BooleanField(default=True, verbose_name="keep checking judges"),
        ),
        migrations.AddField(
            model_name="pool",
            name="questions",
            field=models.JSONField(blank=True, default=list, verbose_name="questions for workers"),
        ),
        migrations.AddField(
            model_name="pool",
            name="text_words",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="pool",
            name="writers_present",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="screen_out_code",
            field=models.CharField(
                blank=True,
                help_text="For people whom a question screens out. Empty asks them to give their place back.",
                max_length=64,
                validators=[
                    django.core.validators.RegexValidator("\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _.")
                ],
                verbose_name="screen-out code",
            ),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="screen_out_reward",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="recruiter",
            name="screen_out_slots",
            field=models.PositiveIntegerField(
                default=10,
                help_text="Prolific pauses the study at this many. The autopilot raises it, within its cap.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="most screen-outs",
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="began_judging",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="began_writing",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="deferred_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="worker",
            name="gold_due",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="worker",
            name="gold_run",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="worker",
            name="questions_due",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="screened_out",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="waiting_texts",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="worker",
            name="writing_credit",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="worker",
            name="writing_ruling",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="loss",
            field=models.CharField(
                blank=True,
                choices=[("time", "Time"), ("erasure", "Erasure"), ("finish", "Finish"), ("report", "Report")],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("finished", "Finished"),
                    ("paused", "Paused"),
                    ("stalled", "Stalled"),
                    ("braked", "Not admitting newcomers"),
                    ("reported", "Workers reported a text"),
                    ("failing", "Failing"),
                    ("unknown_payment", "Outcome of a payment unknown"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="hit",
            name="queue",
            field=models.SmallIntegerField(
                choices=[(-1, "Check First"), (0, "Check"), (1, "Continue"), (2, "Started"), (3, "Start")], default=3
            ),
        ),
        migrations.AlterField(
            model_name="hit",
            name="role",
            field=models.CharField(
                choices=[("work", "Work"), ("gold", "Gold"), ("practice", "Practice"), ("harvest", "Harvest")],
                default="work",
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="pool",
            name="block_paste",
            field=models.BooleanField(default=True, verbose_name="block pasting from outside the page"),
        ),
        migrations.AlterField(
            model_name="pool",
            name="independence",
            field=models.CharField(
                choices=[
                    ("fresh_if_possible", "Later rounds go to people who have not seen the source, if any can"),
                    ("own_text", "Nobody judges or rewrites their own text"),
                    ("none", "One person may do every step"),
                    ("fresh_eyes", "Writers have seen no earlier text of the chain"),
                ],
                default="fresh_if_possible",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="pool",
            name="no_ai_notice",
            field=models.BooleanField(default=True, verbose_name="ask workers not to use AI tools"),
        ),
        migrations.AlterField(
            model_name="recruiter",
            name="minutes",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="With both limits, the first one reached ends the session.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(600)],
                verbose_name="minutes in a session",
            ),
        ),
        migrations.AlterField(
            model_name="recruiter",
            name="repeat",
            field=models.BooleanField(
                default=False,
                help_text="For further sessions, without practice or probation.",
                verbose_name="let people come back",
            ),
        ),
        migrations.AlterField(
            model_name="recruiter",
            name="tasks",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Probation counts too.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
                verbose_name="tasks in a session",
            ),
        ),
        migrations.AlterField(
            model_name="recruiter",
            name="work_minutes",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Counted by each task's expected time, with consent, practice and waiting, so all do equal work.",
                null=True,
                validators=[django.core.validators.MinValueValidator(5), django.core.validators.MaxValueValidator(600)],
                verbose_name="minutes of work in a session",
            ),
        ),
        migrations.AlterField(
            model_name="sitting",
            name="end",
            field=models.CharField(
                blank=True,
                choices=[
                    ("complete", "Complete"),
                    ("no_work", "The work ran out"),
                    ("stopped", "The study paused or finished"),
                    ("excluded", "The worker was excluded"),
                    ("withdrew", "The worker withdrew"),
                    ("approved", "Unfinished, but approved"),
                    ("screened", "Screened out"),
                    ("lapsed", "Left unfinished"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="worker",
            name="way",
            field=models.CharField(
                choices=[("open", "Worker link"), ("invitation", "Invitation"), ("platform", "Platform")],
                default="open",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Questionnaire",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("answers", models.JSONField(default=dict)),
                ("comment", models.TextField(blank=True)),
                (
                    "worker",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questionnaire", to="hits.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("broken", "It is broken"),
                            ("offensive", "It is offensive"),
                            ("not_understandable", "It is not understandable"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("new", "New"), ("held", "Held"), ("kept", "Kept"), ("retired", "Retired")],
                        default="new",
                        max_length=8,
                    ),
                ),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="report", to="hits.assignment"
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exposure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("topic", models.BigIntegerField()),
                ("person", models.CharField(max_length=32)),
                ("level", models.PositiveSmallIntegerField()),
                ("answer", models.BooleanField(default=False)),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exposures",
                        to="hits.pool",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("pool", "topic", "person"), name="exposure_once")],
            },
        ),
    ]
