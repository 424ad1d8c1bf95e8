from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("hits", "0007_charges")]

    operations = [
        migrations.AddField(model_name="pool", name="revision", field=models.BigIntegerField(default=0, editable=False))
    ]
