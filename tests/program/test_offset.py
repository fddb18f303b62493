"""`nearfield offset`, as a user runs it. tests/library/offset/ tests the surfaces themselves."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapes

SIDES = shapes.HIGH - shapes.LOW


def grown_volume(sides, by):
    """Steiner's formula for a box."""
    a, b, c = sides
    rounding = np.pi * (a + b + c) * by**2 + 4 * np.pi / 3 * by**3
    return a * b * c + 2 * (a * b + b * c + c * a) * by + rounding


@pytest.mark.parametrize("by", [0.3, 0, -0.2])
def test_the_record_describes_the_surface(nearfield, backend, by):
    line = f"offset box.obj --by {by} --spacing 0.05 --backend {backend} --verify full -o out.obj"
    (record,) = nearfield.records(line)
    vertices, triangles = shapes.read_obj("out.obj")
    assert np.abs(shapes.box_distance(vertices) - by).max() <= 0.01 * 0.05
    volume = grown_volume(SIDES, by) if by > 0 else np.prod(SIDES + 2 * by)
    assert record["result"] == {
        "vertices": len(vertices),
        "triangles": len(triangles),
        "volume": pytest.approx(volume, rel=0.01),
        "spacing": 0.05,
    }
    assert record["verification"]["status"] == "passed"
    assert record["verification"]["compared"] == len(vertices)


def test_the_spacing_is_that_of_a_field(nearfield):
    (field,) = nearfield.records("distance box.obj --grid 40")
    (offset,) = nearfield.records("offset box.obj --by 3 --grid 40 --repeat 2")
    assert offset["result"]["spacing"] == field["result"]["spacing"][0]
    assert offset["result"]["volume"] == pytest.approx(grown_volume(SIDES, 3), rel=0.002)
    assert len(offset["repeats"]) == 2


def test_the_knot_needs_no_file(nearfield):
    nearfield("generate knot --vertices 300 -o knot.ply")
    (made,) = nearfield.records("offset knot:300 --by 0.05 --grid 48")
    (read,) = nearfield.records("offset knot.ply --by 0.05 --grid 48")
    assert made["settings"]["mesh"] == "knot"
    assert made["size"] == read["size"]
    assert made["result"] == pytest.approx(read["result"], rel=1e-3)
    assert "knot:5" in nearfield.refusal("offset knot:5 --by 0.05")


@pytest.mark.parametrize(
    ("job", "advice"),
    [("knot:100000 --grid 16", "fewer faces"), ("box.obj --spacing 0.003", "larger spacing")],
)
def test_a_job_past_the_free_memory_is_refused(nearfield, job, advice):
    Path("meminfo").write_text("MemAvailable: 50000 kB\n")
    short_of_memory = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    short_of_memory += ['mount --bind meminfo /proc/meminfo; exec "$@"', "sh"]
    if subprocess.run([*short_of_memory, "true"], check=False).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    command = nearfield.command(f"offset {job} --by 0.1 --backend serial -o out.ply")
    done = subprocess.run(short_of_memory + command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "more on the host" in done.stderr and advice in done.stderr
    assert not Path("out.ply").exists()


@pytest.mark.usefixtures("knot")
@pytest.mark.parametrize("by", [0.05, 0, -0.02])
def test_threads_change_no_byte(nearfield, by):
    files = set()
    for threads in ("1", "3"):
        nearfield(
            f"offset knot.obj --by {by} --grid 64 -o out.ply", env={"OMP_NUM_THREADS": threads}
        )
        files.add(Path("out.ply").read_bytes())
    assert len(files) == 1


@pytest.mark.parametrize("extension", ["stl", "ply", "obj"])
def test_vtk_finds_a_closed_solid(nearfield, extension):
    # Importing all of VTK would swap its readers for those that need MPI, in the other tests too.
    readers = pytest.importorskip(
        "vtkmodules.vtkIO" + ("PLY" if extension == "ply" else "Geometry")
    )
    vtk = pytest.importorskip("vtkmodules.vtkFiltersCore")
    (record,) = nearfield.records(f"offset box.obj --by 0.2 --grid 48 -o out.{extension}")
    reader = getattr(readers, f"vtk{extension.upper()}Reader")()
    reader.SetFileName(f"out.{extension}")
    edges, mass = vtk.vtkFeatureEdges(), vtk.vtkMassProperties()
    edges.FeatureEdgesOff()
    for stage in (edges, mass):
        stage.SetInputConnection(reader.GetOutputPort())
        stage.Update()
    assert edges.GetOutput().GetNumberOfCells() == 0
    assert reader.GetOutput().GetNumberOfPoints() == record["result"]["vertices"]
    assert reader.GetOutput().GetNumberOfCells() == record["result"]["triangles"]
    assert mass.GetVolume() == pytest.approx(record["result"]["volume"], rel=1e-5)


def test_a_lone_sheet_needs_unsigned(nearfield):
    shapes.write_obj("sheet.obj", shapes.BOX_VERTICES, shapes.BOX_FACES[4:5])
    assert "--unsigned" in nearfield.refusal("offset sheet.obj --by 0.2")
    (record,) = nearfield.records("offset sheet.obj --by 0.2 --unsigned --grid 100")
    assert record["result"]["volume"] == pytest.approx(grown_volume([4, 2, 0], 0.2), rel=0.005)
    assert "--unsigned" in nearfield.refusal("offset sheet.obj --by 0.2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("box.obj", "--by"),
        ("box.obj --by nan", "--by"),
        ("box.obj --by 0 --unsigned", "--unsigned"),
        ("box.obj --by 0.001 --unsigned", "at most 0.002"),
        ("box.obj --by -0.6 --grid 32", "nothing is left"),
        ("box.obj --by 100", "larger spacing"),
        ("box.obj --by 1 --spacing 0", "--spacing"),
        ("box.obj --by 1 --grid 1", "--grid"),
        ("box.obj --by 1 -o out.npy", ".stl"),
        ("box.obj --by 1 -o box.obj", "box.obj"),
        ("missing.obj --by 1", "missing.obj"),
        ("far.obj --by 1 -o out.stl", "write .ply"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(nearfield, options, cause):
    shapes.write_obj("far.obj", shapes.BOX_VERTICES + 5e5, shapes.BOX_FACES)
    assert cause in nearfield.refusal(f"offset {options} -o out.ply")
    assert sorted(os.listdir()) == ["box.obj", "far.obj"]
