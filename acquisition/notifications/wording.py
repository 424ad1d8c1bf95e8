"""What a message says, whichever way it goes."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings

from acquisition.models import Delivery, Study


class Notice(NamedTuple):
    key: str
    study: Study
    kind: str
    headline: str
    message: str
    at: datetime
    simulated: bool

    @property
    def link(self) -> str:
        return f"{settings.BASE_URL}/admin/{self.study.PLURAL}/{self.study.slug}/"


class NotDelivered(Exception):
    """Its text is shown to the whole team."""

    def __init__(self, reason: str, *, final: bool = False, wait: timedelta = timedelta(0)) -> None:
        super().__init__(reason)
        self.final, self.wait = final, wait


def of(study: Study, delivery: Delivery) -> Notice:
    simulated = study.workers.filter(simulated=True).exists()
    if event := delivery.event:
        return Notice(delivery.key, study, event.kind, event.get_kind_display(), event.message, event.at, simulated)
    message = "This is a test, which a researcher asked for. Nothing has happened to the study."
    return Notice(delivery.key, study, "test", "Test", message, delivery.created_at, simulated)
