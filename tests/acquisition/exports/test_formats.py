"""REST, the command and the Corpus tab all follow the one table."""

import re

import pytest
from django.core.management import CommandError, call_command

from acquisition.release.formats import FORMATS
from tests.acquisition.release.releases import worked_campaign
from tests.acquisition.setup.helpers import API
from tests.support.campaigns import api_client, make_campaign
from tests.support.researchers import signed_in

TAB = "/admin/campaigns/study/corpus/"
OTHER_NAMES = {
    **{"out": "corpus.jsonl", "Out.CSV": "corpus.csv", "train.yaml": "nlu.yml", "v2.zip": "release.zip"},
    **{"study-benchmark.jsonl": "benchmark.jsonl", "benchmark-corpus.jsonl": "corpus.jsonl"},
}


def test_every_way_in_gives_the_same_file(transactional_db, tmp_path):
    worked_campaign(1)
    files, admin = {}, signed_in()
    for name, chosen in FORMATS.items():
        by_rest, by_tab = api_client().get(f"{API}{name}?include=all"), admin.get(f"{TAB}{name}?include=all")
        assert by_rest["Content-Type"] == by_tab["Content-Type"] == chosen.media_type
        assert by_rest["Content-Disposition"] == f'attachment; filename="study-{name}"'
        files[name] = b"".join(by_rest.streaming_content)
        call_command("export", "study", output=tmp_path / "any", format=chosen.short, include="all")
        assert b"".join(by_tab.streaming_content) == (tmp_path / "any").read_bytes() == files[name]
    assert len(set(files.values())) == len(FORMATS)
    for output, name in ({name: name for name in FORMATS} | OTHER_NAMES).items():
        call_command("export", "study", output=tmp_path / output, include="all")
        assert (tmp_path / output).read_bytes() == files[name], output


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("votes.csv", "votes.jsonl"),
        ("benchmark.json", "benchmark.jsonl"),
        ("a-campaign.json", "Set-up"),
        ("a.csv.gz", ".csv"),
    ],
)
def test_a_name_that_promises_something_else_is_refused(db, tmp_path, name, remedy):
    make_campaign()
    with pytest.raises(CommandError, match=remedy):
        call_command("export", "study", output=tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("material", "own"),
    [("sentences", []), ("utterances", ["nlu.yml", "corpus.conll"]), ("questions", ["benchmark.jsonl"])],
)
def test_the_tab_offers_the_files_that_apply(db, material, own):
    make_campaign(material=material, launch=False)
    offered = re.findall(rf'href="{TAB}([\w.]+)"', signed_in().get(TAB).text)
    assert [name for name in offered if name in ("nlu.yml", "corpus.conll", "benchmark.jsonl")] == own
    assert offered[0] == "release.zip" and {"corpus.jsonl", "corpus.csv", "corpus.parquet", "votes.jsonl"} < {*offered}
