"""NumPy's histogram of equal bins."""

import math
from collections.abc import Sequence
from operator import index
from typing import Any, SupportsIndex, Unpack

import numpy as np

from .._operands import Operands
from .._reduce import Options, reduce
from .._request import Axis
from .._types import FROM_ML_DTYPES, type_name


def histogram(
    a: Any,
    bins: SupportsIndex = 10,
    range: Sequence[float] | None = None,
    *,
    axis: Axis = None,
    **options: Unpack[Options],
) -> tuple[Any, Any]:
    """The counts in equal bins, and the bins' edges, as `numpy.histogram`.

    With `axis`, each place along the other axes has its own counts, along a last axis. Without
    `range`, a first pass finds the extremes, and the call waits for those.

    `reduce` describes the options, such as `where`, `skip_nan` and `order`.

    >>> clfold.histogram([1.0, 2.0, 2.0, 5.0], bins=2)
    (array([3, 1]), array([1., 3., 5.]))
    """
    if not hasattr(bins, "__index__") or np.asarray(bins).ndim > 0:
        raise TypeError("bins must be a number of equal bins; clfold takes no edges or method")
    operands = Operands(a)
    x = operands.arrays[0]
    if range is None:
        range = extremes(x, options)
    low, high = map(float, range)
    if low == high:
        low, high = low - 0.5, high + 0.5
    counts = reduce(a, "histogram", axis, histogram_bins=bins, range=(low, high), **options)
    name = type_name(x.dtype)
    dtype = "float32" if name in FROM_ML_DTYPES else name if "float" in name else "float64"
    return counts, operands.library.convert(np.linspace(low, high, index(bins) + 1, dtype=dtype), x)


def extremes(x: Any, options: Options) -> tuple[float, float]:
    """Those of no elements are 0 and 1, as in NumPy."""
    if 0 in x.shape:
        return 0, 1
    found = reduce(x, ["min", "max", "count"], dtype=["float64", "float64", None], **options)
    low, high, count = map(float, found)
    if count > 0 and not math.isfinite(high - low):
        raise ValueError(f"the elements range from {low} to {high}; give a finite range")
    return (low, high) if count > 0 else (0, 1)
