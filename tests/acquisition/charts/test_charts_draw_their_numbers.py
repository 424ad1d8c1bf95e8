import base64
import csv
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from acquisition import charts
from acquisition.charts import Point, Series
from acquisition.charts.layout import ticks

RISING = Series("PINC", [Point(1, 0.2, 0.1, 0.3), Point(2, 0.5, 0.4, 0.6), Point(3, 1.0)])


def drawn(chart, tag):
    return ElementTree.fromstring(chart.svg).findall(f".//{{*}}{tag}")


def share(element, name):
    return float(element.get(name).rstrip("%")) / 100


def test_dots_and_bands_lie_at_their_values():
    chart = charts.lines("Divergence", [RISING])
    assert [1 - share(dot, "cy") for dot in drawn(chart, "circle")] == pytest.approx([0.2, 0.5, 1.0])
    [band] = drawn(chart, "polygon")
    assert [100 - float(corner.split(",")[1]) for corner in band.get("points").split()] == [30, 60, 100, 100, 40, 10]


def test_a_missing_value_breaks_the_line():
    chart = charts.lines("Gap", [Series("a", [Point(1, 1), Point(2, 2), Point(3, None), Point(4, 1)])])
    assert [len(line.get("points").split()) for line in drawn(chart, "polyline")] == [2, 1]


def test_bars_of_several_series_stand_side_by_side_on_zero():
    chart = charts.bars("Counts", [Series("a", [Point("x", 8)]), Series("b", [Point("x", -2)])])
    _background, up, down = drawn(chart, "rect")
    assert share(up, "height") == pytest.approx(4 * share(down, "height"))
    assert share(up, "y") + share(up, "height") == pytest.approx(share(down, "y"))
    assert share(up, "x") + share(up, "width") == pytest.approx(share(down, "x"))


@given(st.lists(st.integers(-(10**9), 10**9) | st.floats(-1e6, 1e6).map(lambda value: round(value, 6))))
def test_a_few_ticks_span_zero_and_every_value(values):
    scale = ticks(values)
    assert 2 <= len(set(scale)) == len(scale) <= 8
    assert 0 in scale
    assert all(scale[0] - 1e-9 * abs(value) <= value <= scale[-1] + 1e-9 * abs(value) for value in values)


def test_the_links_hold_the_image_and_the_exact_data():
    chart = charts.lines("Divergence by round", [RISING])
    files = {name: base64.b64decode(data) for name, data in re.findall(r'download="(.+?)".+?base64,(.+?)"', chart.html)}
    assert files["divergence-by-round.svg"] == chart.svg
    rows = list(csv.reader(io.StringIO(files["divergence-by-round.csv"].decode("utf-8-sig"))))
    assert rows[:2] == [["series", "x", "y", "low", "high"], ["PINC", "1", "0.2", "0.1", "0.3"]]


def test_names_stay_text_in_the_page_the_image_and_the_spreadsheet():
    name = '=1+1<script>"&'
    chart = charts.bars(name, [Series(name, [Point(name, 1)]), Series("\x01", [])], x=name, y=name, note=name)
    assert "<script" not in chart.html
    assert name in [text.text for text in drawn(chart, "text")]
    assert list(csv.reader(io.StringIO(chart.csv.decode())))[1][:2] == ["'" + name] * 2


def test_a_chart_without_data_still_draws():
    assert "Nothing" in charts.histogram("Nothing", [], y="Pairs").html
