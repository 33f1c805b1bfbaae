"""Medians, quantiles and extremes against NumPy."""

import pickle

import numpy as np
import pytest

import clfold

METHODS = ["linear", "lower", "higher", "nearest", "midpoint"]


@pytest.mark.parametrize("dtype", ["float64", "int16"])
@pytest.mark.parametrize("shape", [(7, 101, 3), (2, 1500, 4)])
def test_quantiles_are_numpys(dtype, shape):
    x = (np.random.default_rng(1).standard_normal(shape) * 300).astype(dtype)
    q = [0, 0.07, 0.29, 0.5, 0.575, 0.999, 1]
    for method in METHODS:
        ours, theirs = (each.quantile(x, q, 1, method=method) for each in (clfold, np))
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        np.testing.assert_allclose(ours, theirs, rtol=1e-14 * (method in ("linear", "midpoint")))


def test_shapes_and_arguments_are_numpys():
    x = np.random.default_rng(2).standard_normal((3, 5, 4))
    holes = np.where(x > 1, np.nan, x)
    for axis in (None, (0, 2)):
        for keepdims in (False, True):
            for name, data, q in (
                ("median", x, ()),
                ("median", holes, ()),
                ("nanmedian", holes, ()),
                ("percentile", x, (30,)),
                ("nanpercentile", holes, (np.array([30]),)),
                ("nanquantile", holes, ([0.1, 0.8],)),
            ):
                ours, theirs = (
                    getattr(each, name)(data, *q, axis, keepdims=keepdims) for each in (clfold, np)
                )
                assert np.shape(ours) == np.shape(theirs)
                np.testing.assert_allclose(ours, theirs, rtol=1e-14)
    out = np.empty((2, 3, 4))
    assert clfold.quantile(x, [0.1, 0.8], 1, out) is out
    np.testing.assert_allclose(out, np.quantile(x, [0.1, 0.8], 1), rtol=1e-14)


@pytest.mark.parametrize("length", [20, 100_000])
def test_topk_is_a_stable_sort(length):
    x = np.random.default_rng(3).integers(0, 50, (2, length, 3)).astype(np.float32)
    for largest in (True, False):
        order = np.argsort(-x if largest else x, 1, kind="stable")[:, :9]
        found = clfold.topk(x, 9, 1, largest)
        np.testing.assert_array_equal(found.indices, order)
        np.testing.assert_array_equal(found.values, np.take_along_axis(x, order, 1))


def test_each_group_has_its_median():
    random = np.random.default_rng(4)
    x, keys = random.random(5000), random.integers(0, 7, 5000)
    expected = [np.median(x[keys == key]) for key in range(7)]
    np.testing.assert_allclose(clfold.reduce(x, "median", keys=keys, bins=7), expected, rtol=1e-15)


def test_extremes_merge_from_pieces():
    x = np.array([4.0, 9.0, 1.0, 7.0, 8.0])
    first, second = (clfold.Partial(["topk", "argtopk"], 5, x.dtype, k=3) for _ in range(2))
    first.add(x[:2], 0)
    second.add(x[2:], 2)
    first.merge(pickle.loads(pickle.dumps(second)))
    np.testing.assert_array_equal(first.result(), [[9, 8, 7], [1, 4, 3]])


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda x: clfold.quantile(x, 50), ValueError, "0 to 1"),
        (lambda x: clfold.percentile(x, [5, 101]), ValueError, "0 to 100"),
        (lambda x: clfold.quantile(x, 0.5, method="hazen"), ValueError, "midpoint"),
        (lambda x: clfold.topk(x, 4), ValueError, "only 3"),
        (lambda x: clfold.topk(x, 1, keepdims=True), TypeError, "keepdims"),
        (lambda x: clfold.median(x, keys=[0, 0, 1]), TypeError, "use clfold.reduce"),
        (lambda x: clfold.quantile(x, [0, 1], out=np.empty(3)), ValueError, "start with q's 2"),
        (lambda x: clfold.topk(x, 1, None), TypeError, "one axis"),
        (lambda x: clfold.Partial("median", 3, x.dtype).add(x), ValueError, "no partial result"),
    ],
)
def test_refusals(call, kind, words):
    with pytest.raises(kind, match=words):
        call(np.ones(3))
