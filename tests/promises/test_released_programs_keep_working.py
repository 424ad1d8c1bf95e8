import inspect
from pathlib import Path

import pytest

from tests.promises import surface

FROZEN = sorted(Path(__file__).parent.glob("releases/*/surface.txt"))


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.parent.name)
def test_every_released_name_flag_and_route_is_still_there(path):
    lines = path.read_text("utf-8").splitlines()
    assert sum("(" in line for line in lines) > 800
    assert list(surface.breaks(lines)) == []


@pytest.mark.parametrize(
    "line, fault",
    [
        ("name scoring.gone:", "the module is gone"),
        ("name scoring:gone()", "it is gone"),
        ("name hits.board:Topic.gone", "it is gone"),
        ("name hits.money:to_text(amount)", "amount is gone or has moved"),
        ("name hits.money:UNIT()", "it cannot be called"),
        ("command export takes --gone", "it is gone"),
        ("route DELETE /api/v1/campaigns/", "it is gone"),
    ],
)
def test_a_line_that_no_longer_holds_is_named(line, fault):
    assert f"{line}: {fault}" in surface.breaks([line])


def test_a_new_required_argument_of_a_command_is_a_break():
    assert list(surface.breaks(["command token"])) == ["command token requires argument 1, which is new"]


@pytest.mark.parametrize(
    "old, new, compatible",
    [
        (lambda a, b=1: 0, lambda a, b=1, c=2, *, d=3: 0, True),
        (lambda a, /: 0, lambda renamed: 0, True),
        (lambda *, a: 0, lambda a=1: 0, True),
        (lambda a, b: 0, lambda b, a: 0, False),
        (lambda a: 0, lambda *, a: 0, False),
        (lambda a: 0, lambda a, /: 0, False),
        (lambda a: 0, lambda a, *, b: 0, False),
        (lambda a=1: 0, lambda a: 0, False),
        (lambda a=1: 0, lambda a=2: 0, False),
        (lambda a, **more: 0, lambda a: 0, False),
    ],
)
def test_a_signature_may_only_grow(old, new, compatible):
    assert (surface.call_fault(inspect.signature(old), inspect.signature(new)) is None) == compatible
