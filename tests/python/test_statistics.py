"""Masks, weights, maps, histograms, complex numbers and fp8, against NumPy on seeded data."""

import pickle
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clfold

random = np.random.default_rng(21)
x, y, w = random.normal(size=(3, 40, 50))
w = np.abs(w)
mask = random.random(50) < 0.6


@pytest.mark.parametrize("name", ["sum", "mean", "std"])
def test_where_is_numpys(name):
    expected = getattr(np, name)(x, axis=1, where=mask)
    assert_allclose(getattr(clfold, name)(x, axis=1, where=mask), expected, rtol=1e-10)


def test_initial_is_numpys():
    assert_array_equal(clfold.max(x, 0, where=mask, initial=1), np.max(x, 0, where=mask, initial=1))
    assert clfold.min(np.empty(0), initial=np.inf) == np.inf


def test_last_takes_the_last_of_equals():
    rounded = x.round()
    assert_array_equal(clfold.argmax(rounded, 1, last=True), 49 - rounded[:, ::-1].argmax(1))


def test_weights_and_second_moments():
    algs = ["weighted_mean", "weighted_variance", "covariance", "correlation", "count", "norm"]
    maps = ["x0, x2", "x0, x2", "x0, x1", "x0, x1", None, "x0 - shift"]
    found = clfold.reduce((x, y, w), algs, map=maps, params={"correction": 1, "shift": 2})
    mean = np.average(x, weights=w)
    expected = [
        mean,
        (w * (x - mean) ** 2).sum() / (w.sum() - 1),
        np.cov(x.ravel(), y.ravel())[0, 1],
        np.corrcoef(x.ravel(), y.ravel())[0, 1],
        x.size,
        np.linalg.norm(x - 2),
    ]
    assert_allclose(found, expected, rtol=1e-10)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int16"])
def test_histograms_are_numpys_on_every_edge(dtype):
    for bins, low, high in ((10, 0, 1), (49, -0.7, 2.4), (200, -30, 170), (3, 100.1, 190.7)):
        edges = np.linspace(low, high, bins + 1).astype(dtype)
        beside = [np.nextafter(edges, end).astype(dtype) for end in (edges - 1, edges + 1)]
        values = np.concatenate(
            [edges, *beside, random.uniform(low - 1, high + 1, 999).astype(dtype)]
        )
        expected = np.histogram(values, bins, (low, high))
        for found, wanted in zip(
            clfold.histogram(values, bins, (low, high)), expected, strict=True
        ):
            assert_array_equal(found, wanted, strict=True)


def test_a_histogram_finds_its_range_and_takes_an_axis():
    counts, edges = clfold.histogram(x, 7, axis=0)
    assert_array_equal(edges, np.histogram(x, 7)[1])
    assert_array_equal(counts, [np.histogram(column, edges)[0] for column in x.T])


def test_complex_numbers():
    z, v = (x + 1j * y).astype(np.complex64), (w - 2j * x).astype(np.complex64)
    found = clfold.reduce(z, ["sum", "mean", "var", "absmax", "count_nonzero"], axis=1)
    expected = z.sum(1), z.mean(1), z.var(1), np.abs(z).max(1), np.count_nonzero(z, 1)
    found += (clfold.vecdot(z, v), clfold.prod(z, 0), clfold.vector_norm(z, axis=1))
    expected += (np.vecdot(z, v), z.prod(0), np.linalg.vector_norm(z, axis=1))
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(ours, theirs, rtol=1e-4, strict=True)
    with pytest.raises(ValueError, match="max takes no complex"):
        clfold.max(z)


@pytest.mark.parametrize("dtype", [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2])
def test_fp8_is_read_and_written_as_ml_dtypes_does(dtype):
    codes = np.arange(256, dtype=np.uint8).view(dtype)
    assert_array_equal(clfold.sum(codes[:, None], 1), codes.astype(np.float32), strict=True)
    values = (x * 10.0 ** random.integers(-5, 2, x.shape)).astype(np.float32)
    found = clfold.sum(values[..., None], -1, dtype=dtype)
    assert_array_equal(found.astype(np.float32), values.astype(dtype).astype(np.float32))


def test_a_result_of_several_values():
    source = (Path(__file__).parents[2] / "examples/virial.cl").read_text()
    places, forces = x[:, :3], y[:, :3]
    found = clfold.reduce((*places.T, *forces.T), clfold.Operator("virial", source))
    assert_allclose(found.reshape(3, 3), places.T @ forces)


def test_partials_take_masks_and_histograms():
    def half(start):
        partial = clfold.Partial(
            "histogram", x.shape, x.dtype, masked=True, histogram_bins=5, range=(-2, 2)
        )
        return pickle.loads(pickle.dumps(partial.add(x[start : start + 20], start, where=mask)))

    assert_array_equal((half(0) + half(20)).result(), np.histogram(x[:, mask], 5, (-2, 2))[0])


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="where must be of bools"):
        clfold.sum(x, where=w)
    with pytest.raises(ValueError, match="where has shape"):
        clfold.sum(x, where=mask[1:])
    with pytest.raises(ValueError, match="range is"):
        clfold.histogram(x, 4, (1, 0))
    with pytest.raises(TypeError, match="equal bins"):
        clfold.histogram(x, [0, 1, 5])
