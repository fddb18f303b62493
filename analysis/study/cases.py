"""Naming the job that a record timed: its size, and the series of sizes that it belongs to."""

import math
from pathlib import PurePosixPath
from typing import NamedTuple

from .fields import Fields, is_number
from .problems import MATRIX, problem_info
from .words import power, printable, whole

# Files go by their last name, since the same mesh lies elsewhere on each machine.
FILES = ("mesh", "scene", "input", "points", "matrix", "vector")
# The settings that change how a job is launched, and not what it computes.
SHAPE = ("team_size", "vector_length")


class Case(NamedTuple):
    # All that stays the same along a figure's axis, such as "ogre.ply, to surface".
    series: str
    n: float
    unit: str
    # n as it is written on an axis, such as "512³".
    extent: str
    # The other sizes, such as "62,000 triangles". They may grow along a series.
    besides: str
    # All that tells this job of its problem from any other.
    identity: str


def format_value(value: object) -> str:
    if isinstance(value, list):
        return "×".join(map(format_value, value))
    return f"{value:.6g}" if isinstance(value, float) else printable(str(value))


def axis_of(problem: str, size: Fields) -> tuple[str, ...]:
    for keys in (problem_info(problem).axis, MATRIX):
        if keys and all(key in size for key in keys):
            return keys
    return tuple(key for key, value in size.values.items() if is_number(value))[:1]


def setting_words(problem: str, settings: Fields) -> list[str]:
    words = []
    for key, value in sorted(settings.values.items(), key=lambda s: (s[0] not in FILES, s[0])):
        # These say the size again: a picture's sides, and the number of frames of noise.
        repeats_size = key == "size" or (key == "input" and str(value).isdigit())
        if value is False or (repeats_size and problem_info(problem).axis):
            continue
        if key in FILES:
            words.append(PurePosixPath(settings.text(key)).name)
        elif key == "precision":
            words.append(settings.text(key))
        else:
            name = printable(key).replace("_", " ")
            is_count = isinstance(value, int) and name.endswith("s")
            pair = f"{value} {name}" if is_count else f"{name} {format_value(value)}"
            words.append(name if value is True else pair)
    return words


def extent_of(n: float, axis: tuple[str, ...], record: Fields) -> str:
    settings, size = record.part("settings"), record.part("size")
    sides: list[float] = []
    if axis == MATRIX:
        sides = [size.number(key) for key in MATRIX]
    elif axis == ("pixels",):
        sides = settings.numbers("size")
    elif axis == ("samples",) and "points" not in settings:
        sides = record.part("result").numbers("shape") or [round(n ** (1 / 3))] * 3
    if len(sides) > 1 and math.prod(sides) == n:
        if len(set(sides)) == 1:
            return power(int(sides[0]), len(sides))
        return "×".join(f"{side:.0f}" for side in sides)
    if axis == ("points",) and n > 1 and math.log2(n).is_integer():
        return power(2, int(math.log2(n)))
    return whole(n)


def case_of(record: Fields) -> Case:
    problem, size, result = record.text("problem"), record.part("size"), record.part("result")
    axis = axis_of(problem, size)
    n = math.prod(size.number(key) for key in axis)
    # A video's samples grow with its frames, and a mesh's vertices with its triangles.
    implied = {"samples"} if "frames" in axis else {"vertices"} if "triangles" in size else set()
    others = [
        f"{whole(value) if is_number(value) else format_value(value)} {printable(key)}"
        for key, value in sorted(size.values.items())
        if key not in axis and key not in implied and value != 0
    ]
    extent = extent_of(n, axis, record)
    placing = [
        f"{k} {format_value(result.values[k])}" for k in ("origin", "spacing") if k in result
    ]
    settings = setting_words(problem, record.part("settings"))
    return Case(
        series=", ".join(settings),
        n=max(n, 1.0),
        unit="elements" if axis == MATRIX else printable(axis[0]) if axis else "run",
        extent=extent,
        besides=", ".join(others),
        identity=", ".join([*settings, extent, *others, *placing]),
    )


def unshaped_identity(record: Fields) -> str:
    """The same for all runs of a sweep over team sizes and vector lengths."""
    settings = {k: v for k, v in record.part("settings").values.items() if k not in SHAPE}
    return case_of(Fields({**record.values, "settings": settings})).identity
