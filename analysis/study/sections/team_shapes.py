"""The block-size plot: one job's time against its team size, or its vector length."""

import pandas as pd

from .. import charts
from ..platforms import numbered_if_repeated
from ..run_table import SHAPE_SWEEP, first, groups, in_shape_sweep, passed
from ..words import whole

AXES = {"team_size": "vector_length", "vector_length": "team_size"}


def sweeps_of(runs: pd.DataFrame) -> pd.DataFrame:
    """Runs that differ in one of the two alone. Adds `swept`, its `value` and a `sweep` number."""
    runs = passed(runs[in_shape_sweep(runs)]).fillna(dict.fromkeys(AXES, 0))
    found = [
        sweep.sort_values(swept).assign(swept=swept.replace("_", " "), value=sweep[swept])
        for swept, other in AXES.items()
        for sweep in groups(runs[runs[swept] > 0], *SHAPE_SWEEP, other)
        if sweep[swept].nunique() > 1
    ]
    numbered = [
        sweep.assign(sweep=number, slowdown=sweep.seconds / sweep.seconds.min())
        for number, sweep in enumerate(found)
    ]
    return pd.concat(numbered, ignore_index=True) if numbered else pd.DataFrame()


def picture(sweeps: pd.DataFrame) -> bytes:
    """A panel for each platform and swept quantity."""
    heads = sweeps.drop_duplicates("sweep")
    labels = heads.problem + " " + heads.variant
    labels = labels.groupby([heads.platform, heads.swept]).transform(
        lambda s: numbered_if_repeated(list(s))
    )
    names = dict(zip(heads.sweep, labels))
    styles = charts.assign_styles(labels)
    panels = list(groups(sweeps.sort_values("platform_order", kind="stable"), "platform", "swept"))
    figure, (grid,) = charts.panels(1, len(panels), 1.9)
    for axes, panel in zip(grid, panels):
        for sweep in groups(panel, "sweep"):
            style = styles[names[first(sweep).sweep]]
            charts.draw_line(axes, sweep.value, sweep.slowdown, style, sweep.extrapolated)
        charts.size_scale(axes, {value: whole(value) for value in panel.value}, 120 // len(panels))
        axes.set(xlabel=first(panel).swept, ylim=(0, None))
        axes.set_title(charts.wrapped(first(panel).platform, 90 // len(panels)))
    grid[0].set_ylabel("Time over the sweep's best")
    keys = charts.legend_entries(styles) | charts.caveat_entries(sweeps.extrapolated.any())
    return charts.png(figure, keys)
