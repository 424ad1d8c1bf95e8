from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0017_webhooks_have_a_keeper"),
    ]

    operations = [
        migrations.AddField(
            model_name="system",
            name="extra_body",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text='As JSON, such as {"reasoning_effort": "none"}. Exports show them, so put no secret here.',
                verbose_name="further request fields",
            ),
        ),
        migrations.AddField(
            model_name="system",
            name="halts",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="system",
            name="proven",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="system",
            name="run",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AlterField(
            model_name="output",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("written", "Written"),
                    ("calling", "Calling"),
                    ("lost", "Lost"),
                    ("failed", "Failed"),
                    ("cut_off", "Cut Off"),
                    ("empty", "Empty"),
                    ("refused", "Refused"),
                    ("invalid", "Invalid"),
                    ("reopened", "Reopened"),
                ],
                default="written",
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="system",
            name="prompt",
            field=models.TextField(
                blank=True,
                help_text="Empty follows the workers' instructions. If it names no tag, the whole reply is the text.",
                max_length=20000,
            ),
        ),
    ]
