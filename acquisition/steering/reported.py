"""The texts that workers have reported: listing them, and keeping or retiring each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from acquisition.accounts import access
from acquisition.models import Campaign, Chain, Study
from acquisition.steering import exclusions
from hits import changes, events, payloads
from hits.db.locking import locked_again
from hits.errors import Refused
from hits.models import Hit, Report
from hits.work import leasing, reporting

State = Report.State


@dataclass(frozen=True)
class Item:
    """A source, a job's pair or a gold unit, with its undecided reports. It goes by the id of the first of them."""

    id: int
    reports: Sequence[Report]

    @property
    def hit(self) -> Hit:
        return self.reports[0].assignment.hit

    @property
    def gold_id(self) -> int | None:
        return self.hit.pk if self.hit.topic is None else None

    @property
    def held(self) -> bool:
        return any(report.state == State.HELD for report in self.reports)

    @property
    def reasons(self) -> dict[str, int]:
        return dict(Counter(report.reason for report in self.reports).most_common())

    @property
    def workers(self) -> list[str]:
        people = (report.assignment.worker for report in self.reports)
        return list(dict.fromkeys(worker.pseudonym for worker in people if not worker.withdrawn_at))

    @property
    def texts(self) -> list[str]:
        """All that the reported pages showed, as a report does not say which text on its page is meant."""
        shown = (report.assignment.shown.get(name) for report in self.reports for name in payloads.TEXTS)
        return list(dict.fromkeys(filter(None, shown)))


def items(firsts: Sequence[Any]) -> list[Item]:
    """For rows of `reporting.undecided`."""
    found = Report.objects.filter(pool__in={first.pool_id for first in firsts}, state__in=Report.UNDECIDED)
    found = found.annotate(item=reporting.ITEM).filter(item__in=[first.item for first in firsts])
    reports = defaultdict(list)
    for report in found.select_related("assignment__hit", "assignment__gold", "assignment__worker").order_by("id"):
        reports[report.item].append(report)
    return [Item(first.pk, theirs) for first in firsts if (theirs := reports[first.item])]


def decide(study: Study, report: Report, user: User | None, *, keep: bool) -> None:
    """Settle all reports on this one's item. Deciding the same again changes nothing."""
    outcome = State.KEPT if keep else State.RETIRED
    with locked_again(study) as study:
        report = Report.objects.select_related("assignment__hit").get(pk=report.pk)
        hit = report.assignment.hit
        if report.state == outcome:
            return
        if report.state not in Report.UNDECIDED:
            raise Refused(f"Nothing was done: this text has already been {report.state}.")
        reporting.about(study, hit).filter(state__in=Report.UNDECIDED).update(state=outcome)
        if hit.topic is None:
            if hit.open and not keep:
                exclusions.retire_under_lock(study, hit, user)
        elif keep:
            reporting.release(study, hit.topic)
        else:
            _retire(study, hit.topic)
        named = {"unit": hit.pk} if hit.topic is None else {study.TOPIC: hit.topic}
        access.log(study, user, "keep_reported" if keep else "retire_reported", **named)
        if not study.reports.filter(state=State.HELD).exists():
            events.end(study.pk, events.Kind.REPORTED)


def _retire(study: Study, topic: int) -> None:
    """Ask for nothing more, even if a vote is lost or a round is added. The answers in hand stay."""
    if isinstance(study, Campaign):
        chains = Chain.objects.filter(Q(pk=topic) | Q(original=topic))  # with the machines' on the same source
        topics = list(chains.values_list("id", flat=True))
        chains.update(end=Chain.End.ENDED)
        for number in topics:
            reporting.hold(study, number)  # at once, and not only when the background closes its HITs
        study.reports.filter(assignment__hit__topic__in=topics, state__in=Report.UNDECIDED).update(state=State.RETIRED)
        changes.report(study.pk, topics)
    else:
        reporting.hold(study, topic)
        for hit in study.hits.filter(topic=topic, given_up=False):
            leasing.give_up(study, hit)
