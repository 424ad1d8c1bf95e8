"""The examples of Rasa's `nlu.yml` or `nlu.md`, each with its intent. Slot markup stays in the text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from acquisition.reading import limits
from acquisition.reading.decoding import Content
from acquisition.reading.errors import ReadError

_MAX_NODES = 200_000
_MAX_DEPTH = 50
_INTENT = re.compile(r"##\s*intent:(.+)", re.IGNORECASE)
_NO_DASH = "An example does not start with a dash. Add one, or join it to the line above."


def examples(content: Content, first: Sequence[str]) -> list[tuple[int, Any]]:
    """Empty, unless the file's name or its `first` lines show that it is Rasa's."""
    if content.suffix in (".yml", ".yaml") or "nlu:" in map(str.rstrip, first):
        return _from_yaml(content)
    return list(_from_markdown(content)) if any(map(_INTENT.match, first)) else []


def _from_markdown(content: Content) -> Iterator[tuple[int, Any]]:
    intent = None
    for number, line in enumerate(map(str.strip, content.lines()), 1):
        if line.startswith("##"):
            intent = _INTENT.match(line)
        elif intent and line.startswith(("-", "*", "+")):
            yield number, {"text": line[1:].strip(), "intent": intent[1].strip()}
        elif intent and line and not line.startswith("<!--"):
            raise ReadError(_NO_DASH, number)


def _from_yaml(content: Content) -> list[tuple[int, Any]]:
    limits.check(content.survey[0], limits.ROWS, "lines of YAML")
    text = "\n".join(content.lines())
    if bad := yaml.reader.Reader.NON_PRINTABLE.search(text):
        cause = f"There is a control character (U+{ord(bad[0]):04X}), which YAML does not allow. Remove it."
        raise ReadError(cause, text.count("\n", 0, bad.start()) + 1)
    try:
        _check(text)
        documents = list(yaml.compose_all(text, yaml.CBaseLoader))  # Nodes know their lines, and "no" stays a text.
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "it cannot be parsed")
        limits.check(_MAX_DEPTH + ("nesting depth" in str(cause)), _MAX_DEPTH, "levels of YAML")  # libyaml's own guard
        raise ReadError(f"The YAML is not valid ({cause}). Correct it.", mark and mark.line + 1) from error
    entries = [entry for document in documents for entry in _members(_field(document, "nlu"))]
    found = [
        (line, {"text": example, "intent": intent.value})
        for entry in entries
        if isinstance(intent := _field(entry, "intent"), yaml.ScalarNode)
        for line, example in _examples(_field(entry, "examples"))
    ]
    if not found:
        raise ReadError("The YAML has no intent with examples under “nlu”. Use Rasa's nlu.yml, or save it as JSON.")
    return found


def _check(text: str) -> None:
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.CBaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        line = event.start_mark.line + 1 if event.start_mark else 1
        limits.check(depth, _MAX_DEPTH, "levels of YAML", line)
        limits.check(count, _MAX_NODES, "YAML values", line)
        if isinstance(event, yaml.AliasEvent):  # A few of them can stand for billions of examples.
            raise ReadError("The YAML has an alias (*name), and none is allowed. Write its value out.", line)


def _field(node: Any, name: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((value for key, value in pairs if key.value == name), None)


def _members(node: Any) -> list[Any]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _examples(node: Any) -> Iterator[tuple[int, str]]:
    """A block of dash-led lines, or a list of texts that may have metadata."""
    if isinstance(node, yaml.ScalarNode):
        for line, example in enumerate(node.value.split("\n"), node.start_mark.line + 1 + (node.style == "|")):
            if example.strip() and not example.lstrip().startswith(("-", "#")):
                raise ReadError(_NO_DASH, line)
            if example.lstrip().startswith("-"):
                yield line, example.lstrip()[1:].strip()
    for member in _members(node):
        if not isinstance(text := _field(member, "text") or member, yaml.ScalarNode):
            raise ReadError("An example is not a text. Put it in quotes.", member.start_mark.line + 1)
        yield member.start_mark.line + 1, text.value
