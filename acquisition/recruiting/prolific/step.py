"""What the parts of one step of the autopilot share: what it has read, its permission, its log and its troubles."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError

from acquisition.models import Action, Study
from acquisition.recruiting.prolific import remote_study
from acquisition.recruiting.prolific.cap import Cap
from hits.errors import Refused
from hits.models import Autopilot
from hits.pay import autopilot_permission
from hits.recruiting.prolific import account, records
from hits.recruiting.prolific.client import Prolific, ProlificError

log = logging.getLogger(__name__)
NAME = "the autopilot"  # in the log; no user name has a space
PATIENCE = timedelta(minutes=10)  # with failures that may pass by themselves


class SwitchedOff(Exception):
    """A researcher has switched the autopilot off, or confirmed it anew, during the step."""


class Halted(Refused):
    """Nothing has failed, but recruiting waits for a researcher's decision."""


class Step:
    remote: records.Study
    cap: Cap

    def __init__(self, study: Study, pilot: Autopilot) -> None:
        self.study, self.pilot, self.recruiter = study, pilot, pilot.recruiter
        self.row = autopilot_permission.in_force().filter(pk=pilot.pk, confirmed_at=pilot.confirmed_at)
        self.troubles: list[Exception] = []
        self.has_read = False

    def attempt(self, part: Callable[..., object], *args: Any) -> bool:
        """Call `part(step, *args)`. If it fails, note why, so that the other parts can go on."""
        try:
            part(self, *args)
        except (SwitchedOff, OperationalError, InterfaceError):
            raise
        except (ProlificError, Refused) as error:
            self.troubles.append(error)
            return False
        except Exception as error:
            log.exception("the autopilot of pool %s failed", self.study.pk)
            self.troubles.append(ProlificError(f"Retold failed with {type(error).__name__}. See the server's log."))
            return False
        return True

    def call(self, write: Callable[[Prolific], records.Study]) -> None:
        self.require_permission()
        self.remote = write(account.client(self.recruiter))
        remote_study.note(self.recruiter, self.remote)

    def require_permission(self) -> None:
        if not self.row.exists():
            raise SwitchedOff

    def save(self, **values: Any) -> None:
        if not self.row.update(**values):
            raise SwitchedOff
        vars(self.pilot).update(values)

    def log(self, verb: str, **detail: Any) -> None:
        Action.objects.create(pool_id=self.study.pk, researcher=NAME, verb=verb, detail=detail)
