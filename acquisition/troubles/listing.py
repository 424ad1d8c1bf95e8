"""Everything that needs a study's researcher, in the order in which it is shown."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from acquisition.jobs import steering
from acquisition.models import Campaign, Job, Study
from acquisition.studies import retention
from acquisition.troubles import columns, crowd, pay, reported, services, work
from acquisition.troubles.finding import Estimate, Words, among, unfinished
from hits.models import Restore
from hits.pay import autopilot_permission
from hits.work import stalls


class Kind(NamedTuple):
    """A trouble. It shows in each place for which it has a finder."""

    code: str
    label: str = ""
    summary: str = ""
    remedy: str = ""  # follows the summary
    # The home page shows the summary for the studies that this picks, in a few queries however many they are.
    find: Callable[[Sequence[Study]], Iterable[int]] | None = None
    # A study's own page and its report show what this gives, or else the summary and the remedy.
    explain: Callable[[Any], Iterable[Words]] | None = None
    # The launch check lists these, and still lets the study launch.
    warn: Callable[[Any, Estimate], Iterable[str]] | None = None
    # Called regularly, to notify of a trouble that comes with time. One that an action causes is announced there.
    announce: Callable[[], None] | None = None
    links: Sequence[tuple[str, str]] = ()  # the name of each route on which it is put right, and its label
    page: str = ""  # the route that the home page links to, if not the study's first tab
    applies_to: Sequence[type[Study]] = (Campaign, Job)


_PAY, _RECRUIT, _WORKERS = ("pay", "Open Pay"), ("recruiting", "Recruit"), ("workers", "See the workers")
_STALL = Kind("stall", "Stalled", "Work is waiting that nobody here can do.", find=partial(among, rows=work.STALLS))
_BRAKE = Kind(
    "brake",
    "Braked",
    "Newcomers keep failing or withdrawing, so nobody new is let in.",
    find=lambda studies: [study.pk for study in unfinished(studies) if study.brake],
    explain=crowd.braked,
)
KINDS = (
    Kind(
        "restored",
        "Restored",
        "It pays nobody and calls nobody until an editor confirms the restore.",
        find=partial(among, rows=Restore.objects.all()),
        explain=lambda study: (),  # every page of the study says so already
    ),
    Kind(
        "unknown_payment",
        "Payment",
        "It is not known whether a payout went through.",
        "Compare it with Prolific, then mark it as paid or not paid.",
        pay.unknown_payment,
        announce=pay.announce_unknown,
        links=[_PAY],
        page="pay",
    ),
    Kind("meaning_model", explain=work.meaning_model, links=[("setup", "Open the set-up")], applies_to=[Campaign]),
    Kind(
        "failing",
        "Failing",
        "Background work fails, so some of the study cannot move.",
        find=partial(among, rows=work.FAILURES),
        explain=work.failures,
        announce=work.end_failures,
    ),
    Kind(
        "unattended",
        "Unattended",
        "Answers have waited over a minute for background work.",
        find=work.overdue,
        explain=work.unattended,
    ),
    _BRAKE._replace(links=[_WORKERS, ("gold", "See the gold"), _RECRUIT], applies_to=[Campaign]),
    _BRAKE._replace(links=[_WORKERS, _RECRUIT], applies_to=[Job]),
    Kind(
        "autopilot",
        "Autopilot",
        "The autopilot cannot go on without you.",
        "People may not be recruited or paid. The study's Prolific page says why.",  # its words may name a person
        lambda studies: among(studies, autopilot_permission.in_force().filter(stuck=True), "recruiter__pool"),
        links=[("recruiting", "Open Recruiting")],
        page="recruiting",
    ),
    Kind(
        "places_open",
        "Places open",
        "The study could not be paused on Prolific, which may still send people.",
        "Pause it on Prolific's own site.",
        lambda studies: among(studies, autopilot_permission.left_open()),
    ),
    Kind(
        "to_do",
        "To pay",
        "It has finished, and something is left to pay or review.",
        find=pay.finished_and_owing,
        explain=pay.to_do,
        links=[_PAY],
    ),
    Kind(
        "erased",
        "Erased, unpaid",
        "An erased person is still owed pay.",
        "Their id is kept until they have been paid.",
        pay.erased_and_unpaid,
        links=[_PAY],
        page="pay",
    ),
    Kind(
        "anonymise",
        "To anonymise",
        "Workers were promised that it would be anonymised by now.",
        "It will be, once nothing is owed and no place is open.",
        lambda studies: [study.pk for study in studies if retention.is_due(study)],
        links=[("ending", "See what is in the way")],
    ),
    Kind("no_fee", explain=pay.no_fee, links=[_PAY]),
    Kind(
        "over_budget",
        "Over budget",
        "Prolific charges more than the budget has room for.",
        find=partial(among, rows=pay.OVER_BUDGET),
        explain=pay.over_budget,
        links=[_PAY],
    ),
    Kind(
        "budget",
        "Budget",
        "The budget is used up, so the study is paused.",
        find=lambda studies: [study.pk for study in studies if study.reason == Study.Reason.BUDGET],
        explain=pay.used_up,
        links=[("pay", "Open the budget")],
    ),
    Kind(
        "reported",
        "Reported",
        "Workers reported a text, which is held until you keep or retire it.",
        find=reported.holding,
        explain=reported.waiting,
        links=[("reported", "See the reported texts")],
        page="reported",
    ),
    _STALL._replace(
        explain=work.stalled_campaign,
        announce=partial(work.announce_stalls, Campaign, stalls.stalled),
        links=[("stalls", "See the stalled tasks"), _RECRUIT],
        applies_to=[Campaign],
    ),
    _STALL._replace(
        explain=work.stalled_job, announce=partial(work.announce_stalls, Job, steering.stalled), applies_to=[Job]
    ),
    Kind("stopped_writers", explain=crowd.stopped_writers, links=[_WORKERS, _RECRUIT], applies_to=[Campaign]),
    Kind(
        "hidden_answers",
        explain=crowd.too_few_for_answers,
        warn=crowd.hidden_answers,
        links=[_RECRUIT],
        applies_to=[Campaign],
    ),
    Kind("late_verdicts", warn=crowd.late_verdicts, applies_to=[Campaign]),
    Kind(
        "reopened",
        explain=work.reopened,
        links=[("stalls", "See the waiting tasks"), _RECRUIT],
        applies_to=[Campaign],
    ),
    Kind(
        "lost_votes",
        explain=work.lost_votes,
        links=[("chains", "See the chains"), _WORKERS],
        applies_to=[Campaign],
    ),
    Kind("gold_seen", explain=crowd.gold_seen, links=[("setup_pay", "Add gold")], applies_to=[Campaign]),
    Kind(
        "writer",
        "Machine writer",
        "It has stopped or keeps failing. Put it right, or drop it.",
        find=services.failing_writer,
        explain=services.stopped_writers,
        links=[("machines", "See the machines")],
        page="machines",
        applies_to=[Campaign],
    ),
    Kind(
        "undelivered",
        "Not delivered",
        "The last message to a webhook or a researcher did not arrive.",
        "Check the receiver, or remove it.",
        services.undelivered,
        links=[("notifications", "Open Notifications")],
        page="notifications",
    ),
    Kind("columns", warn=columns.warnings, applies_to=[Campaign]),
    Kind("raters", warn=crowd.too_few_raters, applies_to=[Job]),
    Kind("probation", warn=crowd.short_probation, applies_to=[Campaign]),
    Kind("probation", warn=crowd.gold_of_job, applies_to=[Job]),
    Kind("prices", warn=partial(pay.prices_and_budget, risk="judges often disagree"), applies_to=[Campaign]),
    Kind("prices", warn=partial(pay.prices_and_budget, risk="much hidden gold is dealt"), applies_to=[Job]),
    Kind("sittings", warn=lambda study, estimate: estimate.sizing.warnings(estimate.tasks)),
    Kind("link", warn=crowd.open_link),
    Kind("calls", warn=services.planned_calls, applies_to=[Campaign]),
    Kind("unfit_model", warn=services.unfit_model, applies_to=[Campaign]),
)


class Trouble(NamedTuple):
    code: str
    cause: str
    remedy: str
    detail: str


def troubles(study: Study) -> list[Trouble]:
    return [trouble for trouble, _ in with_links(study)]


def with_links(study: Study) -> list[tuple[Trouble, Sequence[tuple[str, str]]]]:
    kinds = [kind for kind in KINDS if type(study) in kind.applies_to]
    return [(Trouble(kind.code, *words), kind.links) for kind in kinds for words in _words(kind, study)]


def _words(kind: Kind, study: Study) -> Iterator[Words]:
    if kind.explain:
        yield from kind.explain(study)
    elif kind.find and list(kind.find([study])):
        yield Words(kind.summary, kind.remedy)


def by_study(studies: Sequence[Study]) -> dict[int, list[Kind]]:
    found: dict[int, list[Kind]] = {}
    for kind in KINDS:
        subjects = [study for study in studies if type(study) in kind.applies_to]
        for pk in set(kind.find(subjects)) if kind.find else ():
            found.setdefault(pk, []).append(kind)
    return found


def before_launch(study: Study, estimate: Estimate) -> list[str]:
    finders = [kind.warn for kind in KINDS if kind.warn and type(study) in kind.applies_to]
    return [warning for warn in finders for warning in warn(study, estimate)]


def announce() -> None:
    """It writes only when something has changed."""
    for kind in KINDS:
        if kind.announce:
            kind.announce()
