import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0020_meaning_trials_name_their_language"),
        ("hits", "0015_writers_questions_and_corrections"),
    ]

    operations = [
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("editor", models.CharField(max_length=150)),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="sentence",
            name="sentence_of_round",
        ),
        migrations.AddField(
            model_name="campaign",
            name="checks",
            field=models.CharField(
                choices=[
                    ("separate", "Grammar first, then meaning, as two tasks"),
                    ("together", "Grammar and meaning on one page"),
                ],
                default="separate",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="guard_details",
            field=models.BooleanField(default=True, verbose_name="keep the details"),
        ),
        migrations.AddField(
            model_name="chain",
            name="target",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="chain",
            name="top_up_from",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="chain",
            name="top_up_limit",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="sentence",
            name="corrected_from",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="sentence",
            name="entry",
            field=models.CharField(
                choices=[("typed", "Typed"), ("pasted", "Pasted"), ("inserted", "Inserted"), ("unknown", "Unknown")],
                default="unknown",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="sentence",
            name="lacks_details",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="paraphrases_per_input",
            field=models.PositiveSmallIntegerField(
                default=2,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
            ),
        ),
        migrations.AlterField(
            model_name="sentence",
            name="worker",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="sentences",
                to="hits.worker",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                fields=["chain", "round", "status", "lacks_details", "flagged", "-score"], name="sentence_of_round"
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("corrected_from", ""), _negated=True), fields=["chain"], name="sentence_corrected"
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["worker", "id"], name="sentence_of_writer"),
        ),
        migrations.AddField(
            model_name="correction",
            name="sentence",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="acquisition.sentence"
            ),
        ),
    ]
