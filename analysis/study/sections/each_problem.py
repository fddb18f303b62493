"""Each problem's time, rates and speedups against size."""

from collections.abc import Iterator

import pandas as pd

from ..run_table import (
    Run,
    fastest,
    first,
    groups,
    main_jobs,
    passed,
    platforms_of,
    size_name,
    variants_of,
)
from ..size_charts import Panel, Quantity, against_size
from ..tables import Column
from ..words import join_words, times

COSTS = (
    Quantity("seconds", "Time", spread=1),
    Quantity("gflop_per_second", "GFLOP/s", spread=-1),
    Quantity("gb_per_second", "GB/s", spread=-1),
)


def cost_pictures(series: pd.DataFrame, with_rates: bool) -> Iterator[bytes]:
    panels = [Panel(p, series[series.platform == p]) for p in platforms_of(series)]
    return against_size(panels, COSTS if with_rates else COSTS[:1], variants_of(series))


def speedup_pictures(series: pd.DataFrame) -> Iterator[bytes]:
    kinds = {
        "hardware": "Over itself\non Serial",
        "overall": f"Over {first(series).naive_variant}\non Serial",
    }
    quantities = [
        Quantity(f"{kind}_speedup", label, f"{kind}_extrapolated", level=1)
        for kind, label in kinds.items()
    ]
    panels = []
    for platform in platforms_of(series[series.backend != "serial"]):
        runs = series[series.platform == platform]
        panels.append(Panel(platform, runs))
        if first(runs).gpu:
            moved = {q.column: runs[f"{q.column}_with_transfers"] for q in quantities}
            panels.append(Panel(f"{platform}, with transfers", runs.assign(**moved)))
    return against_size(panels, quantities, variants_of(series))


def speedup_columns(runs: pd.DataFrame, kind: str, heading: str) -> list[Column]:
    key, mark = f"{kind}_speedup", f"{kind}_extrapolated"
    if not runs.gpu.any():
        return [Column(heading, key, times, mark)]
    return [
        Column("computing", key, times, mark, heading),
        Column("with transfers", f"{key}_with_transfers", times, mark, heading),
    ]


def baseline_note(runs: pd.DataFrame, *kinds: str) -> str:
    origins = {origin for kind in kinds for origin in runs[f"{kind}_baseline_from"]}
    builds = sorted(origins - {"", "verification"})
    words = f" Some baselines are Serial runs of {join_words(builds)}." if builds else ""
    if "verification" in origins:
        words += (
            " Where there is no Serial record, the baseline is the Serial run that verified the "
            "result, timed once and without a warm-up."
        )
    return words


def status_column(runs: pd.DataFrame) -> list[Column]:
    return [Column("Status", "status")] if (runs.status != "passed").any() else []


def tied_with(best: Run, others: list[Run]) -> list[str]:
    """The variants whose interquartile range overlaps that of the best."""
    low, high = best.lower_quartile, best.upper_quartile
    return [r.variant for r in others if low <= r.upper_quartile and r.lower_quartile <= high]


def series_of(runs: pd.DataFrame, main: str) -> list[pd.DataFrame]:
    """Those with a timed run, the main one first."""
    found = [series for series in groups(runs, "series") if series.seconds.notna().any()]
    return sorted(found, key=lambda series: bool(first(series).series != main))


def fastest_runs(runs: pd.DataFrame) -> pd.DataFrame:
    best = fastest(main_jobs(passed(runs), "problem", "machine"), "problem", "machine")
    return best.assign(size=list(map(size_name, best.itertuples())))
