import pytest
from django.core.management import CommandError, call_command

from acquisition.exports.formats import Format
from tests.support.campaigns import make_campaign


def test_the_old_file_stays_until_the_new_one_is_whole(db, tmp_path, monkeypatch):
    def failing(*args, **options):
        yield b"half"
        raise OSError(28, "No space left on device")

    make_campaign()
    path, link = tmp_path / "corpus.csv", tmp_path / "latest.csv"
    path.write_text("old")
    path.chmod(0o600)
    link.symlink_to(path)
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="No space"):
        patch.setattr(Format, "write", failing)
        call_command("export", "study", output=link)
    assert path.read_text() == "old" and set(tmp_path.iterdir()) == {path, link}
    call_command("export", "study", output=link)
    assert "paraphrase" in path.read_text() and link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
