"""Building jobs and working on them inside the test's own process."""

import io
import json

from acquisition.jobs import pairs, results
from acquisition.models import Job
from acquisition.studies import lifecycle
from tests.support.campaigns import Person, researcher, sentence


def as_file(rows, name="pairs.jsonl"):
    file = io.BytesIO("".join(json.dumps(row) + "\n" for row in rows).encode())
    file.name = name
    return file


def pair_rows(count, **columns):
    return [{"source": sentence(n), "paraphrase": f"Bridge {n} dates from 1850.", **columns} for n in range(count)]


def make_job(rows=1, *, kind="rating", raters=1, slug="job", launch=True, **values):
    """A job of `researcher()`, on these rows or on so many made-up ones. Amounts are in millionths."""
    job = lifecycle.create(Job, {"name": "A job", "slug": slug, "kind": kind, "raters": raters} | values, researcher())
    if rows:
        pairs.upload(job, as_file(pair_rows(rows) if isinstance(rows, int) else rows), "pairs.jsonl", None)
    return lifecycle.launch(job, None) if launch else job


def work_through(job, answer, person=None):
    """One person sends the fields `answer(page)` for as long as there are tasks."""
    person = person or Person(job)
    if person.page.kind == "wait":
        person.send()
    while person.page.kind in job.kinds:
        before = person.page
        person.do(**answer(before))
        assert person.page.hidden.get("task") != before.hidden["task"], "the answer was refused"
    return person


def results_of(job):
    return list(results.rows(job))
