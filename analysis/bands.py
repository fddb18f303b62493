#!/usr/bin/env python3
"""Print what a band of three cells and an offset of two cost, beside OpenVDB.

example: analysis/bands.py build/nearfield ogre.ply --openvdb build/openvdb_level_set
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from study.program import (
    GPUS,
    Record,
    backends,
    distance,
    json_lines,
    print_table,
    seconds,
    words_of,
)
from study.start import command_line
from study.words import figure


def whole_run(command: list[object]) -> tuple[float, float]:
    """Its seconds, and its peak of resident memory in MiB."""
    start = os.times().elapsed
    with subprocess.Popen(words_of(command), stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return os.times().elapsed - start, usage.ru_maxrss / 1024


def rows(arguments: argparse.Namespace, backend: str, file: Path) -> Iterator[list[str]]:
    def options(side: int) -> list[object]:
        return ["--grid", side, "--backend", backend, "-o", file]

    def measure(*more: object) -> list[Record]:
        more = (*more, "--repeat", arguments.repeat)
        return [distance(arguments.program, arguments.mesh, *options(n), *more) for n in sides]

    def row(name: str, values: list[float]) -> list[str]:
        return [f"{backend}: {name}", *map(figure, values)]

    sides = arguments.grids
    if backend in GPUS:
        yield row("unsigned, build + kernel, ms", [1e3 * seconds(run) for run in measure()])
    signed = measure("--signed")
    yield row("signed, build + kernel, ms", [1e3 * seconds(run) for run in signed])
    ours = [seconds(run) + run["seconds"]["prepare"] for run in signed]
    yield row("the same with the repair, ms", [1e3 * time for time in ours])

    command = [arguments.program, "distance", arguments.mesh, "--signed"]
    runs = [(*whole_run(command + options(n)), file.stat().st_size) for n in sides]
    yield row("from file to file, s", [run[0] for run in runs])
    yield row("its peak memory on the host, MiB", [run[1] for run in runs])
    yield row("its file, MiB", [run[2] / 2**20 for run in runs])

    if arguments.openvdb and backend not in GPUS:
        threads = signed[0]["provenance"]["threads"]
        theirs = []
        for run in signed:
            peer = [arguments.openvdb, arguments.mesh, run["result"]["spacing"][0], threads]
            tries = [json_lines(peer)[0] for _ in range(arguments.repeat)]
            theirs.append(statistics.median(one["seconds"] for one in tries))
        name = f"OpenVDB {tries[0]['version']} on the same {threads} threads"
        yield row(f"{name}, ms", [1e3 * time for time in theirs])
        yield row("times OpenVDB, with the repair", [a / b for a, b in zip(theirs, ours)])


def offset_rows(arguments: argparse.Namespace, backend: str) -> Iterator[list[str]]:
    """From the mesh in memory to the surface in memory."""

    def offset(*options: object) -> Record:
        command = [arguments.program, "offset", arguments.mesh, "--backend", backend]
        command += ["--grid", arguments.offset_grid, *options, "--json", "-"]
        return json_lines(command)[0]

    spacing = offset("--by", 0, "--verify", "off")["result"]["spacing"]
    run = offset("--by", 2 * spacing, "--repeat", arguments.repeat)
    ours = statistics.median(run["repeats"])
    yield [f"{backend}: prepare + build + kernel, ms", figure(1e3 * ours)]
    if arguments.openvdb and backend not in GPUS:
        threads = run["provenance"]["threads"]
        peer = [arguments.openvdb, arguments.mesh, spacing, threads, 2 * spacing]
        theirs = statistics.median(json_lines(peer)[0]["seconds"] for _ in range(arguments.repeat))
        yield [f"{backend}: OpenVDB on the same {threads} threads, ms", figure(1e3 * theirs)]
        yield [f"{backend}: times OpenVDB", figure(theirs / ours)]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("--openvdb", type=Path, help="the program of openvdb_level_set.cpp")
    parser.add_argument("--backend", action="append", help="default: all that run in parallel")
    parser.add_argument("--grids", type=int, nargs="+", default=[2048, 4096])
    parser.add_argument("--offset-grid", type=int, default=1024)
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()
    built_in = backends(arguments.program)
    chosen = arguments.backend or [name for name in built_in[::-1] if name != "serial"] or built_in
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "band.vdb")
        print_table(
            [arguments.mesh.stem, *(f"{side}³" for side in arguments.grids)],
            (row for backend in chosen for row in rows(arguments, backend, file)),
        )
    print()
    print_table(
        [f"{arguments.mesh.stem}, two cells outward", f"{arguments.offset_grid}³"],
        (row for backend in chosen for row in offset_rows(arguments, backend)),
    )


if __name__ == "__main__":
    main()
