from typing import Any

from django.db import migrations


def name_languages(apps: Any, schema_editor: Any) -> None:
    """A trial of the meaning model that names no language counted for the campaign's own."""
    trials = apps.get_model("acquisition", "Errand").objects.filter(kind="meaning", arguments={})
    for pk, language in trials.values_list("pk", "pool__language"):
        trials.filter(pk=pk).update(arguments={"language": language})


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0019_help_of_settings")]

    operations = [migrations.RunPython(name_languages, migrations.RunPython.noop)]
