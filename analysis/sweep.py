#!/usr/bin/env python3
"""Tune the default distance variant for this machine.

It changes one setting of kernels/distance/tuning.hpp at a time, rebuilds, times the meshes, and
keeps a value that gains more than the noise. The build is left with the best settings.

example: analysis/sweep.py build ogre.ply fandisk.ply
"""

from __future__ import annotations

import statistics
from pathlib import Path

from study.program import GPUS, backends, distance, json_lines, seconds
from study.start import command_line
from study.words import figure

CHOICES = {
    "LEAF_SIZE": (3, 4, 6, 8),
    "CPU_SHORTLIST": (512, 1024, 2048),
    "GPU_SHORTLIST": (64, 128, 256),
    "CPU_LIGHT": (128, 192, 256),
    "GPU_LIGHT": (128, 192, 256),
    "GPU_QUEUE": (256, 512),
    "GPU_TEAM_WARPS": (1, 2, 4),
    "GPU_RESIDENT_WARPS": (20, 24, 28, 32),
}
NOISE = 0.02


def build(folder: Path, settings: dict[str, int]) -> str:
    """Returns the CMake option that it used."""
    option = "-DNEARFIELD_TUNING=" + ";".join(f"{key}={value}" for key, value in settings.items())
    json_lines(["cmake", option, folder])
    json_lines(["cmake", "--build", folder, "--parallel", 4, "--target", "nearfield"])
    return option


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("build", type=Path, help="a build folder that is configured already")
    parser.add_argument("meshes", type=Path, nargs="+")
    parser.add_argument("--grid", type=int, default=512)
    parser.add_argument("--only", action="append", choices=CHOICES, help="default: all")
    arguments = parser.parse_args()
    program = arguments.build / "nearfield"

    def measure(settings: dict[str, int]) -> float:
        build(arguments.build, settings)
        options = ("--grid", arguments.grid, "--repeat", 5)
        times = [1e3 * seconds(distance(program, mesh, *options)) for mesh in arguments.meshes]
        print(settings or "as shipped", *map(figure, times), "ms", flush=True)
        return statistics.geometric_mean(times)

    best: dict[str, int] = {}
    least = measure(best)
    other = "CPU" if backends(program)[-1] in GPUS else "GPU"
    for name in arguments.only or [name for name in CHOICES if not name.startswith(other)]:
        for value in CHOICES[name]:
            time = measure({**best, name: value})
            if time < least * (1 - NOISE):
                best, least = {**best, name: value}, time
    print(f"Best: '{build(arguments.build, best)}'")


if __name__ == "__main__":
    main()
