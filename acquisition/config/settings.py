"""Django settings."""

INSTALLED_APPS = ["acquisition"]
USE_TZ = True
