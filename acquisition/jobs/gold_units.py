"""A job's gold: pairs with a known yes or no, which look like its other pairs."""

from typing import IO, Any

from django.contrib.auth.models import User

from acquisition.accounts import access
from acquisition.jobs import pairs, payloads
from acquisition.models import Job, JobPair
from acquisition.reading import Pair, ReadError, labels, read_pairs
from acquisition.reading.gold import answer_of
from acquisition.reading.outcome import Imported, imported, with_notes
from hits.db.locking import locked_again, needs_lock
from hits.models import Hit
from hits.trust import gold


def upload(job: Job, file: IO[bytes], name: str, user: User | None, **options: Any) -> Imported:
    """Add units from a file of pairs with a column `answer`. One bad row stops it."""
    corpus = read_pairs(file, name=name, language=job.language, **options)
    found, answers = pairs.limited(job, corpus), labels.answers(job.language)
    units = [_unit(job, row, answers) for row in found]
    with locked_again(job) as job:
        disguise(job)  # or a repeated unit might not be recognised
        skipped, replaced = gold.add_or_correct(job, units)
        access.log(job, user, "add_gold", added=skipped.count(None))
    read_as = pairs.as_used(job, corpus.read_as, "answer")
    return with_notes(imported(zip((row.line for row in found), skipped, strict=True)), read_as, replaced)


def _unit(job: Job, row: Pair, answers: dict[str, bool]) -> gold.Unit:
    pair = pairs.from_row(job, row)
    if flaw := pairs.flaw(pair):
        raise ReadError(f"{flaw} Correct the row, or remove it.", row.line)
    answer = answer_of(row, answers)
    return gold.Unit(job.kind, payloads.shown(job, pair) | payloads.proposals(job, pair), {"answer": answer})


def shortfall(job: Job) -> list[str]:
    return gold.shortfall(job, gold.units(job.pk).filter(open=True).values_list("kind", "expected"), [job.kind])


@needs_lock
def disguise(job: Job) -> None:
    """Give the units the job's scales, which may have changed since they were added."""
    units = [unit for unit in gold.units(job.pk) if unit.payload.get("scales", []) != job.scales]
    for unit in units:
        unit.payload = payloads.shown(job, JobPair(source=unit.payload["a"], paraphrase=unit.payload["b"]))
    Hit.objects.bulk_update(units, ["payload"], batch_size=500)
