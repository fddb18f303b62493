"""Figures of quantities against size: a row for each quantity, a column for each platform."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from . import charts
from .run_table import first, groups, variants_of
from .words import shortened


class Quantity(NamedTuple):
    column: str
    label: str
    extrapolated: str = "extrapolated"
    # To draw the spread, the power of the time that the quantity goes with: 1, or -1 for a rate.
    spread: int = 0
    # Where to rule a line, such as at a speedup of one.
    level: float = 0

    def bars(self, runs: pd.DataFrame) -> list[pd.Series]:
        ends = (runs.lower_quartile, runs.upper_quartile) if self.spread else ()
        return [runs[self.column] * (end / runs.seconds) ** self.spread for end in ends]


class Panel(NamedTuple):
    title: str
    runs: pd.DataFrame


def draw(axes: Axes, runs: pd.DataFrame, quantity: Quantity, style: charts.Style) -> None:
    runs = runs[runs[quantity.column].notna()]
    y, hollow = runs[quantity.column], runs[quantity.extrapolated]
    verified = runs.status == "passed"
    charts.draw_line(axes, runs.n[verified], y[verified], style, hollow[verified])
    charts.draw_line(axes, runs.n[~verified], y[~verified], style, hollow[~verified], alpha=0.3)
    spread = runs[runs.spread.notna()]
    if quantity.spread and len(spread):
        axes.vlines(spread.n, *quantity.bars(spread), color=style.color, linewidth=1.5, zorder=1.5)


def size_axis(axes: Axes, runs: pd.DataFrame, characters: int) -> None:
    charts.size_scale(axes, dict(zip(runs.n, runs.extent)), characters)
    axes.set_xlabel(shortened(first(runs).unit, 30))


def against_size(
    panels: Sequence[Panel], quantities: Sequence[Quantity], variants: Sequence[str]
) -> Iterator[bytes]:
    """As many figures as the panels need, all on the same scales. Empty rows are left out."""
    columns = [quantity.column for quantity in quantities]
    panels = [panel for panel in panels if panel.runs[columns].notna().any(axis=None)]
    if not panels:
        return
    runs = pd.concat([panel.runs for panel in panels], ignore_index=True)
    quantities = [quantity for quantity in quantities if runs[quantity.column].notna().any()]
    drawn = runs[runs[columns].notna().any(axis=1)]
    styles = charts.assign_styles(variants)
    keys = charts.legend_entries({name: styles[name] for name in variants_of(drawn)})
    keys |= charts.caveat_entries(
        any((runs[q.extrapolated] & runs[q.column].notna()).any() for q in quantities),
        (drawn.status == "unverified").any(),
    )
    # At a single size the variants stand side by side, or they would hide each other.
    apart = 1.4 / len(variants) if runs.n.nunique() == 1 else 0
    shifts = {v: math.exp(apart * (i + 0.5 - len(variants) / 2)) for i, v in enumerate(variants)}
    for batch in charts.batches(panels, 4):
        height = 0.5 + (1.4 if len(quantities) > 1 else 1.1) * len(quantities)
        figure, grid = charts.panels(len(quantities), len(batch), height, sharex=True, sharey="row")
        for row, quantity in zip(grid, quantities):
            for axes, panel in zip(row, batch):
                for variant in groups(panel.runs, "variant"):
                    name = first(variant).variant
                    draw(axes, variant.assign(n=variant.n * shifts[name]), quantity, styles[name])
                if panel.runs[quantity.column].isna().all():
                    charts.placeholder(axes, "not known")
                if quantity.level:
                    axes.axhline(quantity.level, color=charts.GREY, linewidth=0.8, zorder=1)
            values = [*pd.concat([runs[quantity.column], *quantity.bars(runs)]), quantity.level]
            tick = charts.time_tick if quantity.spread > 0 else charts.number_tick
            charts.log_scale(row[0], "y", values, tick)
            row[0].set_ylabel(shortened(quantity.label, 40))
        for top, bottom, panel in zip(grid[0], grid[-1], batch):
            top.set_title(charts.wrapped(panel.title, 90 // len(batch)))
            size_axis(bottom, runs, 100 // len(batch))
        yield charts.png(figure, keys)
