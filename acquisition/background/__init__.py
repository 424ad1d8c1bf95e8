"""Background work. The database holds what is pending; Celery, or `retold serve` without it, does it."""
