from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("hits", "0012_help_of_settings")]

    operations = [
        migrations.AddField(model_name="assignment", name="owed", field=models.BigIntegerField(null=True)),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(condition=models.Q(("owed__isnull", False)), fields=["pool"], name="assignment_owed"),
        ),
    ]
