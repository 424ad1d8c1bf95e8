import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import acquisition.models.campaign


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("hits", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "pool_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="hits.pool",
                    ),
                ),
                ("slug", models.SlugField(help_text="Its name in addresses and commands.", max_length=60, unique=True)),
                (
                    "task",
                    models.CharField(
                        choices=acquisition.models.campaign.task_choices,
                        default="paraphrase",
                        max_length=40,
                        verbose_name="what counts as a paraphrase",
                    ),
                ),
                (
                    "rounds",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "paraphrases_per_input",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "keep",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=1,
                        help_text="Paraphrases that advance in each chain and round. Empty keeps all.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "metric",
                    models.CharField(
                        choices=[("pinc", "PINC"), ("bleu", "BLEU divergence"), ("lesk", "Lesk divergence")],
                        default="pinc",
                        max_length=10,
                    ),
                ),
                (
                    "measure_from",
                    models.CharField(
                        choices=[("source", "The source"), ("parent", "The sentence that was rewritten")],
                        default="source",
                        max_length=10,
                    ),
                ),
                (
                    "validate",
                    models.CharField(
                        choices=[
                            ("each_round", "Every paraphrase, in every round"),
                            ("end", "The last round only"),
                            ("best_first", "The most divergent first, until enough pass"),
                        ],
                        default="each_round",
                        max_length=10,
                    ),
                ),
                (
                    "vote_lead",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=2,
                        help_text="Voting stops when one answer leads by this much. Empty always collects the most votes.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "max_votes",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                            acquisition.models.campaign.validate_odd,
                        ],
                        verbose_name="most votes",
                    ),
                ),
                (
                    "starter_gold",
                    models.BooleanField(default=True, help_text="Use the bundled English gold units where they fit."),
                ),
                (
                    "min_words",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="fewest words in a source",
                    ),
                ),
                (
                    "self_contained",
                    models.BooleanField(
                        default=True,
                        help_text="Skip English sentences that refer to other text.",
                        verbose_name="self-contained sources only",
                    ),
                ),
                (
                    "meaning_check",
                    models.BooleanField(
                        default=False, help_text="An entailment model flags paraphrases that may have lost something."
                    ),
                ),
                (
                    "licence",
                    models.CharField(
                        default="cc-by-4.0",
                        help_text="A Hugging Face licence identifier.",
                        max_length=60,
                        verbose_name="licence of the corpus",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("hits.pool",),
        ),
        migrations.CreateModel(
            name="SignInAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name_digest", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Action",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("researcher", models.CharField(max_length=150)),
                ("verb", models.CharField(max_length=40)),
                ("detail", models.JSONField(default=dict)),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="actions", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("prefix", models.CharField(max_length=12)),
                ("label", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chain",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.TextField()),
                ("key", models.CharField(max_length=32)),
                ("ref", models.TextField(blank=True)),
                ("extra", models.JSONField(default=dict)),
                ("round", models.PositiveSmallIntegerField(default=1)),
                ("attempt", models.PositiveSmallIntegerField(default=1)),
                (
                    "end",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("finished", "All rounds are done"),
                            ("no_survivor", "No paraphrase survived a round or its retry"),
                            ("skipped", "A task that it needed was skipped by everyone or given up"),
                            ("ended", "Ended by a researcher"),
                            ("closed", "The campaign was closed"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chains",
                        to="acquisition.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=20)),
                ("arguments", models.JSONField(default=dict)),
                ("upload", models.BinaryField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("result", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("alive_at", models.DateTimeField(null=True)),
                (
                    "pool",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="errands", to="hits.pool"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="errands", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "pool_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="hits.pool",
                    ),
                ),
                ("slug", models.SlugField(help_text="Its name in addresses and commands.", max_length=60, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rating", "Rating"),
                            ("audit", "Expert audit"),
                            ("comparison", "Blind comparison"),
                            ("alignment", "Alignment"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "raters",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="How many people annotate each pair.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("fluency", models.BooleanField(default=False, verbose_name="also rate fluency")),
                ("clarity", models.BooleanField(default=False, verbose_name="also rate clarity")),
                (
                    "collect",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="New pairs that workers write, and others then rate. 0 collects none.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                        verbose_name="pairs to collect",
                    ),
                ),
                (
                    "steer",
                    models.BooleanField(
                        default=True,
                        help_text="Suggest the phenomenon, rating and overlap that the job has least of.",
                        verbose_name="steer writers",
                    ),
                ),
                (
                    "drawn_from",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="jobs",
                        to="acquisition.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("hits.pool",),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("editor", "Editor"), ("owner", "Owner")], max_length=10
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="hits.pool",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("round", models.PositiveSmallIntegerField()),
                ("text", models.TextField()),
                ("key", models.CharField(max_length=32)),
                ("pinc", models.FloatField()),
                ("bleu_divergence", models.FloatField()),
                ("lesk_divergence", models.FloatField()),
                ("length_ratio", models.FloatField()),
                ("score", models.FloatField()),
                ("signature", models.CharField(max_length=200)),
                ("meaning", models.FloatField(null=True)),
                ("meaning_signature", models.TextField(blank=True)),
                ("flagged", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("pending", "Pending"),
                            ("unjudged", "Unjudged"),
                            ("ungrammatical", "Ungrammatical"),
                            ("not_equivalent", "Not Equivalent"),
                            ("duplicate", "Duplicate"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="pending",
                        max_length=14,
                    ),
                ),
                ("advanced", models.BooleanField(default=False)),
                ("grammaticality_yes", models.PositiveSmallIntegerField(default=0)),
                ("grammaticality_no", models.PositiveSmallIntegerField(default=0)),
                ("grammaticality_ruling", models.BooleanField(null=True)),
                ("equivalence_yes", models.PositiveSmallIntegerField(default=0)),
                ("equivalence_no", models.PositiveSmallIntegerField(default=0)),
                ("equivalence_ruling", models.BooleanField(null=True)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="sentence", to="hits.assignment"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="acquisition.campaign",
                    ),
                ),
                (
                    "chain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sentences", to="acquisition.chain"
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="acquisition.sentence",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="sentences", to="hits.worker"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JobPair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("ready", "Ready"), ("unwritten", "Unwritten"), ("dropped", "Dropped")],
                        default="ready",
                        max_length=10,
                    ),
                ),
                ("source", models.TextField()),
                ("paraphrase", models.TextField()),
                ("other", models.TextField(blank=True)),
                ("swapped", models.BooleanField(default=False)),
                ("key", models.CharField(max_length=32)),
                ("system", models.TextField(blank=True)),
                ("ref", models.TextField(blank=True)),
                ("extra", models.JSONField(default=dict)),
                ("imported", models.JSONField(default=dict)),
                ("collected", models.BooleanField(default=False)),
                ("authors", models.JSONField(default=list)),
                ("phenomenon", models.CharField(blank=True, max_length=30)),
                ("rating_band", models.CharField(blank=True, max_length=6)),
                ("overlap_band", models.CharField(blank=True, max_length=6)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="acquisition.job",
                    ),
                ),
                (
                    "other_sentence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="acquisition.sentence",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="acquisition.sentence",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=20)),
                ("content", models.TextField(blank=True)),
                ("taken_at", models.DateTimeField(null=True)),
                ("due_at", models.DateTimeField()),
                ("error", models.TextField(blank=True)),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="hits.pool",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TeamInvitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("editor", "Editor"), ("owner", "Owner")], max_length=10
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "inviter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="team_invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="team_invitations", to="hits.pool"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="hits.pool"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="chain",
            index=models.Index(fields=["campaign", "id"], name="chain_of_campaign"),
        ),
        migrations.AddConstraint(
            model_name="chain",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="source_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("pool", "user"), name="member_once"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["campaign", "id"], name="sentence_of_campaign"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["key"], name="sentence_by_text"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(
                    models.Q(
                        models.Q(
                            ("grammaticality_no__gt", 0),
                            (
                                "grammaticality_no__lte",
                                django.db.models.expressions.CombinedExpression(
                                    models.F("grammaticality_yes"), "+", models.Value(1)
                                ),
                            ),
                            ("grammaticality_yes__gt", 0),
                            (
                                "grammaticality_yes__lte",
                                django.db.models.expressions.CombinedExpression(
                                    models.F("grammaticality_no"), "+", models.Value(1)
                                ),
                            ),
                            models.Q(("status", "pending"), _negated=True),
                            ("grammaticality_ruling", None),
                        ),
                        models.Q(
                            models.Q(
                                models.Q(
                                    ("equivalence_no__gt", 0),
                                    (
                                        "equivalence_no__lte",
                                        django.db.models.expressions.CombinedExpression(
                                            models.F("equivalence_yes"), "+", models.Value(1)
                                        ),
                                    ),
                                    ("equivalence_yes__gt", 0),
                                    (
                                        "equivalence_yes__lte",
                                        django.db.models.expressions.CombinedExpression(
                                            models.F("equivalence_no"), "+", models.Value(1)
                                        ),
                                    ),
                                    models.Q(("status", "pending"), _negated=True),
                                ),
                                ("flagged", True),
                                _connector="OR",
                            ),
                            ("equivalence_ruling", None),
                            models.Q(("status", "ungrammatical"), _negated=True),
                        ),
                        _connector="OR",
                    ),
                    models.Q(("status__in", ["duplicate", "withdrawn"]), _negated=True),
                ),
                fields=["campaign", "id"],
                name="sentence_in_doubt",
            ),
        ),
        migrations.AddIndex(
            model_name="jobpair",
            index=models.Index(fields=["job", "id"], name="pair_of_job"),
        ),
        migrations.AddConstraint(
            model_name="jobpair",
            constraint=models.UniqueConstraint(fields=("job", "key"), name="job_pair_once"),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("pool", "subject"), name="snapshot_once"),
        ),
    ]
