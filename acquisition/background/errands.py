"""Long work that a researcher asked for. It has a thread of its own, so chains keep moving meanwhile."""

import logging
import time
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone
from django.utils.module_loading import import_string

from acquisition.models import Errand
from acquisition.reading import ReadError
from hits.errors import Refused

log = logging.getLogger(__name__)

# Each is `function(errand, progress) -> JSON`, imported only when needed: some bring large libraries.
RUNNERS = {
    "rehearsal": "acquisition.simulation.rehearsal.run_errand",
    "meaning": "acquisition.campaigns.meaning_trial.run_errand",
    "describe": "acquisition.describing.errand.run_errand",
}
PRESUMED_DEAD = timedelta(minutes=5)
MOST_TRIES = 2


def run_next() -> bool:
    """Do one waiting errand, or one whose process died. False if there was none."""
    abandoned = Q(state=Errand.State.RUNNING, alive_at__lt=timezone.now() - PRESUMED_DEAD)
    errand = Errand.objects.filter(Q(state=Errand.State.WAITING) | abandoned).order_by("id").first()
    if errand is None:
        return False
    row = Errand.objects.filter(pk=errand.pk)
    if row.filter(tries=errand.tries).update(state=Errand.State.RUNNING, tries=F("tries") + 1, alive_at=timezone.now()):
        row.update(upload=None, **_outcome(errand))
    return True


def _outcome(errand: Errand) -> dict:
    reported = 0.0

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            reported = time.monotonic()
            Errand.objects.filter(pk=errand.pk).update(progress=share, alive_at=timezone.now())

    try:
        if errand.tries >= MOST_TRIES:
            raise Refused("The background worker stopped twice while doing this. Check its memory and its log.")
        return {
            "state": Errand.State.DONE,
            "progress": 1,
            "result": import_string(RUNNERS[errand.kind])(errand, progress),
        }
    except (Refused, ReadError) as error:
        return {"state": Errand.State.FAILED, "error": str(error)}
    except Exception as error:
        log.exception("errand %s failed", errand.pk)
        return {"state": Errand.State.FAILED, "error": f"{type(error).__name__}: {error}"}
