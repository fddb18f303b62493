"""What each platform can do at most, and where the runs lie under that."""

import math
from collections.abc import Sequence

import pandas as pd

from .. import charts
from ..names import Name
from ..roofs import Roofs
from ..run_table import first, groups, main_jobs, passed, platforms_of
from ..study import Study
from ..tables import PLATFORM, Column
from ..words import amount, duration, shortened

COLUMNS = (
    PLATFORM,
    *(
        Column(k, f"{k}_gb_per_second", amount, group="Memory, GB/s")
        for k in ("copy", "fill", "strided")
    ),
    *(Column(k, f"{k}_gflop_per_second", amount, group="GFLOP/s") for k in ("float", "double")),
    Column("Launch", "launch_seconds", duration),
    Column("latency", "upload_latency_seconds", duration, group="Upload"),
    Column("GB/s", "upload_gb_per_second", amount, group="Upload"),
    Column("latency", "download_latency_seconds", duration, group="Download"),
    Column("GB/s", "download_gb_per_second", amount, group="Download"),
)


def rates(study: Study) -> pd.DataFrame:
    """In the order of COLUMNS."""
    rows = []
    for platform in platforms_of(passed(study.records.roofs)):
        roof = study.roofs[platform]
        peaks = [
            rate / 1e9
            for rate in (roof.copy, roof.fill, roof.strided, roof.float_flops, roof.double_flops)
        ]
        links = [
            x for way in (roof.upload, roof.download) for x in (way.latency, way.bandwidth / 1e9)
        ]
        rows.append([platform, *peaks, roof.launch, *links])
    return pd.DataFrame(rows, columns=[column.key for column in COLUMNS])


def rooflines(study: Study, runs: pd.DataFrame) -> dict[str, Roofs]:
    """For those platforms of the runs whose bandwidth and peak rate were both measured."""
    roofs = {platform: study.roofs.get(platform, Roofs()) for platform in platforms_of(runs)}
    return {p: roof for p, roof in roofs.items() if not math.isnan(roof.copy + roof.float_flops)}


def points_of(runs: pd.DataFrame) -> pd.DataFrame:
    """Each problem's main job, with its arithmetic intensity."""
    counted = main_jobs(runs[runs.gflop_per_second.notna() & (runs.traffic_bytes > 0)], "problem")
    return counted.assign(intensity=counted.flops / counted.traffic_bytes)


def picture(study: Study, runs: pd.DataFrame, platforms: Sequence[str]) -> bytes:
    points = points_of(runs)
    points = points[points.platform.isin(platforms)]
    roofs = {platform: study.roofs[platform] for platform in platforms}
    styles = charts.assign_styles(runs.problem)
    ridges = [roof.float_flops / roof.copy for roof in roofs.values()]
    figure, grid = charts.panels(len(roofs), 1, 0.3 + 2.0 * len(roofs), sharex=True)
    intensities = [*points.intensity, min(ridges) / 10, max(ridges) * 10]
    charts.log_scale(grid[0, 0], "x", intensities, most=12, room=0.04)
    names = {}
    for (axes,), (platform, roof) in zip(grid, roofs.items()):
        own = points[points.platform == platform]
        charts.log_scale(axes, "y", [*own.gflop_per_second, 1.3 * roof.float_flops / 1e9])
        charts.draw_roof(axes, roof.copy / 1e9, roof.float_flops / 1e9)
        if roof.double_flops > 0:
            charts.draw_roof(axes, roof.copy / 1e9, roof.double_flops / 1e9, "--")
        for problem in groups(own, "problem"):
            x, y, style = (
                problem.intensity,
                problem.gflop_per_second,
                styles[first(problem).problem],
            )
            charts.draw_points(axes, x, y, style, problem.extrapolated)
        names[axes] = [
            Name(shortened(r.variant, 24), r.intensity, r.gflop_per_second, styles[r.problem].color)
            for r in own.itertuples()
        ]
        axes.set_title(shortened(platform, 45), loc="left")
        peaks = (
            f"copy {amount(roof.copy / 1e9)} GB/s, float {amount(roof.float_flops / 1e9)} GFLOP/s"
        )
        axes.set_title(peaks, loc="right", fontweight="normal", fontsize=7.5)
        axes.set_ylabel("GFLOP/s")
    grid[-1, 0].set_xlabel("Flops for each byte of memory traffic")
    keys = charts.legend_entries({p: styles[p] for p in points.problem}, linestyle="")
    if any(roof.double_flops > 0 for roof in roofs.values()):
        keys["roof for double"] = charts.Style(charts.BLACK, "", "--").key()
    return charts.png(figure, keys | charts.caveat_entries(points.extrapolated.any()), names=names)
