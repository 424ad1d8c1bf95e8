from typing import Any

from django.conf import settings
from django.db import migrations, models


def find_keepers(apps: Any, schema_editor: Any) -> None:
    """A webhook whose maker may no longer edit its study is switched off."""
    editors = apps.get_model("acquisition", "Member").objects.filter(role__in=["editor", "owner"], user__is_active=True)
    for webhook in apps.get_model("acquisition", "Webhook").objects.all():
        if member := editors.filter(pool=webhook.pool_id, user__username=webhook.added_by).first():
            webhook.keeper_id = member.user_id
        else:
            webhook.enabled = False
        webhook.save()


class Migration(migrations.Migration):
    dependencies = [
        ("acquisition", "0016_writers_have_a_keeper"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="keeper",
            field=models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.RunPython(find_keepers, migrations.RunPython.noop),
    ]
