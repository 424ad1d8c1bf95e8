from typing import Any

from django.db import migrations, models


def count_again(apps: Any, schema_editor: Any) -> None:
    """The stored counts are of figures that were defined differently."""
    apps.get_model("acquisition", "Snapshot").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0011_sources_keep_their_split")]

    operations = [
        migrations.AddField(model_name="snapshot", name="counted_from", field=models.TextField(blank=True)),
        migrations.RunPython(count_again, migrations.RunPython.noop),
    ]
