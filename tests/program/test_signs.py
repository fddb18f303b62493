"""Signs of damaged meshes, from the file to the field, with the default check and the message."""

from pathlib import Path

import numpy as np
import pytest
import shapes
from shapes import BOX_FACES, BOX_VERTICES, HIGH, LOW

CENTRE = (LOW + HIGH) / 2


def box(low=LOW, high=HIGH, faces=BOX_FACES):
    return low + (BOX_VERTICES - LOW) / (HIGH - LOW) * (np.asarray(high) - low), list(faces)


def inside_out(part):
    return part[0], [face[::-1] for face in part[1]]


def write(*parts):
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
    faces = [[start + i for i in face] for start, part in zip(starts, parts) for face in part[1]]
    shapes.write_obj("mesh.obj", np.vstack([vertices for vertices, _ in parts]), faces)


def separate_sides(noise):
    random = np.random.default_rng(0)
    return [(BOX_VERTICES + random.normal(0, noise, 3), [face]) for face in BOX_FACES]


GROUND = box(LOW - [20, 20, 0], HIGH + [20, 20, 0], BOX_FACES[4:5])
WALL = box(LOW, [CENTRE[0], *HIGH[1:]], BOX_FACES[1:2])
HALF = box(LOW, [CENTRE[0], *HIGH[1:]])
BOXES = {
    "placed twice": ([HALF, box(), box()], "is closed; inside"),
    "mirrored half": ([HALF, inside_out(box([2, *LOW[1:]], HIGH))], "12 triangles reoriented"),
    "two-sided quads": ([box(), inside_out(box())], "12 repeated triangles ignored"),
    "seams off": (
        [inside_out(separate_sides(1e-7)[0]), *separate_sides(1e-7)[1:]],
        "16 corners stitched across cracks, 2 triangles reoriented",
    ),
    "inner wall": ([box(), WALL], "2 triangles of inner walls ignored"),
    "no floor": (
        [box(faces=BOX_FACES[:4] + BOX_FACES[5:]), inside_out(GROUND)],
        "2 triangles of thin sheets set aside",
    ),
}


def signs_and_message(nearfield, options, points):
    np.save("p.npy", points)
    log = nearfield(f"distance mesh.obj --signed --points p.npy -o d.npy {options}").stderr
    (line,) = (line for line in log.splitlines() if "mesh.obj is" in line)
    return np.load("d.npy") < 0, line


@pytest.mark.parametrize("damage", BOXES)
def test_a_damaged_box_has_the_inside_of_a_box(nearfield, backend, damage):
    parts, finding = BOXES[damage]
    write(*parts)
    bounds = ",".join(map(str, [*(LOW - 0.73), *(HIGH + 0.61)]))
    options = f"--backend {backend} --verify full"
    values, places = nearfield.field(f"mesh.obj --signed --grid 15 --bounds={bounds} {options}")
    expected = shapes.box_distance(places) < 0
    assert expected.any()
    np.testing.assert_array_equal(values < 0, expected)
    inside, line = signs_and_message(nearfield, options, places.reshape(-1, 3))
    np.testing.assert_array_equal(inside, expected.ravel())
    assert finding in line


@pytest.mark.parametrize("rule", ["winding", "parity"])
def test_a_lone_sheet_is_negative_behind(nearfield, backend, rule):
    write(box(faces=BOX_FACES[5:]))
    points = CENTRE + np.random.default_rng(1).normal(0, 20, (300, 3))
    inside, line = signs_and_message(nearfield, f"--backend {backend} --inside {rule}", points)
    np.testing.assert_array_equal(inside, points[:, 2] < HIGH[2])
    assert "encloses nothing" in line


def test_the_gradient_on_a_lone_sheet_points_to_its_front(nearfield):
    write(inside_out(box(faces=BOX_FACES[5:])))
    signs_and_message(nearfield, "--gradient g.npy", [[2.0, -2.25, HIGH[2]]])
    np.testing.assert_array_equal(np.load("g.npy"), [[0, 0, -1]])


def test_the_ground_is_the_floor_of_a_building_with_eaves(nearfield, backend):
    roof = box(LOW - [1, 1, 0], HIGH + [1, 1, 0], BOX_FACES[5:])
    write(box(faces=BOX_FACES[:4]), roof, inside_out(GROUND))
    heights = np.array([-0.1, -0.03, -1e-6, 1e-6, 0.1])
    points = [[*CENTRE[:2], LOW[2] + height] for height in heights]
    inside, _ = signs_and_message(nearfield, f"--backend {backend} --verify full", points)
    np.testing.assert_array_equal(inside, heights > 0)


def test_what_lies_under_a_pitched_roof_s_eaves_is_outside(nearfield, backend):
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    rings = [np.c_[square * half, np.full(4, z)] for half, z in ((1, 0), (1, 1), (1.4, 0.4))]
    walls = [[i, (i + 1) % 4, 4 + (i + 1) % 4, 4 + i] for i in range(4)]
    roof = [[8 + i, 8 + (i + 1) % 4, 12] for i in range(4)]
    write((np.vstack([*rings, [0, 0, 2.5]]), [[3, 2, 1, 0], *walls, *roof]))
    points = np.random.default_rng(4).uniform([-1.5, -1.5, 0.01], [1.5, 1.5, 1.5], (4000, 3))
    inside, line = signs_and_message(nearfield, f"--backend {backend} --verify full", points)
    aside = np.abs(points[:, :2]).max(axis=1)
    np.testing.assert_array_equal(inside, (aside < 1) & (points[:, 2] < 2.5 - 1.5 * aside))
    assert "4 triangles of eaves or fins trimmed" in line


def test_the_check_sees_the_ribbons_across_cracks(nearfield):
    write(*separate_sides(1e-3))
    points = BOX_VERTICES[:, None] + np.random.default_rng(2).normal(0, 2e-3, (8, 200, 3))
    inside, line = signs_and_message(nearfield, "--verify full", points.reshape(-1, 3))
    assert "stitched" in line
    assert 0.02 < inside.mean() < 0.4


def test_the_message_points_to_parity_for_a_shell_within_a_shell(nearfield):
    inner = box(LOW + 0.25, HIGH - 0.25)
    for part, options, filled, hinted in (
        (inner, "", True, True),
        (inner, "--inside parity", False, False),
        (inside_out(inner), "", False, False),
    ):
        write(box(), part)
        inside, line = signs_and_message(nearfield, options, [CENTRE])
        assert inside[0] == filled
        assert ("--inside parity" in line) == hinted


def test_threads_never_change_the_repair(nearfield, knot):
    vertices, triangles = knot
    random = np.random.default_rng(3)
    corners = vertices[triangles] + random.normal(0, 0.01, (*triangles.shape, 3))
    flipped = random.random(len(corners)) < 1 / 3
    corners[flipped] = corners[flipped, ::-1]
    write((corners.reshape(-1, 3), np.arange(triangles.size).reshape(-1, 3)))
    fields = set()
    for threads in ("1", "3"):
        nearfield("distance mesh.obj --signed --grid 24 -o f.npy", env={"OMP_NUM_THREADS": threads})
        fields.add(Path("f.npy").read_bytes())
    assert len(fields) == 1
