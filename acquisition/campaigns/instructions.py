"""The texts that a campaign starts with, in its language if there is a translation."""

from django.utils import translation
from django.utils.translation import gettext as _

from acquisition.models import Campaign, taxonomy
from acquisition.models.campaign import GRAMMAR, MEANING, WRITE
from acquisition.models.consent import consent


def default_texts(campaign: Campaign) -> dict[str, str]:
    task = taxonomy.TASKS[campaign.task]
    with translation.override(campaign.language):
        example = _("**Example**\n\n> %(text)s\n\ncould become\n\n> %(rewrite)s") % {
            "text": _(task.example[0]),
            "rewrite": _(task.example[1]),
        }
        advice = _("Change as much of the wording and word order as you can. Write correct, natural language.")
        return {
            "consent": consent(campaign),
            f"{WRITE}_question": _("Rewrite this sentence"),
            WRITE: f"{_(task.goal)} {advice}\n\n{example}",
            f"{GRAMMAR}_question": _("Is this sentence grammatical?"),
            GRAMMAR: _(
                "Answer **yes** if a fluent writer could have written it, even if it is clumsy or untrue. "
                "Answer **no** if words are missing, misspelt, in the wrong form or out of order.\n\n"
                "- **Yes:** The bridge, which opened in 1932, carries two railway lines.\n"
                "- **No:** The bridge, which opened in 1932, carry two railway line."
            ),
            **(_same_meaning() if task.relation == "same" else _similar_meaning(_(task.goal), example)),
        }


def _same_meaning() -> dict[str, str]:
    return {
        f"{MEANING}_question": _("Do these two sentences mean the same?"),
        MEANING: _(
            "Answer **yes** if both give the same information, however different the words. "
            "Answer **no** if a fact is missing, added or changed, even a small one.\n\n"
            "> A storm destroyed the old wooden pier in 1903.\n\n"
            "- **Yes:** In 1903, the old timber pier was wrecked by a storm.\n"
            "- **No:** The old wooden pier was destroyed by a storm. *(The year is missing.)*"
        ),
    }


def _similar_meaning(goal: str, example: str) -> dict[str, str]:
    rule = _(
        "Answer **yes** if the second sentence keeps the main point of the first. Details may differ. "
        "Answer **no** if it is about something else or contradicts the first. Its writer was told:"
    )
    return {
        f"{MEANING}_question": _("Do these two sentences have a similar meaning?"),
        MEANING: f"{rule} *{goal}*\n\n{example}",
    }
