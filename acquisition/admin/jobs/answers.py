"""Workers' answers to a job's pairs, in words."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from acquisition.models import Job, JobPair
from acquisition.models.job import COLLECT
from hits.kinds.audit_form import FAULTS
from hits.kinds.phenomena import PHENOMENA
from hits.models import Assignment, Worker

_LEVELS = ("sentence", "event", "element")


class Answer(NamedTuple):
    worker: str
    words: str
    counted: bool = True
    imported: bool = False  # then `worker` is nobody of this job
    alignment: dict[str, Any] | None = None


class Link(NamedTuple):
    level: str
    label: str
    start: SafeString
    end: SafeString


def of_pairs(job: Job, pairs: list[JobPair], worker: Worker | None = None) -> list[tuple[JobPair, list[Answer]]]:
    """With those that no longer count, as a researcher may want to see why."""
    by_id, found = {pair.pk: pair for pair in pairs}, defaultdict(list)
    given = Assignment.objects.filter(hit__pool=job.pk, hit__topic__in=by_id, state=Assignment.State.SUBMITTED)
    if worker:
        given = given.filter(worker=worker)
    else:
        for pair in pairs:
            found[pair.pk] = [Answer(who, _links(a), imported=True, alignment=a) for who, a in pair.imported.items()]
    rows = given.order_by("id").values_list("hit__topic", "hit__kind", "worker__pseudonym", "answer", "counted")
    for number, kind, who, value, counted in rows:
        if number and value:  # an erased one is blank
            alignment = value if kind == Job.Kind.ALIGNMENT else None
            found[number].append(Answer(who, _words(kind, value, by_id[number]), counted, alignment=alignment))
    return [(pair, found[pair.pk]) for pair in pairs]


def _words(kind: str, value: dict[str, Any], pair: JobPair) -> str:
    if kind == Job.Kind.ALIGNMENT:
        return _links(value)
    if kind == Job.Kind.COMPARISON:
        return "Prefers the other paraphrase" if value["answer"] == pair.swapped else "Prefers the paraphrase"
    if kind == Job.Kind.AUDIT:
        return "Faultless" if value["answer"] else str(FAULTS.get(value.get("fault", ""), "Faulty"))
    scales = {"score": "meaning", "fluency": "fluency", "clarity": "clarity"}
    parts = [f"{title} {value[name]}" for name, title in scales.items() if value.get(name) is not None]
    rating = ", ".join(parts)
    phenomenon = f" · {PHENOMENA[value['phenomenon']].label}" if value.get("phenomenon") else ""
    return (f"Wrote it, with {rating}" if kind == COLLECT else rating.capitalize()) + phenomenon


def _links(alignment: dict[str, Any]) -> str:
    levels = {span["id"]: span["level"] for span in alignment["spans"]}
    counts = Counter(levels[link["source"]] for link in alignment["links"])
    return "Links: " + (", ".join(f"{counts[level]} {level}" for level in _LEVELS if counts[level]) or "none")


def links(pair: JobPair, alignment: dict[str, Any]) -> list[Link]:
    """Each link, with the words at its two ends marked in their sentences."""
    spans = {span["id"]: span for span in alignment["spans"]}

    def marked(name: str) -> SafeString:
        text, pieces, done = pair.source if spans[name]["side"] == "a" else pair.paraphrase, [], 0
        for start, end in sorted(spans[name]["ranges"]):
            pieces.append((text[done:start], text[start:end]))
            done = end
        return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", pieces), text[done:])

    drawn = [
        Link(
            spans[link["source"]]["level"],
            link["label"].replace("_", " "),
            marked(link["source"]),
            marked(link["target"]),
        )
        for link in alignment["links"]
    ]
    return sorted(drawn, key=lambda link: _LEVELS.index(link.level))
