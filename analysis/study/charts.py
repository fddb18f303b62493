"""The look of the figures. No two lines differ by colour alone, so grey print loses nothing."""

from __future__ import annotations

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from .names import Name, write_names
from .problems import POLICIES
from .words import TIME_UNITS, power, shortened

T = TypeVar("T")

WIDTH = 7.4  # inches: the text of a printed page
BLACK, GREY, LIGHT_GREY, BACKGROUND = "#1c2430", "#566070", "#d3d8df", "#f1f5f9"
# Okabe and Ito's palette for the colour-blind, without its yellow, which is faint on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "os^Dv><PX*h"
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.3, 1, 1.3)))

matplotlib.rcdefaults()  # A user's own style may well ask for LaTeX.
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
        "font.size": 8,
        "axes.titlesize": 8.5,
        "axes.titley": 1.0,
        "legend.columnspacing": 1.4,
        "legend.handletextpad": 0.3,
        "axes.titleweight": "bold",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.color": "#e4e8ed",
        "grid.linewidth": 0.6,
        "lines.linewidth": 1.2,
        "lines.markersize": 4.2,
        "lines.markeredgewidth": 0.9,
        "legend.frameon": False,
        "legend.handlelength": 2.8,
        **dict.fromkeys(("text.color", "axes.labelcolor"), BLACK),
        **dict.fromkeys(("xtick.color", "ytick.color"), GREY),
        **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 7.5),
    }
)
# A name in a script that the font lacks is drawn as boxes, and is right in the captions.
warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")


class Style(NamedTuple):
    color: str
    marker: str
    linestyle: object

    def key(self, **changes: object) -> Line2D:
        return Line2D([], [], **{**self._asdict(), **changes})


def nth_style(index: int) -> Style:
    return Style(
        COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)], DASHES[index % len(DASHES)]
    )


def assign_styles(names: Iterable[str]) -> dict[str, Style]:
    """In the order given. A variant that is named after its policy looks alike in every problem."""
    ordered = list(dict.fromkeys(names))
    places = list(dict.fromkeys([*POLICIES, *ordered])) if set(ordered) & set(POLICIES) else ordered
    return {name: nth_style(places.index(name)) for name in ordered}


def legend_entries(styles: dict[str, Style], **changes: object) -> dict[str, Line2D]:
    return {name: style.key(**changes) for name, style in styles.items()}


def caveat_entries(extrapolated: bool, unverified: bool = False) -> dict[str, Line2D]:
    keys = {}
    if extrapolated:
        keys["hollow: extrapolated"] = Style(GREY, "o", "").key(markerfacecolor="white")
    if unverified:
        keys["pale: not verified"] = Style(GREY, "o", "").key(alpha=0.3)
    return keys


def panels(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, Any]:  # noqa: ANN401
    """A figure, and its axes by row and column."""
    figure = Figure(figsize=(WIDTH, height), dpi=200)
    FigureCanvasAgg(figure)
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def batches(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """As few and as even as can be."""
    count = math.ceil(len(items) / most)
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]


def draw_points(
    axes: Axes, x: pd.Series, y: pd.Series, style: Style, hollow: pd.Series, **options: object
) -> None:
    for chosen, face in ((~hollow, style.color), (hollow, "white")):
        if chosen.any():
            marks = {"color": style.color, "marker": style.marker, "markerfacecolor": face}
            axes.plot(x[chosen], y[chosen], linestyle="", **marks, **options)


def draw_line(
    axes: Axes, x: pd.Series, y: pd.Series, style: Style, hollow: pd.Series, alpha: float = 1
) -> None:
    if len(x):
        axes.plot(x, y, color=style.color, linestyle=style.linestyle, alpha=alpha)
        draw_points(axes, x, y, style, hollow, alpha=alpha)


def draw_roof(axes: Axes, slope: float, peak: float, dashes: str = "-") -> None:
    """Across the x axis as it is. The area under a solid roof is shaded."""
    left, right = axes.get_xlim()
    x, y = [left, peak / slope, right], [left * slope, peak, peak]
    axes.plot(x, y, color=BLACK, linestyle=dashes, linewidth=1.1, zorder=1)
    if dashes == "-":
        axes.fill_between(x, y, 1e-30, color=BACKGROUND, zorder=0)


def number_tick(value: float) -> str:
    if 0.000999 < value < 1e5:
        return f"{value:,g}"
    digit, exponent = f"{value:.0e}".split("e")
    return ("" if digit == "1" else f"{digit}×") + power(10, int(exponent))


def time_tick(seconds: float) -> str:
    scale, unit = next((u for u in TIME_UNITS[::-1] if seconds > 0.999 * u[0]), TIME_UNITS[0])
    return f"{number_tick(seconds / scale)} {unit}"


def log_scale(
    axes: Axes,
    axis: str,
    values: Iterable[float],
    name: Callable[[float], str] = number_tick,
    most: int = 6,
    room: float = 0.0,
) -> None:
    """Fits the axis "x" or "y" to the values, with `room`, a share of its length, beyond them."""
    powers = [math.log10(value) for value in values if value > 0] or [0.0]
    margin = max(0.06 * (max(powers) - min(powers)), 0.1, (0.9 - max(powers) + min(powers)) / 2)
    low, high = min(powers) - margin, max(powers) + margin
    high += (high - low) * room / (1 - room)
    step = math.ceil((high - low) / most)
    digits = (1, 2, 5) if high - low < most / 3 else (1, 3) if high - low < most / 2 else (1,)
    decades = [e for e in range(math.floor(low), math.ceil(high) + 1) if e % step == 0]
    ticks = [d * 10.0**e for e in decades for d in digits if low <= e + math.log10(d) <= high]
    set_axis(axes, axis, (10**low, 10**high), {tick: name(tick) for tick in ticks})


def size_scale(axes: Axes, names: dict[float, str], characters: int) -> None:
    """A logarithmic x axis with ticks at measured sizes, as many as fit in so many characters."""
    low, high = math.log(min(names)), math.log(max(names))
    margin = 0.08 * (high - low) or 1
    gap = (high - low + 2 * margin) * (max(map(len, names.values())) + 1.5) / characters
    ticks: dict[float, str] = {}
    for size in sorted(names, reverse=True):
        if not ticks or math.log(min(ticks) / size) >= gap:
            ticks[size] = names[size]
    set_axis(axes, "x", (math.exp(low - margin), math.exp(high + margin)), ticks)


def set_axis(axes: Axes, axis: str, limits: tuple[float, float], ticks: dict[float, str]) -> None:
    axes.set(**{f"{axis}scale": "log", f"{axis}lim": limits})
    line = getattr(axes, f"{axis}axis")
    line.set_minor_locator(NullLocator())
    line.set_ticks(list(ticks), list(ticks.values()))


def wrapped(title: str, width: int) -> str:
    return textwrap.fill(shortened(title, 2 * width), width)


def label(axes: Axes, words: str, x: float, y: float) -> None:
    """To the right of a point."""
    axes.annotate(words, (x, y), (5, 0), textcoords="offset points", va="center_baseline", size=6.5)


def placeholder(axes: Axes, words: str) -> None:
    """In a panel that has nothing to draw."""
    axes.text(0.5, 0.5, words, transform=axes.transAxes, ha="center", va="center", color=GREY)


def legend_rows(labels: list[str]) -> int:
    """The fewest in which the labels fit across a figure. They run down its columns."""
    for rows in range(1, len(labels)):
        columns = (labels[start : start + rows] for start in range(0, len(labels), rows))
        if sum(max(map(len, column)) + 9 for column in columns) < 128:
            return rows
    return len(labels)


def png(
    figure: Figure,
    keys: dict[str, Line2D] | None = None,
    title: str = "",
    names: dict[Axes, list[Name]] | None = None,
) -> bytes:
    """The finished figure, made taller by its title and its legend."""
    # matplotlib hides a label that starts with an underscore.
    labels = [f" {shortened(name, 50)}" for name in keys or ()]
    rows = legend_rows(labels)
    plots = figure.get_figheight()
    with_legend = plots + (0.16 * rows + 0.1 if keys else 0)
    height = with_legend + (0.22 if title else 0)
    figure.set_figheight(height)
    figure.text(0.5, 1 - 0.05 / height, shortened(title, 90), ha="center", va="top", size=9.5)
    if keys:
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, with_legend / height)}
        figure.legend(keys.values(), labels, ncol=math.ceil(len(labels) / rows), **place)
    # Laid out here and not by savefig, which would draw it all twice.
    ConstrainedLayoutEngine(rect=(0, 0, 1, plots / height)).execute(figure)
    for axes, own in (names or {}).items():
        write_names(axes, own)
    file = io.BytesIO()
    figure.savefig(file, format="png", metadata={"Software": None})
    return file.getvalue()
