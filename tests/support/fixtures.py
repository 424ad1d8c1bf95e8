"""Fixtures for real servers, a real browser and the choice of test database."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from django.conf import settings
from django.db import connections
from environ import Env

from tests.support import needs
from tests.support.browsing import QUIET_CHROMIUM, watch
from tests.support.prolific import StandIn
from tests.support.servers import MissingProgram, Pooler, Postgres, Redis, Site, fill


def _installed(server_class, *args):
    try:
        return server_class(*args)
    except MissingProgram as error:
        needs.missing(error.program, error.hint)


@pytest.fixture(scope="session")
def postgres():
    """Shared by the session. A test that kills PostgreSQL starts its own."""
    with _installed(Postgres) as server:
        yield server


@pytest.fixture
def pooler(postgres):
    with _installed(Pooler, postgres) as server:
        yield server


@pytest.fixture
def redis_server():
    with _installed(Redis) as server:
        yield server


@pytest.fixture
def prolific_server():
    with StandIn() as server:
        yield server


@contextmanager
def _logged(site):
    with site:
        yield site
        print(site.log()[-20_000:])  # pytest shows this when the test fails.


@pytest.fixture
def site(tmp_path):
    """The one-command site, on SQLite."""
    with _logged(Site(tmp_path / "site")) as running:
        yield running


@pytest.fixture
def celery_site(tmp_path, postgres, redis_server):
    """The site on PostgreSQL, with Redis and a Celery worker."""
    with _logged(Site(tmp_path / "celery-site", postgres.create_database(), redis_server.url)) as running:
        yield running


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, tmp_path_factory):
    """Each pytest process gets a SQLite file or, with RETOLD_TEST_DATABASE=postgres, a cluster."""
    database, folder, url = settings.DATABASES["default"], tmp_path_factory.mktemp("database"), None
    if os.environ.get("RETOLD_TEST_DATABASE") == "postgres":
        url = request.getfixturevalue("postgres").create_database()
        database.update({"OPTIONS": {}, **Env.db_url_config(url)})
    else:
        # A file, because a database in memory has no WAL and locks differently between threads.
        database["NAME"] = str(folder / "retold.sqlite3")
        database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    fill(url, folder)
    connections["default"] = connections.create_connection("default")
    yield
    connections.close_all()


@pytest.fixture(scope="session")
def launch_chromium():
    """Starts each program once."""
    needs.need_module("playwright", "test")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # as patient as Playwright's actions
    with sync_playwright() as playwright, ExitStack() as started:
        yield cache(
            lambda program: started.enter_context(
                playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
            )
        )


@pytest.fixture
def browser(launch_chromium, request):
    """Chromium's headless shell, if it is installed, which opens a page in less than half the time.

    The tests of every page get the whole browser, which fetches icons too and so has more to complain of.
    """
    names = ["chromium", "chromium-browser", "google-chrome"]
    if not request.path.name.startswith("test_every_page"):
        names.insert(0, "chromium-headless-shell")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        needs.missing("Chromium", "apt-get install chromium")
    return launch_chromium(program)


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own; options such as `viewport` go to `browser.new_context`.

    The test fails if any such page has a JavaScript error or breaks its content security policy.
    """
    contexts, problems = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        watch(contexts[-1], problems)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not problems, "The browser reported:\n" + "\n".join(problems)


@pytest.fixture
def page(new_page):
    return new_page()
