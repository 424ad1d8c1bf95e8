from typing import Any

from django.db import migrations, models


def keep_the_method(apps: Any, schema_editor: Any) -> None:
    """The judges of a benchmark that has been launched go on seeing what they saw."""
    launched = apps.get_model("acquisition", "Campaign").objects.filter(material="questions").exclude(state="draft")
    launched.update(shows_solutions=True)


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0012_snapshots_know_their_revision")]

    operations = [
        migrations.AddField(
            model_name="campaign", name="shows_solutions", field=models.BooleanField(default=False, editable=False)
        ),
        migrations.RunPython(keep_the_method, migrations.RunPython.noop),
    ]
