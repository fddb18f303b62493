"""Backends compared: each variant's efficiency on each, and Pennycook's metric over all of them."""

import math
import statistics
import string
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ..run_table import (
    first,
    groups,
    main_job,
    passed,
    platforms_of,
    variants_of,
    with_several_variants,
)
from ..words import join_words


def with_efficiency(job: pd.DataFrame) -> pd.DataFrame:
    """The best verified time on a platform over each variant's own."""
    seconds = job.seconds.where(job.status == "passed")
    best = seconds.groupby(job.platform).transform("min")
    best_extrapolated = (
        (job.extrapolated & (seconds == best)).groupby(job.platform).transform("any")
    )
    return job.assign(efficiency=best / seconds, extrapolated=job.extrapolated | best_extrapolated)


def portability(efficiencies: list[float]) -> float:
    """Their harmonic mean, which is not known if one of them is not."""
    return (
        math.nan if any(map(math.isnan, efficiencies)) else statistics.harmonic_mean(efficiencies)
    )


def scores(job: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A row for each variant, with a column for each platform."""
    platforms = platforms_of(passed(job))
    for variant in variants_of(job):
        runs = job[job.variant == variant].set_index("platform").reindex(platforms)
        gaps = runs.status[runs.efficiency.isna()].fillna("not run")
        yield {
            "problem": first(job).problem,
            "variant": variant,
            **{f"efficiency on {p}": share for p, share in runs.efficiency.items()},
            **{f"extrapolated on {p}": mark for p, mark in runs.extrapolated.eq(True).items()},
            "portability": portability(list(runs.efficiency)),
            "extrapolated": runs.extrapolated.eq(True).any(),
            "gaps": join_words(gaps),
        }


def comparable_jobs(runs: pd.DataFrame) -> list[pd.DataFrame]:
    """One for each problem. A variant that ran alone would be the best by default."""
    problems = groups(with_several_variants(runs), "problem")
    jobs = [with_efficiency(main_job(problem, share=0.9)) for problem in problems]
    return [job for job in jobs if passed(job).platform.nunique() > 1]


def score_table(jobs: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.DataFrame(row for job in jobs for row in scores(job))


def best_without_gaps(rows: pd.DataFrame) -> pd.DataFrame:
    """The most portable variant of each problem that has every run, from the best to the worst."""
    complete = rows[~rows.problem.isin(rows.problem[rows.gaps != ""])]
    return complete.sort_values("portability", ascending=False).drop_duplicates("problem")


def platform_letters(jobs: list[pd.DataFrame]) -> dict[str, str]:
    platforms = enumerate(platforms_of(passed(pd.concat(jobs))))
    return {name: string.ascii_uppercase[i] if i < 26 else str(i + 1) for i, name in platforms}
