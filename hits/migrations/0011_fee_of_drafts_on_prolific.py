from decimal import Decimal
from typing import Any

from django.db import migrations

FEE = Decimal("0.428")


def set_fee(apps: Any, schema_editor: Any) -> None:
    """A study that has been launched keeps its fee."""
    recruiters = apps.get_model("hits", "Recruiter").objects.using(schema_editor.connection.alias)
    for recruiter in recruiters.filter(platform="prolific", pool__state="draft", pool__fee=0):
        pool = recruiter.pool
        pool.fee, pool.topic_cost = FEE, int(pool.topic_cost * (1 + FEE))
        pool.save(update_fields=["fee", "topic_cost"])
        recruiter.sets_fee = True
        recruiter.save(update_fields=["sets_fee"])


class Migration(migrations.Migration):
    dependencies = [("hits", "0010_prolifics_bill")]

    operations = [migrations.RunPython(set_fee, migrations.RunPython.noop)]
