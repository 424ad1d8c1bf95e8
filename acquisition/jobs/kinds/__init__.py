"""The kinds of job. A kind is one module, an entry here, a kind of HIT and `templates/workbench/jobs/NAME.html`."""

from acquisition.jobs.kinds import alignment, audit, comparison, rating
from acquisition.jobs.kinds.base import Kind
from acquisition.models import Job

KINDS: dict[str, Kind] = {
    Job.Kind.RATING: rating.KIND,
    Job.Kind.AUDIT: audit.KIND,
    Job.Kind.COMPARISON: comparison.KIND,
    Job.Kind.ALIGNMENT: alignment.KIND,
}
FINDINGS = tuple(name for name, kind in KINDS.items() if kind.is_finding)


def of(job: Job) -> Kind:
    return KINDS[job.kind]
