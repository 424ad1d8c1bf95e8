"""What a campaign will most likely cost, and what that goes to. See "What it will cost" in docs/recruiting.md."""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import scoring
from acquisition.campaigns import estimates
from acquisition.models import GRAMMAR, WRITE, Campaign, Study
from acquisition.studies.sitting_sizes import Role, Sizing, Tasks
from hits.kinds import KINDS
from hits.pay import money, spending, timing
from hits.pay.timing import Use

# What is assumed of a paid crowd.
PASSING = 0.79  # of the paraphrases; half of the others fail on grammar
RIGHT = 0.91  # of the votes that count
EXCLUDED = 0.15  # of the newcomers who take gold
REDONE = 0.04  # of their work, as they were excluded after probation
RETURNING = 0.5  # of the sittings, where people may come back
CUT_SHORT = 2 / 3  # sittings for each person of the last team, who wait for each other as the work runs out


@dataclass(frozen=True)
class Likely:
    """Money is in millionths, with the fee."""

    by_use: dict[str, int]  # as in the report
    accepted: int  # people's paraphrases, or the drafts where nobody writes
    people: int
    hours: float
    sittings: int | None  # None without a platform

    @property
    def cost(self) -> int:
        return sum(self.by_use.values())

    @property
    def per_paraphrase(self) -> int | None:
        return round(self.cost / self.accepted) if self.accepted else None

    def at_least(self, cost: int) -> "Likely":
        return replace(self, by_use=spending.divide(cost, self.by_use)) if 0 < self.cost < cost else self


@cache
def _votes(lead: int | None, most: int) -> float:
    """The mean number that one question takes."""
    undecided, total = {0: 1.0}, 0.0  # the chance of each number of right votes so far
    for cast in range(1, most + 1):
        total += sum(undecided.values())
        chances = {n: undecided.get(n - 1, 0) * RIGHT + undecided.get(n, 0) * (1 - RIGHT) for n in range(cast + 1)}
        undecided = {
            n: chance
            for n, chance in chances.items()
            if chance and scoring.verdict([True] * n + [False] * (cast - n), lead, most) is None
        }
    return total


def _work(campaign: Campaign, chains: float) -> tuple[dict[str, float], float]:
    """The real tasks by kind, and the accepted paraphrases that they bring."""
    by_round, failing = estimates.paraphrases_by_round(campaign), 1 - PASSING
    # A round whose paraphrases all fail is written again.
    more = sum(count * (1 + failing**count) for count in by_round) / sum(by_round) if sum(by_round) else 1
    judged = more * estimates.judged_in_a_chain(campaign, dispute=failing)
    all_judged = judged * (1 + campaign.machine_writers) + campaign.candidates_a_source
    votes = chains * all_judged * _votes(campaign.vote_lead, campaign.max_votes)
    tasks = {kind: votes for kind in campaign.kinds if kind != WRITE}
    if GRAMMAR in tasks:
        tasks = {kind: votes * (1 if kind == GRAMMAR else 1 - failing / 2) for kind in tasks}
    return {WRITE: chains * more * sum(by_round), **tasks}, chains * PASSING * (judged or all_judged)


def likely(sizing: Sizing, chains: float, tokens: int = 0) -> Likely:
    """Of so many chains of the sizing's campaign."""
    assert isinstance(sizing.study, Campaign)
    return of_tasks(sizing, *_work(sizing.study, chains), estimates.smallest_crowd(sizing.study), tokens)


def of_tasks(sizing: Sizing, real: Tasks, accepted: float, smallest_crowd: int, tokens: int = 0) -> Likely:
    """Of these real tasks and all that comes with them. With a platform, all the work is taken to be done there."""
    study, done = sizing.study, _with_gold(sizing.study, real)
    roles = sizing.roles({kind: sum(tasks[kind] for tasks in done.values()) for kind in real})
    crowd = _crowd(sizing, roles, smallest_crowd) if any(real.values()) else _Crowd(0, [0] * len(roles))
    judging = [kind for kind in real if not KINDS[kind].written]
    done[Use.PROBATION] = dict.fromkeys(judging, crowd.newcomers[-1] * roles[-1].probation / len(judging))

    seconds = {use: sum(n * sizing.seconds[kind] for kind, n in tasks.items()) for use, tasks in done.items()}
    seconds[Use.GOLD] += sum(count * sizing.question_time(kind) for kind, count in real.items())
    practice = sum(n * (role.practice - timing.CONSENT) for n, role in zip(crowd.newcomers, roles, strict=True))
    seconds[Use.ONBOARDING] = practice + crowd.people * timing.CONSENT
    by_use = {use: round(sum(n * money.price(study, kind) for kind, n in tasks.items())) for use, tasks in done.items()}
    if crowd.sittings:
        shares = seconds | {"unused": max(crowd.sittings * crowd.length - sum(seconds.values()), 0)}
        for use, amount in spending.divide(crowd.sittings * sizing.recruiter.reward, shares).items():
            by_use[use] += amount
    by_use |= {"fees": money.with_fee(study, sum(by_use.values())) - sum(by_use.values()), "tokens": tokens}
    return Likely(by_use, round(accepted), crowd.people, round(sum(seconds.values()) / 3600, 2), crowd.sittings)


def _with_gold(study: Study, real: Tasks) -> dict[str, Tasks]:
    """The tasks of each use, by kind, but for probation."""
    done = {use: dict.fromkeys(real, 0.0) for use in spending.USES}
    for kind, count in real.items():
        writes = bool(KINDS[kind].written)
        redone = count * REDONE if study.uses_gold and not (writes and study.check_writers) else 0
        done[timing.use_of(kind)][kind], done["discarded"][kind] = count, redone
        done[Use.GOLD][kind] = 0 if writes else (count + redone) * study.gold_rate / (1 - study.gold_rate)
    return dict(done)


class _Crowd(NamedTuple):
    people: int
    newcomers: list[float]  # to each role
    sittings: int | None = None
    length: float = 0  # of a full sitting, in seconds


def _filled(sizing: Sizing, role: Role, newcomers: float) -> float:
    """A sitting that is measured in minutes lets its last task go over, by half of it on average."""
    count, tasks = sizing.sittings_of(role, newcomers), sum(role.tasks.values())
    return count if sizing.recruiter.tasks or not count else count * tasks / (tasks + count / 2)


def _crowd(sizing: Sizing, roles: list[Role], smallest: int) -> _Crowd:
    study, recruiter = sizing.study, sizing.recruiter
    if not recruiter.pk:
        people = max(study.crowd_size or 0, smallest)
        return _Crowd(people, [people] * len(roles))
    share = 1 - RETURNING * recruiter.repeat
    filled = [_filled(sizing, role, share) for role in roles]
    newcomers = [count * share for count in filled]
    held = sum(sizing.time_of(role.tasks) + n * role.onboarding for role, n in zip(roles, newcomers, strict=True))
    excluded = newcomers[-1] * study.uses_gold * EXCLUDED / (1 - EXCLUDED)
    sittings = max(round(sum(filled) + excluded + CUT_SHORT * smallest), smallest)
    people = min(max(round(sittings * share), smallest), sittings)
    newcomers[-1] = max(newcomers[-1] + excluded, min(smallest - 1, people))
    return _Crowd(people, newcomers, sittings, held / sum(filled) if any(filled) else 0)  # a sitting may have no limit
