import os
from pathlib import Path
from typing import Any

from django.db import migrations

ENGLISH = "cross-encoder/nli-MiniLM2-L6-H768"  # the default for every language until now


def keep(apps: Any, schema_editor: Any) -> None:
    """A signature names a model of the hub in full, and a folder only by its last part."""
    operators = os.environ.get("RETOLD_MEANING_MODEL", "").strip()
    for campaign in apps.get_model("acquisition", "Campaign").objects.exclude(state="draft"):
        signed = campaign.sentences.exclude(meaning_signature="").order_by("-id").values_list("meaning_signature")
        if last := signed.first():
            name = last[0].split("|")[1]
            name = operators if name == Path(operators).name else name
        else:
            name = ENGLISH if campaign.meaning_check and not operators else ""
        type(campaign).objects.filter(pk=campaign.pk).update(meaning_model=name)


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0009_machines")]

    operations = [migrations.RunPython(keep, migrations.RunPython.noop)]
