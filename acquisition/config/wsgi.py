import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from acquisition.config import garbage

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "acquisition.config.settings")
application = get_wsgi_application()
# This imports every view before gunicorn forks, so its processes share that memory and no first request waits for it.
reverse("home")
if settings.REDIS_URL:  # or each process would import them while it serves the first answers
    import_module("acquisition.background.celery")
    import_module("kombu.transport.redis")
garbage.collect_less()
