"""All that the model may know of a run that it predicts, and what it makes of that."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..run_table import Run


class Job(NamedTuple):
    """A run's sizes, counts and launch shape. It holds no time."""

    problem: str
    variant: str
    precision: str
    gpu: bool
    threads: float  # of a CPU, or that a GPU holds at once
    warp_width: float
    n: float  # samples, points, pixels, frames or elements
    rows: float
    triangles: float
    flops: float
    bytes: float
    input_bytes: float
    output_bytes: float
    team_size: float  # NaN if the record does not say
    vector_length: float

    @classmethod
    def of(cls, run: Run) -> Job:
        return cls(*(getattr(run, field) for field in cls._fields))

    @property
    def lanes(self) -> float:
        """Of a thread. A CPU runs them one after another."""
        if not self.gpu:
            return 1
        return self.warp_width if math.isnan(self.vector_length) else max(self.vector_length, 1)

    @property
    def team(self) -> float:
        """The GPU threads in a block, or the CPU threads in a team."""
        if math.isnan(self.team_size):
            return 128 if self.gpu else 1
        return max(self.team_size * self.lanes, 1)


class Work(NamedTuple):
    """What a variant does for a job."""

    # Steps of equal cost, such as tests or elements, and how many threads could share them.
    operations: float
    tasks: float
    # Kernels, and allocations and waits, which cost about as much.
    launches: float = 1
    # Bytes that move in order: if anything is read, and if nothing is.
    copied: float = 0
    filled: float = 0
    # Accesses that each land in another cache line or sector than the one before.
    strided: float = 0
    # The bytes of one of its arrays, which decide the level of cache that serves it.
    array: float = 0
    # Whether all tasks take equally long, which those that wait for memory do not.
    even: bool = False
    # The warps that each of a GPU's schedulers needs to be busy: all 16 if they wait for loads, 4
    # if they wait for arithmetic, and 1 if each has enough work that waits for nothing.
    warps: int = 16
    # The triangles that it sorts into a tree, or packs into a list, before the kernel.
    built: float = 0
