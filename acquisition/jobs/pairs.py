"""Giving a job its pairs. Each import is all or nothing."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import IO, Any

from django.contrib.auth.models import User
from django.db.models import Max

from acquisition import reading
from acquisition.accounts import access
from acquisition.jobs import coverage, kinds, planning
from acquisition.models import Job, JobPair
from acquisition.reading import ReadError, headers, webanno
from acquisition.reading.outcome import Imported, imported, with_notes
from hits import changes, states
from hits.db import rows
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.texts import text

_SYSTEM = ("system", "model")
Numbered = tuple[int, JobPair]  # a pair, with its line in the file


class _FromWebAnno(Imported):
    links: dict[str, dict[str, int]]  # by level, what became of them
    notes: list[str]
    annotators: dict[str, str]  # each one's pseudonym


def upload(job: Job, file: IO[bytes], name: str, user: User | None, **options: Any) -> Imported:
    """Import a file of pairs or, into an alignment job, WebAnno's XMI files. `options` are `read_pairs`'."""
    if kinds.of(job).aligns and name.lower().endswith((".xmi", ".zip")):
        return _import_webanno(job, file, name, user)
    corpus = reading.read_pairs(file, name=name, labelled=False, **options)
    found = [(row.line, from_row(job, row)) for row in limited(job, corpus)]
    return with_notes(add(job, found, user), as_used(job, corpus.read_as))


def as_used(job: Job, read_as: reading.ReadAs, *also: str) -> reading.ReadAs:
    """The reader knows nothing of the columns that `from_row` takes, and calls them unused."""
    unused = read_as["unused_columns"]
    taken = [_SYSTEM, *([name] for name in (*also, *["other"] * kinds.of(job).compares))]
    used = {headers.find(unused, names) for names in taken}
    return read_as | {"unused_columns": [column for column in unused if column not in used]}


def limited(job: Job, corpus: reading.Pairs) -> list[reading.Pair]:
    found = list(islice(corpus, job.most_pairs + 1))
    if len(found) > job.most_pairs:
        raise ReadError(f"This job holds at most {job.most_pairs:,} pairs. Split the file.", found[-1].line)
    return found


def from_row(job: Job, row: reading.Pair) -> JobPair:
    extra = dict(row.extra)

    def take(*names: str) -> str:
        return extra.pop(headers.find(extra, names) or "", "").strip()

    pair = JobPair(source=row.source, paraphrase=row.paraphrase, ref=row.ref, system=take(*_SYSTEM))
    if kinds.of(job).compares:
        pair.other = take("other")
        if not pair.other:
            raise ReadError("A comparison needs a second paraphrase. Put it in a column named other.", row.line)
    pair.extra = extra
    return pair


def flaw(pair: JobPair) -> str | None:
    """Why nobody could annotate the pair."""
    if not (pair.source.strip() and pair.paraphrase.strip()):
        return "One of the two texts is empty."
    if max(map(len, (pair.source, pair.paraphrase, pair.other))) > text.LONGEST:
        return f"A text is over {text.LONGEST:,} characters long."
    return "The two paraphrases are the same." if pair.other == pair.paraphrase else None


def prepare(job: Job, pair: JobPair) -> None:
    """Set what follows from the texts. A digest decides the order of a comparison."""
    # A chain is compared once, whichever two of its paraphrases a later draw would choose.
    texts = [pair.source] if pair.other_sentence_id else [pair.source, pair.paraphrase, pair.other, pair.system]
    pair.job, pair.key = job, _digest(*texts)
    pair.swapped = bool(pair.other) and int(_digest(job.slug, pair.key), 16) % 2 == 1
    if kinds.of(job).has_coverage:
        coverage.place(pair, [], [])


def _digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:32]


def add(job: Job, found: list[Numbered], user: User | None, **drawn: Any) -> Imported:
    """Add the pairs that are new. `drawn` tells the `campaign`, and how they were drawn from it, if they were."""
    for _, pair in found:
        prepare(job, pair)
    with locked_again(job) as job:
        if job.closed:
            raise Refused("The job is closed. Create another for these pairs.")
        if campaign := drawn.pop("campaign", None):
            if job.drawn_from_id not in (None, campaign.pk):
                raise Refused("This job's pairs come from another campaign. Create a job for this one.")
            job.drawn_from, drawn["campaign"] = campaign, campaign.slug
            job.save(update_fields=["drawn_from"])
        known = dict(job.pairs.values_list("key", "id"))
        reasons = list(_reasons(job, found, known))
        new = [pair for (_, pair), reason in zip(found, reasons, strict=True) if not reason]
        _note_empty_outputs(job, found, known)
        if len(known) + len(new) > job.most_pairs:
            raise Refused(f"That would make {len(known) + len(new):,} pairs; this job holds {job.most_pairs:,}.")
        last = job.pairs.aggregate(last=Max("id"))["last"] or 0
        rows.insert_all(new)
        if job.state != Job.State.DRAFT:
            planning.open_pairs(job, after=last)
            states.review(job)
        access.log(job, user, "add_pairs", added=len(new), **drawn)
    return imported((line, reason) for (line, _), reason in zip(found, reasons, strict=True))


def _note_empty_outputs(job: Job, found: list[Numbered], known: dict[str, int]) -> None:
    """Nobody is asked to rate them, but they count against their system."""
    empty = {pair.key: pair for _, pair in found if pair.system and pair.source.strip() and not pair.paraphrase.strip()}
    new = [pair for key, pair in empty.items() if key not in known and job.kind == Job.Kind.RATING]
    for pair in new:
        pair.state = JobPair.State.DROPPED
    rows.insert_all(new)


def _reasons(job: Job, found: list[Numbered], known: dict[str, int]) -> Iterator[str | None]:
    """Why each pair is not added, if it is not."""
    lines: dict[str, int] = {}
    for line, pair in found:
        if pair.key in known:
            merged = _merge_alignments(job, known[pair.key], pair.imported)
            yield "The job already has this pair." + (" Its new annotators' alignments were added." if merged else "")
        elif pair.key in lines:
            yield f"Duplicate of line {lines[pair.key]}."
        else:
            lines[pair.key] = line
            yield flaw(pair)


def _merge_alignments(job: Job, pair_id: int, alignments: dict[str, Any]) -> bool:
    if not alignments or alignments.keys() <= (pair := JobPair.objects.get(pk=pair_id)).imported.keys():
        return False
    pair.imported = alignments | pair.imported
    pair.save(update_fields=["imported"])
    if job.state != Job.State.DRAFT:
        changes.report(job.pk, [pair_id])
    return True


def _import_webanno(job: Job, file: IO[bytes], name: str, user: User | None) -> _FromWebAnno:
    try:
        corpus = webanno.read_webanno(file, name)
    except webanno.WebAnnoError as error:
        raise ReadError(str(error)) from None
    pseudonyms = {who: "i" + _digest(job.handle, who)[:10] for pair in corpus.pairs for who in pair.alignments}
    found = [
        JobPair(source=pair.a, paraphrase=pair.b, imported={pseudonyms[who]: a for who, a in pair.alignments.items()})
        for pair in corpus.pairs
    ]
    links = {level: asdict(count) for level, count in corpus.links.items()}
    added = add(job, list(enumerate(found, 1)), user)
    return {**added, "links": links, "notes": corpus.notes, "annotators": pseudonyms}
