"""Speedups, the roofline's bound, portability and scaling, against sums done by hand."""

import math

import pytest
from made_up import could_not_run, record, roofs
from pytest import approx
from study import words
from study.crossover import crossovers
from study.run_table import first
from study.sections import portability, scaling, team_shapes

FAILED, UNVERIFIED = ({"verification": {"status": status}} for status in ("failed", "skipped"))


def on(study, backend):
    return first(study.runs[study.runs.backend == backend])


@pytest.mark.parametrize(
    ("show", "value", "text"),
    [
        (words.duration, 0.0009996, "1.00 ms"),
        (words.duration, 2.61e-2, "26.1 ms"),
        (words.duration, 1.9e6, "22.0 days"),
        (words.duration, math.nan, "–"),
        (words.amount, 999_600, "1.00 million"),
        (words.times, 12345, "12,300×"),
        (words.percent, 0.9967, "99.7%"),
        (words.percent, 1e-6, "<0.1%"),
        (words.byte_size, 4 * 4096**3, "275 GB"),
    ],
)
def test_numbers_have_three_digits_and_a_fitting_unit(show, value, text):
    assert show(value) == text


def test_both_speedups_with_and_without_transfers(study_from):
    study = study_from(
        record("matvec", "flat", "serial", 60, extrapolated={"fraction": 0.1}),
        record("matvec", "team", "serial", 12),
        record(
            "matvec", "team", "cuda", 2, seconds={"upload": 3, "download": 1}, flops=8e9, bytes=4e9
        ),
    )
    run = on(study, "cuda")
    assert (run.hardware_speedup, run.hardware_speedup_with_transfers) == (6, 2)
    assert (run.overall_speedup, run.overall_speedup_with_transfers) == (30, 10)
    assert (run.hardware_extrapolated, run.overall_extrapolated) == (False, True)
    assert (run.gflop_per_second, run.gb_per_second) == (4, 2)


@pytest.mark.parametrize("unsound", [FAILED, UNVERIFIED])
def test_a_run_that_did_not_pass_has_no_rate_speedup_or_prediction(study_from, unsound):
    work = {"flops": 1, "bytes": 1}
    run = on(
        study_from(*roofs("openmp"), record(), record(backend="openmp", **work, **unsound)),
        "openmp",
    )
    for value in (run.gflop_per_second, run.gb_per_second, run.overall_speedup, run.miss):
        assert math.isnan(value)
    assert math.isnan(run.seconds) == (unsound is FAILED)


@pytest.mark.parametrize(
    "other", [FAILED, UNVERIFIED, {"provenance": {"host": "two"}}, {"side": 8}]
)
def test_what_is_no_baseline(study_from, other):
    assert math.isnan(
        on(study_from(record(**other), record(backend="cuda")), "cuda").overall_speedup
    )


def test_a_baseline_is_of_the_same_build_else_another_else_the_verification(study_from):
    gpu = record(backend="cuda", reference={"variant": "flat", "seconds": 30})
    candidates = [gpu, record(kernel=20, provenance={"commit": "def5678"}), record(kernel=10)]
    runs = [on(study_from(*candidates[:count]), "cuda") for count in (3, 2, 1)]
    found = [(run.overall_speedup, run.overall_baseline_from) for run in runs]
    assert found == [(10, ""), (20, "build 2"), (30, "verification")]


@pytest.mark.parametrize(
    ("problem", "fields", "seconds", "limit"),
    [
        ("matvec", {"flops": 3e12, "bytes": 1e11}, 3, "multiply-add"),
        (
            "matvec",
            {"flops": 3e12, "bytes": 1e11, "settings": {"precision": "double"}},
            6,
            "multiply-add",
        ),
        ("transpose", {"flops": 0, "bytes": 2e11}, 2, "copy"),
        (
            "discretize",
            {"flops": 1, "bytes": 2e11, "footprint": {"input": 0}},
            1,
            "fill",
        ),
        ("matvec", {"flops": 1, "bytes": 1e4}, 1e-7, "launch"),
        # The bytes that a walk asks for would take 1000 s, but they do not come from memory.
        (
            "distance",
            {"flops": 1e12, "bytes": 1e14, "footprint": {"input": 1, "output": 1}},
            1,
            "multiply-add",
        ),
    ],
)
def test_the_bound_and_its_roof(study_from, problem, fields, seconds, limit):
    run = on(study_from(*roofs("serial"), record(problem, **fields)), "serial")
    assert (run.bound_seconds, run.bound_roof) == (approx(1e-5 + seconds), limit)


def test_transfers_at_the_roofs_of_the_link(study_from):
    work = {"flops": 0, "bytes": 3e10, "footprint": {"input": 2e10, "output": 1e10}}
    gpu = record(backend="cuda", seconds={"upload": 4, "download": 1.6}, **work)
    run = on(study_from(*roofs("cuda"), gpu), "cuda")
    assert run.predicted_with_transfers - run.predicted_seconds == approx(2e-5 + 2 + 1)


def test_no_prediction_from_another_platforms_roofs(study_from):
    run = on(study_from(*roofs("serial"), record(backend="openmp", flops=1, bytes=1)), "openmp")
    assert math.isnan(run.predicted_seconds)


def test_portability_is_the_harmonic_mean_and_a_gap_is_named(study_from):
    times = {"flat": (1, 4), "team": (2, 1)}
    case = {"bench": {"case": "matvec 1024"}}
    study = study_from(
        *(
            record("matvec", v, b, t, **case)
            for v in times
            for b, t in zip(("serial", "cuda"), times[v])
        ),
        could_not_run("matvec", "library", "cuda", **case),
    )
    flat, team, library = portability.scores(portability.with_efficiency(study.runs))
    assert (flat["efficiency on serial"], flat["efficiency on cuda"]) == (1, 0.25)
    assert (flat["portability"], team["portability"]) == approx((2 / 5, 2 / 3))
    assert math.isnan(library["portability"])
    assert library["gaps"] == "not run and failed"


@pytest.mark.parametrize(
    ("gpu", "computing", "with_transfers"),
    [
        ((9, 1, 9, 7, 1), "wins from n = 2⁷", "wins from n = 2⁸"),  # A lone early win is none.
        ((1, 1, 1, 1, 7), "already wins at n = 2⁴", "still loses at n = 2⁸"),
    ],
)
def test_the_crossover(study_from, gpu, computing, with_transfers):
    names, sizes = ("closest-pair", "brute-flat"), (16, 32, 64, 128, 256)
    study = study_from(
        *(record(*names, "serial", 8, side=n) for n in sizes),
        *(record(*names, "openmp", 50, side=n) for n in sizes),  # Beating this is not enough.
        *(record(*names, "cuda", t, side=n, seconds={"upload": 2}) for n, t in zip(sizes, gpu)),
    )
    row = next(crossovers(study.runs))
    assert (row["computing"], row["with_transfers"]) == (computing, with_transfers)


@pytest.mark.parametrize("workers", ["threads", "ranks"])
def test_scaling_finds_amdahls_serial_part(study_from, workers):
    def run(count):
        fields = {"ranks": count} if workers == "ranks" else {"provenance": {"threads": count}}
        return record("distance", "tree-flat", "openmp", 0.1 + 0.9 / count, **fields)

    study = study_from(*map(run, (9, 1, 3)))
    (sweep,) = scaling.sweeps_of(study.every_run, workers)
    assert list(sweep.speedup) == approx([1, 2.5, 5])
    assert list(sweep.efficiency) == approx([1, 2.5 / 3, 5 / 9])
    assert list(sweep.serial_fraction)[1:] == approx([0.1, 0.1])
    assert len(study.runs) == 1


def test_another_builds_sweep_over_ranks_stays_out_of_the_other_sections(study_from):
    old = {"provenance": {"commit": "def5678"}}
    sweep = [record("distance", "tree-flat", "openmp", 2 / r, ranks=r, **old) for r in (1, 2)]
    study = study_from(record("distance", "tree-flat", "openmp", 5), *sweep)
    assert list(study.runs.seconds) == [5]
    assert len(scaling.sweeps_of(study.every_run, "ranks")) == 1


def test_a_sweep_over_team_shapes_is_plotted_apart_from_the_other_runs(study_from):
    def run(kernel, **shape):
        return record("matvec", "team", "cuda", kernel, settings=shape)

    study = study_from(
        run(5),
        run(6, team_size=64),
        run(2, team_size=128),
        run(8, team_size=4, vector_length=1),
        run(4, team_size=4, vector_length=32),
    )
    assert list(study.runs.seconds) == [5]
    assert team_shapes.sweeps_of(study.every_run)[
        ["swept", "value", "slowdown"]
    ].to_numpy().tolist() == [
        ["team size", 64, 3],
        ["team size", 128, 1],
        ["vector length", 1, 2],
        ["vector length", 32, 1],
    ]
    assert list(study_from(run(6, team_size=64)).runs.seconds) == [6]
