#!/usr/bin/env python3
"""Time the default variant beside lbvh-flat, away from the usual job. It is sized for a GPU.

A second table has pairs of jobs whose costs should stay within a ratio.

example: analysis/stress.py build/nearfield ogre.ply
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from study.program import distance, json_lines, print_table, seconds
from study.start import command_line, require
from study.words import figure

require("numpy")
import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

Floats = NDArray[np.float64]


def sheet(points: Floats) -> Floats:
    """The triangles of a (rows, columns, 3) lattice, as (n, 3 corners, 3)."""
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.reshape(np.stack([a, b, c, a, c, d], axis=2), (-1, 3, 3))


def sphere(rows: int) -> Floats:
    v, u = np.meshgrid(np.linspace(0, np.pi, rows + 1), np.linspace(0, 2 * np.pi, 2 * rows + 1))
    return sheet(np.stack([np.sin(v) * np.cos(u), np.sin(v) * np.sin(u), np.cos(v)], axis=-1))


def capped_pipe(sides: int) -> Floats:
    """Tilted, with full-length slivers along it and a fan at each end."""
    angle = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    radius, z = np.array([0, 0.3, 0.3, 0]), np.array([0, 0, 2, 2]) + 0 * angle
    return sheet(np.stack([radius * np.cos(angle) + z / 2, radius * np.sin(angle), z], axis=-1))


def write_stl(path: Path, triangles: Floats) -> Path:
    records = np.zeros(len(triangles), [("n", "<f4", 3), ("v", "<f4", (3, 3)), ("a", "<u2")])
    records["v"] = triangles
    path.write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + records.tobytes())
    return path


def write_comb(path: Path, teeth: int) -> Path:
    """One polygon, turned off the axes."""
    x = (2 * np.arange(teeth)[:, None] + [0, 1, 1, 2]).ravel()
    outline = np.stack([[*x, 2 * teeth, 0], [*np.tile([10, 10, 0, 0], teeth), -1, -1]], axis=-1)
    cosine, sine = np.cos(0.6), np.sin(0.6)
    corners = outline @ [[cosine, sine, 0], [-sine, cosine, 0]]
    face = "f " + " ".join(str(i + 1) for i in range(len(corners)))
    np.savetxt(path, corners, "v %.17g %.17g %.17g", footer=face, comments="")
    return path


def write_points(path: Path, points: Floats) -> Path:
    np.save(path, points)
    return path


def around(triangles: Floats, count: int) -> Floats:
    """Points at random in their box."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    return np.random.default_rng(1).uniform(low, high, (count, 3))


class Pair(NamedTuple):
    """Two jobs, each a mesh and its options."""

    name: str
    first: list[object]
    second: list[object]
    most_ratio: int
    phases: tuple[str, ...] = ("prepare", "build", "kernel")


def pairs(folder: Path) -> Iterator[Pair]:
    def signed_pipe(sides: int) -> list[object]:
        pipe = capped_pipe(sides)
        points = write_points(folder / f"pipe{sides}.npy", around(pipe, 50 * sides))
        return [write_stl(folder / f"pipe{sides}.stl", pipe), "--signed", "--points", points]

    name = "Signed points at a pipe of slivers; ten times the triangles and points"
    yield Pair(name, signed_pipe(2_000), signed_pipe(20_000), 12)

    ball = sphere(250)
    ball *= 1 + 0.1 * np.sin(7 * ball).prod(axis=-1, keepdims=True)
    clean = write_stl(folder / "clean.stl", ball)
    grid = ["--grid", 256, "--bounds=-1.3,-1.3,-1.3,1.3,1.3,1.3"]
    for name, places in (
        ("a stray triangle 10⁹ sizes away", [[2e9, 1e9, 0]]),
        ("strays from 10² to 10¹² sizes away", [[0, 2e2, 0], [-2e5, 0, 1e5], [1e9, 0, -2e12]]),
    ):
        strays = np.array(places)[:, None] * (1 + 1e-6 * np.eye(3)) + np.eye(3)
        dirty = write_stl(folder / "dirty.stl", np.concatenate([ball, strays]))
        yield Pair(f"256³ around a ball; with {name}", [clean, *grid], [dirty, *grid], 3)

    soup = sphere(700).round(12)  # which closes its seam
    soup = soup[np.abs(soup[:, :, 2]).max(axis=1) < 0.99]  # open at the poles
    noise = np.random.default_rng(1).uniform(-(2.0**-23), 2.0**-23, soup.shape)
    exact = write_stl(folder / "exact.stl", soup)
    rounded = write_stl(folder / "rounded.stl", soup * (1 + noise))
    name = "The repair of a soup; with corners that differ by rounding"
    signed = ["--signed", "--grid", 2]
    yield Pair(name, [exact, *signed], [rounded, *signed], 2, ("prepare",))

    points = around(ball, 200_000)
    near = write_points(folder / "near.npy", points)
    far = write_points(folder / "far.npy", np.concatenate([points, [[2e6, 1e6, 1e6]]]))
    name = "200,000 points; with one more 10⁶ sizes away"
    yield Pair(name, [clean, "--points", near], [clean, "--points", far], 3)

    small, large = (write_comb(folder / f"comb{n}.obj", n) for n in (2_500, 25_000))
    name = "Reading a comb-shaped polygon; ten times the corners"
    yield Pair(name, [small, "--grid", 2], [large, "--grid", 2], 12, ("read",))


def cases(program: Path, mesh: Path, folder: Path) -> Iterator[tuple[str, Path, list[object]]]:
    box = distance(program, mesh, "--grid", 2, "--padding", 0, "--verify", "off")["result"]
    low, side = np.array(box["origin"]), box["spacing"][0]

    def bounds(centre: Floats, half: float) -> str:
        return "--bounds=" + ",".join(map(str, [*(centre - half), *(centre + half)]))

    for samples in (64, 128, 256, 512, 1024):
        yield f"{samples}³", mesh, ["--grid", samples]
    usual: list[object] = ["--grid", 256]
    yield "256³, 100 times as wide", mesh, [*usual, "--padding", 50]
    yield "256³, a hundredth as wide", mesh, [*usual, bounds(low + side / 2, side / 200)]
    yield "512³, `--to vertices`", mesh, ["--grid", 512, "--to", "vertices"]
    band = ["--grid", 512, "--band", 3 * 1.2 * side / 511]
    yield "512³, `--band` of three cells", mesh, band

    for vertices in (1_000_000, 10_000_000):
        knot = folder / "knot.ply"
        json_lines([program, "generate", "knot", "--vertices", vertices, "-o", knot])
        yield f"512³, a knot of {vertices // 500_000} million triangles", knot, ["--grid", 512]
    for sides in (500, 20_000):
        pipe = write_stl(folder / "pipe.stl", capped_pipe(sides))
        yield f"256³, a pipe of {sides:,} slivers around", pipe, usual

    ball = sphere(500)
    floor = sheet(
        np.array([[[-1e3, -1e3, -1], [1e3, -1e3, -1]], [[-1e3, 1e3, -1], [1e3, 1e3, -1]]])
    )
    scene = write_stl(folder / "floor.stl", np.concatenate([ball, floor]))
    yield "256³, a ball on a floor 1000 times as wide", scene, usual
    yield "256³, the same, around the ball", scene, [*usual, bounds(np.zeros(3), 2)]
    inside = ["--grid", 64, bounds(np.zeros(3), 0.5)]
    yield "64³, inside a sphere of a million triangles", write_stl(folder / "b.stl", ball), inside


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("mesh", type=Path, nargs="?", help="without it, only the pairs are timed")
    arguments = parser.parse_args()

    def row(name: str, mesh: Path, options: list[object]) -> list[str]:
        def milliseconds(*more: object) -> float:
            record = distance(arguments.program, mesh, *options, "--verify", "off", *more)
            return 1e3 * seconds(record)

        ours = milliseconds("--repeat", 3)
        # Only short runs need a warm-up, and the long ones would take minutes.
        textbook = milliseconds("--variant", "lbvh-flat", *(["--repeat", 3] if ours < 12 else []))
        return [name, figure(ours), figure(textbook)]

    def pair_row(pair: Pair) -> list[str]:
        def milliseconds(job: list[object]) -> float:
            mesh, *options = job
            more = ["--verify", "off", "--repeat", 3]
            spent = distance(arguments.program, Path(str(mesh)), *options, *more)["seconds"]
            return 1e3 * sum(float(spent.get(phase, 0)) for phase in pair.phases)

        first, second = milliseconds(pair.first), milliseconds(pair.second)
        return [pair.name, *map(figure, (first, second, second / first)), str(pair.most_ratio)]

    with tempfile.TemporaryDirectory() as folder:
        if arguments.mesh:
            rows = (row(*case) for case in cases(arguments.program, arguments.mesh, Path(folder)))
            print_table(["Case", "Default, ms", "`lbvh-flat`, ms"], rows)
            print()
        header = ["Pair", "First, ms", "Second, ms", "Ratio", "Goal, at most"]
        print_table(header, map(pair_row, pairs(Path(folder))))


if __name__ == "__main__":
    main()
