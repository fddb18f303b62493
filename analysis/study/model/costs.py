"""From a variant's work to seconds:

    build + launches + memory + operations + latency

On P threads, W operations take W / P steps. Latency is what a task of S operations adds to that:
the excess of S if tasks are even, and else Graham's S (1 - 1 / P).
"""

import math
from typing import NamedTuple

from ..roofs import Roofs
from .job import Job, Work
from .variants import CACHE_LINE, SECTOR

PACK = 16  # the bytes in each access of the strided roof
# A multiprocessor holds this many threads, in at most this many teams.
RESIDENT_THREADS, RESIDENT_TEAMS = 2048, 32
SCHEDULERS = 4  # of a multiprocessor


class Terms(NamedTuple):
    """Seconds, or factors on them."""

    build_launches: float
    build: float
    launches: float
    memory: float
    operations: float
    latency: float


def threads_at_work(job: Job, work: Work) -> float:
    if not job.gpu:
        return max(job.threads, 1)
    resident = min(RESIDENT_THREADS, RESIDENT_TEAMS * job.team)
    useful = min(resident, SCHEDULERS * work.warps * job.warp_width)
    # A team stays on one multiprocessor, so a few large teams leave the others idle.
    multiprocessors = min(job.threads / RESIDENT_THREADS, max(work.tasks / job.team, 1))
    return max(multiprocessors * useful, 1)


def memory_seconds(job: Job, work: Work, roofs: Roofs) -> float:
    copy = roofs.copy_levels.at(work.array)
    fill = roofs.fill_levels.at(work.array)
    strided = roofs.strided_levels
    # A GPU's L2 cache gathers the pieces of a sector, so its own rate holds for any array.
    access = PACK * (min(strided.seconds, default=math.nan) if job.gpu else strided.at(work.array))
    if math.isnan(access):  # Without that roof, an access costs the bytes that it moves.
        access = (SECTOR if job.gpu else CACHE_LINE) * copy
    return work.copied * copy + work.filled * fill + work.strided * access


def terms_at_roofs(job: Job, work: Work, roofs: Roofs) -> Terms:
    """As if an operation, or the building of a triangle, cost one flop."""
    flop = 1 / roofs.flops(job.precision)
    step = flop * max(job.threads, 1)  # on one thread
    threads = threads_at_work(job, work)
    shared, longest = work.operations / threads, work.operations / max(work.tasks, 1)
    waiting = max(longest - shared, 0) if work.even else longest * (1 - 1 / threads)
    return Terms(
        build_launches=roofs.launch if work.built > 0 else 0,
        build=work.built * flop if work.built > 0 else 0,
        launches=work.launches * roofs.launch,
        memory=memory_seconds(job, work, roofs),
        operations=step * shared,
        latency=step * waiting,
    )
