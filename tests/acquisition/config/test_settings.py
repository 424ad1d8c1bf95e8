import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from acquisition.config import service_urls


@pytest.mark.parametrize(
    ("url", "values"),
    [
        (
            "postgresql://retold:p%40s+s@db.example.org:5433/retold?sslmode=require",
            {"PASSWORD": "p@s+s", "HOST": "db.example.org", "PORT": 5433, "OPTIONS": {"sslmode": "require"}},
        ),
        ("postgres://u:123@[::1]/456", {"USER": "u", "PASSWORD": "123", "HOST": "::1", "NAME": "456"}),
        ("postgresql:///retold", {"ENGINE": "django.db.backends.postgresql", "HOST": "", "NAME": "retold"}),
        ("postgresql://%2Fvar%2Frun%2FPg/retold", {"HOST": "/var/run/Pg", "NAME": "retold"}),
        ("sqlite:////data/a+b%20c.db", {"ENGINE": "django.db.backends.sqlite3", "NAME": "/data/a+b c.db"}),
    ],
)
def test_each_form_of_database_url(url, values):
    found = service_urls.database(url)
    assert {name: found[name] for name in values} == values


@pytest.mark.parametrize("url", ["retold", "mysql://u:hunter2@db/n", "postgresql://u:hunter2/x@db/n"])
def test_a_bad_database_url_is_refused_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="should look like") as raised:
        service_urls.database(url)
    assert "hunter2" not in f"{raised.value} {raised.value.__context__}"


def test_https_binds_only_the_sites_own_host(db, monkeypatch, settings):
    monkeypatch.setenv("RETOLD_BASE_URL", "https://retold.example.org")
    for name, value in runpy.run_path(service_urls.__file__.replace("service_urls", "settings")).items():
        if name.startswith("SECURE_"):
            setattr(settings, name, value)
    answer = Client().get("/admin/login/", headers={"X-Forwarded-Proto": "https"})
    assert answer["Strict-Transport-Security"] == "max-age=2592000"
