"""The texts that a job starts with, in its language if there is a translation."""

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from acquisition.models import Job
from acquisition.models.consent import consent
from acquisition.models.job import COLLECT

_QUESTIONS_AND_INSTRUCTIONS: dict[str, tuple[str, str]] = {
    Job.Kind.RATING: (
        gettext_noop("Rate this pair of sentences"),
        gettext_noop(
            "Rate how close the two meanings are, whatever the wording. Use your common sense.\n\n"
            "> A storm destroyed the pier in 1903.\n\n"
            "- **10:** In 1903 the pier was wrecked by a storm.\n"
            "- **5:** The pier was damaged long ago.\n"
            "- **0:** The museum opens at ten."
        ),
    ),
    COLLECT: (
        gettext_noop("Write a pair of sentences"),
        gettext_noop(
            "Write two sentences, or a second one if the first is given. They may mean the same, or differ on "
            "purpose: pairs that look alike but differ in meaning are as useful as the reverse.\n\n"
            "Follow the suggestion if there is one and you can. Then rate the pair as you really wrote it."
        ),
    ),
    Job.Kind.AUDIT: (
        gettext_noop("Is the second sentence a faultless paraphrase of the first?"),
        gettext_noop(
            "Answer **yes** if it is well formed and gives the same information. Otherwise name its main fault.\n\n"
            "> A storm destroyed the old pier in 1903.\n\n"
            "- **Wrong synonym:** A breeze destroyed the old pier in 1903.\n"
            "- **Changed meaning:** The old pier survived a storm in 1903.\n"
            "- **Ill-formed:** In 1903 the old pier was destroy by storm.\n"
            "- **Missing information:** A storm wrecked the old pier."
        ),
    ),
    Job.Kind.COMPARISON: (
        gettext_noop("Which is the better paraphrase?"),
        gettext_noop(
            "A good paraphrase is well formed and gives the same information as the original. "
            "If both do, choose the one that you would rather have as another way to say it. "
            "A and B are in random order."
        ),
    ),
    Job.Kind.ALIGNMENT: (
        gettext_noop("Link the parts that mean the same"),
        gettext_noop(
            "Compare the sentences, then their events, then the elements of those events. "
            "Judge each step on its own.\n\n"
            "- **Same wording:** “the pier” and “the pier”\n"
            "- **Sure paraphrase:** “destroyed” and “wrecked”\n"
            "- **Unsure paraphrase:** “a storm” and “bad weather”\n"
            "- **Antonym:** “opened” and “closed”"
        ),
    ),
}


def default_texts(job: Job) -> dict[str, str]:
    with translation.override(job.language):
        texts = {"consent": consent(job)}
        for kind in job.kinds:
            question, instructions = _QUESTIONS_AND_INSTRUCTIONS[kind]
            texts |= {f"{kind}_question": _(question), kind: _(instructions)}
        return texts
