"""How far a study has come, by one pass over its chains or pairs."""

from typing import TypedDict, cast

from acquisition.campaigns import machine_chains
from acquisition.models import Campaign, Job, JobPair, Study
from acquisition.reports import completion
from hits.models import Hit

MOST_COUNTED = 2000  # chains or pairs, in a request


class Progress(TypedDict):
    percent: int
    detail: str


def is_large(study: Study) -> bool:
    rows = machine_chains.with_peoples(study) if isinstance(study, Campaign) else cast(Job, study).pairs
    return bool(rows.order_by("id").values("id")[MOST_COUNTED : MOST_COUNTED + 1])


def count(study: Study) -> Progress:
    if isinstance(study, Campaign):
        found = completion.together([completion.of_chains(study, study.chains.all()), completion.of_machines(study)])
        chains = sum(found["chains"].values())
        return {
            "percent": int(round(found["progress"] * 100, 7)),
            "detail": f"{chains - found['chains']['open']:,} of {chains:,} chains ended"
            + (", with machines'" if study.has_machines else ""),
        }
    job = cast(Job, study)
    wanted = job.pairs.filter(collected=False, state=JobPair.State.READY).count() + job.collect
    done = job.hits.filter(role=Hit.Role.WORK, kind=job.kind, open=False, taken__gte=job.raters).count()
    return {"percent": 100 * done // (wanted or 1), "detail": f"{done:,} of {wanted:,} pairs complete"}
