"""Settings. Everything that differs between installations comes from the environment."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from acquisition.config import service_urls
from acquisition.config.paths import data_dir, secret_key

PACKAGE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = data_dir()
SECRET_KEY = secret_key()
DEBUG = False

BASE_URL = (os.environ.get("RETOLD_BASE_URL") or "http://127.0.0.1:8000").rstrip("/")
_base = urlsplit(BASE_URL)
BASE_PATH = _base.path  # empty, or such as /lab/retold. The proxy passes it on, and every route lies under it
_is_plain = re.fullmatch(r"(/[\w~-][\w.~-]*)*", BASE_PATH, re.ASCII) and not {"?", "#"} & set(BASE_URL)
if _base.scheme not in ("http", "https") or not _base.hostname or not _is_plain:
    raise ImproperlyConfigured(
        f"RETOLD_BASE_URL is {BASE_URL!r}; it should look like https://retold.example.org or "
        "https://example.org/lab/retold, with only letters, digits and . _ ~ - between the slashes of a path"
    )
ALLOWED_HOSTS = [f"[{_base.hostname}]" if ":" in _base.hostname else _base.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [f"{_base.scheme}://{_base.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _base.scheme == "https"
if _base.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _base.netloc
    SECURE_REDIRECT_EXEMPT = ["^" + re.escape(f"{BASE_PATH}/healthz".lstrip("/")) + "$"]  # asked from behind the proxy
    SECURE_HSTS_SECONDS = 0 if BASE_PATH else 30 * 24 * 3600  # it binds the whole host
    # These ask for includeSubDomains and preload, which would bind other people's sites under the same name.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021", *["security.W004"] * bool(BASE_PATH)]
CSRF_FAILURE_VIEW = "acquisition.admin.posts.after_sign_in.csrf_failure"

DATABASES: dict[str, Any]
if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": {"CONN_MAX_AGE": 600} | service_urls.database(os.environ["DATABASE_URL"])}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "retold.sqlite3", "CONN_MAX_AGE": 600}
    }
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # SQLite ignores select_for_update: taking its write lock at BEGIN stands in for the pool's lock.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    # A server that vanishes without a word is noticed within a minute, and not after the system's two hours.
    _patience = {"connect_timeout": 5, "keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
    DATABASES["default"]["OPTIONS"] = _patience | DATABASES["default"].get("OPTIONS", {})
# Behind a pooler in transaction mode, the next transaction may run on another connection, so none may keep anything.
_prepared = os.environ.get("RETOLD_PREPARED_STATEMENTS") or "on"
if _prepared not in ("on", "off"):
    raise ImproperlyConfigured(f"RETOLD_PREPARED_STATEMENTS is {_prepared!r}; it should be on or off")
HITS_PREPARED_STATEMENTS = _prepared == "on"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = os.environ.get("REDIS_URL", "")

SENDS_MAIL = bool(os.environ.get("EMAIL_URL"))
if SENDS_MAIL:
    globals().update(service_urls.mail(os.environ["EMAIL_URL"], _base.hostname))
EMAIL_TIMEOUT = 15
PASSWORD_RESET_TIMEOUT = 2 * 3600
OUTBOUND_ALLOW = service_urls.allowed(os.environ.get("RETOLD_OUTBOUND_ALLOW", ""))

# `hits` does not import Celery, so it is handed this function by name.
HITS_WAKE = "acquisition.background.waking.wake"

INSTALLED_APPS = [
    "acquisition",
    "hits",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    *["acquisition.config.base_path.OwnCookies"] * bool(BASE_PATH),
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "acquisition.config.middleware.Guard",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "acquisition.config.middleware.Common",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "acquisition.config.urls"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# The wheel carries the checkout's `templates/` inside the package.
_packaged = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_packaged if _packaged.is_dir() else PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = f"{BASE_PATH}/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["acquisition.api.auth.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "acquisition.api.paging.Pages",
    "DEFAULT_SCHEMA_CLASS": "acquisition.api.schema.Schema",
    "UNICODE_JSON": False,  # an error may quote a lone surrogate, which UTF-8 cannot hold
    "EXCEPTION_HANDLER": "acquisition.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Retold",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": f"{BASE_PATH}/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

UNFOLD = {
    "SITE_TITLE": "Retold",
    "SITE_HEADER": "Retold",
    "SITE_SYMBOL": "account_tree",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}hits/icon.svg"}],
    "STYLES": [f"{STATIC_URL}acquisition/admin.css"],
    "SIDEBAR": {"navigation": "acquisition.admin.navigation.sidebar"},
    "COLORS": {
        "primary": {
            "50": "#eff6ff",
            "100": "#dbeafe",
            "200": "#bfdbfe",
            "300": "#93c5fd",
            "400": "#7db4fb",
            "500": "#60a5fa",
            "600": "#1d5bbf",
            "700": "#1a4d9f",
            "800": "#183f80",
            "900": "#163464",
            "950": "#102342",
        }
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "acquisition.config.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "acquisition": {"level": "INFO"},
        "hits": {"level": "INFO"},
        "httpx2": {"level": "WARNING"},  # it would log each webhook's whole address
        "gunicorn.error": {"handlers": ["stderr"], "propagate": False},
    },
}
