"""Trying a campaign on a simulated crowd before paying a real one.

The copy runs in a process and a temporary database of its own (see `rehearsal_stage`), so it never holds up
real workers, shows in a backup, or outlives a crash.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet

from acquisition.accounts import access
from acquisition.campaigns import estimates, gold
from acquisition.models import Campaign, Errand
from acquisition.models.study import Progress
from acquisition.setup import campaign_file, machine_settings
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Recruiter

MOST_WORKERS = 200
MOST_SOURCES = 30
TASKS_AIMED_AT = 2000  # fewer sources are taken where each needs many tasks
MOST_TASKS = 20_000
MOST_SECONDS = 900


class Quality(NamedTuple):
    label: str
    shares: dict[str, float]  # of the kinds of worker in `crowd.Mix`; the rest are careful


QUALITIES = {
    "careful": Quality("Careful: everyone is right", {}),
    "mixed": Quality("Mixed: 30% sloppy, 10% always say yes", {"sloppy": 0.3, "always_yes": 0.1}),
    "poor": Quality(
        "Poor: 40% sloppy, 20% always say yes, 10% abandon tasks", {"sloppy": 0.4, "always_yes": 0.2, "abandoning": 0.1}
    ),
}


def of(campaign: Campaign) -> QuerySet[Errand]:
    """The campaign's rehearsals, oldest first."""
    return Errand.objects.filter(pool=campaign.pk, kind="rehearsal").order_by("id")


def request(campaign: Campaign, user: User, *, workers: int, quality: str, seed: int = 0) -> Errand:
    with locked_again(campaign) as campaign:
        if campaign.drafts_only:
            raise Refused("A rehearsal leaves out uploaded drafts, and this campaign has nothing else to judge.")
        if not campaign.chains.exists() or gold.shortfall(campaign):
            raise Refused("A rehearsal needs sources and enough gold. The launch check says what is missing.")
        if of(campaign).filter(state__in=[Errand.State.WAITING, Errand.State.RUNNING]).exists():
            raise Refused("A rehearsal of this campaign is under way. Wait for its result.")
        if estimates.effort(campaign, chains=1, workers=workers, dispute=0).total > MOST_TASKS:
            raise Refused(f"One chain with this crowd takes over {MOST_TASKS:,} tasks, which is too long to rehearse.")
        arguments = {"workers": workers, "quality": quality, "seed": seed}
        access.log(campaign, user, "rehearse", **arguments)
        return Errand.objects.create(pool_id=campaign.pk, user=user, kind="rehearsal", arguments=arguments)


def run_errand(errand: Errand, progress: Progress) -> dict[str, Any]:
    campaign = Campaign.objects.get(errands=errand)
    a_chain = estimates.effort(estimates.without_machines(campaign), chains=1, workers=0, dispute=0).total
    sample = max(1, min(MOST_SOURCES, TASKS_AIMED_AT // a_chain))
    arguments = errand.arguments | {"sources": campaign.chains.count()}
    terms = ("reward", "tasks", "minutes", "work_minutes", "task_seconds")
    arguments["recruiter"] = Recruiter.objects.filter(pool=campaign.pk, enabled=True).values(*terms).first()
    arguments["machines"] = machine_settings.probable_cost(campaign)
    with tempfile.TemporaryDirectory(prefix="retold-rehearsal-") as folder:
        Path(folder, "campaign.json").write_bytes(b"".join(campaign_file.save(campaign, most_sources=sample)))
        return _stage(Path(folder), arguments, progress)


def _stage(folder: Path, arguments: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Run the other process, which prints a JSON line for each step and one for the end."""
    own = ("DATABASE_URL", "REDIS_URL", "RETOLD_", "DJANGO_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)} | {
        "RETOLD_DATA_DIR": str(folder),
        "DJANGO_SETTINGS_MODULE": "acquisition.config.settings",
    }
    code = "import django; django.setup(); from acquisition.simulation.rehearsal_stage import main; main()"
    last: dict[str, Any] = {}
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-c", code, json.dumps(arguments)],
            cwd=settings.PACKAGE_DIR.parent,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as stage,
    ):
        alarm = threading.Timer(MOST_SECONDS, stage.kill)
        alarm.daemon = True
        alarm.start()
        try:
            for line in stage.stdout or ():
                last = json.loads(line)
                progress(last.get("progress", 1))
            if alarm.finished.is_set() or (stage.wait() < 0 and "result" not in last):
                raise Refused(
                    f"The rehearsal was stopped; its limit is {MOST_SECONDS // 60} minutes. Try fewer workers."
                )
        finally:
            alarm.cancel()
            stage.kill()
    if "result" in last:
        return last["result"]
    if "refused" in last:
        raise Refused(last["refused"])
    raise RuntimeError((folder / "log").read_text(errors="replace")[-600:])
