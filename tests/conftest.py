import gc
import os
import random
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests import slow

pytest_plugins = ["tests.support.fixtures"]

# Playwright's sync API leaves an event loop running, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws constants from the modules imported so far, so its examples would depend on the tests' order.
# It has no public setting for that, which is why pyproject.toml pins it.
providers.is_local_module_file = lambda path: False

ROOT = Path(__file__).resolve().parent.parent


def pytest_configure():
    for name in ("DATABASE_URL", "REDIS_URL"):
        if os.environ.get(name):
            raise pytest.UsageError(f"Unset {name}: the tests start servers of their own.")
    if os.environ.get("RETOLD_TEST_DATABASE", "sqlite") not in ("sqlite", "postgres"):
        raise pytest.UsageError("RETOLD_TEST_DATABASE must be sqlite or postgres.")
    gc.set_threshold(20_000)  # as in the `retold` command
    # A terminated run still tears its servers down.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public corpora, which are not ours to redistribute."""
    folder = Path(os.environ.get("RETOLD_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public data in {folder}: point RETOLD_TEST_DATA at it")
    return folder


@pytest.fixture(autouse=True)
def _seeded_gold(monkeypatch):
    """In the tests' own process, people are dealt the same gold on every run."""
    chance = random.Random(0)
    monkeypatch.setattr("hits.trust.gold.random", SimpleNamespace(Random=random.Random, SystemRandom=lambda: chance))


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Mark the slow tests before `-m` chooses, and put the longest first after pytest-django has sorted them."""
    places = {item: slow.place(item.nodeid, slow.SLOW) for item in items}
    for item in items:
        if slow.is_slow(item.nodeid):
            item.add_marker("slow")
        if slow.place(item.nodeid, slow.WITH_LARGE_LIBRARIES) is not None:
            item.add_marker(pytest.mark.xdist_group("libraries"))
    yield
    items.sort(key=lambda item: len(slow.SLOW) if places[item] is None else places[item])


def pytest_collection_finish():
    gc.freeze()  # or every collection of garbage would go through all the libraries that the tests import
