"""The consent text that a study starts with, in the active language."""

from django.utils.translation import gettext as _

from acquisition.models.study import Study


def consent(study: Study) -> str:
    about = _(
        "This is a research study about language. You will read short sentences, and rewrite or judge them.\n\n"
        "Your answers may be published for research under a made-up worker name, so do not write anything "
        "personal. Taking part is voluntary, and you can stop at any time."
    )
    checks = _("Some questions have known answers, which we use to check quality.")
    return f"{about} {checks}" if study.uses_gold else about
