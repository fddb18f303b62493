#!/usr/bin/env python3
"""Print the tables of docs/performance.md: the default variant beside its peers, in one run.

example: analysis/benchmark.py build/nearfield ogre.ply fandisk.ply --embree build/embree_distance
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from study.program import GPUS, backends, distance, json_lines, print_table, seconds
from study.start import command_line, require
from study.words import figure

require("numpy")
from study.point_timings import print_points  # noqa: E402

EMBREE_SAMPLES_PER_THREAD = 50_000


def rows(arguments: argparse.Namespace, backend: str) -> Iterator[list[str]]:
    def measure(*options: object) -> list[dict[str, float]]:
        common = ("--grid", arguments.grid, "--backend", backend)
        records = [distance(arguments.program, m, *common, *options) for m in arguments.meshes]
        return [
            {
                "all": seconds(r),
                "build": r["seconds"]["build"],
                "threads": r["provenance"]["threads"],
            }
            for r in records
        ]

    def row(name: str, values: list[float]) -> list[str]:
        return [name, *map(figure, values)]

    ours = measure("--repeat", arguments.repeat)
    yield row(f"{backend}: build + kernel, ms", [1e3 * run["all"] for run in ours])
    yield row(f"{backend}: build alone, ms", [1e3 * run["build"] for run in ours])
    if backend in GPUS:
        textbook = measure("--variant", "lbvh-flat", "--verify", "off")
        yield row(f"{backend}: `lbvh-flat`, ms", [1e3 * run["all"] for run in textbook])
    elif arguments.embree:
        threads = int(ours[0]["threads"])
        samples = EMBREE_SAMPLES_PER_THREAD * threads
        runs = [
            json_lines([arguments.embree, mesh, arguments.grid, samples], threads)[0]
            for mesh in arguments.meshes
        ]
        queries = [run["seconds"] / run["samples"] * arguments.grid**3 for run in runs]
        name = f"Embree {runs[0]['version']} on the same {threads} threads"
        yield row(f"{name}: build, ms", [1e3 * run["build"] for run in runs])
        yield row(f"{name}: queries, extrapolated, s", queries)
        ratios = [theirs / run["all"] for theirs, run in zip(queries, ours)]
        yield row(f"{backend}: times Embree's queries", ratios)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("meshes", type=Path, nargs="+")
    parser.add_argument("--embree", type=Path, help="the program that embree_distance.cpp makes")
    parser.add_argument("--backend", action="append", help="default: all that run in parallel")
    parser.add_argument("--grid", type=int, default=512)
    parser.add_argument("--points", type=int, default=10_000_000, help="around the first mesh")
    parser.add_argument("--repeat", type=int, default=5)
    arguments = parser.parse_args()
    built_in = backends(arguments.program)
    chosen = arguments.backend or [name for name in built_in[::-1] if name != "serial"] or built_in
    print_table(
        [f"{arguments.grid}³", *(mesh.stem for mesh in arguments.meshes)],
        (row for backend in chosen for row in rows(arguments, backend)),
    )
    print()
    print_points(arguments.program, arguments.meshes[0], chosen, arguments.points, arguments.repeat)


if __name__ == "__main__":
    main()
