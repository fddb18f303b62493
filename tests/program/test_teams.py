"""--team-size and --vector-length."""

import json
from pathlib import Path

import pytest

THREE_THREADS = {"OMP_NUM_THREADS": "3", "KOKKOS_NUM_THREADS": "3"}
SHAPES = {"serial": [(1, 8)], "openmp": [(2, 1), (3, 4)]}
GPU_SHAPES = [(1, None), (3, None), (3, 4), (37, 2)]


@pytest.mark.parametrize(
    "case",
    [
        "closest-pair 300",
        "transpose 67x131",
        "transpose 68 --in-place",
        "discretize 67",
        "matvec 9x8451",
        "raytrace box.obj --size 19x11",
        "downscale noise.y4m --size 29x13",
    ],
)
def test_every_shape_gives_the_right_result(nearfield, backend, case):
    noise = bytes(i * i % 251 for i in range(80 * 35))
    Path("noise.y4m").write_bytes(b"YUV4MPEG2 W80 H35 F1:1 Ip Cmono\nFRAME\n" + noise)
    for size, lanes in SHAPES.get(backend, GPU_SHAPES):
        if lanes and "raytrace" in case and backend not in SHAPES:
            continue  # Its packets are whole warps.
        options = f"--team-size {size}" + (f" --vector-length {lanes}" if lanes else "")
        line = f"{case} --variant all --verify full --backend {backend} {options}"
        for record in nearfield.records(line, env=THREE_THREADS):
            assert record["verification"]["status"] == "passed"
            given = (record["settings"].get("team_size"), record["settings"].get("vector_length"))
            if record["policy"] in ("team", "hierarchical"):
                assert given == (size, lanes)
                assert record["team"]["size"] == size
                assert lanes in (None, record["team"]["vector_length"])
            else:
                assert given == (None, None)
                assert "team" not in record


def test_the_default_variant_is_then_one_with_teams(nearfield):
    (plain,) = nearfield.records("matvec 8")
    (record,) = nearfield.records("matvec 8 --team-size 1")
    assert (plain["policy"], record["policy"]) == ("flat", "hierarchical")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--team-size 0", "whole number from 1"),
        ("--team-size 2048", "a team size of 2048 exceeds"),
        ("--vector-length 3", "not a power of two"),
        ("--vector-length 2048", "not a power of two up to"),
        ("--team-size 1 --variant flat", "has no teams"),
    ],
)
def test_what_cannot_run_is_refused(nearfield, backend, options, cause):
    assert cause in nearfield.refusal(f"transpose 40 -o t.npy --backend {backend} {options}")
    assert not Path("t.npy").exists()


def test_a_suite_skips_what_cannot_run(nearfield):
    case = {"problem": "matvec", "matrix": 8, "variant": ["flat", "team"]}
    sweep = {**case, "team-size": [2048, 1], "vector-length": [3, 2]}
    Path("s.json").write_text(json.dumps({"budget": 0.001, "roofs": False, "cases": [sweep]}))
    done = nearfield("bench --suite s.json --json -")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record["backend"] for record in records] == nearfield.listed("backend")
    for record in records:
        assert record["bench"]["case"] == "matvec 8 --team-size 1 --vector-length 2"
        assert record["settings"] == {"precision": "float", "team_size": 1, "vector_length": 2}
    assert f"0 failed and {7 * len(records)} skipped" in done.stderr
    assert "skipped: a team size of 2048" in done.stderr
