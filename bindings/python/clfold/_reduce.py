"""The general call, which every other function is a short form of."""

from collections.abc import Mapping, Sequence
from operator import index
from typing import Any, Literal, SupportsIndex, TypedDict, Unpack

from ._lists import bins_for, checked_list, list_settings
from ._operands import Operands
from ._request import (
    Alg,
    Axis,
    Params,
    Request,
    Settings,
    algs_of,
    axes_of,
    device_of,
    is_several,
    one_for_each,
    params_of,
    selection_settings,
    settings_of,
    sources_of,
)

Order = Literal["any", "deterministic", "reproducible", "batch_invariant"]


class Options(TypedDict, total=False):
    """What every function takes beyond NumPy's arguments. `reduce` describes them."""

    where: Any
    initial: Any
    skip_nan: bool
    order: Order
    device: Any


class GeneralOptions(Options, total=False):
    """The same for `reduce` and `explain`."""

    keepdims: bool
    dtype: Any
    params: Mapping[str, float] | None
    map: str | Sequence[str | None] | None
    histogram_bins: SupportsIndex | None
    range: Sequence[float] | None
    q: Any
    method: str | None
    k: SupportsIndex | None
    segments: Any
    indices: Any
    keys: Any
    bins: SupportsIndex | None
    missing_key: SupportsIndex | None
    weighted: bool
    check_bounds: bool


# What other libraries call clfold's arguments.
MEANT = {
    "dim": "axis",
    "keepdim": "keepdims",
    "keys": "clfold.reduce",
    "segments": "clfold.reduce",
    "skipna": "skip_nan",
    "ddof": "params={'correction': ...}",
}


def refuse_unknown(options: Mapping[str, Any]) -> None:
    name = next(iter(options))
    hint = f"; use {MEANT[name]}" if name in MEANT else ""
    raise TypeError(f"clfold takes no argument {name!r} here{hint}")


def fold(
    operands: Operands,
    alg: str | tuple[str, str],
    axis: Axis,
    dtype: Any,
    out: Any,
    keepdims: bool,
    params: Params = (),
    promotion: str = "operator",
    settings: Settings = (),
    /,
    where: Any = None,
    initial: Any = None,
    skip_nan: bool = False,
    order: str = "any",
    device: Any = None,
    **unknown: Any,
) -> Any:
    """One result over axes, by the shortest path."""
    if unknown:
        refuse_unknown(unknown)
    request = Request(
        (alg,),
        axes_of(axis),
        bool(keepdims),
        (dtype,),
        bool(skip_nan),
        order,
        None if device is None else device_of(device),
        params,
        promotion,
    )
    if where is not None or initial is not None or settings:
        settings += settings_of(1, initial=initial)
        request = request._replace(masked=operands.add_mask(where), settings=settings)
    return operands.reduce(request, () if out is None else outs_of(out, 1))[0]


def general_call(
    x: Any,
    alg: Alg | Sequence[Alg],
    axis: Axis,
    /,
    keepdims: bool = False,
    dtype: Any = None,
    params: Mapping[str, float] | None = None,
    where: Any = None,
    initial: Any = None,
    map: Any = None,
    histogram_bins: SupportsIndex | None = None,
    range: Any = None,
    q: Any = None,
    method: str | None = None,
    k: SupportsIndex | None = None,
    segments: Any = None,
    indices: Any = None,
    keys: Any = None,
    bins: SupportsIndex | None = None,
    missing_key: SupportsIndex | None = None,
    weighted: bool = False,
    check_bounds: bool = False,
    skip_nan: bool = False,
    order: str = "any",
    device: Any = None,
    **unknown: Any,
) -> tuple[Operands, Request]:
    if unknown:
        refuse_unknown(unknown)
    if alg == "histogram" and keys is None and bins is not None:
        raise TypeError("bins is for keys; a histogram takes histogram_bins")
    if keys is None and bins is not None:
        raise TypeError("bins is the number of results by keys; give keys too")
    if keys is not None and bins is None:
        bins = bins_for(keys, missing_key)
    algs, inputs = algs_of(alg)
    named = {"segments": segments, "indices": indices, "keys": keys}
    lists = {name: each for name, each in named.items() if each is not None}
    sources = sources_of(x, inputs) if map is None else x if isinstance(x, tuple) else (x,)
    masks = () if where is None or where is True else (where,)
    inputs = len(sources) + len(masks)
    operands = Operands(*sources, *masks, *lists.values())
    for place, name in enumerate(lists, inputs):
        operands.arrays[place] = checked_list(operands.library, name, operands.arrays[place])
    return operands, Request(
        algs,
        axes_of(axis),
        bool(keepdims),
        one_for_each("dtype", dtype, len(algs)),
        bool(skip_nan),
        order,
        device_of(device),
        params_of(params),
        lists=tuple(lists),
        bins=None if bins is None else index(bins),
        check_bounds=bool(check_bounds and lists),
        masked=bool(masks),
        settings=settings_of(len(algs), map, initial, histogram_bins, range)
        + selection_settings(q, method, k)
        + list_settings(missing_key, weighted),
    )


def reduce(
    x: Any,
    alg: Alg | Sequence[Alg],
    axis: Axis = None,
    *,
    out: Any = None,
    **options: Unpack[GeneralOptions],
) -> Any:
    """Folds `x` with an operator, or with a list of up to eight in one pass.

    Args:
        x: An array, or a tuple of arrays that broadcast if an operator takes several inputs.
        alg: A built-in operator's name, an `Operator`, or a list. A list gives a tuple of results.
        axis: The axis or axes to reduce. The default is all of them.
        out: An array for the result, or a list with an array or None for each result.
        keepdims: Leaves the reduced axes in the result, with extent 1.
        dtype: The type of the results, or a list with a type for each.
        params: The operators' parameters by name, such as `p`, `eps` and `correction`.
        where: Bools that broadcast to `x`. Where one is false, the element is left out.
        initial: One more value for sum, mul, dot, min, max or absmax to fold, or a list with a
            value or None for each result.
        map: What the operator folds in place of the arrays, as OpenCL C that calls them x0 to x7,
            or a list with a map or None for each result. Other names in it are `params`.
        histogram_bins: For "histogram", so many equal bins between the two numbers of `range`.
        q: For "quantile", a number from 0 to 1, or a list, whose results lie along a last axis.
        method: For "quantile": "linear", "lower", "higher", "nearest" or "midpoint".
        k: For "topk", "argtopk", "bottomk" and "argbottomk", the length of a last axis.
        segments: n + 1 offsets, which divide `axis`, by default axis 0, into n segments.
        indices: With `segments`, the rows of `x` that the segments divide.
        weighted: The last array of `x` has a weight for each of the `indices`, as "dot" needs.
        keys: For each row along `axis`, the result that it goes to.
        bins: The number of results. For keys on the host, the default is their largest plus 1.
        missing_key: A key that leaves its rows out, such as pandas' -1.
        check_bounds: On a GPU, waits, and raises `ValueError` for a bad offset, index or key.
        skip_nan: Leaves NaN out, of the count too.
        order: "deterministic" gives the same bits on every run, and "reproducible" gives the same
            bits on every device and for any division of the data. "batch_invariant" gives a
            result the same bits whatever other results the call has.
        device: The device that reduces an array on the host, such as "cuda:0" or one of
            `devices()`. The default is the CPU.

    >>> x = np.arange(6.0).reshape(2, 3)
    >>> clfold.reduce(x, ["min", "max"], axis=1)
    (array([0., 3.]), array([2., 5.]))
    >>> clfold.reduce((x, x[0]), "max", axis=1, map="x0 / dx - x1", params={"dx": 0.5})
    array([2., 8.])
    >>> clfold.reduce([1.0, 2.0, 3.0, 4.0], "sum", segments=[0, 1, 4])
    array([1., 9.])
    >>> clfold.reduce([1.0, 2.0, 3.0, 4.0], "mean", keys=[1, 0, 1, 0])
    array([3., 2.])
    """
    operands, request = general_call(x, alg, axis, **options)
    outs = () if out is None else outs_of(out, len(request.algs))
    results = operands.reduce(request, outs)
    return tuple(results) if is_several(alg) else results[0]


def outs_of(out: Any, count: int) -> tuple[Any, ...]:
    outs = tuple(out) if isinstance(out, (tuple, list)) else (out,)
    if len(outs) != count:
        raise TypeError(f"out must be {'an array' if count == 1 else f'a list of {count} arrays'}")
    return outs
