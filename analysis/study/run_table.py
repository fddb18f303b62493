"""The one long table that everything else reads: a row for each platform, job and variant."""

import math
import statistics
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd

from .cases import Case
from .platforms import HARDWARE, with_platforms
from .problems import problems_in_order, variant_order
from .records import SCHEMA, BadInput, Skipped, read
from .words import count_of, join_words

# A row of the table, with its columns as attributes.
Run = Any

JOB_KEYS = ["problem", "series", "n"]
SHAPE_SWEEP = ["platform", "problem", "variant", "unshaped_identity"]


@dataclass(frozen=True)
class Records:
    runs: pd.DataFrame
    roofs: pd.DataFrame
    # Records that gave way to another of the same platform, job and variant.
    replaced: pd.DataFrame
    skipped: list[Skipped]

    @property
    def kept(self) -> pd.DataFrame:
        return pd.concat([part for part in (self.runs, self.roofs) if len(part)])

    def warnings(self) -> Iterator[str]:
        for source, reason in self.skipped[:5]:
            yield f"left out {source}: {reason}"
        if more := self.skipped[5:]:
            yield f"left out {count_of(len(more), 'more line')}"
        if (self.kept.schema > SCHEMA).any():
            yield f"some records have a schema newer than {SCHEMA}, and are read as that one"


def with_distinct_series(runs: pd.DataFrame) -> pd.DataFrame:
    """Two jobs of one size, such as a square and a tall matrix, cannot share a series."""
    with_sizes = (runs.series + ", " + runs.besides).str.strip(", ")
    for fuller_name in (with_sizes, runs.identity):
        usual = runs.groupby(JOB_KEYS).identity.transform(statistics.mode)
        runs = runs.assign(series=runs.series.where(runs.identity == usual, fuller_name))
    return runs


def with_jobs_of_failures(runs: pd.DataFrame) -> pd.DataFrame:
    """A case that could not run has no size, but its name in the suite may lead to one."""
    columns = list(Case._fields)
    named = runs[runs.ran & (runs.suite_case != "")]
    jobs = {(run.problem, run.suite_case): run for run in named.itertuples()}
    runs = runs.copy()
    for run in runs[~runs.ran].itertuples():
        unknown = Case(run.suite_case, 1.0, "", "", "", run.suite_case)
        job = jobs.get((run.problem, run.suite_case), unknown)
        runs.loc[run.Index, columns] = [getattr(job, key) for key in columns]
    return runs


def is_replaced(runs: pd.DataFrame) -> pd.Series:
    """The latest record counts, except that an unverified one never hides a verdict."""
    ranked = runs.assign(judged=runs.status != "unverified", line=range(len(runs)))
    ranked = ranked.sort_values(["judged", "date", "line"])
    return ranked.duplicated(["platform", *JOB_KEYS, "variant"], keep="last").sort_index()


def in_order(runs: pd.DataFrame) -> pd.DataFrame:
    def places(column: str, names: list[str]) -> pd.Series:
        return runs[column].map({name: place for place, name in enumerate(names)})

    keys = pd.DataFrame(
        {
            "problem": places("problem", problems_in_order(runs.problem)),
            "series": runs.groupby(["problem", "series"], sort=False).ngroup(),
            "n": runs.n,
            "platform": runs.platform_order,
            "variant": places("variant", sorted(dict.fromkeys(runs.variant), key=variant_order)),
        }
    )
    return runs.loc[keys.sort_values(list(keys)).index].reset_index(drop=True)


def load(paths: Iterable[Path], problems: Collection[str] = ()) -> Records:
    """With the roofs, and with all problems if none is named."""
    rows, skipped = read(paths)
    present = dict.fromkeys(row["problem"] for row in rows)
    for problem in problems:
        if problem not in present:
            raise BadInput(f"no record is of {problem}; they are of {join_words(present, 20)}")
    rows = [row for row in rows if not problems or row["problem"] in (*problems, "roofs")]
    runs = with_jobs_of_failures(with_distinct_series(with_platforms(pd.DataFrame(rows))))
    # How long a wrong answer took says nothing.
    times = [c for c in runs if c.endswith(("seconds", "quartile", "spread"))]
    runs.loc[runs.status == "failed", times] = math.nan
    runs = in_order(runs.assign(job=[job_name(run) for run in runs.itertuples()]))
    replaced, is_roof = is_replaced(runs), runs.problem == "roofs"
    return Records(runs[~replaced & ~is_roof], runs[~replaced & is_roof], runs[replaced], skipped)


def groups(runs: pd.DataFrame, *columns: str) -> Iterator[pd.DataFrame]:
    """In the table's order."""
    for _, group in runs.groupby(list(columns) if columns[1:] else columns[0], sort=False):
        yield group


def first(runs: pd.DataFrame) -> Run:
    return SimpleNamespace(**runs.iloc[0].to_dict())


def where(runs: pd.DataFrame, **values: object) -> pd.DataFrame:
    return runs[(runs[list(values)] == list(values.values())).all(axis=1)]


def timed(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs.seconds.notna()]


def passed(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs.status == "passed"]


def fastest(runs: pd.DataFrame, *within: str) -> pd.DataFrame:
    """The verified run of least time in each group, in the table's order."""
    return passed(runs).sort_values("seconds").drop_duplicates(list(within)).sort_index()


def platforms_of(runs: pd.DataFrame) -> list[str]:
    return list(runs.sort_values("platform_order").platform.unique())


def variants_of(runs: pd.DataFrame) -> list[str]:
    return sorted(runs.variant.unique(), key=variant_order)


def with_several_variants(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs whose platform also ran their job with another variant."""
    return runs[runs.duplicated(["platform", *JOB_KEYS], keep=False)]


def without_sweeps(runs: pd.DataFrame) -> pd.DataFrame:
    """Leaves out the runs that only repeat a job with other numbers of threads or ranks."""
    usual = runs.assign(
        alone=runs.ranks == 1, runs=runs.groupby("platform").platform.transform("size")
    )
    usual = usual.sort_values(["alone", "runs", "threads"]).drop_duplicates(HARDWARE, keep="last")
    repeated = runs.duplicated([*HARDWARE, *JOB_KEYS, "variant"], keep=False)
    # Another build may have run nothing but a sweep, of a job that the others show anyway.
    mere_sweep = repeated.groupby(runs.platform).transform("all")
    shown = (~mere_sweep).groupby([runs[key] for key in JOB_KEYS]).transform("any")
    return runs[(runs.platform.isin(usual.platform) & ~(mere_sweep & shown)) | ~repeated]


def in_shape_sweep(runs: pd.DataFrame) -> pd.Series:
    """Whether a run is one of several that were each given a team size or a vector length."""
    return runs.reshaped & runs.duplicated([*SHAPE_SWEEP, "reshaped"], keep=False)


def without_shape_sweeps(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[~in_shape_sweep(runs)]


def main_job(runs: pd.DataFrame, share: float = 0.6) -> pd.DataFrame:
    """The runs of the largest job that has at least `share` of the runs of the best-covered one.

    The very largest is often one that only the best variant on a GPU could finish.
    """
    covered = runs.assign(timed=runs.seconds.notna()).groupby(JOB_KEYS).timed.transform("sum")
    candidates = runs.assign(covered=covered)[covered >= share * covered.max()]
    job = first(candidates.sort_values(["plain", "n", "covered"], ascending=False))
    return runs[(runs.series == job.series) & (runs.n == job.n)]


def main_jobs(runs: pd.DataFrame, *within: str) -> pd.DataFrame:
    return pd.concat(map(main_job, groups(runs, *within))) if len(runs) else runs


def size_name(run: Run) -> str:
    return f"{run.extent} {run.unit.removesuffix('s') if run.n == 1 else run.unit}".strip()


def job_name(run: Run) -> str:
    """Such as "512³ samples (ogre.ply, to surface, 1,984,128 triangles)"."""
    size = size_name(run)
    rest = ", ".join(filter(None, [run.series, "" if run.besides in run.series else run.besides]))
    return f"{size} ({rest})" if size and rest else size or rest or "unknown size"
