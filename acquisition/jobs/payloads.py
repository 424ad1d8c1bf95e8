"""What a job's pages show. Gold is built here too, so that it looks like real work."""

from acquisition.jobs import kinds
from acquisition.models import Job, JobPair
from hits.payloads import Payload
from scoring import alignment


def shown(job: Job, pair: JobPair) -> Payload:
    """The texts alone: never the system, the round or a score."""
    if kinds.of(job).compares:
        first, second = (pair.other, pair.paraphrase) if pair.swapped else (pair.paraphrase, pair.other)
        return {"input": pair.source, "a": first, "b": second}
    texts = Payload(a=pair.source, b=pair.paraphrase)
    return texts | Payload(scales=job.scales) if job.scales else texts


def proposes_events(job: Job) -> bool:
    return kinds.of(job).aligns and job.language.split("-")[0] == "en" and alignment.is_available()


def proposals(job: Job, pair: JobPair) -> Payload:
    """What the parser adds to a payload. It is slow, so call it outside the lock."""
    if not proposes_events(job):
        return {}
    return {"proposals": {"a": alignment.propose_events(pair.source), "b": alignment.propose_events(pair.paraphrase)}}
