"""Rendering a page once, and after that only its parts that change. See Stencils in docs/internals/architecture.md."""

import secrets
from typing import Any

from django.template import Context, Node, NodeList
from django.template.loader import get_template

_HOLES = "holes"  # in the context while a stencil is cut: the list that collects its live parts
_MARK = secrets.token_hex(16)  # stands for a live part. No researcher's text can hold it


class Live(Node):
    """`{% live %}...{% endlive %}`. It sees the page's context, but no name set by `with`, `for` or `include`."""

    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: Context) -> str:
        if _HOLES not in context:
            return self.nodelist.render(context)
        context[_HOLES].append(self.nodelist)
        return _MARK


class Stencil:
    """A template with all but its live parts rendered. Those parts alone can show anything that is not in `fixed`."""

    def __init__(self, name: str, fixed: dict[str, Any]) -> None:
        self._template = get_template(name).template  # type: ignore[attr-defined]
        holes: list[NodeList] = []
        self._start, *after = self._template.render(Context(fixed | {_HOLES: holes})).split(_MARK)
        self._rest = list(zip(holes, after, strict=True))

    def render(self, values: dict[str, Any]) -> str:
        context = Context(values)
        with context.bind_template(self._template):
            return self._start + "".join([hole.render(context) + text for hole, text in self._rest])
