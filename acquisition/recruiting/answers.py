"""What workers said beside their tasks: their answers to the study's questions, and their comments. For editors."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from acquisition import downloads
from acquisition.db import batching
from acquisition.models import Study
from hits.models import Questionnaire, Worker


def comments(study: Study) -> QuerySet[Questionnaire]:
    return Questionnaire.objects.filter(worker__pool=study.pk).exclude(comment="").select_related("worker")


def of_worker(study: Study, worker: Worker) -> list[tuple[str, str]]:
    """Each question's text with its answer, and then the comment."""
    sheet = Questionnaire.objects.filter(worker=worker).first() or Questionnaire()
    texts = {question["name"]: question["text"] for question in study.questions}
    said = [*((texts.get(name, name), answer) for name, answer in sheet.answers.items()), ("Comment", sheet.comment)]
    return [(question, answer) for question, answer in said if answer]


def tallies(study: Study) -> dict[str, Counter[str]]:
    """By question, how often each answer was given."""
    found = defaultdict[str, Counter[str]](Counter)
    sheets = Questionnaire.objects.filter(worker__pool=study.pk, worker__withdrawn_at=None)
    for answers in sheets.values_list("answers", flat=True):
        for name, answer in answers.items():
            found[name].update([answer] if answer else [])
    return found


def file(study: Study) -> StreamingHttpResponse:
    """Like every export, it leaves out those who withdrew."""
    columns = ("id", "pseudonym", "screened_out", "questionnaire__answers", "questionnaire__comment")

    def rows() -> Iterator[downloads.Row]:
        for row in batching.in_batches(study.workers.filter(withdrawn_at=None).values(*columns)):
            yield {
                "worker": row["pseudonym"],
                "answers": {name: answer for name, answer in (row["questionnaire__answers"] or {}).items() if answer},
                "comment": row["questionnaire__comment"] or "",
                "screened_out": row["screened_out"],
            }

    return downloads.download(downloads.as_jsonl(rows()), f"{study.slug}-workers.jsonl")
