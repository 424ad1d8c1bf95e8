import django.core.validators
from django.db import migrations, models

import acquisition.models.campaign


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0007_webhooks_and_deliveries"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="check_grammar",
            field=models.BooleanField(default=True, help_text="Judges vote on grammar before meaning."),
        ),
        migrations.AddField(
            model_name="campaign",
            name="context_columns",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="A question can quote one, as {intent}.",
                validators=[acquisition.models.campaign._validate_columns],
                verbose_name="columns shown to writers and judges",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="group_column",
            field=models.CharField(
                blank=True,
                help_text="Such as intent. Splits, diversity and taboo words go by it. It is published.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="json_columns",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="benchmark.jsonl writes them as lists or numbers. An import of questions adds to them.",
                validators=[acquisition.models.campaign._validate_columns],
                verbose_name="columns that hold JSON",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="judge_columns",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="No writer's page has them.",
                validators=[acquisition.models.campaign._validate_columns],
                verbose_name="columns shown to judges only",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="keep_numbers",
            field=models.BooleanField(default=False, help_text="Every number in digits is a value to keep."),
        ),
        migrations.AddField(
            model_name="campaign",
            name="material",
            field=models.CharField(
                choices=[
                    ("sentences", "Sentences"),
                    ("utterances", "Requests to an assistant"),
                    ("questions", "Benchmark questions"),
                ],
                default="sentences",
                help_text="Sets the starting instructions, the practice and the starter gold.",
                max_length=10,
                verbose_name="what is rewritten",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="publish_columns",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="The release has them beside each paraphrase.",
                validators=[acquisition.models.campaign._validate_columns],
                verbose_name="columns to publish",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="question_column",
            field=models.CharField(
                blank=True,
                help_text="The text's name in benchmark.jsonl. Empty takes the first import's.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="question_id_column",
            field=models.CharField(
                blank=True,
                help_text="The id's name in benchmark.jsonl. Empty takes the first import's.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="slots",
            field=models.CharField(
                choices=[("none", "None"), ("rasa", "Rasa: [Paris](city)"), ("massive", "MASSIVE: [city : Paris]")],
                default="none",
                help_text="How the sources mark values that every paraphrase must keep.",
                max_length=10,
                verbose_name="slot markup",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="taboo_words",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="From round 2, so many of the most used words are barred.",
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(20)],
            ),
        ),
        migrations.AddField(
            model_name="chain",
            name="group_words",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="chain",
            name="marked",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="metric",
            field=models.CharField(
                choices=[
                    ("pinc", "PINC"),
                    ("bleu", "BLEU divergence"),
                    ("lesk", "Lesk divergence"),
                    ("novelty", "Novelty"),
                ],
                default="pinc",
                max_length=10,
            ),
        ),
    ]
