"""What one chain or pair costs when a platform pays by the sitting, and not by the task.

If a sitting pays 2.00 for 20 real tasks and a chain takes 30, the chain costs 3.00. It starts only if the budget has
that much to spare.
"""

import copy
import math
from collections.abc import Callable

from django.core.exceptions import ValidationError

from acquisition.models import Study
from hits import money
from hits.locking import needs_lock
from hits.models import Pool, Recruiter

TASKS_A_MINUTE = 2  # assumed, for a sitting that is measured in minutes


def real_tasks(study: Pool, recruiter: Recruiter) -> float:
    """The tasks that are not probation in a newcomer's sitting."""
    tasks = min(recruiter.tasks or math.inf, (recruiter.minutes or math.inf) * TASKS_A_MINUTE)
    return max(tasks - study.gold_min_seen, 1)


@needs_lock
def reprice(study: Study, recruiter: Recruiter, topic_cost: Callable[[Study], int]) -> None:
    if recruiter.tasks and recruiter.tasks <= study.gold_min_seen:
        message = f"Probation would fill the platform's sittings of {recruiter.tasks} tasks. Lengthen them first."
        raise ValidationError({"gold_min_seen": message})
    counting = copy.copy(study)  # at a price of 1 a task, the cost of a topic is its number of tasks
    counting.prices, counting.fee = dict.fromkeys(study.kinds, money.UNIT), 0
    tasks = topic_cost(counting) / money.UNIT
    share = recruiter.reward * tasks / real_tasks(study, recruiter) if recruiter.enabled else 0
    study.topic_reward = min(math.ceil(share), money.LARGEST)
    study.save(update_fields=["topic_reward"])
