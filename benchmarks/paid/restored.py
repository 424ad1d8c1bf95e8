"""A backup from the middle of a study, restored after the study has ended and everyone has been paid."""

from pathlib import Path
from typing import Any

from acquisition import backup
from benchmarks.paid.study import SWEEP_EVERY, background, call, outside_world, request
from tests.support.campaigns import assert_verified


def run(*, file: str, now: int, confirm: bool) -> dict[str, Any]:
    """An hour of background work: straight after the restore, or after the researcher has confirmed it."""
    with outside_world(lambda: now) as prolific:
        [study] = prolific.studies
        charged = prolific.charged(study)
        if confirm:
            call("post", "restore/", backup_made_at=call("get", "restore/")["backup_made_at"], already_paid=False)
            call("post", "prolific/autopilot/", cap=call("get", "")["budget"])
        else:
            with Path(file).open("rb") as content:
                backup.restore(content)
        payout = None if confirm else request("post", "payouts/").status_code
        for _ in range(3600 // SWEEP_EVERY):
            now += SWEEP_EVERY - now % SWEEP_EVERY
            background(now)
        assert_verified()
        return {"calls": len(prolific.requests), "paid": str(prolific.charged(study) - charged), "payout": payout}
