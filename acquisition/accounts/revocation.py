"""Ending what a researcher holds or has set up, when their access ends. See "What ends access" in docs/deployment.md.

Sessions need nothing here: Django ties each to the password, and every request looks up the account and its role.
"""

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize

from acquisition.accounts import access
from acquisition.models import ApiToken, Errand, Member, System, TeamInvitation
from hits import events
from hits.db.locking import locked, needs_lock
from hits.models import Pool

RESET_ERRAND = "password_reset"  # a link by mail works only while its errand is stored


@transaction.atomic
def end_credentials(user: User) -> str:
    """Whoever knew the old password could have made these. Gives a sentence that says what has ended, if anything."""
    tokens = ApiToken.objects.filter(user=user).delete()[0]
    invitations = TeamInvitation.objects.filter(inviter=user).delete()[0]
    Errand.objects.filter(user=user, kind=RESET_ERRAND).delete()
    ended = _counted({"API token": tokens, "team invitation": invitations})
    return ended and f"This has ended {ended} of {user.username}."


def deactivate(user: User) -> str:
    """Nothing of it comes back if the account is made active again. Call outside any transaction."""
    said = [end_credentials(user)]
    for pool_id in list(Member.objects.filter(user=user).values_list("pool", flat=True)):
        with locked(pool_id) as pool:
            if stopped := stop_calls(pool, user):
                said.append(f"{pool.name}: {stopped}")
    return " ".join(filter(None, said))


@needs_lock
def stop_calls(pool: Pool, user: User) -> str:
    """Someone who may no longer edit a study gets no more of its events or texts, and it spends no key of theirs."""
    webhooks = pool.webhooks.filter(keeper=user).update(keeper=None, enabled=False)
    error = (
        f"{user.username}, who gave its address or key, may no longer edit this campaign. To take it over, check the "
        "address, enter a key if it needs one, and save."
    )
    theirs = System.objects.filter(campaign=pool.pk, keeper=user, dropped=False)
    writers = theirs.update(keeper=None, sealed_key="", halted=True, error=error)
    if not (stopped := _counted({"webhook": webhooks, "machine writer": writers})):
        return ""
    access.log(pool, None, "stop_calls", member=user.username, webhooks=webhooks, writers=writers)
    said = f"Retold has switched off {stopped} that {user.username} set up, until an editor takes over."
    if pool.state in (Pool.State.RUNNING, Pool.State.PAUSED) and writers:  # it cannot finish without them
        events.record(pool.pk, events.Kind.FAILING, said)
    return said


def _counted(counts: dict[str, int]) -> str:
    return " and ".join(f"{count} {name}{pluralize(count)}" for name, count in counts.items() if count)
