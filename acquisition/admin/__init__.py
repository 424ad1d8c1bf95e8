"""The researcher's workbench: plain views inside the Unfold admin's frame. See `pages`."""

from acquisition.admin.accounts import users  # noqa: F401  (Django's admin imports this package to register models)
