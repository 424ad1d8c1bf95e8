"""Mail that resets a password. It goes through the queue, so a request takes no longer for an address that is known."""

import logging
from datetime import timedelta
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from acquisition.accounts.revocation import RESET_ERRAND
from acquisition.models import Errand
from acquisition.models.study import Progress
from acquisition.notifications import mail
from acquisition.notifications.wording import NotDelivered
from hits.errors import Refused

log = logging.getLogger(__name__)
MOST_AN_HOUR = 3  # for one account, since anyone can ask
HOURS = settings.PASSWORD_RESET_TIMEOUT // 3600
WAITS = [timedelta(minutes=n) for n in (1, 5, 30)]  # between tries


class Links(PasswordResetTokenGenerator):
    """Each link is tied to the request for it, so deleting that ends it, as a restore or a deactivation does."""

    def check_token(self, user: User | None, token: str | None) -> bool:
        asked = Errand.objects.filter(user=user.pk, kind=RESET_ERRAND) if user else []
        return any(_signer(errand).check_token(user, token) for errand in asked)


def _signer(errand: Errand) -> PasswordResetTokenGenerator:
    signer = PasswordResetTokenGenerator()
    signer.key_salt += errand.created_at.isoformat()
    return signer


def request(address: str) -> None:
    for user in PasswordResetForm().get_users(address):
        with transaction.atomic():
            User.objects.select_for_update().get(pk=user.pk)  # requests that come together are counted in turn
            asked, now = Errand.objects.filter(user=user.pk, kind=RESET_ERRAND), timezone.now()
            asked.filter(created_at__lt=now - timedelta(days=1)).delete()
            if asked.filter(created_at__gte=now - timedelta(hours=1)).count() < MOST_AN_HOUR:
                Errand.objects.create(user_id=user.pk, kind=RESET_ERRAND)


def run_errand(errand: Errand, progress: Progress) -> None:
    """The link is made only now, so it is never stored."""
    user = User.objects.filter(pk=errand.user_id or 0, is_active=True).exclude(email="").first()
    if not (user and settings.SENDS_MAIL):
        return
    key = [urlsafe_base64_encode(str(user.pk).encode()), _signer(errand).make_token(user)]
    link = urljoin(settings.BASE_URL, reverse("password_reset_confirm", args=key))
    text = render_to_string("workbench/accounts/reset_mail.txt", {"user": user, "link": link, "hours": HOURS})
    try:
        mail.post(user, "Reset your password", text)
    except NotDelivered as failure:
        log.warning("the mail that resets a password was not sent: %s", failure)
        failures = errand.arguments.get("failures", 0)
        if failure.final or failures >= len(WAITS):
            raise Refused(str(failure)) from None
        Errand.objects.filter(pk=errand.pk).update(
            state=Errand.State.WAITING,
            tries=0,
            due_at=timezone.now() + WAITS[failures],
            arguments={"failures": failures + 1},
        )
