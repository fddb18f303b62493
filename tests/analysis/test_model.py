"""The prediction: its terms by hand, its calibration, and what it must never read."""

import copy
import json
import random
from pathlib import Path

import pytest
from made_up import record, roofs
from pytest import approx
from study.run_table import first
from study.sections import predictions

FULL = Path(__file__).parents[2] / "analysis/results/full.jsonl"
SIDES = (256, 512, 1024, 2048, 4096, 8192)


def matrix(problem, variant, backend, side, kernel=1.0, **fields):
    work = {"flops": 2 * side**2, "bytes": (8 if problem == "transpose" else 4) * side**2}
    return record(problem, variant, backend, kernel, side=side, **work, **fields)


def roof(variant, size, seconds):
    return {**record("roofs", variant, "cuda", 1e-5 + seconds, bytes=size), "size": {"bytes": size}}


@pytest.fixture(scope="module")
def full_suite():
    return [json.loads(line) for line in FULL.read_text().splitlines()]


def test_no_time_but_those_of_the_roofs_and_the_calibration_runs_is_read(study_from, full_suite):
    before = study_from(*full_suite).every_run.set_index("source")
    chance, changed = random.Random(0), copy.deepcopy(full_suite)
    for line, one in enumerate(changed, start=1):
        one.pop("profile", None)
        one.pop("reference", None)
        if not before.calibration.get(f"records.jsonl:{line}", True):
            one["seconds"] = {k: s * chance.uniform(2, 50) for k, s in one["seconds"].items()}
            del one["repeats"]
    after = study_from(*changed).every_run.set_index("source")
    assert (after.seconds > before.seconds).sum() == before.scored.sum() > 300
    assert after.predicted_seconds.equals(before.predicted_seconds)
    assert after.calibration.equals(before.calibration)


def test_calibration_runs_are_few_small_and_of_one_mesh(study_from, full_suite):
    runs = study_from(*full_suite).every_run
    assert runs.predicted_seconds.gt(0).all()
    for _, variant in runs.groupby(["platform", "problem", "variant"]):
        used = variant[variant.calibration]
        assert 1 <= len(used) <= min(2, 0.4 * len(variant))
        assert used.n.max() <= variant.n.max() / 4
        assert used.series.nunique() == 1
        assert not used.scored.any()


def test_a_calibration_run_is_predicted_without_its_own_time(study_from):
    def predicted(slow_side):
        made = (
            matrix("matvec", "flat", "serial", s, s**2 * (9 if s == slow_side else 1))
            for s in SIDES
        )
        return study_from(*roofs("serial"), *made).runs.set_index("rows").predicted_seconds

    usual, slow = predicted(None), predicted(2048)
    assert slow[2048] == usual[2048]
    assert slow[8192] > 5 * usual[8192]


@pytest.mark.parametrize(("count", "used"), [(2, []), (3, [256]), (4, [1024]), (6, [256, 2048])])
def test_a_short_series_has_fewer_calibration_runs(study_from, count, used):
    sides = {3: (256, 300, 400)}.get(count, SIDES[:count])
    runs = study_from(
        *roofs("serial"), *(matrix("matvec", "flat", "serial", s) for s in sides)
    ).runs
    assert list(runs.rows[runs.calibration]) == used


def test_two_runs_give_the_costs_of_launches_operations_and_the_build(study_from):
    def field(side, triangles, tests, mesh="knot"):
        flops = 30 * tests * side**3
        seconds = {
            "build": 1e-3 + 2e-7 * triangles,
            "kernel": 5e-5 + 1e-9 * flops + 4 * side**3 / 2e11,
        }
        sizes = {"side": side, "size": {"triangles": triangles}, "settings": {"mesh": mesh}}
        return record("distance", "lbvh-flat", seconds=seconds, flops=flops, bytes=1, **sizes)

    knots = [field(side, side**2, side) for side in (16, 64, 128, 512)]
    runs = study_from(*roofs("serial"), *knots, field(8, 10**6, 7, "other.ply")).runs
    assert list(runs.miss[runs.scored]) == approx([1, 1, 1], rel=1e-4)
    other = first(predictions.other_meshes(runs))
    assert (other.model_build, other.model_launches) == approx((0.201, 5e-5), rel=1e-3)
    assert other.binding_term == "build"


def test_strided_writes_tell_transposes_apart(study_from):
    variants = (matrix("transpose", v, "cuda", 1000) for v in ("flat", "team"))
    runs = study_from(*roofs("cuda"), roof("strided", 16e6, 1e-3), *variants).runs
    # A million elements: 1 ns for each strided write, and the rest at 100 GB/s.
    assert list(runs.model_memory) == approx([1e-3 + 4e6 / 1e11, 8e6 / 1e11], rel=1e-3)


def test_an_array_moves_at_the_speed_of_the_cache_that_holds_it(study_from):
    cached = roof("copy", 4e6, 4e6 / 1e12)
    made = (matrix("transpose", "team", "cuda", side) for side in (1000, 20_000))
    runs = study_from(*roofs("cuda"), cached, *made).runs
    assert list(runs.bytes / runs.model_memory) == approx([1e12, 1e11], rel=1e-3)


def test_too_few_threads_leave_a_gpu_waiting(study_from):
    made = (matrix("matvec", v, "cuda", 1000) for v in ("flat", "hierarchical"))
    flat, hierarchical = study_from(*roofs("cuda"), *made).runs.itertuples()
    assert flat.model_latency == approx(32 * hierarchical.model_latency, rel=1e-3)
    # Its 1,000 threads are in 8 blocks, whose multiprocessors could hold 16 times as many.
    assert flat.model_latency == approx(16 * flat.model_operations, rel=1e-3)


@pytest.mark.parametrize(("backend", "hits"), [("cuda", 1 / 4), ("serial", 3 / 4)])
def test_the_score_allows_25_percent_on_a_gpu_and_35_on_a_cpu(study_from, backend, hits):
    def runs_with(seconds):
        made = (matrix("matvec", "flat", backend, s, seconds.get(s, s**2)) for s in SIDES)
        return study_from(*roofs(backend), *made).runs

    scored = runs_with({}).query("scored")
    runs = runs_with(dict(zip(scored.rows, scored.predicted_seconds / [1.24, 1.26, 0.66, 0.64])))
    score = predictions.score(runs)
    assert (score["scored"], score["calibrations"], score["hits"]) == (4, 2, hits)
    assert first(predictions.worst(runs, 1)).miss == approx(1 / 0.64)
