"""The table of loose points in docs/performance.md, which analysis/benchmark.py prints."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .program import distance, print_table
from .words import figure

Floats = NDArray[np.float64]

SMALL_BATCH = 4096
NOISE = 0.005  # of the mesh's longest side


def vertices_of(program: Path, mesh: Path, folder: Path) -> Floats:
    """Each vertex is its own closest vertex, so the program reads any format for us."""
    file = folder / "vertices.npy"
    distance(program, mesh, "--points", mesh, "--to", "vertices", "--closest-point", file)
    return np.asarray(np.load(file), np.float64)


def clouds(vertices: Floats, count: int) -> Iterator[tuple[str, Floats]]:
    random = np.random.default_rng(1)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    yield f"{count:,}, even in its box", random.uniform(low, high, (count, 3))
    near = vertices[random.integers(len(vertices), size=count)]
    yield f"{count:,}, near its surface", random.normal(near, NOISE * (high - low).max())
    yield f"{SMALL_BATCH:,}, even in its box", random.uniform(low, high, (SMALL_BATCH, 3))


def print_points(
    program: Path, mesh: Path, backends: Sequence[str], count: int, repeat: int
) -> None:
    def milliseconds(points: Path, *options: object) -> str:
        record = distance(program, mesh, "--points", points, "--repeat", repeat, *options)
        return figure(1e3 * record["seconds"]["kernel"])

    def rows(folder: Path) -> Iterator[list[str]]:
        file = folder / "points.npy"
        for name, points in clouds(vertices_of(program, mesh, folder), count):
            np.save(file, points)
            yield [name, *(milliseconds(file, "--backend", b, *sign) for b, sign in columns)]

    columns = [(backend, sign) for backend in backends for sign in ((), ("--signed",))]
    names = [f"{backend}, signed" if sign else backend for backend, sign in columns]
    with tempfile.TemporaryDirectory() as folder:
        print_table([f"Points around {mesh.stem}, `kernel`, ms", *names], rows(Path(folder)))
