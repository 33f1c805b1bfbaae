"""Seeded properties: on any type, view and axes, clfold returns what NumPy does."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clfold

FLOATS = ["float16", "float32", "float64"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
PLAIN = ["sum", "prod", "mean", "min", "max", "argmin", "argmax", "var", "std"]


@st.composite
def views(draw, types, with_nan=False):
    """A slice of a larger array, perhaps reversed, transposed and broadcast."""
    shape = draw(st.lists(st.sampled_from([3, 7, 1, 2, 18, 0]), max_size=4))
    steps = [draw(st.sampled_from([1, -1, 2, -3])) for _ in shape]
    dtype = np.dtype(draw(st.sampled_from(types)))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    extents = [n * abs(step) + 1 for n, step in zip(shape, steps, strict=True)]
    base = np.asarray(random.integers(0 if dtype.kind in "ub" else -3, 4, extents), dtype)
    if with_nan:
        base[random.random(extents) < 0.2] = np.nan
    x = base[(*(slice(1, None, step) if step > 0 else slice(-1, 0, step) for step in steps), ...)]
    x = x.transpose(draw(st.permutations(range(x.ndim))))
    return np.broadcast_to(x, (3, *x.shape)) if draw(st.integers(0, 4)) == 4 else x


def axes(rank, several):
    if rank == 0:
        return st.none()
    one = st.integers(-rank, rank - 1)
    many = st.lists(one, unique_by=lambda axis: axis % rank).map(tuple)
    return st.one_of(many, one, st.none()) if several else st.one_of(one, st.none())


def check(ours, theirs, arrays, **arguments):
    """The type and shape are NumPy's. The values are NumPy's in long double, rounded once."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            usual = theirs(*arrays, **arguments)
        except ValueError:
            with pytest.raises(ValueError):
                ours(*arrays, **arguments)
            return
        wide = [x.astype(np.longdouble) if x.dtype.kind == "f" else x for x in arrays]
        expected = np.asarray(theirs(*wide, **arguments)).astype(np.asarray(usual).dtype)
    result = ours(*arrays, **arguments)
    assert isinstance(result, np.ndarray) == isinstance(usual, np.ndarray)
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
    if result.dtype.kind != "f":
        np.testing.assert_array_equal(result, expected)
        return
    tolerance = {2: 1e-3, 4: 1e-5, 8: 1e-13}[result.itemsize]
    np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance / 100)


@given(
    st.sampled_from([*PLAIN, "all", "any", "count_nonzero"]),
    views([*FLOATS, *INTEGERS, "bool"]),
    st.booleans(),
    st.data(),
)
def test_functions(name, x, keepdims, data):
    axis = data.draw(axes(x.ndim, several="arg" not in name))
    x = np.sign(x, out=x.copy()) if name == "prod" and x.dtype.kind == "f" else x
    check(getattr(clfold, name), getattr(np, name), [x], axis=axis, keepdims=keepdims)


@given(st.sampled_from(PLAIN), views(FLOATS, with_nan=True), st.booleans(), st.data())
def test_nan_is_skipped_or_propagates(name, x, skips, data):
    axis = data.draw(axes(x.ndim, several="arg" not in name))
    x = np.sign(x, out=x.copy()) if name == "prod" else x
    name = f"nan{name}" if skips else name
    check(getattr(clfold, name), getattr(np, name), [x], axis=axis)


@given(views([*FLOATS, "int32", "int64"]).filter(lambda x: x.ndim > 0), st.data())
def test_vecdot(x, data):
    y = np.asarray(x[(0,) * data.draw(st.integers(0, x.ndim - 1)) if x.size else ()], "float32")
    axis = data.draw(st.integers(-y.ndim, y.ndim - 1))
    check(clfold.vecdot, np.vecdot, [x, y], axis=axis)


@pytest.mark.parametrize("order", [2, 0, np.inf, -np.inf, -1.5, 3])
def test_vector_norm(order):
    x = np.array([[3, -4, 2], [0, 1, -1]], np.int16)
    check(clfold.vector_norm, np.linalg.vector_norm, [x], axis=1, ord=order)


def test_vecdot_counts_the_axis_in_each_operand():
    a, b = np.arange(24.0).reshape(2, 3, 4), np.arange(8.0).reshape(2, 4)
    check(clfold.vecdot, np.vecdot, [a, b], axis=0)
    check(clfold.vecdot, np.vecdot, [a, b], axis=-1)  # whose other axes do not broadcast


def test_average():
    x = np.arange(24, dtype=np.int32).reshape(2, 3, 4)
    weights = np.arange(1, 9, dtype=np.float32).reshape(4, 2)
    for arguments in ({"weights": weights}, {}):
        ours = clfold.average(x, (2, 0), returned=True, **arguments)
        theirs = np.average(x, (2, 0), returned=True, **arguments)
        np.testing.assert_allclose(ours, theirs, rtol=1e-15, strict=True)
    with pytest.raises(TypeError, match="give an axis"):
        clfold.average(x, weights=weights)
    with pytest.raises(ValueError, match="weights have the shape"):
        clfold.average(x, (0, 2), weights)
    assert np.isnan(clfold.average(x, (2, 0), 0 * weights)).all()
