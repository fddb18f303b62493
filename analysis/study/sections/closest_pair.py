"""The closest pair on a GPU and a CPU: how much work a GPU needs before it pays."""

import pandas as pd

from .. import charts
from ..crossover import all_pairs
from ..run_table import first, groups, passed, platforms_of, where
from ..size_charts import Quantity, draw, size_axis
from ..words import power

RANGES = ((4, 10), (11, 16))
TRANSFERS = {"upload_seconds": "the points to the GPU", "download_seconds": "the answer back"}


def between(runs: pd.DataFrame, low: int, high: int) -> pd.DataFrame:
    return runs[runs.n.between(2**low, 2**high)]


def longest_series(runs: pd.DataFrame) -> list[pd.DataFrame]:
    """Of each machine."""
    machines = groups(passed(where(runs, problem="closest-pair")), "machine")
    return [max(groups(machine, "series"), key=len) for machine in machines]


def plotted(runs: pd.DataFrame) -> pd.DataFrame:
    return between(all_pairs(runs), RANGES[0][0], RANGES[-1][1])


def time_picture(best: pd.DataFrame) -> bytes:
    lines = {}
    for platform in platforms_of(best):
        runs = lines[platform] = best[best.platform == platform]
        if first(runs).gpu:
            # Repeats time the computing alone.
            moved = runs.assign(seconds=runs.seconds_with_transfers, spread=float("nan"))
            lines[f"{platform}, with transfers"] = moved
    styles = charts.assign_styles(lines)
    figure, grid = charts.panels(1, len(RANGES), 1.8)
    for axes, (low, high) in zip(grid[0], RANGES):
        axes.set(title=f"n = {power(2, low)} to {power(2, high)}", ylabel="Time")
        shown = {name: between(runs, low, high) for name, runs in lines.items()}
        if between(best, low, high).empty:
            charts.placeholder(axes, "not measured")
            axes.set(xticks=[], yticks=[])
            continue
        for name, runs in shown.items():
            draw(axes, runs, Quantity("seconds", "Time", spread=1), styles[name])
        charts.log_scale(
            axes, "y", [s for runs in shown.values() for s in runs.seconds], charts.time_tick, 7
        )
        size_axis(axes, between(best, low, high), 50)
    return charts.png(
        figure,
        charts.legend_entries(styles) | charts.caveat_entries(best.extrapolated.any()),
    )


def transfer_lines(runs: pd.DataFrame) -> dict[tuple[str, str], pd.DataFrame]:
    """By platform and direction, the runs that timed that transfer."""
    lines = {
        (p, way): where(runs.assign(transfer=runs[column]), platform=p).query("transfer > 0")
        for p in platforms_of(runs)
        for column, way in TRANSFERS.items()
    }
    return {key: line for key, line in lines.items() if len(line)}
