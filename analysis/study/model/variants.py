"""What each variant does, as its source in variants/ shows. Nothing here is a time."""

import math
from collections.abc import Callable
from typing import NamedTuple

from .job import Job, Work

SECTOR, CACHE_LINE = 32, 64  # the bytes that a GPU and a CPU move at least


def distance(job: Job) -> Work:
    """The record's flops weigh each counted test of a box, node or triangle by its cost."""
    work = Work(job.flops, tasks=job.n, filled=4 * job.n, array=4 * job.n, built=job.triangles)
    if job.variant == "brute-hierarchical":  # A sample's triangles are spread over lanes.
        return work._replace(tasks=job.n * job.lanes, even=True, warps=4)
    if job.variant.startswith("brute"):
        return work._replace(even=True, warps=4)
    if job.variant == "lbvh-flat":
        return work
    if job.variant == "tree-hierarchical":  # A warp, or a CPU's thread, culls for a block of 8³.
        return work._replace(tasks=job.n / 8**3 * job.lanes, launches=5)
    return work._replace(launches=3)  # Seeds are allocated and found first.


def all_pairs(job: Job) -> Work:
    """A thread holds 8 points, and in a step they meet one later point."""
    groups = job.n / 8
    steps = groups * job.n / 2
    if not job.gpu:  # A CPU also feels the pairs within groups, and the best group's second pass.
        steps += 28 * groups + 8 * job.n
    # The first group has twice the mean work, and a GPU waits for it.
    tasks = groups / 2 if job.gpu else groups
    if job.variant == "brute-hierarchical":
        tasks *= job.lanes
    launches = 3 + 1 + 1  # kernels, an allocation and a wait
    warps = 1 if job.variant == "brute-team" else 4  # From scratch, 8 pairs never wait.
    return Work(steps, tasks, launches, warps=warps)


def closest_pair(job: Job) -> Work:
    if job.variant != "grid-flat":
        return all_pairs(job)
    # Each round hashes a sample 32 times as large as the last, in four kernels and a wait.
    rounds = max(math.ceil(math.log(job.n / 128, 32) - 1e-9), 0)
    hashed = sum(job.n / 32**k for k in range(rounds))
    # The first sample compares all its pairs, which only a CPU feels.
    first_pairs = 0 if job.gpu else (job.n / 32**rounds) ** 2 / 2
    return Work(
        # A point takes 9 cells of 4 operations, some 3 hashes of 20, and a pair or two of 5.
        operations=(9 * 4 + 3 * 20 + 5) * hashed + 5 * first_pairs,
        tasks=hashed / 8 / max(rounds, 1),  # A thread takes 8 points in each round.
        launches=3 + 5 * rounds,
        strided=2 * hashed,  # Its bucket, to enter it and to search it.
        array=3 * job.bytes,
    )


def transpose(job: Job) -> Work:
    element = job.bytes / 2 / job.n
    tiles = job.n / 32**2
    work = Work(job.n, tasks=tiles * job.team, copied=job.bytes, array=job.bytes / 2)
    if job.variant == "flat":  # A thread moves 8 elements, which a GPU stores one by one.
        writes = job.n if job.gpu else job.n / 8
        return work._replace(tasks=job.n / 8, copied=job.bytes / 2, strided=writes)
    if job.variant == "team-tuned":  # Its tiles are 64², and a CPU fetches them ahead.
        return work._replace(tasks=tiles / 4 * job.team)
    if not job.gpu:  # A tile's rows lie far apart, so nothing fetches its lines ahead.
        return work._replace(copied=job.bytes / 2, strided=job.n * element / CACHE_LINE)
    if job.variant == "hierarchical":  # The more lanes read a row, the shorter the runs written.
        run = job.warp_width / job.lanes
        return work._replace(strided=job.n / run if run * element < SECTOR else 0)
    return work


def discretize(job: Job) -> Work:
    """Its flops count the sines that it really computes."""
    work = Work(job.flops, tasks=job.n, filled=job.bytes, array=job.bytes)
    if job.variant == "strided":  # A CPU's tile is 4 samples wide, which share a line.
        return work._replace(filled=0, strided=job.n if job.gpu else job.n / 4)
    if job.variant == "flat-packs":  # A thread writes 4 samples in each of 4 rows.
        return work._replace(tasks=job.n / 16)
    if job.variant == "team-diagonals":
        return work._replace(tasks=job.n / (8 * 512 if job.gpu else 64 * 1024) * job.team)
    if job.variant in ("team", "hierarchical"):
        return work._replace(tasks=job.n / (8 * min(job.n / job.rows, 1024)) * job.team)
    return work


def matvec(job: Job) -> Work:
    """All read the matrix once. They differ in how many threads share a row."""
    sharers = {"team": job.team, "hierarchical": job.lanes, "hierarchical-bands": job.lanes / 4}
    tasks = job.rows * sharers.get(job.variant, 1)
    steps = job.n / 4  # each of which loads 16 bytes
    if job.variant == "team":  # All of a team's threads meet at each level of its tree of sums.
        steps += tasks * math.log2(max(job.team, 1))
    return Work(steps, tasks, copied=job.bytes, array=job.bytes / 2)


def raytrace(job: Job) -> Work:
    """Every variant is credited with the tests of single rays, which the record counts."""
    pixels = job.output_bytes
    return Work(job.flops, tasks=job.n, filled=pixels, array=pixels, built=job.triangles)


def downscale(job: Job) -> Work:
    """A kernel for each of a frame's three planes. Its flops count the weights that it applies."""
    return Work(job.flops, job.output_bytes, launches=3, copied=job.bytes, array=job.bytes / 2)


class Model(NamedTuple):
    work: Callable[[Job], Work]
    # The size of the larger calibration run: about the least that keeps the platform busy.
    cpu_calibration: float
    gpu_calibration: float


# By problem, or by problem and the first word of the variant.
MODELS = {
    "distance brute": Model(distance, 64**3, 64**3),
    "distance lbvh": Model(distance, 128**3, 128**3),
    "distance": Model(distance, 128**3, 192**3),
    "closest-pair grid": Model(closest_pair, 2**15, 2**15),
    "closest-pair": Model(closest_pair, 2**13, 2**15),
    "transpose": Model(transpose, 2048**2, 4096**2),
    "discretize": Model(discretize, 2048**2, 4096**2),
    "matvec": Model(matvec, 2048**2, 4096**2),
    "raytrace": Model(raytrace, 320 * 180, 1280 * 720),
    "downscale": Model(downscale, 8, 8),
}
ANY_PROBLEM = Model(lambda job: Work(job.flops, job.n, copied=job.bytes, array=job.bytes), 1, 1)


def model_of(job: Job) -> Model:
    method = f"{job.problem} {job.variant.partition('-')[0]}"
    return MODELS.get(method, MODELS.get(job.problem, ANY_PROBLEM))
