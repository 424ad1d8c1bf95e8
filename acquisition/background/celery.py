"""The Celery application. Its one task carries no data, so a lost or repeated message does no harm."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from django.conf import settings


def _checking_certificates(url: str) -> str:
    """Left alone, Celery trusts any certificate. What the address itself asks for stands."""
    address = urlsplit(url)
    if address.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(address.query))
    if options["ssl_cert_reqs"] in ("required", "CERT_REQUIRED"):
        options.setdefault("ssl_check_hostname", "true")
    return address._replace(query=urlencode(options)).geturl()


app = Celery("retold", broker=_checking_certificates(settings.REDIS_URL) or None)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    # Or Celery closes the database's connection after each task, and the next one warms up under a study's lock.
    CELERY_DB_REUSE_MAX=10_000,
)
DRAIN = "retold.drain"


@app.task(name=DRAIN)
def drain() -> None:
    from acquisition.background import work  # the web processes only publish, and need none of it

    work.survive(lambda: work.drain(with_model=False))
