"""The model against the measurements: its score, the term that binds each variant, its misses."""

from collections.abc import Sequence

import pandas as pd

from .. import charts
from ..model.prediction import CPU_TOLERANCE, GPU_TOLERANCE, TERMS
from ..run_table import first, groups, main_jobs, size_name, timed, variants_of
from ..tables import PROBLEM, VARIANT, Column
from ..words import duration

FILE_COLUMNS = {
    # A script that expects no byte-order mark misreads the first name, so it is one that few need.
    "platform": "platform",
    "problem": "problem",
    "variant": "variant",
    "backend": "backend",
    "suite_case": "case",
    "seconds": "measured",
    "predicted_seconds": "predicted",
    "calibration": "calibration",
    "job": "job",
    "binding_term": "binding_term",
    **{f"model_{term}": term for term in TERMS},
    "bound_seconds": "roofline_bound",
    "extrapolated": "extrapolated",
    "busy_cores": "busy_cores",
}


def file_rows(runs: pd.DataFrame) -> pd.DataFrame:
    return timed(runs)[list(FILE_COLUMNS)].rename(columns=FILE_COLUMNS)


def tolerance(runs: pd.DataFrame) -> float:
    return GPU_TOLERANCE if first(runs).gpu else CPU_TOLERANCE


def score(runs: pd.DataFrame) -> dict[str, float]:
    """Of runs with predictions, all from GPUs or all from CPUs."""
    scored = runs[runs.scored]
    return {
        "calibrations": runs.calibration.sum(),
        "scored": len(scored),
        "tolerance": tolerance(runs),
        "hits": scored.hit.astype(float).mean(),
        "median_error": (1 / scored.miss - 1).abs().median(),
        "bound_hits": ((scored.share_of_bound - 1).abs() <= tolerance(runs)).astype(float).mean(),
    }


def scores(runs: pd.DataFrame, *within: str) -> pd.DataFrame:
    ordered = runs.sort_values("platform_order", kind="stable")
    return pd.DataFrame(
        {**group[list(within)].iloc[0].to_dict(), **score(group)}
        for group in groups(ordered, *within)
    )


def other_meshes(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs of `distance` on meshes that no calibration run used."""
    runs = runs[runs.problem == "distance"]
    known = set(runs.mesh[runs.calibration])
    return runs[~runs.mesh.isin(known)] if known else runs.iloc[:0]


def worst(runs: pd.DataFrame, count: int) -> pd.DataFrame:
    """The largest misses by factor, and only one of each variant on a platform."""
    missed = runs[runs.scored & ~runs.hit]
    missed = missed.assign(factor=missed.miss.where(missed.miss > 1, 1 / missed.miss))
    missed = missed.sort_values("factor", ascending=False)
    return missed.drop_duplicates(["platform", "problem", "variant"]).head(count)


def terms_table(runs: pd.DataFrame, platforms: Sequence[str]) -> tuple[pd.DataFrame, list[Column]]:
    """A row for each variant of each problem's main job, and three columns for each platform."""
    shown = {"seconds": "Time", "predicted_seconds": "Model", "binding_term": "Binds"}
    rows = []
    for job in groups(main_jobs(runs, "problem"), "problem"):
        for variant in variants_of(job):
            own = job[job.variant == variant].set_index("platform").reindex(platforms)
            own = own.fillna({"binding_term": "", "extrapolated": False})
            cells = {
                f"{key} on {p}": own[key][p] for p in platforms for key in (*shown, "extrapolated")
            }
            names = {"problem": first(job).problem, "size": size_name(first(job))}
            rows.append({**names, "variant": variant, **cells})
    columns = [PROBLEM, VARIANT]
    for p in platforms:
        columns += [
            Column("Time", f"seconds on {p}", duration, f"extrapolated on {p}", p),
            Column("Model", f"predicted_seconds on {p}", duration, group=p),
            Column("Binds", f"binding_term on {p}", group=p),
        ]
    return pd.DataFrame(rows), columns


def ratio_tick(ratio: float) -> str:
    return f"{charts.number_tick(ratio)}×"


def picture(runs: pd.DataFrame, platforms: Sequence[str]) -> bytes:
    runs = runs[runs.scored]
    styles = {term: charts.nth_style(i) for i, term in enumerate(TERMS)}
    figure, (grid,) = charts.panels(1, len(platforms), 2.0, sharey=True)
    for axes, platform in zip(grid, platforms):
        own = runs[runs.platform == platform]
        band = [1 / (1 + sign * tolerance(own)) for sign in (1, -1)]
        axes.axhspan(*band, color=charts.LIGHT_GREY, alpha=0.6, linewidth=0, zorder=0)
        for term in groups(own, "binding_term"):
            style = styles[first(term).binding_term]
            charts.draw_points(
                axes, term.seconds, term.miss, style, term.extrapolated, markersize=2.6
            )
        axes.set(title=charts.wrapped(platform, 90 // len(platforms)), xlabel="Measured time")
        charts.log_scale(axes, "x", own.seconds, charts.time_tick, most=4)
    charts.log_scale(grid[0], "y", [*runs.miss, 0.5, 2], ratio_tick, most=8)
    grid[0].set_ylabel("Measured over predicted")
    present = {term: style for term, style in styles.items() if term in set(runs.binding_term)}
    keys = charts.legend_entries(present, linestyle="")
    return charts.png(figure, keys | charts.caveat_entries(runs.extrapolated.any()))
