import secrets
from typing import Any

from django.db import migrations


def keep_rules(apps: Any, editor: Any) -> None:
    apps.get_model("hits", "Pool").objects.update(check_writers=False, harvest_gold=False)


def give_screen_out_codes(apps: Any, editor: Any) -> None:
    """As a new recruiter on Prolific gets. A study that is there already keeps the codes that it has."""
    for recruiter in apps.get_model("hits", "Recruiter").objects.filter(platform="prolific", study_id=""):
        recruiter.screen_out_code, recruiter.screen_out_reward = secrets.token_hex(4).upper(), 200_000
        recruiter.save(update_fields=["screen_out_code", "screen_out_reward"])


class Migration(migrations.Migration):
    dependencies = [("hits", "0015_writers_questions_and_corrections")]

    operations = [
        migrations.RunPython(keep_rules, migrations.RunPython.noop),
        migrations.RunPython(give_screen_out_codes, migrations.RunPython.noop),
    ]
