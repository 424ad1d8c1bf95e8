"""Questions for workers, screening by their answers, and the comment at the end."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from django.utils import timezone

from hits import states
from hits.db.locking import locked, needs_lock
from hits.models import Pool, Questionnaire, Recruiter, Worker
from hits.pay.timing import Use
from hits.recruiting import sittings
from hits.recruiting.platforms import records
from hits.trust import standing
from hits.work import leasing

SECONDS = 8  # that a question is taken to need
When = Literal["before", "after"]


class Question(TypedDict):
    """An entry of `Pool.questions`."""

    name: str
    text: str
    when: When
    choices: NotRequired[list[str]]  # without them, the answer is free text
    required: NotRequired[bool]
    admit: NotRequired[list[str]]  # the choices that let a person in


def screens(pool: Pool) -> bool:
    return any(question.get("admit") for question in pool.questions)


def _answers(workers: Sequence[Worker]) -> dict[str, str]:
    given = Questionnaire.objects.filter(worker__in=workers).order_by("id").values_list("answers", flat=True)
    return {name: answer for answers in given for name, answer in answers.items()}


def unanswered(pool: Pool, worker: Worker, when: When) -> list[Question]:
    """What the person has not been asked yet, in any browser. Simulated workers are asked nothing."""
    asked = [question for question in pool.questions if question["when"] == when]
    if not asked or worker.simulated:
        return []
    known = _answers(records(worker))
    return [question for question in asked if question["name"] not in known]


def is_screened_out(worker: Worker) -> bool:
    """Until a researcher reinstates them."""
    return worker.screened_out and not worker.counts and not worker.done


def answer(worker: Worker, when: When, given: Mapping[str, str]) -> None:
    """Store the answers that are still wanted: the first one stands. Those before the work decide who gets any."""
    with locked(worker.pool_id) as pool:
        worker = Worker.objects.get(pk=worker.pk)
        if worker.withdrawn_at or pool.anonymised_at or (when == "before" and not worker.questions_due):
            return
        asked = unanswered(pool, worker, when)
        if new := {question["name"]: given[question["name"]] for question in asked if question["name"] in given}:
            sheet, _ = Questionnaire.objects.get_or_create(worker=worker)
            sheet.answers |= new
            sheet.save(update_fields=["answers"])
        if when == "after":
            return
        if any(new[each["name"]] not in each["admit"] for each in asked if each.get("admit") and each["name"] in new):
            _screen_out(pool, [each for each in records(worker) if each.questions_due])
        elif len(new) == len(asked):
            Worker.objects.filter(pk=worker.pk).update(questions_due=False)
            worker.questions_due = False
            if (sitting := sittings.latest(worker)) and asked:  # the time for all the questions is paid time
                sittings.count(sitting, {Use.ONBOARDING: SECONDS * len(pool.questions)})
            leasing.lease_next(pool, worker)


@needs_lock
def _screen_out(pool: Pool, workers: Sequence[Worker]) -> None:
    for worker in workers:
        worker.questions_due, worker.screened_out, worker.ruling = False, True, False
        worker.practice_step, worker.seen_at = None, timezone.now()
        worker.save(update_fields=["questions_due", "screened_out", "practice_step", "seen_at"])
        standing.review(pool, worker)
        if sitting := sittings.latest(worker):
            sittings.screen_out(pool, Recruiter.objects.get(pool=pool.pk), sitting)
    states.review(pool)  # the rest of the reward is free again


def comment(worker: Worker, text: str) -> None:
    """Replace their comment, unless they have been erased or anonymised this very moment."""
    with locked(worker.pool_id):
        if Worker.objects.filter(pk=worker.pk, token=worker.token).exists():
            Questionnaire.objects.update_or_create(worker=worker, defaults={"comment": text})
