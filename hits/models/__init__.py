from hits.models.hit import Assignment, Change, Hit
from hits.models.pool import Pool, Wording
from hits.models.worker import Worker

__all__ = ["Assignment", "Change", "Hit", "Pool", "Wording", "Worker"]
