"""What to do when a test needs a program or an extra that is not installed."""

import importlib.util
import os

import pytest


def missing(what, hint):
    """Skip with the install hint. CI installs everything, so there the test fails."""
    message = f"{what} is not installed: {hint}"
    if os.environ.get("CI") == "true":
        pytest.fail(message)
    pytest.skip(message)


def need_module(name, extra):
    if importlib.util.find_spec(name) is None:
        missing(name, f'pip install ".[{extra}]"')
