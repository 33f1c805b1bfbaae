"""Softmax and normalisation, whose results have the shape of their input."""

from typing import Any, Unpack

from .._operands import Operands
from .._reduce import Options, fold
from .._request import Axis, number


def softmax(
    x: Any, axis: Axis = None, *, dtype: Any = None, out: Any = None, **options: Unpack[Options]
) -> Any:
    """exp(x) over its sum, as `scipy.special.softmax`. `out` may be `x`.

    `reduce` describes the options, such as `order`. An element that `where` leaves out gives 0.

    >>> clfold.softmax([[1.0, 1.0], [3e8, -np.inf]], axis=1)
    array([[0.5, 0.5],
           [1. , 0. ]])
    """
    return fold(Operands(x), "softmax", axis, dtype, out, False, **options)


def log_softmax(
    x: Any, axis: Axis = None, *, dtype: Any = None, out: Any = None, **options: Unpack[Options]
) -> Any:
    """The logarithm of the softmax, as `scipy.special.log_softmax`. `out` may be `x`.

    `reduce` describes the options, such as `order`. An element that `where` leaves out gives -inf.

    >>> clfold.log_softmax([0.0, -1000.0])
    array([    0., -1000.])
    """
    return fold(Operands(x), "log_softmax", axis, dtype, out, False, **options)


def weighted(
    alg: str,
    x: Any,
    axis: Axis,
    weight: Any,
    bias: Any,
    eps: float,
    dtype: Any,
    out: Any,
    options: Options,
) -> Any:
    if getattr(axis, "ndim", 0) > 0:
        raise TypeError(f"the second argument of {alg} is the axis; pass weight= and bias= by name")
    if weight is None and bias is not None:
        weight = True  # a one that widens no type
    operands = Operands(x, *[each for each in (weight, bias) if each is not None])
    return fold(operands, alg, axis, dtype, out, False, (("eps", number("eps", eps)),), **options)


def layer_norm(
    x: Any,
    axis: Axis = -1,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    *,
    dtype: Any = None,
    out: Any = None,
    **options: Unpack[Options],
) -> Any:
    """(x - mean) / sqrt(variance + eps) * weight + bias, over any axes. `out` may be `x`.

    The weight and the bias broadcast to `x` as in NumPy, whatever the axes are. `reduce` describes
    the options, such as `where` and `order`.

    >>> clfold.layer_norm([[1.0, 3.0], [0.0, 8.0]], weight=[1.0, 10.0], eps=0)
    array([[-1., 10.],
           [-1., 10.]])
    """
    return weighted("layer_norm", x, axis, weight, bias, eps, dtype, out, options)


def rms_norm(
    x: Any,
    axis: Axis = -1,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    *,
    dtype: Any = None,
    out: Any = None,
    **options: Unpack[Options],
) -> Any:
    """x / sqrt(mean of squares + eps) * weight + bias, with the arguments of `layer_norm`.

    >>> clfold.rms_norm([2.0, -2.0], eps=0)
    array([ 1., -1.])
    """
    return weighted("rms_norm", x, axis, weight, bias, eps, dtype, out, options)
