"""The profiling script, with stand-ins for Nsight Compute and the program."""

import json
import sys
from pathlib import Path

import pytest
from made_up import record, write
from study.run_table import first, load

RUN = record("transpose", "team", "cuda")
LAMBDA = (
    "void Kokkos::cuda_parallel_launch_local_memory<Kokkos::ParallelFor<std::vector<int> "
    "{}<Kokkos::Cuda>(const T1 &)::[lambda(int) (instance 1)], Kokkos::Cuda>>(T1)"
)
# In the form of ncu 2025.3's raw page. All shares and the registers have one value in a launch.
NCU = f"""
import csv, json, os, sys
assert os.path.exists(os.environ["KOKKOS_TOOLS_LIBS"])
option = lambda name: sys.argv[sys.argv.index(name) + 1]
assert (option("--verify"), option("--clock-control")) == ("off", "none")
with open(option("--log-file"), "w") as log:
    print("==PROF== Connected to process 1", file=log)
    if "denied" in sys.argv:
        print("==ERROR== ERR_NVGPUCTRPERM", file=log)
        sys.exit(1)
    table = csv.writer(log, quoting=csv.QUOTE_ALL)
    table.writerow(["Kernel Name", *option("--metrics").split(",")])
    table.writerow(["", "ns", "inst", "inst", "byte", *"%%%%%", "register/thread"])
    for name, time, share in (("turn", "1,000", 20), ("turn", "3,000", 40), ("tidy", "500", 90)):
        table.writerow([{LAMBDA!r}.format(name), time, "1,000", "16,000", "2,500", *[share] * 6])
print(json.dumps({{**{RUN!r}, "seconds": {{"kernel": 99}}}}))
"""
PROGRAM = f"import sys; print({json.dumps(RUN)!r}, file=open(sys.argv[-1], 'a'))"


@pytest.fixture
def nsight(script):
    for name, text in (("ncu", NCU), ("program", PROGRAM)):
        Path(name).write_text(f"#!{sys.executable}\n{text}")
        Path(name).chmod(0o755)
    return lambda case, status=0: script(f"nsight.py --ncu ./ncu program r.jsonl {case}", status)


def test_a_profile_joins_its_record_and_all_else_stays(nsight):
    others = [record("transpose", "flat", "cuda"), {**RUN, "provenance": {"commit": "other"}}]
    path = write(Path("r.jsonl"), [RUN, *others])
    path.write_text(path.read_text() + '{"half')
    before = path.read_text().splitlines()
    assert "turn: 0.004 ms, issue 35%" in nsight("transpose 1024 --variant team").stdout

    changed, *rest = path.read_text().splitlines()
    assert rest == before[1:]
    profiled = json.loads(changed)
    turn, tidy = profiled.pop("profile")["kernels"]
    assert profiled == RUN
    assert (turn["name"], turn["launches"], turn["seconds"]) == ("turn", 2, 4e-6)
    assert (turn["instructions"], turn["memory_bytes"], turn["active_lanes"]) == (2000, 5000, 16)
    assert (turn["occupancy"], turn["registers"], tidy["issue_rate"]) == (0.35, 35, 0.9)
    run = first(load([path]).runs.dropna(subset="profile_seconds"))
    assert (run.profile_kernel, run.profile_limit) == ("turn", "latency")


@pytest.mark.parametrize(
    ("rates", "limit"), [((0.2, 0.93, 0.91), "L2, memory"), ((0.87, 0.7, 0.1), "issue")]
)
def test_a_unit_near_the_busiest_is_a_limit_too(study_from, rates, limit):
    kernel = dict(zip(("issue_rate", "l2_rate", "memory_rate"), rates))
    assert first(study_from({**RUN, "profile": {"kernels": [kernel]}}).runs).profile_limit == limit


def test_a_case_without_a_record_is_timed_without_the_profiler(nsight):
    nsight("transpose 1024")
    made = json.loads(Path("r.jsonl").read_text())
    assert (made["seconds"], len(made["profile"]["kernels"])) == ({"kernel": 1}, 2)


def test_the_profilers_complaint_is_shown_and_nothing_is_written(nsight):
    assert "ERR_NVGPUCTRPERM" in nsight("transpose denied", 1).stderr
    assert not Path("r.jsonl").exists()
