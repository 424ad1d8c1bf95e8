import ast
import subprocess
import sys
from importlib import import_module

import pytest

from acquisition._aliases import MOVED
from tests.promises.surface import ROOT


def test_a_module_that_moved_whole_is_the_same_module():
    assert import_module("acquisition.rounds") is import_module("acquisition.campaigns.rounds")
    assert import_module("acquisition.rounds").__name__ == "acquisition.campaigns.rounds"


def test_a_script_of_the_first_release_runs_in_a_fresh_process():
    script = """
from acquisition.webanno import read_webanno
from acquisition.describing import describe_pairs
import django
django.setup()
import acquisition.tokens
from acquisition import campaign_gold, exports, studies
from acquisition.recruiting import *
from acquisition.exports import *
print(studies.launch.__module__, invite.__module__, download.__module__, acquisition.tokens.issue.__module__)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    homes = ["studies.lifecycle", "recruiting.ways_in", "downloads", "accounts.api_tokens"]
    assert done.stdout.split() == [f"acquisition.{home}" for home in homes], done.stderr


@pytest.mark.parametrize("module", ["studies", "exports", "api.serializers"])
def test_a_name_that_never_was_is_still_an_error(module):
    assert not hasattr(import_module(f"acquisition.{module}"), "never_was")


def test_the_projects_own_code_uses_no_old_name():
    """An alias would hide the import from the check of the layers."""
    folder = ROOT / "acquisition"
    packages = {path.parent.name for path in folder.glob("*/__init__.py")}
    old = {f"acquisition.{name}".replace(":", ".") for name in MOVED.keys() - packages}
    used = []
    for path in [*folder.rglob("*.py"), *(ROOT / "benchmarks").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                used += [(path.name, name) for a in node.names if (name := f"{node.module}.{a.name}") in old]
                used += [(path.name, node.module)] if node.module in old else []
    assert used == []
