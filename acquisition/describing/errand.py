"""Describing a campaign, a job's results or an uploaded file in the background."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import F, QuerySet

from acquisition.db import batching
from acquisition.describing import diversity
from acquisition.describing.pairs import Report, describe_pairs
from acquisition.jobs import results
from acquisition.models import Campaign, Errand, Job, Sentence, Study
from acquisition.reading import Pair, Pairs, read_aligned, read_pairs
from acquisition.studies import lifecycle
from hits.errors import Refused

KIND = "describe"
MOST_UNFINISHED = 5  # for one researcher
UNFINISHED = (Errand.State.WAITING, Errand.State.RUNNING)


def owned(user: Any) -> QuerySet[Errand]:
    return Errand.objects.filter(user=user, kind=KIND).defer("upload")


def ask_for_study(user: Any, study: Study, *, negatives: bool = False, models: bool = False) -> Errand:
    """A campaign's accepted paraphrases, with those judged not equivalent if `negatives`, or a job's results."""
    name = f"{study.name}, with negatives" if negatives and isinstance(study, Campaign) else study.name
    arguments = {"name": name, "language": study.language, "negatives": negatives, "models": models}
    return _ask(user, arguments, pool_id=study.pk)


def ask_for_file(
    user: Any,
    name: str,
    content: bytes,
    *,
    language: str,
    second: bytes,
    aligned: bool,
    group_column: str = "",
    models: bool = False,
    **options: Any,
) -> Errand:
    """`second` is empty, a test file, or with `aligned` the other side of each line. Raises ReadError."""
    arguments = {"name": name, "language": language, "first_size": len(content), "aligned": aligned, "options": options}
    arguments |= {"group_column": group_column, "models": models}
    upload = content + second
    pairs, _ = _uploaded(upload, arguments)  # a layout that is not known is refused now, at the form
    if group_column and group_column not in pairs.read_as.get("unused_columns", ()):
        raise diversity.no_such_column(group_column)
    return _ask(user, arguments, upload=upload)


def _ask(user: Any, arguments: dict[str, Any], **fields: Any) -> Errand:
    if owned(user).filter(state__in=UNFINISHED).count() >= MOST_UNFINISHED:
        raise Refused(f"You have {MOST_UNFINISHED} reports under way. Wait for one to finish, or delete one.")
    return Errand.objects.create(user=user, kind=KIND, arguments=arguments, **fields)


def run_errand(errand: Errand, progress: Callable[[float], None]) -> Report:
    given, test, group = errand.arguments, None, errand.arguments.get("group_column", "")
    study = lifecycle.of_pool(errand.pool_id) if errand.pool_id else None
    if isinstance(study, Campaign):
        pairs = Pairs("campaign", lambda: _campaign_pairs(study, given["negatives"]))
        group = "group" if study.group_column else ""
    elif isinstance(study, Job):
        pairs = Pairs("job", lambda: _job_pairs(study))
    else:
        pairs, test = _uploaded(bytes(errand.upload or b""), given)
    report = describe_pairs(
        pairs,
        name=given["name"],
        language=given["language"],
        progress=progress,
        test=test,
        group_column=group,
        models=given.get("models", False),
    )
    if not report["pairs"]:
        raise Refused("There are no pairs to describe. A campaign needs accepted paraphrases, and a job answers.")
    if study and study.workers.filter(simulated=True, done__gt=0).exists():
        report["notes"].insert(0, "Simulated workers took part.")
    return report


def _uploaded(upload: bytes, given: dict[str, Any]) -> tuple[Pairs, Pairs | None]:
    first, second = upload[: given["first_size"]], upload[given["first_size"] :]
    options = given.get("options", {})
    if given["aligned"]:
        return read_aligned(first, second, encoding=options.get("encoding")), None
    test = read_pairs(second, name=given["name"], **options) if second else None
    return read_pairs(first, name=given["name"], **options), test


def _campaign_pairs(campaign: Campaign, negatives: bool) -> Iterator[Pair]:
    statuses = [Sentence.Status.ACCEPTED, *([Sentence.Status.NOT_EQUIVALENT] if negatives else [])]
    rows = campaign.sentences.filter(status__in=statuses).values(
        "id", "text", "status", "round", source=F("chain__source")
    )
    for row in batching.in_batches(rows.annotate(extra=F("chain__extra")) if campaign.group_column else rows):
        columns = {"round": str(row["round"]), "group": row.get("extra", {}).get(campaign.group_column, "")}
        yield Pair(row["id"], row["source"], row["text"], row["status"] == Sentence.Status.ACCEPTED, extra=columns)


def _job_pairs(job: Job) -> Iterator[Pair]:
    for row in results.rows(job):
        if row["n"]:
            label = None if row.get("label") is None else bool(row["label"])
            yield Pair(row["id"], row["source"], row["paraphrase"], label, row.get("mean"))
