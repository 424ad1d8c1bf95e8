"""How many sittings some work takes, and what a sitting should be. See "What it will cost" in docs/recruiting.md."""

import math
from collections.abc import Mapping
from typing import NamedTuple, cast

from acquisition.campaigns import estimates
from acquisition.models import CHECK, Campaign, Study
from hits.kinds import KINDS
from hits.models import Recruiter
from hits.pay import money, timing
from hits.recruiting import platforms

Tasks = Mapping[str, float]  # by kind, with hidden gold and without probation
FAIR_HOURLY = {"USD": 12 * money.UNIT, "GBP": 9 * money.UNIT}  # Prolific's advice
_LEAST_OF_FAIR = 2 / 3  # its minimum: 8 USD or 6 GBP
_LOST = 0.25  # of the sittings, to excluded people and to waiting, at the high end
_SHORTEST, _LONGEST = 10, 20  # minutes


class Terms(NamedTuple):
    minutes: int
    reward: int | None  # None in a currency for which there is no advice


class Role(NamedTuple):
    """The tasks that some people do, and what each of them goes through first."""

    tasks: Tasks
    practice: float  # seconds, with consent
    probation: float  # gold questions
    probation_seconds: float

    @property
    def onboarding(self) -> float:
        """A newcomer's seconds before the first real task."""
        return self.practice + self.probation_seconds


def task_seconds(study: Study, recruiter: Recruiter | None) -> dict[str, float]:
    is_draft = isinstance(study, Campaign) and study.state == Study.State.DRAFT
    return timing.expected(study, recruiter, estimates.mean_words(cast(Campaign, study)) if is_draft else None)


class Sizing:
    def __init__(self, study: Study, recruiter: Recruiter | None, seconds: dict[str, float] | None = None) -> None:
        self.study, self.recruiter = study, recruiter or Recruiter()
        self.seconds = seconds or task_seconds(study, recruiter)

    def time_of(self, tasks: Tasks) -> float:
        return sum(count * (self.seconds[kind] + self.question_time(kind)) for kind, count in tasks.items())

    def question_time(self, kind: str) -> float:
        """What visible gold questions add to a page of this kind, on average."""
        study, question = self.study, KINDS[kind].visible_gold
        rate = 0 if study.check_writers or CHECK in study.kinds else study.gold_rate
        return (1 if study.gold_on_every_page else rate) * self.seconds[question] if question and study.uses_gold else 0

    @property
    def probation(self) -> float:
        """A newcomer's usual number of gold questions. About two in three make a clean start."""
        whole, clean = self.study.gold_min_seen, self.study.gold_clean_start
        return (2 * min(clean, whole) + whole) / 3 if clean and self.study.gold_rate else whole

    def roles(self, tasks: Tasks) -> list[Role]:
        """Writers and then judges, where people qualify only for what they do. Otherwise, everyone."""
        study = self.study
        judged = [kind for kind in study.kinds if not KINDS[kind].written]
        units = study.uses_gold * sum(3 if kind == CHECK else 2 for kind in judged)  # one for each answer
        probation = self.probation * sum(self.seconds[kind] for kind in judged) / len(judged)
        everyone = Role(tasks, timing.CONSENT + units * timing.PRACTICE_UNIT, self.probation, probation)
        if not study.check_writers:
            return [everyone]
        writing = {kind: count for kind, count in tasks.items() if kind not in judged}
        judging = {kind: count for kind, count in tasks.items() if kind in judged}
        practice = timing.CONSENT + study.uses_gold * timing.WRITING_PRACTICE
        return [Role(writing, practice, 0, 0), everyone._replace(tasks=judging)]

    @property
    def onboarding(self) -> float:
        """That of a judge, which is the longest."""
        return self.roles({})[-1].onboarding

    def sittings(self, tasks: Tasks, *, newcomers: float = 1) -> float:
        """The full sittings that hold these tasks, if this share of them goes to newcomers."""
        return sum(self.sittings_of(role, newcomers) for role in self.roles(tasks))

    def sittings_of(self, role: Role, newcomers: float) -> float:
        """Of several limits, the first one reached counts."""
        recruiter, needed = self.recruiter, [0.0]
        if recruiter.tasks:
            needed.append(sum(role.tasks.values()) / max(recruiter.tasks - newcomers * role.probation, 1))
        for minutes in filter(None, (recruiter.minutes, recruiter.work_minutes)):
            room = 60 * minutes - newcomers * role.onboarding
            needed.append(self.time_of(role.tasks) / max(room, 30))
        return max(needed)

    def range(self, least: Tasks, probable: Tasks, most: Tasks, *, fewest_people: int, last: int) -> tuple[int, int]:
        """However little work there is, verdicts need different people: the `last` sittings are mostly cut short."""
        low = max(math.floor(self.sittings(least, newcomers=not self.recruiter.repeat)), fewest_people)
        high = max(self.sittings(most), self.sittings(probable) / (1 - _LOST))
        return low, math.ceil(high) + last

    def suggest(self, tasks: Tasks, crowd: int) -> Terms:
        """Long enough that onboarding weighs little, and no longer than the work can fill for twice the crowd."""
        filled = (self.onboarding + self.time_of(tasks) / (2 * crowd)) / 60
        minutes = min(max(5 * math.ceil(filled / 5), _SHORTEST), _LONGEST)
        return Terms(minutes, self._fair(minutes))

    def _fair(self, minutes: float) -> int | None:
        hourly = FAIR_HOURLY.get(self.study.currency)
        return hourly and math.ceil(hourly * minutes / 60 / money.CENT) * money.CENT

    def warnings(self, tasks: Tasks) -> list[str]:
        if not (needed := self.sittings(tasks)):
            return []
        first = sum(self.sittings_of(role, 1) * role.onboarding for role in self.roles(tasks))
        found, minutes = [], (first + self.time_of(tasks)) / needed / 60
        if self.onboarding > 60 * minutes / 2:
            found.append(
                f"Consent, practice and probation take about {self.onboarding / 60:.0f} minutes, which is over half "
                "of a session. Make sessions longer."
            )
        if self.recruiter.platform == Recruiter.Platform.PROLIFIC and not self.study.fee:
            found.append(
                "The fee is set to 0, so the cost and the budget leave out what Prolific adds. On the Pay tab, set it "
                f"to {platforms.PROLIFIC_FEE}, or to 0.3334 for a university."
            )
        fair, reward, currency = self._fair(round(minutes)), self.recruiter.reward, self.study.currency
        if fair and 0 < reward < int(_LEAST_OF_FAIR * fair) - money.CENT:
            found.append(
                f"A reward of {money.to_text(reward)} {currency} for about {minutes:.0f} minutes is under Prolific's "
                f"minimum, towards which piece rates do not count. A fair one is {money.to_text(fair)} {currency}."
            )
        return found
