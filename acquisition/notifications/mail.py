"""Mail to a study's team."""

import smtplib
import ssl
from email.utils import parseaddr

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.db.models import QuerySet

from acquisition.models import MailOptOut
from acquisition.notifications.wording import NotDelivered, Notice


def readers(pool_id: int) -> QuerySet[User]:
    """The members who get mail about the study."""
    members = User.objects.filter(memberships__pool=pool_id, is_active=True, mail_opt_out=None).exclude(email="")
    return members.order_by("username") if settings.SENDS_MAIL else members.none()


def is_wanted(user: User) -> bool:
    return not MailOptOut.objects.filter(user=user).exists()


def set_wanted(user: User, wanted: bool) -> None:
    if wanted:
        MailOptOut.objects.filter(user=user).delete()
    else:
        MailOptOut.objects.get_or_create(user=user)


def send(user: User, notice: Notice) -> str:
    name = " ".join(notice.study.name.split())  # a line break would end the header
    paragraphs = [
        f"{name}: {notice.headline.lower()}, at {notice.at:%H:%M on %d %B %Y} (UTC).",
        notice.message + (" This study has simulated workers." if notice.simulated else ""),
        notice.link,
        f"You get this as a member of the study's team. To stop such mail, open {settings.BASE_URL}/admin/account/",
    ]
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    post(user, f"{notice.headline}: {name}", "\n\n".join(paragraphs) + "\n", {"Message-ID": f"<{notice.key}@{domain}>"})
    return "The mail server took it."


def post(user: User, subject: str, text: str, headers: dict[str, str] | None = None) -> None:
    headers = {"Auto-Submitted": "auto-generated", **(headers or {})}
    try:
        EmailMessage(f"[Retold] {subject}", text, to=[user.email], headers=headers).send()
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise NotDelivered(f"The mail server refused the address (SMTP {code}).", final=code >= 500) from None
    except smtplib.SMTPAuthenticationError:
        raise NotDelivered("The mail server refused the user name or password in EMAIL_URL.") from None
    except smtplib.SMTPResponseException as error:
        raise NotDelivered(f"The mail server refused the message (SMTP {error.smtp_code}).") from None
    except (ssl.SSLError, smtplib.SMTPNotSupportedError):
        raise NotDelivered("The mail server's TLS, certificate or sign-in does not fit EMAIL_URL.") from None
    except OSError:
        raise NotDelivered("The mail server in EMAIL_URL could not be reached, or did not answer.") from None
