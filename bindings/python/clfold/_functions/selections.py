"""NumPy's medians and quantiles, and PyTorch's topk. None of them changes its input."""

from typing import Any, NamedTuple, SupportsIndex, Unpack

from .._operands import Operands
from .._reduce import Options, fold, reduce, refuse_unknown
from .._request import Axis, from_start, selection_settings


class Extremes(NamedTuple):
    values: Any
    indices: Any


def moved(x: Any, source: int, destination: int) -> Any:
    """A view with one axis in another place. The libraries' arrays share only `swapaxes`."""
    if not hasattr(x, "swapaxes"):
        return x.__array_namespace__().moveaxis(x, source, destination)
    step = 1 if destination > source else -1
    for axis in range(source, destination, step):
        x = x.swapaxes(axis, axis + step)
    return x


def skipping_nan(options: Options) -> Options:
    return {**options, "skip_nan": True}


def of_percent(q: Any) -> Any:
    given = dict(selection_settings(q=q)).get("q")
    values = given if isinstance(given, tuple) else (given,)
    if not all([isinstance(x, (int, float)) and 0 <= x <= 100 or x == "-0.0" for x in values]):
        raise ValueError(f"q is {q}; use percentiles from 0 to 100")
    fractions = [float(x) / 100 for x in values]
    return fractions if isinstance(given, tuple) else fractions[0]


def median(
    a: Any,
    axis: Axis = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The median, as `numpy.median`.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> clfold.median([[1.0, 5.0, 2.0], [3.0, 2.0, 9.0]], axis=1)
    array([2., 3.])
    """
    return fold(Operands(a), "median", axis, None, out, keepdims, **options)


def quantile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The quantiles at `q`, as `numpy.quantile`. Those of a list lie along a new first axis.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> clfold.quantile([1.0, 5.0, 2.0], [0.25, 1])
    array([1.5, 5. ])
    """
    settings = selection_settings(q, method)
    several = isinstance(dict(settings).get("q"), tuple)
    count = len(dict(settings)["q"]) if several else 0
    if several and hasattr(out, "shape") and tuple(out.shape[:1]) != (count,):
        raise ValueError(f"out has the shape {tuple(out.shape)}, but must start with q's {count}")
    into = moved(out, 0, out.ndim - 1) if several and hasattr(out, "ndim") else out
    found = fold(
        Operands(a), "quantile", axis, None, into, keepdims, (), "operator", settings, **options
    )
    if out is not None:
        return out
    return moved(found, found.ndim - 1, 0) if several else found


def percentile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The same as `quantile`, with `q` from 0 to 100.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> clfold.percentile([1.0, 5.0, 2.0], [25, 100])
    array([1.5, 5. ])
    """
    return quantile(a, of_percent(q), axis, out, method=method, keepdims=keepdims, **options)


def nanmedian(
    a: Any,
    axis: Axis = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The median without NaN, as `numpy.nanmedian`.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> float(clfold.nanmedian([1.0, np.nan, 2.0]))
    1.5
    """
    return median(a, axis, out, keepdims=keepdims, **skipping_nan(options))


def nanquantile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The quantiles without NaN, as `numpy.nanquantile`.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> float(clfold.nanquantile([1.0, np.nan, 2.0], 0.25))
    1.25
    """
    return quantile(a, q, axis, out, method=method, keepdims=keepdims, **skipping_nan(options))


def nanpercentile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    **options: Unpack[Options],
) -> Any:
    """The percentiles without NaN, as `numpy.nanpercentile`.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> float(clfold.nanpercentile([1.0, np.nan, 2.0], 25))
    1.25
    """
    return percentile(a, q, axis, out, method=method, keepdims=keepdims, **skipping_nan(options))


def topk(
    x: Any, k: SupportsIndex, axis: int = -1, largest: bool = True, **options: Unpack[Options]
) -> Extremes:
    """The `k` largest or smallest elements along an axis, and their indices, as `torch.topk`.

    They come in order, along that axis. NaN is the largest, and ties go to the lower index.

    `reduce` describes the options, such as `where` and `skip_nan`.

    >>> clfold.topk([1.0, 5.0, 2.0, 5.0], 3)
    Extremes(values=array([5., 5., 2.]), indices=array([1, 3, 2]))
    """
    if axis is None or isinstance(axis, (tuple, list)):
        raise TypeError('topk takes one axis; for several, use reduce(x, ["topk", "argtopk"], k=k)')
    if others := {name: None for name in options if name not in Options.__annotations__}:
        refuse_unknown(others)
    algs = ["topk", "argtopk"] if largest else ["bottomk", "argbottomk"]
    values, indices = reduce(x, algs, axis, k=k, **options)
    last, place = values.ndim - 1, from_start(axis, values.ndim)
    return Extremes(moved(values, last, place), moved(indices, last, place))
