"""Files that wait between their preview and their import."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from acquisition.models import Study, Upload
from hits.errors import Refused

KEPT = timedelta(days=1)


def hold(study: Study, user: User, name: str, content: bytes) -> Upload:
    """Keep the file, in place of any that this researcher left waiting for this study."""
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT)
    (old | Upload.objects.filter(pool=study.pk, user=user)).delete()
    return Upload.objects.create(pool_id=study.pk, user=user, name=name[-255:], content=content)


def waiting(study: Study, user: User) -> Upload | None:
    """Its content is read only when asked for."""
    fresh = Upload.objects.filter(pool=study.pk, user=user, created_at__gte=timezone.now() - KEPT)
    return fresh.defer("content").last()


def get(study: Study, user: User, number: int) -> Upload:
    upload = waiting(study, user)
    if upload is None or upload.pk != number:
        raise Refused(
            "That upload has been imported, replaced or dropped. If its sentences are missing, send it again."
        )
    return upload
