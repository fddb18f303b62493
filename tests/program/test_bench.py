"""Suites, the records that they yield, and going on after a failure or a kill."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

TINY = [
    {"problem": "distance", "mesh": "knot:200", "grid": 4},
    {"problem": "closest-pair", "points": 64},
    {"problem": "transpose", "matrix": "8x4"},
    {"problem": "discretize", "n": 8},
    {"problem": "matvec", "matrix": 8},
    {"problem": "raytrace", "scene": "box.obj", "size": "8x8", "samples": 1},
    {"problem": "downscale", "in": "grey.y4m", "size": "2x2"},
]
SWEEP = {"problem": "discretize", "n": [4, 5, 6], "variant": "flat"}
ENDLESS = {"problem": "closest-pair", "points": 2**22, "variant": "brute-flat", "longest": 1e9}


def write_suite(*cases, path="s.json", **keys):
    suite = {"budget": 0.001, "longest": 100, "roofs": False, "cases": cases, **keys}
    Path(path).write_text(json.dumps(suite))


def stored():
    return [json.loads(line) for line in Path("r.jsonl").read_text().splitlines()]


def outcomes(records):
    return [(record["bench"]["case"], record["verification"]["status"]) for record in records]


@pytest.fixture
def line(nearfield):
    """A bench of s.json on one backend."""
    return f"bench --suite s.json --json r.jsonl --backend {nearfield.listed('backend')[0]}"


def test_every_variant_on_every_backend_is_timed_counted_and_verified(nearfield):
    Path("grey.y4m").write_bytes(b"YUV4MPEG2 W4 H4 F1:1 Ip Cmono\nFRAME\n" + bytes(range(16)))
    write_suite(*TINY)
    before = set(os.listdir())
    records = nearfield.records("bench --suite s.json")
    assert set(os.listdir()) == before

    def names(rows):
        return sorted((row["problem"], row["variant"], row["backend"]) for row in rows)

    assert names(records) == names(nearfield.records("list"))
    for record in records:
        assert record["verification"]["status"] == "passed"
        assert record["bench"]["suite"] == "s"
        assert len(record["repeats"]) >= 3
        assert record["bytes"] > 0
        assert record["footprint"]["output"] > 0
        assert (record["flops"] > 0) == (record["problem"] != "transpose")
        assert ("counts" in record) == (record["problem"] in ("distance", "raytrace"))
        assert "extrapolated" not in record


def test_lists_are_swept_and_each_case_is_a_command_line(nearfield, line):
    write_suite(
        {"problem": "transpose", "matrix": [4, 6], "in-place": [False, True], "variant": "flat"}
    )
    nearfield(line)
    cases = [record["bench"]["case"] for record in stored()]
    assert cases == [f"transpose {n}{flag}" for n in (4, 6) for flag in ("", " --in-place")]
    for case, record in zip(cases, stored(), strict=True):
        (alone,) = nearfield.records(case)
        assert (alone["size"], alone["settings"]) == (record["size"], record["settings"])


def test_a_case_may_name_its_backends(nearfield):
    built = nearfield.listed("backend")
    lacking = "cuda" if "hip" in built else "hip"
    write_suite({**SWEEP, "backend": lacking}, {**SWEEP, "n": 9, "backend": [built[-1], lacking]})
    (record,) = nearfield.records("bench --suite s.json")
    assert (record["backend"], record["size"]["rows"]) == (built[-1], 9)


def test_the_roofs_come_first(nearfield):
    backend = nearfield.listed("backend")[-1]
    write_suite(SWEEP, roofs=True)
    records = nearfield.records(f"bench --suite s.json --backend {backend}")
    transfers = ["upload", "download"] * 6 if backend in ("cuda", "hip") else []
    memory = ["copy", "fill", "strided"] * 6
    roofs = [*memory, "multiply-add", "multiply-add", "launch", *transfers]
    assert [record["variant"] for record in records] == [*roofs, "flat", "flat", "flat"]
    (copy, fill), (single, double) = records[:2], records[18:20]
    assert copy["bytes"] == 2 * copy["size"]["bytes"] == 2 * fill["bytes"]
    assert (single["settings"], double["settings"]) == (
        {"precision": "float"},
        {"precision": "double"},
    )
    assert all(min(record["repeats"]) > 0 for record in records)


def test_all_pairs_are_extrapolated_from_a_verified_part(nearfield):
    n = 2**20
    write_suite({"problem": "closest-pair", "points": n, "variant": "brute-team", "longest": 0.001})
    for record in nearfield.records("bench --suite s.json"):
        assert 0 < record["extrapolated"]["fraction"] < 1
        assert record["verification"]["status"] == "passed"
        assert record["size"] == {"points": n}
        assert record["flops"] == 5 * n * (n - 1) / 2
        assert record["result"] == {}


def test_a_part_has_the_footprint_of_the_whole(nearfield):
    backend = nearfield.listed("backend")[0]
    cases = [
        {"problem": "raytrace", "scene": "box.obj", "size": "8x400", "variant": "flat"},
        {"problem": "distance", "mesh": "box.obj", "grid": 48, "variant": "brute-flat"},
    ]
    write_suite(*cases, budget=1e-9, longest=1e-9)
    # A part grows with the threads.
    one_thread = {"OMP_NUM_THREADS": "1"}
    for part in nearfield.records(f"bench --suite s.json --backend {backend}", env=one_thread):
        assert part["extrapolated"]["fraction"] < 1
        (whole,) = nearfield.records(part["bench"]["case"])
        assert (part["footprint"], part["size"]) == (whole["footprint"], whole["size"])


def test_records_made_on_a_busy_core_are_marked(nearfield, line):
    if not any(map(int, Path("/proc/stat").read_text().split()[1:5])):
        pytest.skip("this system does not count the cores' time")
    write_suite(SWEEP)
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*pinned, "sh", "-c", "while :; do :; done"]) as rival:
        try:
            done = subprocess.run(
                [*pinned, *nearfield.command(line)], capture_output=True, text=True, check=True
            )
        finally:
            rival.kill()
    assert all(0.25 < record["busy_cores"] <= 1 for record in stored())
    assert "other processes used the cores during 3 measurements" in done.stderr


def test_another_job_resumes_a_bench(nearfield, line):
    write_suite(SWEEP)
    nearfield(line, env={"PBS_JOBID": "1"})
    assert "skipping 3 of 3" in nearfield(line, env={"PBS_JOBID": "2"}).stderr


def test_files_are_relative_to_the_suite_and_a_changed_one_is_measured_again(nearfield):
    Path("mine").mkdir()
    shutil.move("box.obj", "mine/part.obj")
    case = {"problem": "distance", "mesh": "part.obj", "grid": 4, "variant": "lbvh-flat"}
    write_suite(case, path="mine/s.json")
    line = "bench --suite mine/s.json --json r.jsonl"
    nearfield(line)
    assert "skipping" in nearfield(line).stderr
    with open("mine/part.obj", "a") as mesh:
        mesh.write("f 1 2 3\n")
    assert "skipping" not in nearfield(line).stderr
    assert stored()[-1]["size"]["triangles"] == stored()[0]["size"]["triangles"] + 1
    assert "is an input" in nearfield.refusal("bench --suite mine/s.json --json mine/part.obj")
    assert "is an input" in nearfield.refusal("bench --suite mine/s.json --json mine/s.json")


def test_it_resumes_after_a_half_written_line(nearfield, line):
    write_suite(SWEEP)
    nearfield(line)
    first, second, _ = Path("r.jsonl").read_text().splitlines()
    Path("r.jsonl").write_text(f"{first}\n{second[:-9]}")
    log = nearfield(line).stderr
    assert "skipping 1 of 3" in log
    assert "1 line of broken JSON" in log
    lines = Path("r.jsonl").read_text().splitlines()
    assert lines[:2] == [first, second[:-9]]
    assert [json.loads(text)["size"]["rows"] for text in lines[2:]] == [5, 6]
    assert "skipping 3 of 3" in nearfield(line).stderr
    assert Path("r.jsonl").read_text().splitlines() == lines


@pytest.mark.parametrize(
    ("field", "key", "value"),
    [
        ("provenance", "commit", "0123456789ab"),
        ("provenance", "host", "elsewhere"),
        ("provenance", "device", "another"),
        ("provenance", "threads", 999),
        ("bench", "key", "0"),
        ("verification", "status", "failed"),
    ],
)
def test_only_the_same_measurement_counts_as_done(nearfield, line, field, key, value):
    write_suite(SWEEP)
    nearfield(line)
    records = stored()
    records[1][field][key] = value
    strangers = [[], 7, {"bench": 7}, {"problem": "discretize"}]
    Path("r.jsonl").write_text("".join(json.dumps(row) + "\r\n" for row in strangers + records))
    assert "skipping 2 of 3" in nearfield(line).stderr
    assert outcomes(stored()[7:]) == [("discretize 5", "passed")]


def test_a_modified_build_of_the_same_commit_is_another_build(nearfield, line):
    write_suite(SWEEP)
    nearfield(line)
    shutil.copy(nearfield.path, "other")
    with open("other", "ab") as program:
        program.write(b"\0")
    subprocess.run(["./other", *line.split()], capture_output=True, check=True)
    assert len(stored()) == 6


def test_a_case_that_cannot_fit_is_recorded_and_tried_again_next_time(nearfield, line):
    write_suite({**SWEEP, "n": [4, 2**20, 6]})
    assert "FAILED" in nearfield(line, status=1).stdout
    huge = ("discretize 1048576", "failed")
    assert outcomes(stored()) == [("discretize 4", "passed"), huge, ("discretize 6", "passed")]
    assert "free" in stored()[1]["error"]
    assert "seconds" not in stored()[1]
    nearfield(line, status=1)
    assert outcomes(stored()[3:]) == [huge]


@pytest.fixture
def stuck(nearfield, line):
    """A bench in its first, endless case."""
    write_suite(ENDLESS, SWEEP)
    with subprocess.Popen(nearfield.command(line), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("closest-pair")
            yield process
        finally:
            process.kill()


def test_a_case_that_kills_its_process_does_not_stop_the_rest(stuck):
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            parent = int(stat.read_text().rpartition(")")[2].split()[1])
        except OSError:  # That process has ended since.
            continue
        if parent == stuck.pid:
            os.kill(int(stat.parent.name), signal.SIGKILL)
            break
    stuck.communicate(timeout=120)
    assert stuck.returncode == 1
    assert [status for _, status in outcomes(stored())] == ["failed", *["passed"] * 3]
    assert "signal 9" in stored()[0]["error"]


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_bench_leaves_no_process_and_blames_no_case(stuck, sent):
    stuck.send_signal(sent)
    stuck.communicate(timeout=120)  # A surviving worker would hold the pipe open.
    assert stuck.returncode == -sent
    assert not Path("r.jsonl").exists()


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({"problem": "distanse"}, "closest-pair"),
        ({"problem": "distance"}, "lacks the key 'mesh'"),
        ({"problem": "distance", "mesh": "box.obj", "gird": 4}, "unknown key 'gird'"),
        ({"problem": "distance", "mesh": "box.obj", "o": "f.npy"}, "unknown key 'o'"),
        ({"problem": "distance", "mesh": "missing.obj"}, "missing.obj"),
        ({"problem": "distance", "mesh": "box.obj", "grid": [8, 8, 4]}, "is a sweep"),
        ({"problem": "distance", "mesh": "box.obj", "signed": "no"}, "true or false"),
        ({**SWEEP, "variant": "fastest"}, "hierarchical"),
        ({**SWEEP, "backend": "gpu"}, "cuda, hip"),
        ({**SWEEP, "n": []}, "empty"),
        ({**SWEEP, "n": None}, "cases[1].n"),
        ({**SWEEP, "n": list(range(10_000))}, "10,000 cases"),
        ({**SWEEP, "budget": 0}, "greater than 0"),
        ("discretize 4", "object"),
    ],
)
def test_a_bad_case_is_refused_before_anything_runs(nearfield, line, case, cause):
    write_suite(SWEEP, case)
    assert cause in nearfield.refusal(line)
    assert not Path("r.jsonl").exists()


def test_bad_suites_and_options(nearfield, line):
    assert "quick, full" in nearfield.refusal("bench --suite quik")
    assert nearfield.listed("backend")[0] in nearfield.refusal("bench --backend fastest")
    assert "cannot be written" in nearfield.refusal("bench --json missing/r.jsonl")
    write_suite(SWEEP, bugdet=1)
    assert "bugdet" in nearfield.refusal(line)
    Path("s.json").write_text('{"cases": [')
    assert "line 1" in nearfield.refusal(line)
