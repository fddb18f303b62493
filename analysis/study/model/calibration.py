"""What a variant's launches and operations really cost, from at most two of its small runs."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from ..run_table import Run
from .costs import Terms
from .job import Job
from .variants import model_of

LARGEST_SHARE = 0.4  # of a variant's runs


class Sample(NamedTuple):
    """A calibration run: its terms at the roofs, and its measured phases."""

    terms: Terms
    build_seconds: float
    kernel_seconds: float


def calibration_runs(runs: Sequence[Run]) -> list[Run]:
    """Among a variant's runs on a platform: the smallest, which shows the fixed costs, and a small
    one that keeps the platform busy. Both are of the longest series, so another mesh is always
    predicted. No time has a part in the choice."""
    allowed = min(int(LARGEST_SHARE * len(runs)), 2)
    if not allowed:
        return []
    largest = max(run.n for run in runs)
    usual = [run for run in runs if not run.reshaped] or list(runs)
    series = statistics.mode(run.series for run in usual)
    smallest, *others = sorted((r for r in usual if r.series == series), key=lambda r: float(r.n))
    model = model_of(Job.of(smallest))
    wanted = model.gpu_calibration if smallest.gpu else model.cpu_calibration
    small = [run for run in others if run.n <= largest / 4]
    busy = sorted(small, key=lambda run: abs(math.log(run.n / wanted)))[:1]
    return [smallest, *busy][-allowed:]


def solve(points: Sequence[tuple[float, float, float]]) -> tuple[float, float]:
    """The factors a and b for which a * fixed + b * growing = seconds at each point. If the points
    cannot tell a, or would make it negative, the fixed part keeps the cost that the roofs give."""
    fixed, growing, seconds = points[-1]
    if not growing > 0:
        return (seconds / fixed if fixed > 0 else 1), 0
    a = min(1, seconds / fixed)
    small_fixed, small_growing, small_seconds = points[0]
    determinant = small_fixed * growing - fixed * small_growing
    if determinant > 0:
        a = (small_seconds * growing - seconds * small_growing) / determinant
    a = a if a > 0 else min(1, small_seconds / small_fixed)
    return a, (seconds - a * fixed) / growing


def factors(samples: Sequence[Sample]) -> Terms:
    """On the terms at the roofs. The smaller sample comes first."""
    if not samples:
        return Terms(1, 1, 1, 1, 1, 1)
    build = solve([(t.build_launches, t.build, seconds) for t, seconds, _ in samples])
    # The operations account for what the launches and the memory leave unexplained.
    memory = 1.0
    launch, operation = solve(
        [(t.launches, t.operations + t.latency, seconds - t.memory) for t, _, seconds in samples]
    )
    if operation <= 0 or launch <= 0:  # Nothing is left: it moves its bytes faster than the roofs.
        operation = 0
        launch, memory = solve([(t.launches, t.memory, seconds) for t, _, seconds in samples])
    return Terms(build[0], max(build[1], 0), launch, max(memory, 0), operation, operation)
