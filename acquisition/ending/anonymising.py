"""Removing all that could name a study's workers. Its corpus, votes and amounts stay as they are."""

import secrets
from collections import defaultdict
from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from acquisition.accounts import access
from acquisition.db import scrubbing
from acquisition.ending import obstacles
from acquisition.ending.turns import then_rest
from acquisition.models import Errand, Job, JobPair, Study
from acquisition.studies import retention
from hits.db.batches import batches
from hits.db.locking import locked, locked_again, needs_lock
from hits.errors import Refused
from hits.models import Autopilot, Hit, Payee, Pool, Questionnaire, Recruiter, Worker
from hits.models.pool import new_key
from hits.models.worker import new_code
from hits.work import erasing

BACKUPS = "Earlier backups, and files that were downloaded, still hold the data."
_BATCH = 500


def anonymise(study: Study, user: User | None) -> Study:
    """It closes the study for good. The ids go last, so after an interruption it can be asked for again."""
    obstacles.read_prolific(study)
    with locked_again(study) as study:
        if study.anonymised_at:
            return study
        _refuse(study)
        study.reason = Study.Reason.CLOSED
        study.save(update_fields=["reason"])
    _unlink(study)
    with locked_again(study) as study:
        _refuse(study)  # a late answer may have come
        _forget_people(study)
        _forget_words(study)
        study.anonymised_at, study.key = timezone.now(), new_key()
        study.save(update_fields=["anonymised_at", "key"])
        access.log(study, user, "anonymise")
        asked = scrubbing.ask()
    scrubbing.do_now(asked)
    return study


def _refuse(study: Study) -> None:
    if found := obstacles.to_anonymising(study):
        raise Refused(" ".join(["It cannot be anonymised yet.", *found]))


def related(study: Study) -> list[Study]:
    """The jobs that go on knowing which of their workers are this study's.

    In those drawn from a campaign, nobody may rate their own text. Findings count a person once across jobs of a kind.
    """
    if isinstance(study, Job):
        alike = Job.objects.filter(drawn_from__isnull=False, drawn_from=study.drawn_from_id, kind=study.kind)
        return list(alike.filter(state=Job.State.FINISHED).exclude(pk=study.pk).order_by("pk"))
    return list(Job.objects.filter(drawn_from=study.pk).order_by("pk"))


def _unlink(study: Study) -> None:
    """Give each `Worker.person` a new name, as the old one leads to the person's id in any other study.

    The names follow from the study's key, so a second try gives the same ones. The key is replaced at the end.
    """
    people = set(study.workers.values_list("person", flat=True))
    names = {old: salted_hmac(study.key, old, algorithm="sha256").hexdigest()[:32] for old in people}
    family = [*related(study), study]
    units = Hit.objects.filter(pool__in=list(Pool.objects.values_list("pk", flat=True)), topic=None)
    copied = [unit for unit in units.exclude(authors=[]).exclude(pool=study.pk) if not people.isdisjoint(unit.authors)]
    writers = erasing.Person(list(study.workers.all())) if copied else None
    for unit in copied:  # gold that clones took along
        if writers and writers.is_quoted(unit):
            _rename_authors(unit.pool_id, Hit.objects.filter(pk=unit.pk), names)
    for each in family:
        # The authors of a job's drawn pairs are its campaign's workers, and change their names only with that.
        pairs = JobPair.objects.filter(job=each.pk)
        drawn = pairs.filter(collected=False) if isinstance(study, Job) else pairs.none()
        _rename_authors(each.pk, each.hits.exclude(topic__in=drawn.values("pk")), names)
        _rename_authors(each.pk, pairs.exclude(pk__in=drawn.values("pk")), names)
        seen = defaultdict(list)
        for pk, person in each.exposures.values_list("pk", "person"):
            seen[person].append(pk)
        for old in people.intersection(seen):
            for batch in batches(seen[old], _BATCH):
                with then_rest(), locked(each.pk):
                    each.exposures.filter(pk__in=batch).update(person=names[old])
        with then_rest(), locked(each.pk):
            workers = [worker for worker in each.workers.only("pool", "person") if worker.person in names]
            for worker in workers:
                worker.person = names[worker.person]
            Worker.objects.bulk_update(workers, ["person"], batch_size=_BATCH)


def _rename_authors(pool_id: int, rows: QuerySet[Hit] | QuerySet[JobPair], names: Mapping[str, str]) -> None:
    by_authors = defaultdict(list)
    for pk, authors in rows.values_list("pk", "authors"):
        if not names.keys().isdisjoint(authors):
            by_authors[tuple(authors)].append(pk)
    for authors, ids in by_authors.items():
        for batch in batches(ids, _BATCH):
            with then_rest(), locked(pool_id):
                rows.model.objects.filter(pk__in=batch).update(authors=[names.get(each, each) for each in authors])


@needs_lock
def _forget_people(study: Study) -> None:
    """A platform knows the code that a person handed in, and which ids a batch of bonuses had."""
    workers = list(study.workers.only("pool"))
    for worker in workers:
        worker.token, worker.code = secrets.token_hex(32), new_code()
    Worker.objects.bulk_update(workers, ["token", "code"], batch_size=_BATCH)
    study.workers.update(platform_id="", former_token="")
    study.sittings.update(submission="", code="")
    study.sittings.filter(late_check="due").update(late_check="")
    study.payouts.update(batch_id="")
    study.invitations.all().delete()
    Payee.objects.filter(worker__pool=study.pk).delete()
    # Without the ids, a further reading of Prolific would count every reward again. Its errors may name people too.
    Autopilot.objects.filter(recruiter__pool=study.pk).delete()
    Recruiter.objects.filter(pool=study.pk).update(
        sealed_token="", autopilot=False, enabled=False, pause="", unreachable_since=None
    )


@needs_lock
def _forget_words(study: Study) -> None:
    """All that workers typed beside their tasks, and that researchers typed about them."""
    choices = {question["name"]: question.get("choices", ()) for question in study.questions}
    sheets = list(Questionnaire.objects.filter(worker__pool=study.pk))
    for sheet in sheets:
        sheet.answers = {name: answer for name, answer in sheet.answers.items() if answer in choices.get(name, ())}
        sheet.comment = ""
    Questionnaire.objects.bulk_update(sheets, ["answers", "comment"], batch_size=_BATCH)
    for action in study.actions.filter(detail__has_key="reason"):
        action.detail["reason"] = ""
        action.save(update_fields=["detail"])
    study.uploads.all().delete()
    # The sweep queues again those of Retold's own errands that still have something to do.
    study.errands.exclude(state=Errand.State.DONE).exclude(kind=retention.ERRAND).delete()
