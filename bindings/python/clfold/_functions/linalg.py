"""NumPy's norms, dot products and weighted means."""

import math
from operator import index
from pathlib import Path
from typing import Any, Unpack

from .._libraries import Library
from .._operands import Operands
from .._reduce import Options, fold
from .._request import Axis, axes_of, from_start, number


def own_operator(name: str) -> tuple[str, str]:
    return name, (Path(__file__).parent / "operators" / f"{name}.cl").read_text()


ABSMIN = own_operator("absmin")
NEGATIVE_NORM = own_operator("negative_norm")

NORMS = {math.inf: "absmax", -math.inf: ABSMIN, 0: "count_nonzero"}


def vector_norm(
    x: Any,
    /,
    *,
    axis: Axis = None,
    keepdims: bool = False,
    ord: float = 2,
    **options: Unpack[Options],
) -> Any:
    """The norm of any order, as `numpy.linalg.vector_norm`. It does not overflow part-way.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.vector_norm([[3.0, 1.0], [-4.0, 0.0]], axis=0)
    array([5., 1.])
    """
    if isinstance(ord, str):
        raise ValueError(f"ord must be a number, not {ord!r}")
    power = number("ord", ord)
    alg: Any = NORMS.get(ord, "norm_lp_sum" if ord > 0 else NEGATIVE_NORM)
    params = () if ord in NORMS else (("p" if ord > 0 else "power", power),)
    operands = Operands(x)
    needs_sizes = ord < 0 and "complex" in str(operands.arrays[0].dtype)
    sizes = (("map", "hypot(x0.re, x0.im)"),) if needs_sizes else ()
    return fold(operands, alg, axis, None, None, keepdims, params, "float", sizes, **options)


def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    axis: int = -1,
    keepdims: bool = False,
    dtype: Any = None,
    **options: Unpack[Options],
) -> Any:
    """The dot product along one axis, as `numpy.vecdot`. The other axes broadcast.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.vecdot([[1.0, 5.0], [3.0, 2.0]], [2.0, 1.0])
    array([7., 8.])
    """
    operands = Operands(x1, x2)
    a, b = operands.arrays
    axis = index(axis)
    a_axis, b_axis = from_start(axis, a.ndim), from_start(axis, b.ndim)
    if a.shape[a_axis] != b.shape[b_axis]:
        raise ValueError(f"the vectors have {a.shape[a_axis]} and {b.shape[b_axis]} elements")
    rank = max(a.ndim, b.ndim)
    if axis >= 0 and a.ndim != b.ndim:  # a negative axis already means the same in both
        operands.arrays = [with_rank(operands.library, x, rank, axis) for x in (a, b)]
    return fold(operands, "dot", axis, dtype, out, keepdims, (), "common", **options)


def with_rank(library: Library, x: Any, rank: int, axis: int) -> Any:
    """Adds leading axes, as broadcasting does, but leaves `axis` in its place."""
    added = rank - x.ndim
    order = [each for each in range(rank) if each != axis + added]
    return library.permute(x[(None,) * added], [*order[:axis], axis + added, *order[axis:]])


def average(
    a: Any,
    axis: Axis = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The weighted mean, as `numpy.average`. Weights that sum to zero give NaN.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.average([[1.0, 5.0], [3.0, 2.0]], axis=0, weights=[3.0, 1.0])
    array([1.5 , 4.25])
    """
    if weights is None:
        mean = fold(Operands(a), "mean", axis, None, None, keepdims, **options)
        if not returned:
            return mean
        return mean, fold(Operands(a), "count", axis, None, None, keepdims, (), "float", **options)

    def weighted(alg: str, *settings: tuple[str, str]) -> Any:
        operands = Operands(a, weights)
        operands.arrays[1] = spread_weights(operands, axes_of(axis))
        return fold(operands, alg, axis, None, None, keepdims, (), "float", settings, **options)

    mean = weighted("weighted_mean")
    return (mean, weighted("sum", ("map", "x1"))) if returned else mean


def spread_weights(operands: Operands, axes: tuple[int, ...] | None) -> Any:
    """Weights that lie along the reduced axes alone, as a view that broadcasts to the source."""
    x, weights = operands.arrays
    if weights.shape == x.shape:
        return weights
    if axes is None:
        raise TypeError("give an axis, since the weights do not have the shape of the array")
    places = [from_start(axis, x.ndim) for axis in axes]
    wanted = tuple([x.shape[place] for place in places])
    if tuple(weights.shape) != wanted:
        raise ValueError(f"the weights have the shape {tuple(weights.shape)}, not {wanted}")
    weights = operands.library.permute(weights, [places.index(place) for place in sorted(places)])
    return weights[tuple([slice(None) if axis in places else None for axis in range(x.ndim)])]
