"""The distance ladder: what each variant gains over the one before, and the work that it saves."""

import pandas as pd
from matplotlib.axes import Axes

from .. import charts
from ..run_table import first, platforms_of, variants_of
from ..words import amount, duration, join_words, shortened

TESTS = {"node_tests": "node tests", "triangle_tests": "triangle tests"}


def with_steps(job: pd.DataFrame) -> pd.DataFrame:
    """Adds the gain over the previous variant, among those that ran on the same platform."""
    before = job.groupby("platform")[["seconds", "variant"]].shift()
    return job.assign(
        previous=before.variant.fillna(""),
        gain=before.seconds / job.seconds,
        gain_extrapolated=job.extrapolated | job.groupby("platform").extrapolated.shift().eq(True),
    )


def draw_variants(
    axes: Axes, job: pd.DataFrame, column: str, styles: dict[str, charts.Style]
) -> None:
    """Each platform has a lane of its own within a variant's band, so no label hides another."""
    variants, is_time = variants_of(job), column == "seconds"
    for lane, (platform, style) in enumerate(styles.items()):
        runs = job[(job.platform == platform) & job[column].notna()]
        y = runs.variant.map(variants.index).astype(float) + 0.84 * (
            (lane + 0.5) / len(styles) - 0.5
        )
        some = runs[column] > 0
        charts.draw_points(axes, runs[column][some], y[some], style, runs.extrapolated[some])
        for value, height in zip(runs[column][some], y[some]):
            charts.label(axes, (duration if is_time else amount)(value), value, height)
    for place, variant in enumerate(variants):
        if place % 2 == 0:
            axes.axhspan(place - 0.5, place + 0.5, color=charts.BACKGROUND, zorder=0)
        counts = job[job.variant == variant][column]
        if not (counts > 0).any():
            words = "none" if counts.notna().any() else "not counted"
            where = axes.get_yaxis_transform()
            axes.text(0.04, place, words, transform=where, va="center", color=charts.GREY, size=7)
    tick = charts.time_tick if is_time else charts.number_tick
    charts.log_scale(axes, "x", job[column], tick, most=5, room=0.2 if is_time else 0.36)
    axes.set_yticks(range(len(variants)), [shortened(variant, 24) for variant in variants])
    axes.set_ylim(len(variants) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, labelcolor=charts.BLACK)
    axes.grid(visible=False, axis="y")


def picture(job: pd.DataFrame) -> bytes:
    styles = charts.assign_styles(platforms_of(job))
    titles = {"seconds": "Time"}
    titles |= {
        k: f"{name.capitalize()} a sample" for k, name in TESTS.items() if job[k].notna().any()
    }
    height = 0.6 + job.variant.nunique() * (0.06 + 0.1 * len(styles))
    widths = {"width_ratios": [1.5, 1, 1][: len(titles)]}
    figure, grid = charts.panels(1, len(titles), height, sharey=True, gridspec_kw=widths)
    for axes, (column, title) in zip(grid[0], titles.items()):
        draw_variants(axes, job, column, styles)
        axes.set_title(title)
    keys = charts.legend_entries(styles, linestyle="") | charts.caveat_entries(
        job.extrapolated.any()
    )
    return charts.png(figure, keys)


def work_sentence(runs: pd.DataFrame, before: str, after: str) -> str:
    """How the counts of tests change from one variant to another, on one platform."""
    counts = runs.set_index("variant").reindex([before, after])[list(TESTS)]
    if counts.isna().any(axis=None):
        return ""
    changes = [
        f"{TESTS[key]} go from {amount(old)} to {amount(new)}"
        for key, (old, new) in counts.items()
        if abs(new - old) > 0.02 * old
    ]
    if not changes:
        return "It makes the same tests, so the difference is in how they are laid on the machine."
    return f"For a sample on {first(runs).platform}, {join_words(changes)}."
