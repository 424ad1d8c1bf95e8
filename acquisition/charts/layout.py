"""Where a chart's marks go. Places are percentages of the plot, so it stretches while its text keeps its size."""

import math
from collections.abc import Callable, Sequence
from itertools import count, groupby
from typing import Any

from acquisition.charts.series import Point, Series

# The light theme, which a downloaded image keeps. `charts.css` has the dark one.
COLOURS = ("#1d5bbf", "#b4530a", "#0f766e", "#8a3fc0", "#be185d", "#5b6b12")
GREY = "#6b7686"
LABEL_CHARACTERS = 44  # what fits under the plot on a phone
MOST_DOTS = 40


def ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that span zero and the values."""
    low, high = min([0, *values]), max([0, *values])
    rough = ((high - low) or 1) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
    if all(isinstance(value, int) for value in values):
        step = max(step, 1)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    return [round(number * step, 12) for number in range(first, max(last, first + 1) + 1)]


def labels(series: Sequence[Series]) -> list[Any]:
    return list(dict.fromkeys(point.x for one in series for point in one.points))


def plot(series: Sequence[Series], *, as_bars: bool, say: Callable[[Point], str]) -> dict[str, Any]:
    """What `charts/plot.svg` draws."""
    scale = ticks([value for one in series for point in one.points for value in point[1:] if value is not None])
    columns = labels(series)
    width = 100 / max(len(columns), 1)
    centres = {label: width * (number + 0.5) for number, label in enumerate(columns)}

    def down(value: float) -> float:
        return 100 * (scale[-1] - value) / (scale[-1] - scale[0])

    drawn, colours = [], count()
    bar = min(0.8 * width / max(len(series), 1), 14)
    for number, one in enumerate(series):
        shift = bar * (number - (len(series) - 1) / 2) if as_bars else 0
        marks = [
            None
            if point.y is None
            else _mark(point, point.y, centres[point.x] + shift, bar, down) | {"says": say(point)}
            for point in one.points
        ]
        runs = [[mark for mark in run if mark] for present, run in groupby(marks, bool) if present]
        tone = None if one.reference else next(colours) % len(COLOURS)
        drawn.append(
            {
                "name": one.name,
                "dashes": "2 4" if one.reference else "7 5" if one.dashed else "none",
                "tone": "grey" if tone is None else tone,
                "colour": GREY if tone is None else COLOURS[tone],
                "marks": [mark for mark in marks if mark],
                "lines": [_path(run, "y") for run in runs],
                "bands": [f"{_path(run, 'high')} {_path(run[::-1], 'low')}" for run in runs],
            }
        )
    every = math.ceil(len(columns) * (max(map(len, map(str, columns)), default=0) + 1) / LABEL_CHARACTERS)
    every = 1 if len(columns) <= 5 else every
    return {
        "as_bars": as_bars,
        "bar": round(bar, 3),
        "dot": 4 if len(columns) <= MOST_DOTS else 1.5,
        "series": drawn,
        "y_ticks": [(value, round(down(value), 3)) for value in scale],
        "x_ticks": [(label, round(centres[label], 3)) for label in columns[::every]],
    }


def _mark(point: Point, value: float, x: float, bar: float, down: Callable[[float], float]) -> dict[str, Any]:
    places = {
        "x": x,
        "y": down(value),
        "low": down(value if point.low is None else point.low),
        "high": down(value if point.high is None else point.high),
        "left": x - bar / 2,
        "top": down(max(value, 0)),
        "height": abs(down(value) - down(0)),
    }
    return {name: round(place, 3) for name, place in places.items()}


def _path(marks: Sequence[dict[str, Any]], height: str) -> str:
    return " ".join(f"{mark['x']},{mark[height]}" for mark in marks)
