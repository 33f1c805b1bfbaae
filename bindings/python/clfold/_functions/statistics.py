"""NumPy's reductions of one array, and SciPy's logsumexp."""

from typing import Any, Unpack

from .._operands import Operands
from .._reduce import Options, fold
from .._request import Axis, Params, number
from .._types import type_name


def correction_of(ddof: float, correction: float | None) -> Params:
    if correction is not None and ddof != 0:
        raise ValueError("ddof and correction mean the same; give only one")
    return (("correction", number("ddof", ddof if correction is None else correction)),)


def for_indices(out: Any) -> Any:
    if hasattr(out, "dtype") and not type_name(out.dtype).startswith("int"):
        raise TypeError(f"out must be of signed integers, not of {out.dtype}")
    return out


def sum(
    a: Any,
    axis: Axis = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The sum, as `numpy.sum`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.sum([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([4., 7.])
    """
    return fold(Operands(a), "sum", axis, dtype, out, keepdims, **options)


def prod(
    a: Any,
    axis: Axis = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The product, as `numpy.prod`. It does not overflow part-way.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.prod([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([ 3., 10.])
    """
    return fold(Operands(a), "mul", axis, dtype, out, keepdims, **options)


def mean(
    a: Any,
    axis: Axis = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The arithmetic mean, as `numpy.mean`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.mean([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([2. , 3.5])
    """
    return fold(Operands(a), "mean", axis, dtype, out, keepdims, **options)


def min(
    a: Any, axis: Axis = None, out: Any = None, keepdims: bool = False, **options: Unpack[Options]
) -> Any:
    """The smallest element, as `numpy.min`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.min([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([1., 2.])
    """
    return fold(Operands(a), "min", axis, None, out, keepdims, **options)


def max(
    a: Any, axis: Axis = None, out: Any = None, keepdims: bool = False, **options: Unpack[Options]
) -> Any:
    """The largest element, as `numpy.max`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.max([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([3., 5.])
    """
    return fold(Operands(a), "max", axis, None, out, keepdims, **options)


def all(
    a: Any, axis: Axis = None, out: Any = None, keepdims: bool = False, **options: Unpack[Options]
) -> Any:
    """Whether every element is nonzero, as `numpy.all`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.all([[1.0, 0.0], [3.0, 2.0]], axis=0)
    array([ True, False])
    """
    return fold(Operands(a), "all", axis, None, out, keepdims, **options)


def any(
    a: Any, axis: Axis = None, out: Any = None, keepdims: bool = False, **options: Unpack[Options]
) -> Any:
    """Whether any element is nonzero, as `numpy.any`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.any([[1.0, 0.0], [0.0, 0.0]], axis=0)
    array([ True, False])
    """
    return fold(Operands(a), "any", axis, None, out, keepdims, **options)


def count_nonzero(
    a: Any, axis: Axis = None, *, keepdims: bool = False, **options: Unpack[Options]
) -> Any:
    """The number of nonzero elements, as `numpy.count_nonzero`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.count_nonzero([[1.0, 0.0], [3.0, 2.0]], axis=0)
    array([2, 1])
    """
    return fold(Operands(a), "count_nonzero", axis, None, None, keepdims, **options)


def argmin(
    a: Any,
    axis: Axis = None,
    out: Any = None,
    *,
    keepdims: bool = False,
    last: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The index of the first smallest element, as `numpy.argmin`.

    With several axes, the index counts over them in C order. `last` takes the last of equals.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.argmin([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([0, 1])
    """
    alg = "last_argmin" if last else "argmin"
    return fold(Operands(a), alg, axis, None, for_indices(out), keepdims, **options)


def argmax(
    a: Any,
    axis: Axis = None,
    out: Any = None,
    *,
    keepdims: bool = False,
    last: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The index of the first largest element, as `numpy.argmax`.

    With several axes, the index counts over them in C order. `last` takes the last of equals.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.argmax([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([1, 0])
    """
    alg = "last_argmax" if last else "argmax"
    return fold(Operands(a), alg, axis, None, for_indices(out), keepdims, **options)


def var(
    a: Any,
    axis: Axis = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float | None = None,
    **options: Unpack[Options],
) -> Any:
    """The variance, as `numpy.var`. The divisor is the count minus `ddof` or `correction`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.var([[1.0, 5.0], [3.0, 2.0]], axis=0, ddof=1)
    array([2. , 4.5])
    """
    return fold(
        Operands(a),
        "variance",
        axis,
        dtype,
        out,
        keepdims,
        correction_of(ddof, correction),
        **options,
    )


def std(
    a: Any,
    axis: Axis = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float | None = None,
    **options: Unpack[Options],
) -> Any:
    """The standard deviation, as `numpy.std`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.std([[1.0, 5.0], [3.0, 2.0]], axis=0)
    array([1. , 1.5])
    """
    return fold(
        Operands(a),
        "stddev",
        axis,
        dtype,
        out,
        keepdims,
        correction_of(ddof, correction),
        **options,
    )


def logsumexp(
    a: Any, axis: Axis = None, *, keepdims: bool = False, **options: Unpack[Options]
) -> Any:
    """log(sum(exp(a))) without overflow, as `scipy.special.logsumexp`.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.logsumexp([[900.0, 800.0], [900.0, 0.0]], axis=0).round(3)
    array([900.693, 800.   ])
    """
    return fold(Operands(a), "logsumexp", axis, None, None, keepdims, **options)
