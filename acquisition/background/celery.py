"""The Celery application. Its one task carries no data, so a lost or repeated message does no harm."""

from celery import Celery
from django.conf import settings

app = Celery("retold", broker=settings.REDIS_URL or None)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
)
DRAIN = "retold.drain"


@app.task(name=DRAIN)
def drain() -> None:
    from acquisition.background import work  # the web processes only publish, and need none of it

    work.survive(work.drain)
