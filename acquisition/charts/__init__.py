"""Small charts as SVG, with no script.

    chart = charts.lines("Divergence", [Series("PINC", [Point(1, 0.16, 0.14, 0.18), ...])], x="Round", y="PINC")

In a template, `{{ chart.html }}` is the whole figure: title, legend, a drawing that follows the theme and the
page's width, a table of the numbers, and links that download `chart.svg` and `chart.csv`. It needs no route.
"""

from acquisition.charts.chart import Chart, bars, histogram, lines
from acquisition.charts.series import Point, Series

__all__ = ["Chart", "Point", "Series", "bars", "histogram", "lines"]
