"""The map in docs/internals/architecture.md is that of the code."""

import re
import tomllib

from tests.promises.manual import ROOT

PAGE = (ROOT / "docs/internals/architecture.md").read_text()
ROWS = re.findall(r"^(?:\| (\d+) )?\| (`[^|]*/[^|]*`) \| (.*) \|$", PAGE, re.M)


def paths(text):
    return re.findall(r"`([a-z_][\w/-]*(?:/|\.py|\.js|\.css|\.html))`", text)


def test_each_path_exists():
    """In a row of the map it is relative to the row's folder, and elsewhere to the repository."""
    named, rest = [], PAGE
    for _, parts, holds in ROWS:
        named += [paths(parts)[0] + name for name in paths(holds)]
        rest = rest.replace(f"| {holds} |", "")
    named += [name for name in paths(rest) if "NAME" not in name]
    assert "acquisition/campaigns/rounds.py" in named
    assert not [name for name in named if not (ROOT / name).exists()]


def test_the_layers_are_those_of_the_import_contracts():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    enforced = {
        f"{container}/{part.strip('()')}": number
        for contract in contracts
        for container in contract.get("containers", [])
        for number, layer in enumerate(contract["layers"], 1)
        for part in layer.split(" | ")
    }
    shown = {re.sub(r"/$|\.py$", "", part): int(layer) for layer, parts, _ in ROWS if layer for part in paths(parts)}
    assert shown == enforced
