"""Writing a name beside each point of a figure, where it hides no other."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

SIZE = 6.0  # points
LINE, LETTER, MARKER = 1.15 * SIZE, 0.56 * SIZE, 3.0


class Name(NamedTuple):
    text: str
    x: float
    y: float
    colour: str


def write_names(axes: Axes, names: Sequence[Name]) -> None:
    """Once the figure is laid out. Each takes the nearest free place, with a line to its point."""
    scale = 72 / axes.figure.dpi
    frame = Bbox(axes.bbox.get_points() * scale)
    points = [axes.transData.transform((name.x, name.y)) * scale for name in names]
    taken = [Bbox([point - MARKER, point + MARKER]) for point in points]
    steps = itertools.product((6, -6, 14, -14, 28, -28), range(-16, 17))
    offsets = sorted(((dx, k * LINE / 2) for dx, k in steps), key=lambda o: o[0] ** 2 + o[1] ** 2)
    for name, (x, y) in sorted(zip(names, points), key=lambda pair: -pair[0].y):
        width = LETTER * len(name.text)
        boxes = (
            ((dx, dy), Bbox.from_bounds(x + dx - width * (dx < 0), y + dy - LINE / 2, width, LINE))
            for dx, dy in offsets
        )
        free = (
            (offset, box)
            for offset, box in boxes
            if frame.contains(*box.min)
            and frame.contains(*box.max)
            and not box.count_overlaps(taken)
        )
        offset, box = next(free, (offsets[0], taken[0]))
        taken.append(box)
        line = {
            "arrowstyle": "-",
            "linewidth": 0.35,
            "color": name.colour,
            "shrinkA": 0,
            "relpos": (offset[0] < 0, 0.5),
        }
        axes.annotate(
            name.text,
            (name.x, name.y),
            offset,
            textcoords="offset points",
            ha="left" if offset[0] > 0 else "right",
            va="center",
            size=SIZE,
            bbox={"pad": 0, "color": "none"},
            arrowprops=line,
        )
