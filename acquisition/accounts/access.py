"""Who may see and change a study, and the record of what they did. A superuser has no extra reach here."""

from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404

from acquisition.models import Action, Member, Study
from hits.models import Pool

S = TypeVar("S", bound=Study)
VIEWER, EDITOR, OWNER = Member.Role.VIEWER, Member.Role.EDITOR, Member.Role.OWNER


def visible(model: type[S], user: Any) -> QuerySet[S]:
    """The user's studies, each with the user's `role`."""
    return cast("QuerySet[S]", model._default_manager.filter(members__user=user).annotate(role=F("members__role")))


def allows(study: Study, role: str) -> bool:
    """Whether the user for whom `visible` found this study has at least this role."""
    return Member.Role.values.index(study.role) >= Member.Role.values.index(role)  # type: ignore[attr-defined]


def get(model: type[S], user: Any, slug: str, role: str = VIEWER) -> S:
    """404 for someone else's study, and 403 for too small a role in one's own."""
    study = get_object_or_404(visible(model, user), slug=slug)
    if not allows(study, role):
        raise PermissionDenied(f"This needs the role of {role}. Ask the owner.")
    return study


def log(pool: Pool, user: User | None, verb: str, **detail: Any) -> None:
    Action.objects.create(pool_id=pool.pk, researcher=user.username if user else "", verb=verb, detail=detail)
