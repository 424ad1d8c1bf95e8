import re

import pytest

from tests import slow
from tests.support.servers import ROOT

NAMES = [
    f"{file.relative_to(ROOT).as_posix()}::{name}"
    for file in (ROOT / "tests").rglob("test_*.py")
    for name in re.findall(r"(?m)^def (test_\w+)", file.read_text())
]


@pytest.mark.parametrize("table", [slow.SLOW, slow.KEPT], ids=["slow", "kept"])
def test_each_line_names_a_test(table):
    stale = [line for line in table if all(slow.place(name, [line.partition("[")[0]]) is None for name in NAMES)]
    assert not stale


def test_each_folder_has_a_quick_test():
    def folders(names):
        return {name.rpartition("/")[0] for name in names}

    kept = (f"tests/{line}" for line in slow.KEPT)
    assert folders(NAMES) == folders(name for name in NAMES if not slow.is_slow(name)) | folders(kept)
