"""Strong scaling: one job on more and more threads, or ranks."""

import pandas as pd

from .. import charts
from ..platforms import numbered_if_repeated
from ..run_table import JOB_KEYS, first, groups, passed
from ..words import whole

SAME = ["build", "backend", "device", "vectors", *JOB_KEYS, "variant"]
# A job of several nodes starts on any one of them, so ranks are compared across equal machines.
FIXED = {"threads": ["machine", "ranks", *SAME], "ranks": ["cpu", "threads", *SAME]}


def with_scaling(sweep: pd.DataFrame, workers: str) -> pd.DataFrame:
    """Speedups are over the run with the fewest workers, which need not be one."""
    sweep = sweep.sort_values([workers, "date"]).drop_duplicates(workers, keep="last")
    base = first(sweep)
    more = sweep[workers] / getattr(base, workers)
    speedup = base.seconds / sweep.seconds
    serial_fraction = (more / speedup - 1) / (more - 1)
    return sweep.assign(
        workers=sweep[workers],
        speedup=speedup,
        efficiency=speedup / more,
        serial_fraction=serial_fraction.where(serial_fraction.between(0, 1)),
        scaling_extrapolated=sweep.extrapolated | base.extrapolated,
    )


def sweeps_of(runs: pd.DataFrame, workers: str) -> list[pd.DataFrame]:
    runs = passed(runs[(runs[workers] > 0) & (~runs.gpu | (workers == "ranks"))])
    runs = runs[runs.groupby(FIXED[workers])[workers].transform("nunique") > 1]
    return [with_scaling(sweep, workers) for sweep in groups(runs, *FIXED[workers])]


def main_sweeps(sweeps: list[pd.DataFrame], workers: str) -> dict[str, pd.DataFrame]:
    """By name, each problem's longest sweep: of those the largest job, and its fastest variant."""
    chosen: dict[tuple[object, ...], pd.DataFrame] = {}
    for sweep in sweeps:
        key = tuple(
            sweep[column].iloc[0] for column in (*FIXED[workers][:2], "build", "backend", "problem")
        )
        candidates = [sweep, chosen.get(key, sweep)]
        chosen[key] = max(candidates, key=lambda s: (len(s), first(s).n, -s.seconds.iloc[-1]))
    bases = [first(sweep) for sweep in chosen.values()]
    alike = len({base.platform for base in bases}) == 1
    names = [f"{b.problem}, {b.variant}" + ("" if alike else f", from {b.platform}") for b in bases]
    return dict(zip(numbered_if_repeated(names), chosen.values()))


def picture(sweeps: dict[str, pd.DataFrame], workers: str) -> bytes:
    styles = charts.assign_styles(sweeps)
    every = pd.concat(sweeps.values())
    figure, ((axes,),) = charts.panels(1, 1, 1.6)
    for name, sweep in sweeps.items():
        charts.draw_line(
            axes, sweep.workers, sweep.efficiency, styles[name], sweep.scaling_extrapolated
        )
    axes.axhline(1, color=charts.GREY, linewidth=0.7, zorder=1)
    axes.set(ylim=(0, 1.08 * every.efficiency.max()), xlabel=workers, ylabel="Parallel efficiency")
    axes.yaxis.set_major_formatter(lambda share, _: f"{share:.0%}")
    charts.size_scale(axes, {count: whole(count) for count in every.workers}, 100)
    keys = charts.legend_entries(styles)
    return charts.png(figure, keys | charts.caveat_entries(every.extrapolated.any()))
