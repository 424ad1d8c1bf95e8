"""A topic's share of the rewards for sittings, which the budget must have to spare before the topic starts."""

import copy
import math
from collections.abc import Callable

from django.core.exceptions import ValidationError

from acquisition.models import Study
from hits import money, rows
from hits.models import Pool, Recruiter

TASKS_A_MINUTE = 2  # assumed, for a sitting that is measured in minutes


def real_tasks(study: Pool, recruiter: Recruiter) -> float:
    """The tasks that are not probation in a newcomer's sitting."""
    tasks = min(recruiter.tasks or math.inf, (recruiter.minutes or math.inf) * TASKS_A_MINUTE)
    return max(tasks - study.gold_min_seen, 1)


def reprice(study: Study, recruiter: Recruiter, topic_cost: Callable[[Study], int]) -> None:
    if recruiter.tasks and recruiter.tasks <= study.gold_min_seen:
        message = f"Probation would fill the platform's sittings of {recruiter.tasks} tasks. Lengthen them first."
        raise ValidationError({"gold_min_seen": message})
    counting = copy.copy(study)  # at a price of 1 a task, the cost of a topic is its number of tasks
    counting.prices, counting.fee = dict.fromkeys(study.kinds, money.UNIT), 0
    tasks = topic_cost(counting) / money.UNIT
    share = recruiter.reward * tasks / real_tasks(study, recruiter) if recruiter.enabled else 0
    study.topic_reward = min(math.ceil(share), money.LARGEST)
    rows.update(study, "topic_reward")
