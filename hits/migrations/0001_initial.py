from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import hits.models.pool
import hits.models.worker


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Pool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="Workers see this name.", max_length=200)),
                (
                    "language",
                    models.CharField(
                        default="en",
                        help_text="The language of the sentences, as a code such as en, de or zh-Hans.",
                        max_length=20,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\\Z", "Use a code such as en, de or zh-Hans."
                            )
                        ],
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                        ],
                        default="draft",
                        editable=False,
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[("budget", "The budget is used up"), ("closed", "Closed by a researcher")],
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("launched_at", models.DateTimeField(editable=False, null=True)),
                ("finished_at", models.DateTimeField(editable=False, null=True)),
                ("key", models.CharField(default=hits.models.pool.new_key, editable=False, max_length=32, unique=True)),
                (
                    "handle",
                    models.CharField(default=hits.models.pool.new_key, editable=False, max_length=32, unique=True),
                ),
                (
                    "gold_min_seen",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="Gold questions that a new worker answers, for pay, before any real task.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="probation",
                    ),
                ),
                (
                    "gold_rate",
                    models.FloatField(
                        default=0.15,
                        help_text="Share of later judging tasks that are hidden gold. With no probation, 0 turns gold off.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.9),
                        ],
                    ),
                ),
                (
                    "gold_max_miss",
                    models.FloatField(
                        default=0.3,
                        help_text="A worker who misses more than this share of gold is excluded.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="most gold missed",
                    ),
                ),
                ("gold_version", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "independence",
                    models.CharField(
                        choices=[
                            ("own_text", "Nobody judges or rewrites their own text"),
                            ("none", "One person may do every step"),
                            ("fresh_eyes", "Writers have seen no earlier text of the chain"),
                        ],
                        default="own_text",
                        max_length=10,
                    ),
                ),
                (
                    "crowd_size",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How many people you expect to take part.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="How long a worker may hold one task.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                    ),
                ),
                ("next_ticket", models.BigIntegerField(default=1, editable=False)),
                (
                    "currency",
                    models.CharField(
                        default="USD",
                        max_length=3,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Z]{3}\\Z", "Use a three-letter code such as USD or EUR."
                            )
                        ],
                    ),
                ),
                ("budget", models.PositiveBigIntegerField(blank=True, null=True)),
                ("prices", models.JSONField(blank=True, default=dict)),
                (
                    "fee",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        help_text="The share that the platform adds to every payment, such as 0.333.",
                        max_digits=5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                        verbose_name="platform fee",
                    ),
                ),
                ("committed", models.BigIntegerField(default=0, editable=False)),
                ("spent", models.BigIntegerField(default=0, editable=False)),
                ("earmarked", models.BigIntegerField(default=0, editable=False)),
                ("topic_cost", models.BigIntegerField(default=0, editable=False)),
                ("topic_reward", models.BigIntegerField(default=0, editable=False)),
                ("open_sittings", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "declaration",
                    models.CharField(
                        blank=True,
                        help_text="A statement that newcomers must confirm, such as: I am a native speaker of English.",
                        max_length=500,
                        verbose_name="self-declaration",
                    ),
                ),
                ("highlight", models.BooleanField(default=True, verbose_name="highlight differing words")),
                ("no_ai_notice", models.BooleanField(default=False, verbose_name="ask workers not to use AI tools")),
                ("block_paste", models.BooleanField(default=False, verbose_name="block pasting from outside the page")),
                (
                    "record_signals",
                    models.BooleanField(
                        default=True,
                        help_text="The consent page says so. Keystrokes are never recorded.",
                        verbose_name="count typing, pasting and tab switches",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("through_prolific", models.BooleanField(default=False)),
                ("batch_id", models.CharField(blank=True, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("ready", "To be paid"),
                            ("sending", "Being sent"),
                            ("unknown", "Outcome unknown"),
                            ("paid", "Paid"),
                            ("cancelled", "Not paid"),
                        ],
                        default="ready",
                        max_length=10,
                    ),
                ),
                ("total", models.BigIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="payouts", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("work", "Work"), ("gold", "Gold"), ("practice", "Practice")],
                        default="work",
                        max_length=8,
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("payload", models.JSONField()),
                ("topic", models.BigIntegerField(null=True)),
                ("subject", models.BigIntegerField(default=0)),
                ("attempt", models.PositiveSmallIntegerField(default=1)),
                ("open", models.BooleanField(default=True)),
                ("given_up", models.BooleanField(default=False)),
                ("seats", models.PositiveIntegerField(default=0)),
                ("taken", models.PositiveIntegerField(default=0)),
                ("skips", models.PositiveIntegerField(default=0)),
                (
                    "queue",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Check"), (1, "Continue"), (2, "Started"), (3, "Start")], default=3
                    ),
                ),
                ("ticket", models.BigIntegerField(null=True)),
                ("earmark", models.BigIntegerField(default=0)),
                ("authors", models.JSONField(default=list)),
                ("reveals", models.PositiveSmallIntegerField(default=0)),
                ("blind_below", models.PositiveSmallIntegerField(default=0)),
                ("reserve", models.JSONField(default=list)),
                ("expected", models.JSONField(null=True)),
                ("explanation", models.TextField(blank=True)),
                ("origin", models.CharField(blank=True, max_length=20)),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="hits", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("topic", models.BigIntegerField()),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="hits.pool",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Recruiter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=hits.models.pool.new_key, editable=False, max_length=32, unique=True)),
                (
                    "platform",
                    models.CharField(
                        choices=[
                            ("prolific", "Prolific"),
                            ("connect", "CloudResearch Connect"),
                            ("sona", "SONA"),
                            ("other", "Another platform"),
                        ],
                        max_length=10,
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="let new people in")),
                ("reward", models.PositiveBigIntegerField(default=0)),
                (
                    "tasks",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Probation counts too.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="tasks in a sitting",
                    ),
                ),
                (
                    "minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="With both limits, the first one reached ends the sitting.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(600),
                        ],
                        verbose_name="minutes in a sitting",
                    ),
                ),
                (
                    "id_parameter",
                    models.CharField(
                        help_text="The name, in the address, of the person's id.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _."
                            )
                        ],
                    ),
                ),
                (
                    "submission_parameter",
                    models.CharField(
                        blank=True,
                        help_text="The name of the id of one visit, if there is one.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _."
                            )
                        ],
                    ),
                ),
                (
                    "study_parameter",
                    models.CharField(
                        blank=True,
                        help_text="The name of the study's id, if there is one.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _."
                            )
                        ],
                    ),
                ),
                (
                    "study_id",
                    models.CharField(
                        blank=True,
                        help_text="If set, people who bring another are refused.",
                        max_length=64,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _."
                            )
                        ],
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        blank=True,
                        help_text="Empty gives each person their own.",
                        max_length=64,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _."
                            )
                        ],
                        verbose_name="completion code",
                    ),
                ),
                (
                    "finish_url",
                    models.CharField(
                        blank=True,
                        help_text="{code} and {id} are filled in. Empty shows only the code.",
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(["https", "http"])],
                        verbose_name="address to return to",
                    ),
                ),
                ("redirect", models.BooleanField(default=False, verbose_name="go there without a click")),
                (
                    "decline_code",
                    models.CharField(
                        blank=True,
                        max_length=64,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_-]+\\Z", "Use only letters, digits, - and _."
                            )
                        ],
                        verbose_name="code for declining consent",
                    ),
                ),
                (
                    "decline_url",
                    models.CharField(
                        blank=True,
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(["https", "http"])],
                        verbose_name="address for declining consent",
                    ),
                ),
                ("sealed_token", models.TextField(blank=True, editable=False)),
                ("status", models.CharField(blank=True, editable=False, max_length=40)),
                ("places", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "pool",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="recruiter", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("texts", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="wordings", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="pool",
            name="wording",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="hits.wording",
            ),
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(max_length=64)),
                ("person", models.CharField(max_length=32)),
                ("pseudonym", models.CharField(default=hits.models.worker.new_pseudonym, max_length=16)),
                ("code", models.CharField(default=hits.models.worker.new_code, max_length=16)),
                ("simulated", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "way",
                    models.CharField(
                        choices=[("open", "Open link"), ("invitation", "Invitation"), ("platform", "Platform")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("platform_id", models.CharField(blank=True, db_index=True, max_length=128)),
                ("declaration", models.CharField(blank=True, max_length=500)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("erased_at", models.DateTimeField(null=True)),
                (
                    "trust",
                    models.CharField(
                        choices=[("probation", "Probation"), ("trusted", "Trusted"), ("untrusted", "Untrusted")],
                        default="probation",
                        max_length=10,
                    ),
                ),
                ("ruling", models.BooleanField(null=True)),
                ("gold_seen", models.PositiveIntegerField(default=0)),
                ("gold_missed", models.PositiveIntegerField(default=0)),
                ("gold_dealt", models.JSONField(default=list)),
                ("practice_step", models.PositiveSmallIntegerField(null=True)),
                ("practice_answer", models.BooleanField(null=True)),
                ("cursors", models.JSONField(default=dict)),
                (
                    "wait",
                    models.CharField(
                        blank=True,
                        choices=[("busy", "Busy"), ("barred", "Barred"), ("budget", "Budget"), ("expired", "Expired")],
                        max_length=10,
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("earned", models.BigIntegerField(default=0)),
                ("rewards", models.BigIntegerField(default=0)),
                ("bonus", models.BigIntegerField(default=0)),
                ("bonus_cost", models.BigIntegerField(default=0)),
                ("paid_out", models.BigIntegerField(default=0)),
                (
                    "consent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="hits.wording",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="workers",
                        to="hits.pool",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sitting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("submission", models.CharField(blank=True, max_length=128)),
                ("verified", models.BooleanField(default=False)),
                ("duplicate", models.BooleanField(default=False)),
                ("code", models.CharField(max_length=64)),
                ("tasks", models.PositiveSmallIntegerField(null=True)),
                ("minutes", models.PositiveSmallIntegerField(null=True)),
                ("done_before", models.PositiveIntegerField(default=0)),
                ("reward", models.BigIntegerField(default=0)),
                ("cost", models.BigIntegerField(default=0)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "end",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("complete", "Complete"),
                            ("no_work", "The work ran out"),
                            ("stopped", "The study paused or finished"),
                            ("excluded", "The worker was excluded"),
                            ("withdrew", "The worker withdrew"),
                            ("approved", "Unfinished, but approved"),
                            ("lapsed", "Left unfinished"),
                        ],
                        max_length=10,
                    ),
                ),
                ("approved", models.BooleanField(default=False)),
                (
                    "payout",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sittings",
                        to="hits.payout",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sittings",
                        to="hits.pool",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sittings", to="hits.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("rewards", models.BigIntegerField(default=0)),
                ("pay", models.BigIntegerField(default=0)),
                (
                    "payout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="hits.payout"
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="hits.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=hits.models.pool.new_key, max_length=32, unique=True)),
                ("label", models.CharField(blank=True, max_length=128)),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="hits.pool"
                    ),
                ),
                (
                    "worker",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitation",
                        to="hits.worker",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("gold_correct", models.BooleanField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("leased", "Leased"),
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                            ("expired", "Expired"),
                        ],
                        default="leased",
                        max_length=10,
                    ),
                ),
                ("answer", models.JSONField(null=True)),
                ("counted", models.BooleanField(default=False)),
                ("signals", models.JSONField(null=True)),
                ("pay", models.BigIntegerField(default=0)),
                ("cost", models.BigIntegerField(default=0)),
                ("leased_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "gold",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="gradings",
                        to="hits.hit",
                    ),
                ),
                (
                    "hit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="assignments", to="hits.hit"
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="hits.pool",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="hits.wording",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="assignments",
                        to="hits.worker",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="hit",
            index=models.Index(
                condition=models.Q(("ticket__isnull", False)), fields=["pool", "queue", "ticket"], name="hit_claimable"
            ),
        ),
        migrations.AddIndex(
            model_name="hit",
            index=models.Index(
                condition=models.Q(("open", True), ("topic__isnull", False)), fields=["pool", "topic"], name="hit_open"
            ),
        ),
        migrations.AddConstraint(
            model_name="hit",
            constraint=models.CheckConstraint(
                condition=models.Q(("taken__lte", models.F("seats"))), name="hit_not_overfilled"
            ),
        ),
        migrations.AddConstraint(
            model_name="hit",
            constraint=models.UniqueConstraint(
                fields=("pool", "topic", "kind", "subject", "attempt"), name="hit_posted_once"
            ),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["pool", "topic"], name="change_of_topic"),
        ),
        migrations.AddConstraint(
            model_name="wording",
            constraint=models.UniqueConstraint(fields=("pool", "version"), name="wording_version"),
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.CheckConstraint(
                condition=models.Q(("budget", None), ("committed__lte", models.F("budget")), _connector="OR"),
                name="pool_within_budget",
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(fields=("pool", "token"), name="worker_token"),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(fields=("pool", "pseudonym"), name="worker_pseudonym"),
        ),
        migrations.AddIndex(
            model_name="sitting",
            index=models.Index(fields=["pool", "submission"], name="sitting_of_submission"),
        ),
        migrations.AddIndex(
            model_name="sitting",
            index=models.Index(condition=models.Q(("end", "")), fields=["pool"], name="sitting_open"),
        ),
        migrations.AddConstraint(
            model_name="sitting",
            constraint=models.UniqueConstraint(
                condition=models.Q(("end", "")), fields=("worker",), name="one_sitting_a_worker"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["worker", "id"], name="assignment_of_worker"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["pool", "id"], name="assignment_of_pool"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state", "leased")), fields=["pool", "expires_at"], name="assignment_to_reap"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("gold__isnull", False)), fields=["gold", "gold_correct"], name="assignment_graded"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "leased")), fields=("worker",), name="one_lease_a_worker"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "expired"), _negated=True),
                fields=("hit", "worker"),
                name="one_answer_a_hit",
            ),
        ),
    ]
