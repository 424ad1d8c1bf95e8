from typing import Any

from django.conf import settings
from django.db import migrations, models


def find_keepers(apps: Any, schema_editor: Any) -> None:
    """The log says who last gave each writer its address or key. One whose keeper has gone runs on, as it did."""
    Action, Member = apps.get_model("acquisition", "Action"), apps.get_model("acquisition", "Member")
    for action in Action.objects.filter(verb__in=["add_writer", "change_writer"]).order_by("id"):
        if action.verb == "add_writer" or {"base_url", "api_key"}.intersection(action.detail.get("fields", ())):
            member = Member.objects.filter(pool=action.pool_id, user__username=action.researcher).first()
            writers = apps.get_model("acquisition", "System").objects.filter(campaign=action.pool_id)
            writers.filter(name=action.detail.get("system")).update(keeper=member and member.user_id)


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0015_charge_stored_tokens"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="system",
            name="keeper",
            field=models.ForeignKey(
                editable=False, null=True, on_delete=models.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.RunPython(find_keepers, migrations.RunPython.noop),
    ]
