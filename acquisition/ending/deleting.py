"""Deleting a study. It is out of reach at once, and its rows then go in small steps that hold up no other study."""

import secrets
from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any

from django.db import connection, models, transaction
from django.db.models import ForeignObjectRel, Model
from django.utils import timezone

from acquisition.background import errands
from acquisition.db import scrubbing
from acquisition.ending import obstacles
from acquisition.ending.turns import then_rest
from acquisition.models import Errand, Job, Receipt, Sentence, Study
from acquisition.studies import retention
from hits.db.batches import batches
from hits.db.locking import locked_again, needs_lock
from hits.errors import Refused
from hits.models import Assignment, Hit, Recruiter
from hits.models.pool import new_key

BATCH = 500  # rows in one statement
AT_ONCE = 5000  # a study with fewer HITs is removed within the request
# Any order is right. In this one, the large tables are each read once, and little points at a row when it goes.
_FIRST: dict[object, int] = {model: place for place, model in enumerate([Sentence, Assignment, Hit])}


def delete(study: Study, confirm: str) -> bool:
    """A draft needs no confirmation, as nobody has worked on it. False if the background will remove the rows."""
    if study.state != Study.State.DRAFT and confirm == study.slug:
        obstacles.read_prolific(study)
    with locked_again(study) as study:
        if confirm != study.slug and (confirm or study.state != Study.State.DRAFT):
            raise Refused(f"This deletes the record of all answers and pay. To confirm, give its slug: {study.slug}")
        if found := obstacles.to_deleting(study):
            raise Refused(" ".join(["It cannot be deleted yet.", *found]))
        is_small = not study.hits.all()[AT_ONCE:].exists() and not study.assignments.all()[4 * AT_ONCE :].exists()
        _shut(study)
        errands.schedule(study.pk, retention.ERRAND, timezone.now() + timedelta(minutes=is_small))
    if is_small:
        remove(study)
    return is_small


@needs_lock
def _shut(study: Study) -> None:
    """After this no researcher, worker or background step finds it, and its slug is free."""
    Receipt.objects.filter(location__contains=f"/{study.PLURAL}/{study.slug}/").delete()
    Job.objects.filter(drawn_from=study.pk).update(drawn_from=None)
    for rows in (study.members, study.team_invitations, study.invitations, study.errands, study.changes, study.events):
        rows.all().delete()
    Recruiter.objects.filter(pool=study.pk).delete()
    values: dict[str, Any] = {
        "state": Study.State.FINISHED,
        "reason": Study.Reason.CLOSED,
        "deleted_at": timezone.now(),
    }
    values |= {"slug": f"deleted-{secrets.token_hex(8)}", "key": new_key(), "handle": new_key()}
    if isinstance(study, Job):
        values["drawn_from"] = None
    for name, value in values.items():
        setattr(study, name, value)
    study.save(update_fields=list(values))


def remove(study: Study) -> None:
    """Follows the models' own relations, so it knows every table. It can be interrupted, and begun again."""
    relations = [each for each in _relations(type(study)) if each.related_model is not Errand]  # one is doing this
    for relation in sorted(relations, key=lambda each: _FIRST.get(each.related_model, len(_FIRST))):
        _clear(relation, [study.pk])
    with transaction.atomic():
        type(study)._default_manager.filter(pk=study.pk).delete()
        asked = scrubbing.ask()
    scrubbing.do_now(asked)


def _relations(model: type[Model]) -> Iterator[ForeignObjectRel]:
    for field in model._meta.get_fields(include_hidden=True):
        if isinstance(field, ForeignObjectRel) and not field.parent_link:
            yield field


def _clear(relation: ForeignObjectRel, ids: list[int], but: Collection[int] = ()) -> None:
    """Deal with the rows that point at these, newest first. One that can do without, maybe another study's, stays."""
    field, model = relation.field, relation.related_model
    rows = model._base_manager.filter(**{f"{field.name}__in": ids})
    for batch in batches(sorted(set(rows.values_list("pk", flat=True)).difference(but), reverse=True), BATCH):
        if field.null and relation.on_delete is not models.CASCADE:
            with then_rest():
                model._base_manager.filter(pk__in=batch).update(**{field.name: None})
        else:
            for further in _relations(model):
                _clear(further, batch, but=batch if further.related_model is model else [])
            with then_rest():
                _delete_rows(model, batch)


def _delete_rows(model: type[Model], ids: list[int]) -> None:
    """Django's own would load each row, and look once more for what points at it."""
    table, key = (connection.ops.quote_name(name) for name in (model._meta.db_table, str(model._meta.pk.column)))
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({', '.join(['%s'] * len(ids))})", ids)  # noqa: S608
