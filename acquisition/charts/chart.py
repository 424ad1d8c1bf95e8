import base64
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import slugify

from acquisition import downloads
from acquisition.charts import layout
from acquisition.charts.series import Point, Series

CSV_COLUMNS = ("series", "x", "y", "low", "high")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LINE = 20  # pixels for a line of text in the image


@dataclass(frozen=True)
class Chart:
    """Labels along x are evenly spaced, in the order in which they first appear. The y axis includes zero."""

    title: str
    series: Sequence[Series]
    as_bars: bool
    x: str = ""  # the axes' names
    y: str = ""
    note: str = ""  # shown under the chart, in the image too
    percent: bool = False  # the values are shares
    height: int = 220  # of the plot, in pixels

    @property
    def html(self) -> SafeString:
        by_label = [{point.x: point for point in one.points} for one in self.series]
        table = [
            (label, [self._say(points.get(label, Point(label, None))) for points in by_label])
            for label in layout.labels(self.series)
        ]
        return render_to_string("charts/figure.html", self._context | {"table": table})

    @property
    def links(self) -> SafeString:
        """The two downloads, which `html` includes. They hold the files, so they match what is on the screen."""
        files = {"svg": _data_url("image/svg+xml", self.svg), "csv": _data_url("text/csv", self.csv)}
        name = slugify(self.title) or "chart"
        return render_to_string("charts/links.html", {"chart": self, "files": files, "name": name})

    @property
    def svg(self) -> bytes:
        """A standalone image, dark on white."""
        legend_end = 44 + _LINE * len(self.series)
        plot_top = legend_end + 44
        notes_top = plot_top + self.height + 72
        notes = [(line, notes_top + _LINE * number) for number, line in enumerate(textwrap.wrap(self.note, 105))]
        places = {
            "legend": [(one, 52 + _LINE * number) for number, one in enumerate(self._context["plot"]["series"])],
            "plot_top": plot_top,
            "notes": notes,
            "full_height": notes_top + _LINE * len(notes),
        }
        return _NOT_XML.sub("", render_to_string("charts/image.svg", self._context | places)).encode()

    @property
    def csv(self) -> bytes:
        rows = ({"series": one.name, **point._asdict()} for one in self.series for point in one.points)
        return b"".join(downloads.as_csv(rows, CSV_COLUMNS))

    @cached_property
    def _context(self) -> dict[str, Any]:
        plot = layout.plot(self.series, as_bars=self.as_bars, say=self._say)
        plot["y_ticks"] = [(self._tick(value), place) for value, place in plot["y_ticks"]]
        return {"chart": self, "plot": plot}

    def _tick(self, value: float) -> str:
        if self.percent:
            return f"{value * 100:g}%"
        size, suffix = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e3 else (1, "")
        return f"{value / size:g}{suffix}"

    def _number(self, value: float) -> str:
        return f"{value:.1%}" if self.percent else f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"

    def _say(self, point: Point) -> str:
        if point.y is None:
            return "–"
        if point.low is None or point.high is None:
            return self._number(point.y)
        return f"{self._number(point.y)} ({self._number(point.low)} to {self._number(point.high)})"


def lines(title: str, series: Sequence[Series], **options: Any) -> Chart:
    """A line for each series, with a band for its intervals. The options are `Chart`'s fields."""
    return Chart(title, series, as_bars=False, **options)


def bars(title: str, series: Sequence[Series], **options: Any) -> Chart:
    """A group of bars at each label, with whiskers for intervals."""
    return Chart(title, series, as_bars=True, **options)


def histogram(title: str, counts: Iterable[tuple[str | int | float, float]], *, y: str, **options: Any) -> Chart:
    """One series of bars from (bin, count) pairs. `y` says what is counted."""
    return bars(title, [Series(y, [Point(*pair) for pair in counts])], y=y, **options)


def _data_url(content_type: str, content: bytes) -> str:
    return f"data:{content_type};base64,{base64.b64encode(content).decode()}"
