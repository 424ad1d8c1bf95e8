"""Mail that resets a password. It goes through the queue, so a request takes no longer for an address that is known."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from acquisition._telling import mail
from acquisition.models import Errand
from acquisition.models.study import Progress

ERRAND = "password_reset"
MOST_AN_HOUR = 3  # for one account, since anyone can ask
HOURS = settings.PASSWORD_RESET_TIMEOUT // 3600


def request(address: str) -> None:
    for user in PasswordResetForm().get_users(address):
        with transaction.atomic():
            User.objects.select_for_update().get(pk=user.pk)  # requests that come together are counted in turn
            asked = Errand.objects.filter(user=user.pk, kind=ERRAND)
            asked.filter(created_at__lt=timezone.now() - timedelta(hours=1)).delete()
            if asked.count() < MOST_AN_HOUR:
                Errand.objects.create(user_id=user.pk, kind=ERRAND)


def run_errand(errand: Errand, progress: Progress) -> None:
    """The link is made only now, so it is never stored. It is tried once: the researcher can ask again."""
    user = User.objects.filter(pk=errand.user_id or 0, is_active=True).exclude(email="").first()
    if user and settings.SENDS_MAIL:
        key = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
        link = settings.BASE_URL + reverse("password_reset_confirm", args=key)
        text = render_to_string("workbench/accounts/reset_mail.txt", {"user": user, "link": link, "hours": HOURS})
        mail.post(user, "Reset your password", text)
