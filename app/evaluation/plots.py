"""Plots as SVG elements, which take their colours from the page."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, Self
from xml.etree.ElementTree import Element, SubElement

from models_core.evaluation.intervals import Interval

_WIDTH, _MARGIN, _LINE = 640, 24, 24
_TICKS = 5


class _Axis(NamedTuple):
    """Shares, shown in percent. It always takes in zero."""

    ticks: list[float]
    start: float  # the place of the first tick
    end: float

    @classmethod
    def covering(cls, values: Sequence[float], start: float, end: float) -> Self:
        low, high = min([0, *values]), max([0.001, *values])
        least = (high - low) / _TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * round_ for round_ in (1, 2, 5, 10, 20) if power * round_ >= least)
        steps = range(math.floor(low / step), math.ceil(high / step) + 1)
        return cls([step * at for at in steps], start, end)

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """Append a child. In an attribute's name, _ stands for - and a final one for nothing."""
    written = {
        name.rstrip("_").replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
    }
    child = SubElement(parent, tag, written)
    child.text = text
    return child


def plot_intervals(parent: Element, title: str, rows: Mapping[str, Interval]) -> None:
    """Draw each row's estimate as a dot on its interval."""
    bottom = _LINE * (len(rows) + 0.5)
    svg = _canvas(parent, title, bottom + _LINE)
    ends = [end for row in rows.values() for end in (row.low, row.value, row.high)]
    axis = _Axis.covering(ends, _WIDTH / 3, _WIDTH - _MARGIN)
    for tick in axis.ticks:
        x = axis.place(tick)
        add(svg, "line", x1=x, x2=x, y1=0, y2=bottom, class_="grid" if tick else "zero")
        add(svg, "text", _percent(tick), x=x, y=bottom + _LINE / 2, text_anchor="middle")
    for at, (name, row) in enumerate(rows.items()):
        y, mark = _LINE * (at + 0.75), add(svg, "g", class_="series0")
        add(svg, "text", name, x=axis.start - _MARGIN / 2, y=y, text_anchor="end")
        add(mark, "line", x1=axis.place(row.low), x2=axis.place(row.high), y1=y, y2=y)
        add(mark, "circle", cx=axis.place(row.value), cy=y, r=4)


def plot_lines(
    parent: Element, title: str, labels: Sequence[str], lines: Mapping[str, Sequence[float | None]]
) -> None:
    """Draw a line for each series across the labels, broken where it has no value."""
    left, bottom = 2.5 * _MARGIN, 10.0 * _LINE
    svg = _canvas(parent, title, bottom + 1.5 * _LINE)
    values = [value for line in lines.values() for value in line if value is not None]
    axis = _Axis.covering(values, bottom, 2 * _LINE)
    places = [left + (at + 0.5) * (_WIDTH - left) / len(labels) for at in range(len(labels))]
    for tick in axis.ticks:
        y = axis.place(tick)
        add(svg, "line", x1=left, x2=_WIDTH, y1=y, y2=y, class_="grid" if tick else "zero")
        add(svg, "text", _percent(tick), x=left - 8, y=y, text_anchor="end")
    for x, label in zip(places, labels, strict=True):
        add(svg, "text", label, x=x, y=bottom + 0.75 * _LINE, text_anchor="middle")
    for at, (name, line) in enumerate(lines.items()):
        series, key = add(svg, "g", class_=f"series{at}"), left + (0, 120, 370)[at]
        add(series, "line", x1=key, x2=key + _MARGIN, y1=_LINE / 2, y2=_LINE / 2)
        add(svg, "text", name, x=key + _MARGIN + 6, y=_LINE / 2)
        points = [
            None if v is None else (x, axis.place(v)) for x, v in zip(places, line, strict=True)
        ]
        for _, run in groupby(points, key=bool):
            if drawn := [point for point in run if point]:
                add(series, "polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in drawn))
            for x, y in drawn:
                add(series, "circle", cx=x, cy=y, r=3)


def _canvas(parent: Element, title: str, height: float) -> Element:
    return add(parent, "svg", viewBox=f"0 0 {_WIDTH} {height:g}", role="img", aria_label=title)


def _percent(share: float) -> str:
    return f"{100 * share:+.6g}%" if share else "0"
