from typing import Any

from django.db import migrations


def charge_stored_tokens(apps: Any, schema_editor: Any) -> None:
    """Tokens lay outside the budget. Enter them at their writer's prices, as the comparison showed them.

    No budget changes, and started chains keep their money: what has no room beside them waits in `overdrawn`.
    """
    Pool, Charge = apps.get_model("hits", "Pool"), apps.get_model("hits", "Charge")
    System, Output = apps.get_model("acquisition", "System"), apps.get_model("acquisition", "Output")
    for writer in System.objects.exclude(input_price=0, output_price=0).order_by("id"):
        calls = Output.objects.filter(system=writer).exclude(prompt_tokens=None, completion_tokens=None).order_by("id")
        outputs, exact, total = list(calls.only("prompt_tokens", "completion_tokens")), 0, 0
        for output in outputs:
            exact += (output.prompt_tokens or 0) * writer.input_price
            exact += (output.completion_tokens or 0) * writer.output_price
            output.cost = (exact + 10**6 // 2) // 10**6 - total
            total += output.cost
        Output.objects.bulk_update(outputs, ["cost"], batch_size=500)
        if total:
            pool = Pool.objects.get(pk=writer.campaign_id)
            room = total if pool.budget is None else max(pool.budget - pool.committed - pool.earmarked, 0)
            booked = min(total, room)
            Charge.objects.create(pool=pool, purpose="writing", cost=total)
            Pool.objects.filter(pk=pool.pk).update(
                committed=pool.committed + booked, spent=pool.spent + booked, overdrawn=pool.overdrawn + total - booked
            )


class Migration(migrations.Migration):
    dependencies = [("acquisition", "0014_tokens_in_the_budget"), ("hits", "0007_charges")]

    operations = [migrations.RunPython(charge_stored_tokens, migrations.RunPython.noop)]
