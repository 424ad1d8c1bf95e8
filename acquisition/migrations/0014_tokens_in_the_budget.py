from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0013_final_answers"),
    ]

    operations = [
        migrations.AddField(
            model_name="output",
            name="cost",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="system",
            name="completion_overrun",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="system",
            name="prompt_overrun",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="system",
            name="rounded_up",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="system",
            name="waits_for",
            field=models.BigIntegerField(default=0, editable=False),
        ),
    ]
