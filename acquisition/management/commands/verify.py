from typing import Any

from django.core.management import CommandError
from django.db import connection

from acquisition.db.consistent_read import snapshot
from acquisition.management.base import DatabaseCommand
from acquisition.studies import lifecycle
from hits import invariants


class Command(DatabaseCommand):
    help = "Recompute the invariants of every campaign and job. Workers can work on meanwhile."

    def handle(self, **options: Any) -> None:
        checked = broken = 0
        for model, method in lifecycle.METHODS.items():
            for pk in model._default_manager.order_by("pk").values_list("pk", flat=True):
                with snapshot():
                    study = model._default_manager.filter(pk=pk, deleted_at=None).first()
                    if study is None:  # it is being deleted
                        continue
                    faults = [*invariants.faults(study), *method.faults(study)]
                for fault in faults:
                    self.stdout.write(f"{study.slug}: {fault}")
                checked, broken = checked + 1, broken + len(faults)
        if broken:
            raise CommandError(f"Broken invariants: {broken}.")
        if not checked:
            database = connection.settings_dict["NAME"]
            self.stdout.write(f"Nothing was checked: {database} has no campaign. See RETOLD_DATA_DIR and DATABASE_URL.")
            return
        self.stdout.write(f"All invariants hold. Campaigns and jobs checked: {checked}.")
