"""What a job's pages show. Gold is built here too, so that it looks like real work."""

from typing import Any

from acquisition.models import Job, JobPair
from scoring import alignment


def shown(job: Job, pair: JobPair) -> dict[str, Any]:
    """The texts alone: never the system, the round or a score."""
    if job.kind == Job.Kind.COMPARISON:
        first, second = (pair.other, pair.paraphrase) if pair.swapped else (pair.paraphrase, pair.other)
        return {"input": pair.source, "a": first, "b": second}
    return {"a": pair.source, "b": pair.paraphrase} | ({"scales": job.scales} if job.scales else {})


def proposes_events(job: Job) -> bool:
    return job.kind == Job.Kind.ALIGNMENT and job.language.split("-")[0] == "en" and alignment.is_available()


def proposals(job: Job, pair: JobPair) -> dict[str, Any]:
    """What the parser adds to a payload. It is slow, so call it outside the lock."""
    if not proposes_events(job):
        return {}
    return {"proposals": {"a": alignment.propose_events(pair.source), "b": alignment.propose_events(pair.paraphrase)}}
