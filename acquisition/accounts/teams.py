"""Who works on a study. Callers check that the researcher is an owner."""

import secrets
from datetime import timedelta
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from acquisition.accounts import access, revocation
from acquisition.models import Member, Study, TeamInvitation
from hits.db.locking import locked
from hits.errors import Refused
from hits.work.joining import digest

INVITED_ROLES = (Member.Role.VIEWER.value, Member.Role.EDITOR.value)  # the first is the default
VALID_FOR = timedelta(days=7)
MOST_INVITATIONS = 50
GONE = "This invitation has been used, has expired or was withdrawn. Ask for a new link."


def members(study: Study) -> QuerySet[Member]:
    return Member.objects.filter(pool=study.pk).select_related("user").order_by("id")


def add(study: Study, username: str, role: str, user: User) -> Member:
    colleague = User.objects.filter(username=username, is_active=True).first()
    if colleague is None:
        raise Refused(f"No researcher is called “{username}”. Check the name, or make an invitation link.")
    with locked(study.pk):
        if members(study).filter(user=colleague).exists():
            raise Refused(f"{username} is already in the team. Change their role instead.")
        access.log(study, user, "add_member", member=username, role=role)
        return Member.objects.create(pool_id=study.pk, user=colleague, role=role)


def change_role(study: Study, username: str, role: str, user: User) -> tuple[Member, str]:
    """The member, and a sentence on what this has switched off, if anything."""
    with locked(study.pk) as pool:
        member = _member(study, username)
        if role != access.OWNER:
            _step_down(study, member)
        member.role = role
        member.save(update_fields=["role"])
        access.log(study, user, "change_role", member=username, role=role)
        return member, revocation.stop_calls(pool, member.user) if role == access.VIEWER else ""


def remove(study: Study, username: str, user: User) -> str:
    """Gives a sentence on what this has switched off, if anything."""
    with locked(study.pk) as pool:
        member = _member(study, username)
        _step_down(study, member)
        member.delete()
        access.log(study, user, "remove_member", member=username)
        return revocation.stop_calls(pool, member.user)


def _member(study: Study, username: str) -> Member:
    member = next((member for member in members(study) if member.user.username == username), None)
    if member is None:
        raise Refused("That researcher is not in the team.")
    return member


def _step_down(study: Study, member: Member) -> None:
    others = members(study).filter(role=access.OWNER, user__is_active=True).exclude(pk=member.pk)
    if member.role == access.OWNER and not others.exists():
        raise Refused("A team needs an owner. Make someone else an owner first.")
    TeamInvitation.objects.filter(pool=study.pk, inviter=member.user).delete()


def _open() -> QuerySet[TeamInvitation]:
    return TeamInvitation.objects.filter(expires_at__gt=timezone.now(), inviter__is_active=True)


def invitations(study: Study) -> QuerySet[TeamInvitation]:
    """Those that can still be used."""
    return _open().filter(pool=study.pk).annotate(by=F("inviter__username")).order_by("id")


def invite(study: Study, role: str, user: User) -> tuple[TeamInvitation, str]:
    """An invitation and its link, which cannot be shown again."""
    secret, now = secrets.token_hex(20), timezone.now()  # the log hides hexadecimal secrets
    with locked(study.pk):
        TeamInvitation.objects.filter(pool=study.pk, expires_at__lte=now).delete()
        if invitations(study).count() >= MOST_INVITATIONS:
            raise Refused(f"{MOST_INVITATIONS} invitations are open, which is the limit. Withdraw one.")
        invitation = TeamInvitation.objects.create(
            pool_id=study.pk, inviter=user, role=role, digest=digest(secret), expires_at=now + VALID_FOR
        )
        access.log(study, user, "invite_member", role=role)
    return invitation, urljoin(settings.BASE_URL, reverse("team_invitation", args=[secret]))


def withdraw(study: Study, number: int, user: User) -> None:
    with transaction.atomic():
        if not TeamInvitation.objects.filter(pool=study.pk, pk=number).delete()[0]:
            raise Refused("That invitation has already been used or withdrawn.")
        access.log(study, user, "withdraw_team_invitation")


def find_invitation(secret: str) -> TeamInvitation | None:
    return _open().filter(digest=digest(secret)).exclude(pk__in=restored()).select_related("pool", "inviter").first()


def restored() -> QuerySet[TeamInvitation]:
    """Those that came from a backup, and may have been used since. Confirming the restore deletes them."""
    return TeamInvitation.objects.filter(expires_at__lte=F("pool__restore__restored_at") + VALID_FOR)


def accept(invitation: TeamInvitation, user: User) -> None:
    """Use the invitation up. An unsaved `user` gets an account, but only if the link is still good."""
    with locked(invitation.pool_id) as pool:
        if not _open().filter(pk=invitation.pk).delete()[0]:
            raise Refused(GONE)
        if user.pk is None:
            user.is_staff = True
            try:
                user.save()
            except IntegrityError:
                raise Refused("That user name has just been taken. Choose another.") from None
        elif pool.members.filter(user=user).exists():
            raise Refused("You are already in this team. The link is still good for the colleague it was meant for.")
        Member.objects.create(pool=pool, user=user, role=invitation.role)
        access.log(pool, user, "accept_team_invitation", role=invitation.role)
