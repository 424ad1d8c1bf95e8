import gzip
import io
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from acquisition import backup
from acquisition.accounts import api_tokens
from acquisition.backup import file_format, hold, saving
from acquisition.models import Errand
from hits.db import sealing
from hits.errors import Refused
from hits.models import Pool, Recruiter
from hits.recruiting.prolific import account
from hits.recruiting.prolific.client import ProlificError
from tests.support.campaigns import Person, make_campaign, researcher

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    left_out = {*file_format.LEFT_OUT, "hits_restore"}  # a restore adds these rows
    models = (m for m in apps.get_models(include_auto_created=True) if m._meta.db_table not in left_out)
    return {
        model: [
            [bytes(value) if isinstance(value, memoryview) else value for value in row]
            for row in model._base_manager.order_by("pk").values_list()
        ]
        for model in models
    }


def saved():
    file = io.BytesIO()
    backup.save(file)
    return file.getvalue()


def empty():
    call_command("flush", interactive=False)


def edited(content, old, new):
    text = gzip.decompress(content)
    assert old in text
    return gzip.compress(text.replace(old, new, 1))


def test_every_row_of_every_model_comes_back_exactly(tmp_path):
    campaign = make_campaign(2, preset="pilot", fee="0.3333", prices={"paraphrase": 5000})
    Person(campaign).do(text='A "bridge" \\ 😀 جسر %s from 1850 still carries traffic.')
    Errand.objects.create(user=researcher(), upload=bytes(range(256)), arguments={"a": [0.1, None]}, result="text")
    before = everything()
    call_command("backup", tmp_path / "file")
    empty()
    call_command("restore", tmp_path / "file")
    assert everything() == before
    assert make_campaign(slug="next", preset="pilot").pk > campaign.pk
    assert (tmp_path / "file").stat().st_mode & 0o077 == 0


def test_a_backup_shows_one_moment_and_makes_no_worker_wait(monkeypatch):
    person = Person(make_campaign(preset="pilot"))
    before, lines = everything(), saving._lines

    def answer():
        person.do(text="Since 1850 a stone bridge has carried traffic into the town.")
        connection.close()

    def interrupted():
        for number, line in enumerate(lines()):
            if number == 1:
                with ThreadPoolExecutor() as other_connection:
                    other_connection.submit(answer).result()
            yield line

    monkeypatch.setattr(saving, "_lines", interrupted)
    content = saved()
    assert everything() != before
    empty()
    backup.restore(io.BytesIO(content))
    assert everything() == before


def test_a_backup_holds_no_key_token_or_session(client, settings, tmp_path, capsys):
    token = api_tokens.issue(researcher())
    client.force_login(researcher())
    Recruiter.objects.create(pool=make_campaign(preset="pilot"), sealed_token=sealing.seal("prolific-secret"))
    (tmp_path / "file").write_bytes(content := saved())
    for secret in (settings.SECRET_KEY, token, client.session.session_key, "prolific-secret"):
        assert secret.encode() not in gzip.decompress(content)
    empty()
    settings.SECRET_KEY = "another"
    call_command("restore", tmp_path / "file")
    assert "another secret key" in capsys.readouterr().out
    assert api_tokens.owner(token)
    with pytest.raises(ProlificError, match="secret key has changed"):
        account.client(Recruiter.objects.get(), confirming_restore=True)


def test_restore_refuses_an_installation_that_has_anything():
    content = saved()
    researcher()
    with pytest.raises(Refused, match="not empty.*auth_user"):
        backup.restore(io.BytesIO(content))
    assert User.objects.exists()


def test_a_cut_or_altered_file_restores_nothing():
    make_campaign(preset="pilot")
    content = saved()
    empty()

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.integers(10, len(content) - 1), st.booleans())  # gzip's first ten bytes hold no data
    def check(place, cut):
        rest = b"" if cut else bytes([content[place] ^ 0xFF]) + content[place + 1 :]
        with suppress(OSError, EOFError, zlib.error):  # a changed back-reference can lead to equal bytes
            assume(gzip.decompress(content[:place] + rest) != gzip.decompress(content))
        with pytest.raises(Refused, match="damaged"):
            backup.restore(io.BytesIO(content[:place] + rest))

    check()
    assert not User.objects.exists()


def test_a_file_that_does_not_fit_restores_nothing():
    make_campaign(preset="pilot")
    content = saved()
    empty()
    before = everything()
    for old, new, complaint in [
        (b'"version":1', b'"version":2', "later release"),
        (b'["hits","0001_initial"]', b'["hits","9999_future"]', "hits.9999_future is from a later release"),
        (b'{"rows":', b'{"rows":1', "missing"),
        (b'"next_ticket"', b'"ticket"', "hits_pool has other columns"),
    ]:
        with pytest.raises(Refused, match=complaint):
            backup.restore(io.BytesIO(edited(content, old, new)))
        assert everything() == before


def test_a_backup_of_an_earlier_schema_is_migrated_after_loading():
    User.objects.create_superuser("ada")
    try:
        call_command("migrate", "admin", "zero", verbosity=0)
        content = saved()
    finally:
        call_command("migrate", verbosity=0)
    assert ["admin", "0001_initial"] not in json.loads(gzip.decompress(content).split(b"\n")[0])["migrations"]
    empty()
    backup.restore(io.BytesIO(content))
    assert User.objects.get().username == "ada"
    assert "django_admin_log" in connection.introspection.table_names()


def test_a_restore_that_is_cut_short_while_migrating_leaves_no_study_without_its_hold(monkeypatch):
    make_campaign(preset="pilot")
    try:
        call_command("migrate", "admin", "zero", verbosity=0)
        content = saved()
    finally:
        call_command("migrate", verbosity=0)
    empty()

    def interrupted(made_at):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(hold, "hold", interrupted)
        backup.restore(io.BytesIO(content))
    assert not Pool.objects.exists()
    backup.restore(io.BytesIO(content))
    assert Pool.objects.get().restore


def test_backup_replaces_only_a_backup_and_only_with_a_whole_one(tmp_path, monkeypatch):
    (tmp_path / "thesis").write_text("Chapter 1")
    with pytest.raises(CommandError, match="not a backup"):
        call_command("backup", tmp_path / "thesis")
    with pytest.raises(CommandError, match="not a Retold backup"):
        call_command("restore", tmp_path / "thesis")
    with pytest.raises(CommandError, match="Cannot write.*No such file"):
        call_command("backup", tmp_path / "absent" / "file")
    for _ in range(2):
        call_command("backup", tmp_path / "file")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(saving, "_lines", lambda: 1 / 0)
    with suppress(ZeroDivisionError):
        call_command("backup", tmp_path / "file")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
