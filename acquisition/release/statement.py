"""The data statement, after Bender and Friedman (2018). It is counted from the rows, and marks what they cannot say."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import Exists, OuterRef, QuerySet

from acquisition.models import WRITE, Campaign, Job
from acquisition.phrases import count, listed
from acquisition.release.facts import Facts
from acquisition.release.markup import plain, prose, table, verbatim
from hits.models import Assignment, Hit, Questionnaire, Worker

FILE = "DATA_STATEMENT.md"
SMALLEST = 5  # no group of fewer people is shown
MERGED, SILENT = "Other answers, merged", "No answer"
_TO_DO = "**To be filled in by the researcher:**"
_SCHEMA = (
    "This follows Bender and Friedman (2018), “Data Statements for Natural Language Processing: Toward Mitigating "
    "System Bias and Enabling Better Science”. Its figures are counted from the study's records."
)


def merged(groups: Mapping[str, int]) -> tuple[dict[str, int], int]:
    """The groups that may be shown, and how many people the others hold. Name every possible group, empty ones too.

    The total is known, so the rest must not be a small group itself. It takes in the smallest of the others until it
    is not, and until it is not a sum that only one set of small groups could give.

    >>> merged({"English": 20, "German": 6, "Welsh": 2})
    ({'English': 20}, 8)
    """
    shown = dict(sorted(((name, n) for name, n in groups.items() if n >= SMALLEST), key=lambda pair: -pair[1]))
    rest = sum(groups.values()) - sum(shown.values())
    while shown and rest and (rest < SMALLEST or rest == (SMALLEST - 1) * (len(groups) - len(shown))):
        rest += shown.popitem()[1]
    return shown, rest


def statement(facts: Facts) -> str:
    """Call it in the transaction in which the facts were gathered."""
    campaign = facts.campaign
    counted = Assignment.objects.filter(worker=OuterRef("pk"), counted=True, hit__role=Hit.Role.WORK)
    people = campaign.workers.filter(Exists(counted), simulated=False)
    writers = people.filter(Exists(counted.filter(hit__kind=WRITE)))
    judges = people.filter(Exists(counted.exclude(hit__kind=WRITE)))
    parts = [
        f"# Data statement for {plain(facts.name)}",
        _SCHEMA,
        *(["> **Simulated workers took part. They are programs, and are not counted as people.**"] * facts.simulated),
        *_curation(facts),
        *_who(campaign, people, writers, judges),
        *_situation(facts),
        *_consent(facts, people),
        "## Provenance of the sources",
        *(
            list(prose(facts.publication.source_credit))
            or [f"{_TO_DO} where they come from, who wrote them, and when."]
        ),
    ]
    return "\n\n".join(parts) + "\n"


def _curation(facts: Facts) -> Iterator[str]:
    campaign = facts.campaign
    yield "## Curation rationale"
    sides = facts.report.get("systems", []) if campaign.drafts_only else [facts.report]
    accepted = count(sum(side["accepted"] for side in sides), "accepted paraphrase")
    yield f"The study has {count(campaign.chains.count(), 'source')} and {accepted}. `README.md` gives the method."
    yield f"{_TO_DO} why these sources were chosen, and what the corpus is for."
    yield "## Language variety"
    yield f"The language tag is `{campaign.language}`."
    yield f"{_TO_DO} the regional or social variety."
    yield "## Text characteristics"
    yield f"What was rewritten: {campaign.get_material_display().lower()}."
    yield f"{_TO_DO} their genre and topics."


def _persons(workers: QuerySet[Worker]) -> int:
    return workers.values("person").distinct().count()


def _who(
    campaign: Campaign, people: QuerySet[Worker], writers: QuerySet[Worker], judges: QuerySet[Worker]
) -> Iterator[str]:
    yield "## Speaker and annotator demographics"
    yield (
        f"People whose work counts: {_persons(people):,}. Of these, {_persons(writers):,} wrote paraphrases and "
        f"{_persons(judges):,} judged them. Those who withdrew or were excluded are left out."
    )
    jobs = campaign.jobs.filter(left_out=False).exclude(state=Job.State.DRAFT)
    raters = Worker.objects.filter(pool__in=jobs, done__gt=0, simulated=False).exclude(trust=Worker.Trust.UNTRUSTED)
    if annotators := _persons(raters):
        yield f"People who annotated pairs in the jobs under `jobs/`: {annotators:,}. The totals here are not of them."
    if campaign.has_machines:
        yield "What machines wrote is kept apart, under `machines/`."
    yield from _answers(campaign, people)
    yield f"{_TO_DO} what else is known of them, such as gender, ethnicity, socioeconomic status and training."


def _answers(campaign: Campaign, people: QuerySet[Worker]) -> Iterator[str]:
    """Writers and judges are counted together: most do both, so two tables would differ by a few people."""
    asked = [question for question in campaign.questions if question.get("choices")]
    if not asked:
        yield "The study has no multiple-choice question, so there are no figures on first language, age or the like."
        return
    persons = set(people.values_list("person", flat=True))
    answers = defaultdict[str, dict[str, str]](dict)
    sheets = Questionnaire.objects.filter(worker__pool=campaign.pk, worker__withdrawn_at=None).order_by("id")
    for person, given in sheets.values_list("worker__person", "answers"):
        answers[person] |= given
    yield (
        f"The answers are their own, and were not checked. Groups of under {SMALLEST} people are merged, and with them "
        "the next smallest where one could otherwise be worked out from the total."
    )
    for question in asked:
        groups = Counter(dict.fromkeys([*question["choices"], ""], 0))
        groups.update(answers[person].get(question["name"], "") for person in persons)
        shown, rest = merged(groups)
        yield f"### {plain(' '.join(question['text'].split()))}"
        if admit := question.get("admit"):
            yield f"People were screened out unless they chose: {plain('; '.join(admit))}."
        rows = [[plain(answer) or SILENT, f"{number:,}"] for answer, number in shown.items()]
        rows += [[MERGED, f"{rest:,}"]] * bool(rest)
        yield table(["Answer", "People"], rows) if shown else "There are too few people to give totals."
    if screened := _persons(campaign.workers.filter(screened_out=True, done=0)):
        number = f"{screened:,}" if screened >= SMALLEST else f"under {SMALLEST}"
        yield f"People who were screened out, and did no task: {number}."


def _situation(facts: Facts) -> Iterator[str]:
    campaign = facts.campaign
    yield "## Speech situation"
    answered = campaign.assignments.filter(state=Assignment.State.SUBMITTED).order_by("ended_at")
    days = answered.values_list("ended_at__date", flat=True)
    first, last = days.first(), days.last()
    span = f"on {first} (UTC)" if first == last else f"between {first} and {last} (UTC)"
    simulated = facts.report["origin"] == "simulated"
    if not first:
        yield "No task has been done."
    elif campaign.drafts_only:
        judged = "Programs judged them in a simulation" if simulated else "They were judged in a web form"
        yield f"Machines wrote the texts. {judged}, {span}."
    elif simulated:
        yield f"Programs wrote the texts in a simulation, {span}."
    else:
        yield f"The texts were written on request in a web form, {span}, for researchers and not for a listener."
    yield "## Recruitment and pay"
    ways = [f"{number:,} {way}" for way, number in facts.recruited.items()]
    yield (
        f"Workers who did a task, whether or not it counts, came thus: {listed(ways)}."
        if ways
        else "No person took part."
    )
    if facts.hourly_pay:
        yield f"Their median earnings were {facts.hourly_pay} {campaign.currency} an hour, without bonuses."
    elif ways:
        yield f"No hourly pay is recorded. {_TO_DO} how they were rewarded, if they were."


def _consent(facts: Facts, people: QuerySet[Worker]) -> Iterator[str]:
    yield "## Consent"
    agreed = defaultdict[str, set[str]](set)
    for version, person in people.order_by("consent__version").values_list("consent__version", "person"):
        agreed[facts.instructions[version].get("consent", "")].add(person)
    for text, persons in agreed.items():
        yield from (f"People who agreed to this text before their first task: {len(persons):,}.", verbatim(text))
    for declared in (
        people.exclude(declaration="").order_by("declaration").values_list("declaration", flat=True).distinct()
    ):
        yield from (
            f"People who confirmed this: {_persons(people.filter(declaration=declared)):,}.",
            verbatim(declared),
        )
    if (days := facts.campaign.anonymise_after_days) is not None:
        yield f"Their ids, names and comments are set to be removed {count(days, 'day')} after the study's end."
    yield from list(prose(facts.publication.ethics)) or [f"{_TO_DO} who approved the study."]
