"""What Nsight Compute found: the instruction roofline, and the limit of each kernel."""

import pandas as pd

from .. import charts
from ..names import Name
from ..run_table import first, groups, passed
from ..tables import PROBLEM, VARIANT, Column
from ..words import amount, byte_size, duration, percent, shortened, whole

COLUMNS = (
    PROBLEM,
    VARIANT,
    Column("Size", "extent"),
    Column("Kernel", "profile_seconds", duration),
    Column("issue", "profile_issue_rate", percent, group="Share of the peak"),
    Column("L1", "profile_l1_rate", percent, group="Share of the peak"),
    Column("L2", "profile_l2_rate", percent, group="Share of the peak"),
    Column("memory", "profile_memory_rate", percent, group="Share of the peak"),
    Column("Moved", "profile_memory_bytes", byte_size),
    Column("Lanes", "profile_active_lanes", amount),
    Column("Warps", "profile_occupancy", percent),
    Column("Regs", "profile_registers", whole),
    Column("Limit", "profile_limit"),
)


def profiled(runs: pd.DataFrame) -> pd.DataFrame:
    """Each variant's largest job that has a profile."""
    runs = passed(runs[(runs.profile_seconds > 0) & (runs.profile_instructions > 0)])
    largest = runs.sort_values("n").drop_duplicates(["platform", "problem", "variant"], keep="last")
    return largest.sort_index()


def peaks(runs: pd.DataFrame) -> tuple[float, float]:
    """Warp instructions and bytes a second. Each is a kernel's rate over its share of the peak."""

    def peak(count: pd.Series, share: pd.Series) -> float:
        return float((count / runs.profile_seconds / share)[share == share.max()].max())

    return (
        peak(runs.profile_instructions, runs.profile_issue_rate),
        peak(runs.profile_memory_bytes, runs.profile_memory_rate),
    )


def picture(runs: pd.DataFrame) -> bytes:
    """Of one platform."""
    issue, bandwidth = (peak / 1e9 for peak in peaks(runs))
    x = runs.profile_instructions / runs.profile_memory_bytes.clip(lower=1)
    y = runs.profile_instructions / runs.profile_seconds / 1e9
    ridge = issue / bandwidth
    figure, ((axes,),) = charts.panels(1, 1, 2.7)
    charts.log_scale(axes, "x", [*x, ridge / 10, ridge * 10], most=9, room=0.04)
    charts.log_scale(axes, "y", [*y, 1.3 * issue])
    charts.draw_roof(axes, bandwidth, issue)
    styles = charts.assign_styles(runs.problem)
    names = []
    for problem in groups(runs, "problem"):
        style, own = styles[first(problem).problem], problem.index
        axes.plot(x[own], y[own], **style._replace(linestyle="")._asdict())
        names += [Name(shortened(runs.variant[i], 24), x[i], y[i], style.color) for i in own]
    axes.set(
        xlabel="Warp instructions for each byte of memory traffic", ylabel="10⁹ warp instructions/s"
    )
    axes.set_title(shortened(first(runs).platform, 45), loc="left")
    summary = f"memory {amount(bandwidth)} GB/s, issue {amount(issue)} × 10⁹/s"
    axes.set_title(summary, loc="right", fontweight="normal", fontsize=7.5)
    return charts.png(figure, charts.legend_entries(styles, linestyle=""), names={axes: names})
