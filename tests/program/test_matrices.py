"""transpose, discretize and matvec: every variant against NumPy."""

import gzip
from pathlib import Path

import numpy as np
import pytest

RANDOM = np.random.default_rng(5)


def every_variant(nearfield, problem, line, backend):
    """Runs them all. Each is compared in full with Serial, and the last one writes out.npy."""
    records = nearfield.records(
        f"{problem} {line} --variant all --verify full --backend {backend} -o out.npy"
    )
    assert {record["policy"] for record in records} >= {"flat", "team", "hierarchical"}
    for record in records:
        assert record["verification"]["status"] == "passed"
        assert record["verification"]["compared"] == np.prod(record["result"]["shape"])
    return np.load("out.npy")


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_transpose_of_any_shape(nearfield, backend, dtype):
    for shape in [(1, 1), (1, 67), (67, 1), (63, 65), (131, 257), (132, 196), (1040, 1028)]:
        matrix = RANDOM.random(shape).astype(dtype)
        matrix[-1, -1] = np.nan
        np.save("a.npy", matrix)
        found = every_variant(nearfield, "transpose", "a.npy", backend)
        assert found.dtype == dtype
        np.testing.assert_array_equal(found, matrix.T)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_transpose_in_place(nearfield, backend, dtype):
    for n in [1, 33, 131, 196]:
        matrix = RANDOM.random((n, n)).astype(dtype)
        np.save("a.npy", matrix)
        # Two runs in all: had the second not started afresh, it would undo the first.
        found = every_variant(nearfield, "transpose", "a.npy --in-place --repeat 1", backend)
        np.testing.assert_array_equal(found, matrix.T)


def test_a_matrix_is_read_however_it_was_saved(nearfield):
    matrix = np.arange(15.0).reshape(3, 5)
    for saved in [np.asfortranarray(matrix), matrix.astype(">f4"), matrix.astype("i2")]:
        np.save("a.npy", saved)
        Path("a.npy.gz").write_bytes(gzip.compress(Path("a.npy").read_bytes()))
        nearfield("transpose a.npy.gz -o t.npy -o t.csv")
        assert np.load("t.npy").tolist() == matrix.T.tolist()
        assert np.loadtxt("t.csv", delimiter=",").tolist() == matrix.T.tolist()


def test_discretize(nearfield, backend):
    for n in [1, 2, 3, 16, 101, 1026, 2053]:
        found = every_variant(nearfield, "discretize", n, backend)
        x = np.arange(n) * (2 * np.pi / n)
        assert found.dtype == np.float32
        assert np.abs(found + 2 * np.sin(x[:, None] + x)).max() < 2e-6


def test_only_the_sines_that_are_computed_count(nearfield):
    line = f"--variant team-diagonals --backend {nearfield.listed('backend')[0]}"
    diagonals = 4 + 1024 + 64  # of a tile
    assert nearfield.records(f"discretize 2048 {line}")[0]["flops"] == 18 * 64 * diagonals
    # Three whole packs lie within a row. The other samples are computed singly.
    assert nearfield.records(f"discretize 5 {line}")[0]["flops"] == 18 * (diagonals + 25 - 3 * 4)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_matvec_of_any_shape(nearfield, backend, dtype):
    for shape in [(1, 1), (70001, 3), (127, 129), (33, 1028), (1, 40000), (6, 16387)]:
        # Small integers have exact sums in any order, so one lost term shows.
        a = RANDOM.integers(1, 9, shape).astype(dtype)
        x = RANDOM.choice([-2, -1, 1, 3], shape[1]).astype(dtype)
        np.save("a.npy", a)
        np.save("x.npy", x)
        records = nearfield.records(
            f"matvec a.npy x.npy --variant all --verify full --backend {backend} -o y.npy"
        )
        assert {record["verification"]["max_error"] for record in records} == {0}
        assert np.load("y.npy").dtype == dtype
        np.testing.assert_array_equal(np.load("y.npy"), a @ x)


def test_a_long_float_sum_stays_accurate(nearfield):
    np.save("a.npy", np.full((1, 1 << 20), 0.1, "f4"))
    np.save("x.npy", np.ones(1 << 20, "f4"))
    nearfield("matvec a.npy x.npy --variant all -o y.npy")
    assert np.load("y.npy")[0] == pytest.approx(0.1 * 2**20, rel=2e-6)


def test_matvec_follows_numpy_on_mixed_types_and_nan(nearfield):
    a = np.array([[1, 2], [np.nan, 1], [np.inf, 1]], "f4")
    np.save("a.npy", a)
    np.save("x.npy", [[0.1], [1.0]])
    nearfield("matvec a.npy x.npy --variant all -o y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), [2.1, np.nan, np.inf])


@pytest.mark.parametrize(
    ("line", "flops", "moved"),
    [
        ("transpose 3000x2000 --precision double", 0, 96e6),
        ("discretize 2500 --variant team", 112.5e6, 25e6),
        ("matvec 3000x2000", 12e6, 24.02e6),
    ],
)
def test_a_large_case_is_counted_and_sampled(nearfield, line, flops, moved):
    (record,) = nearfield.records(line)
    assert (record["flops"], record["bytes"]) == (flops, moved)
    assert record["verification"]["status"] == "passed"
    assert record["verification"]["compared"] < np.prod(record["result"]["shape"])
    assert record["reference"]["extrapolated"] is ("transpose" not in line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("transpose 0", "whole number from 1"),
        ("transpose 2x3x4", "neither N nor RxC"),
        ("transpose 4k", "neither a size nor a .npy"),
        ("transpose 3x4 --in-place", "needs a square matrix, not (3, 4)"),
        ("transpose 1e10", "too much memory"),
        ("transpose x.npy", "the shape is (3,)"),
        ("transpose a.npy --precision double", "its own precision"),
        ("transpose a.npy -o a.npy", "a.npy"),
        ("transpose 4 -o t.png", ".npy or .csv"),
        ("transpose big.npy", "2^53"),
        ("discretize 1000000", "needs 3.6 TiB at once"),
        ("matvec a.npy", "needs a vector"),
        ("matvec 3 4", "N or RxC"),
        ("matvec a.npy x.npy", "needs a vector of shape (4,), not (3,)"),
    ],
)
def test_refusals(nearfield, line, cause):
    np.save("a.npy", np.ones((3, 4)))
    np.save("x.npy", np.ones(3))
    np.save("big.npy", [[2**53 + 1]])
    assert cause in nearfield(line, status=2).stderr.splitlines()[-1]
