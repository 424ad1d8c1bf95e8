"""The texts that a job starts with, in its language if there is a translation."""

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from acquisition.jobs import kinds
from acquisition.models import COLLECT, Job
from acquisition.models.consent import consent

_COLLECTING = (
    gettext_noop("Write a pair of sentences"),
    gettext_noop(
        "Write two sentences, or a second one if the first is given. They may mean the same, or differ on "
        "purpose: pairs that look alike but differ in meaning are as useful as the reverse.\n\n"
        "Follow the suggestion if there is one and you can. Then rate the pair as you really wrote it."
    ),
)


def default_texts(job: Job) -> dict[str, str]:
    with translation.override(job.language):
        texts, own = {"consent": consent(job)}, kinds.of(job)
        for kind in job.kinds:
            question, instructions = _COLLECTING if kind == COLLECT else (own.question, own.instructions)
            texts |= {f"{kind}_question": _(question), kind: _(instructions)}
        return texts
