"""Help texts moved to `acquisition.models.settings`. Django records them, but the database does not change."""

from typing import Any

from django.db import migrations


class ForgetHelp(migrations.SeparateDatabaseAndState):
    def state_forwards(self, app_label: str, state: Any) -> None:
        for model in ["pool"]:
            for name, field in list(state.models[app_label, model].fields.items()):
                if field.help_text:
                    plain = field.clone()
                    plain.help_text = ""
                    state.alter_field(app_label, model, name, plain, preserve_default=True)


class Migration(migrations.Migration):
    dependencies = [("hits", "0011_fee_of_drafts_on_prolific")]

    operations = [ForgetHelp()]
