"""What one chain or pair costs when a platform pays by the sitting, and not by the task.

If a sitting pays 2.00 for 20 real tasks and a chain takes 30, the chain costs 3.00. It starts only if the budget has
that much to spare.
"""

import copy
import math
from collections.abc import Callable

from django.core.exceptions import ValidationError

from acquisition.models import Study
from acquisition.studies.sitting_sizes import Sizing
from hits.db.locking import needs_lock
from hits.models import Recruiter
from hits.pay import money


@needs_lock
def reprice(study: Study, recruiter: Recruiter, topic_cost: Callable[[Study], int]) -> None:
    if recruiter.tasks and recruiter.tasks <= study.gold_min_seen:
        message = f"Probation would fill the platform's sessions of {recruiter.tasks} tasks. Lengthen them first."
        raise ValidationError({"gold_min_seen": message})
    needed = Sizing(study, recruiter).sittings(_topic_tasks(study, topic_cost))
    share = recruiter.reward * needed if recruiter.enabled else 0
    study.topic_reward = min(math.ceil(share), money.LARGEST)
    study.save(update_fields=["topic_reward"])


def _topic_tasks(study: Study, topic_cost: Callable[[Study], int]) -> dict[str, float]:
    counting, tasks = copy.copy(study), {}
    for kind in study.kinds:  # if only this kind has a price, of 1, then a topic's cost is the number of such tasks
        counting.prices, counting.fee = {kind: money.UNIT}, 0
        tasks[kind] = topic_cost(counting) / money.UNIT
    return tasks
