"""The phases as Kokkos Tools regions, seen through the manual's small tool."""

import collections
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "docs/tools/kernels_by_region.cpp"


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    library = tmp_path_factory.mktemp("tool") / "tool.so"
    subprocess.run(["c++", "-shared", "-fPIC", SOURCE, "-o", library], check=True)
    return str(library)


def kernels_by_region(nearfield, tool, line):
    is_old = "Kokkos 3." in nearfield("--version").stdout
    log = nearfield(line, env={"KOKKOS_PROFILE_LIBRARY" if is_old else "KOKKOS_TOOLS_LIBS": tool})
    found = collections.defaultdict(list)
    for region, label in re.findall(r"^\[(.*) \] (.+)$", log.stderr, re.MULTILINE):
        found[region.strip().replace("nearfield::", "")].append(label)
    return found


@pytest.mark.parametrize(
    "line",
    [
        "closest-pair 100 --variant brute-flat",
        "transpose 40 --variant flat",
        "discretize 40 --variant flat",
        "matvec 40 --variant flat",
        "raytrace box.obj --size 8x8 --variant flat",
        "downscale 1 --size 16x9 --variant flat",
        "distance box.obj --grid 4 --signed --variant brute-flat",
    ],
)
def test_verification_is_not_counted_with_the_kernel(nearfield, tool, line):
    verified = kernels_by_region(nearfield, tool, line)
    alone = kernels_by_region(nearfield, tool, f"{line} --verify off")
    assert "verify" not in alone
    # The reference runs the very kernel that is being timed.
    assert set(verified["verify"]) & set(verified["kernel"])
    for region in ("prepare", "build", "kernel"):
        assert verified[region] == alone[region]
    assert [region for region in verified if " " in region] == []
    assert "nearfield::backend::poison" not in verified["kernel"]


def test_each_phase_has_its_own_kernels(nearfield, tool):
    found = kernels_by_region(nearfield, tool, "distance box.obj --grid 4 --signed")
    assert all(found[region] for region in ("prepare", "build", "kernel"))
    found = kernels_by_region(nearfield, tool, "discretize 8 --variant team --repeat 2")
    assert found["kernel"] == ["nearfield::discretize::team"] * 3
