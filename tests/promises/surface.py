"""What programs can rely on, one line each: Python names with their arguments, commands' flags, and routes.

To freeze a release: `python -m tests.promises.surface > tests/promises/releases/COMMIT/surface.txt`.
"""

import ast
import inspect
import os
import re
from argparse import SUPPRESS
from importlib import import_module
from inspect import Parameter, Signature
from pathlib import Path

import django
from django.core.management import BaseCommand, get_commands, load_command_class

from tests.support import routes

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("acquisition", "hits", "scoring")
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def current():
    return [*_names(), *sorted(_flags()), *sorted(_routes())]


def breaks(frozen):
    """What is wrong today with each of these lines, if anything."""
    offered = {*_flags(), *_routes()}
    required = {line for line in offered if " requires " in line}
    commands = {line.split()[1] for line in frozen if line.startswith("command ")}
    yield from (f"{line}, which is new" for line in required - set(frozen) if line.split()[1] in commands)
    for line in frozen:
        if line.startswith("name "):
            if fault := _name_fault(line.removeprefix("name ")):
                yield f"{line}: {fault}"
        elif line not in offered and " requires " not in line:
            yield f"{line}: it is gone"


def _names():
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        if "migrations" in parts or any(part.startswith("_") for part in parts):
            continue
        module = import_module(".".join(parts))
        yield f"name {module.__name__}:"
        body = ast.parse(path.read_text("utf-8")).body
        yield from _members(module, body, f"{module.__name__}:", getattr(module, "__all__", ()))


def _members(owner, body, prefix, exported=()):
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    for name in sorted({*_defined(body), *exported}):
        if not name.startswith("_") and _has(owner, name):
            yield f"name {prefix}{name}{_signature(getattr(owner, name, None)) or ''}"
            if name in classes:
                yield from _members(getattr(owner, name), classes[name].body, f"{prefix}{name}.")


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (part.id for part in getattr(target, "elts", [target]) if isinstance(part, ast.Name))


def _has(owner, name):
    """A dataclass's fields and a serializer's are not attributes of the class."""
    tables = ("__dataclass_fields__", "_declared_fields", "declared_fields")
    return hasattr(owner, name) or any(name in getattr(owner, table, ()) for table in tables)


def _signature(value):
    """Without annotations, and with `...` for a default that is not a plain literal."""
    ours = str(getattr(value, "__module__", "")).startswith(PACKAGES)
    if not (ours and callable(value)) or (inspect.isclass(value) and not _has_own_constructor(value)):
        return None
    parameters = [
        parameter.replace(annotation=Parameter.empty, default=_plain(parameter.default))
        for parameter in inspect.signature(value).parameters.values()
    ]
    return Signature(parameters)


def _has_own_constructor(kind):
    own = (base for base in kind.__mro__ if base.__module__.startswith(PACKAGES))
    return hasattr(kind, "_fields") or any("__init__" in vars(base) for base in own)


def _plain(default):
    if isinstance(default, str):
        return str(default)
    return default if default is Parameter.empty or type(default) in (bool, int, float, type(None)) else ...


def _name_fault(line):
    module, path, arguments = re.fullmatch(r"([\w.]+):([\w.]*)(.*)", line).groups()
    try:
        value = import_module(module)
    except ImportError:
        return "the module is gone"
    for name in filter(None, path.split(".")):
        if not _has(value, name):
            return "it is gone"
        value = getattr(value, name, None)
    if not arguments:
        return None
    if not callable(value):
        return "it cannot be called"
    return call_fault(inspect.signature(eval(f"lambda {arguments[1:-1]}: None")), inspect.signature(value))


def call_fault(old, new):
    """Why some call that suited the old signature would fail, or mean something else, with the new."""
    was, now = list(old.parameters.values()), list(new.parameters.values())
    kept = set()
    for position, before in enumerate(was):
        if before.kind in VARIADIC:
            after = next((each for each in now if each.kind == before.kind), None)
        elif before.kind in POSITIONAL:
            after = now[position] if position < len(now) and now[position].kind in POSITIONAL else None
        else:
            after = new.parameters.get(before.name)
        by_name = before.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        if after is None or (by_name and (after.name != before.name or after.kind == Parameter.POSITIONAL_ONLY)):
            return f"{before.name} is gone or has moved"
        if before.default is not Parameter.empty and after.default is Parameter.empty:
            return f"{before.name} has lost its default"
        if before.default not in (Parameter.empty, ...) and after.default != before.default:
            return f"{before.name} has another default"
        kept.add(after.name)
    added = [each for each in now if each.name not in kept and each.kind not in VARIADIC]
    return next((f"{each.name} is new and required" for each in added if each.default is Parameter.empty), None)


def _flags():
    common = {action.dest for action in BaseCommand().create_parser("retold", "")._actions}
    for name in (name for name, app in get_commands().items() if app in PACKAGES):
        yield f"command {name}"
        actions = load_command_class(get_commands()[name], name).create_parser("retold", name)._actions
        places = [action for action in actions if not action.option_strings]
        for action in (action for action in actions if action.dest not in common and action.help != SUPPRESS):
            value = " with a value" if action.option_strings and action.nargs != 0 else ""
            for flag in action.option_strings or [f"argument {places.index(action) + 1}"]:
                yield f"command {name} takes {flag}{value}"
                yield from (f"command {name} takes {flag} {choice}" for choice in action.choices or ())
                if action.required and action.nargs != "*":
                    yield f"command {name} requires {flag}"


def _routes():
    return {f"route {method.upper()} " + re.sub(r"{\w+}", "*", path) for path, method in routes.walk()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    print("\n".join(current()))
