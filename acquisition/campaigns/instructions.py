"""The texts that a campaign starts with, in its language if there is a translation."""

from django.utils import translation
from django.utils.translation import gettext as _

from acquisition.models import GRAMMAR, MEANING, WRITE, Campaign, taxonomy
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
            **(_utterances() if campaign.material == Campaign.Material.UTTERANCES else {}),
            **(_questions() if campaign.material == Campaign.Material.QUESTIONS else {}),
        }


def _utterances() -> dict[str, str]:
    return {
        f"{WRITE}_question": _("Ask for the same in another way"),
        WRITE: _(
            "Imagine asking an assistant on your phone for exactly this. Say it as you would, in other words: "
            "as a command, a question or a few keywords. Keep the highlighted values, and add no wish of your own.\n\n"
            "> Book a train from Leeds to York\n\ncould become\n\n> I need to get to York by rail, starting in Leeds"
        ),
        f"{MEANING}_question": _("Do these two requests ask for the same?"),
        MEANING: _(
            "Answer **yes** if an assistant should do exactly the same for both. Grammar and politeness do not matter. "
            "Answer **no** if it should do something else, more or less.\n\n"
            "> Book a train from Leeds to York\n\n"
            "- **Yes:** need rail ticket to York, leaving Leeds\n"
            "- **No:** Book a train from York to Leeds *(The cities are swapped.)*"
        ),
    }


def _questions() -> dict[str, str]:
    return {
        f"{WRITE}_question": _("Reword this question"),
        WRITE: _(
            "Ask the same question in other words, so that its answer stays the same. Keep every fact and every "
            "highlighted value. Do not solve it, and give no hint.\n\n"
            "> A box holds 6 eggs. How many eggs are in 4 boxes?\n\ncould become\n\n"
            "> If eggs come 6 to a box, what is the total in 4 boxes?"
        ),
        f"{MEANING}_question": _("Is this the same question, with the same answer?"),
        MEANING: _(
            "Answer **yes** if both give the same facts and ask for the same thing. You need not solve them. "
            "Answer **no** if a fact is missing or changed, if something else is asked, or if a hint was added.\n\n"
            "> A box holds 6 eggs. How many eggs are in 4 boxes?\n\n"
            "- **Yes:** If eggs come 6 to a box, what is the total in 4 boxes?\n"
            "- **No:** A box holds 6 eggs. How many are left if 4 break? *(Something else is asked.)*"
        ),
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
