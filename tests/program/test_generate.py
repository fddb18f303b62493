"""The knot is a proper solid at every size."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import shapes
from shapes import dot


@pytest.mark.parametrize("size", [100, 111, 500, 20000])
@pytest.mark.parametrize("shape", ["knot", "rock"])
def test_a_shape_is_closed_and_faces_outward(nearfield, shape, size):
    nearfield(f"generate {shape} --vertices {size} -o shape.obj")
    vertices, triangles = shapes.read_obj("shape.obj")
    assert len(vertices) == pytest.approx(size, rel=0.02 if shape == "knot" else 0.04)
    edges = Counter((t[i], t[i - 1]) for t in triangles.tolist() for i in range(3))
    assert all(count == 1 and (b, a) in edges for (a, b), count in edges.items())
    a, b, c = np.moveaxis(vertices[triangles], 1, 0)
    assert dot(a, np.cross(b, c)).sum() > 0


@pytest.mark.parametrize("size", [100, 400])
def test_no_edge_of_the_knot_passes_through_a_face(nearfield, size):
    nearfield(f"generate knot --vertices {size} -o knot.obj")
    vertices, triangles = shapes.read_obj("knot.obj")
    edges = np.array([(t[i - 1], t[i]) for t in triangles for i in range(3) if t[i - 1] < t[i]])
    a, b, c = shapes.corners_seen_from(vertices[edges[:, 0]], vertices, triangles)
    way = (vertices[edges[:, 1]] - vertices[edges[:, 0]])[:, None, :]
    # An edge crosses a triangle if it is a positive mix of the corners with weights above 1 in sum.
    volume = dot(a, np.cross(b, c))
    weights = np.sign(volume) * [dot(way, np.cross(*pair)) for pair in ((b, c), (c, a), (a, b))]
    crosses = (weights > 0).all(axis=0) & (weights.sum(axis=0) > np.abs(volume))
    touches = (edges[:, None, :, None] == triangles[None, :, None, :]).any(axis=(2, 3))
    assert not (crosses & ~touches).any()


def test_every_format_holds_the_same_knot(nearfield):
    nearfield("generate knot --vertices 2e2 -o k.obj -o k.ply -o k.off -o k.stl")
    expected, _ = nearfield.field("k.obj --grid 6")
    for name in ("k.ply", "k.off", "k.stl"):
        np.testing.assert_allclose(nearfield.field(f"{name} --grid 6")[0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cube -o k.ply", "knot"),
        ("knot", "-o"),
        ("knot -o k.ply -o k.gif", "k.gif"),
        ("knot -o k.ply --vertices 5", "from 100"),
        ("knot -o k.ply --vertices 1e12", "--vertices"),
    ],
)
def test_refusals(nearfield, line, cause):
    assert cause in nearfield.refusal(f"generate {line}")
    assert not Path("k.ply").exists()
