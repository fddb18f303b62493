"""What a platform can do at most, from the records of the `roofs` problem."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from .run_table import groups, passed


class Link(NamedTuple):
    """One direction of the link to a GPU."""

    latency: float = math.nan
    bandwidth: float = math.nan

    def seconds(self, size: float) -> float:
        return self.latency + size / self.bandwidth if size > 0 else 0.0


class Levels(NamedTuple):
    """The seconds that a byte takes, by its array's size, and so by the cache that holds it."""

    sizes: tuple[float, ...] = ()
    seconds: tuple[float, ...] = ()

    def at(self, size: float) -> float:
        if not self.sizes:
            return math.nan
        return math.exp(np.interp(math.log(max(size, 1)), np.log(self.sizes), np.log(self.seconds)))


class Roofs(NamedTuple):
    """In bytes a second, flops a second and seconds. What was not measured is NaN."""

    copy: float = math.nan
    fill: float = math.nan
    strided: float = math.nan
    float_flops: float = math.nan
    double_flops: float = math.nan
    launch: float = math.nan
    upload: Link = Link()
    download: Link = Link()
    copy_levels: Levels = Levels()
    fill_levels: Levels = Levels()
    strided_levels: Levels = Levels()

    def flops(self, precision: str) -> float:
        return self.double_flops if precision == "double" else self.float_flops


def roofs_of(records: pd.DataFrame) -> Roofs:
    """From one platform's records. Rates are those of the largest size, which caches help least."""

    def of(variant: str) -> pd.DataFrame:
        return records[records.variant == variant].sort_values("n")

    def rate(rows: pd.DataFrame, work: str = "bytes") -> float:
        rates = (rows[work] / rows.seconds)[rows[work] > 0]
        return float(rates.iloc[-1]) if len(rates) else math.nan

    def link(rows: pd.DataFrame) -> Link:
        return Link(rows.seconds.iloc[0], rate(rows, "n")) if rows.n.nunique() > 1 else Link()

    launch = of("launch").seconds.min()

    def levels(rows: pd.DataFrame) -> Levels:
        # A GPU moves a small array within the noise of its launch.
        rows = rows[(rows.bytes > 0) & (rows.seconds > 1.25 * launch)]
        return Levels(tuple(rows.n), tuple((rows.seconds - launch) / rows.bytes))

    sums = of("multiply-add")
    return Roofs(
        copy=rate(of("copy")),
        fill=rate(of("fill")),
        strided=rate(of("strided")),
        float_flops=rate(sums[sums.precision == "float"], "flops"),
        double_flops=rate(sums[sums.precision == "double"], "flops"),
        launch=launch,
        upload=link(of("upload")),
        download=link(of("download")),
        copy_levels=levels(of("copy")),
        fill_levels=levels(of("fill")),
        strided_levels=levels(of("strided")),
    )


def roofs_by_platform(records: pd.DataFrame) -> dict[str, Roofs]:
    return {rows.platform.iloc[0]: roofs_of(rows) for rows in groups(passed(records), "platform")}
