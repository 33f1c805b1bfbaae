"""Reductions at the speed of memory, for NumPy, PyTorch, CuPy and JAX arrays.

The functions have NumPy's names and arguments. A result is of the same kind as its input, and on
the same device.

>>> x = np.arange(6.0).reshape(2, 3)
>>> clfold.mean(x, axis=0)
array([1.5, 2.5, 3.5])
>>> low, high = clfold.reduce(x, ["min", "max"], axis=1)  # one pass
"""

from . import _native
from ._bundles import precompile, prepare, use_bundles
from ._devices import Device, devices
from ._explain import Explanation, explain
from ._functions.applying import layer_norm, log_softmax, rms_norm, softmax
from ._functions.histograms import histogram
from ._functions.linalg import average, vecdot, vector_norm
from ._functions.nan import (
    nanargmax,
    nanargmin,
    nanmax,
    nanmean,
    nanmin,
    nanprod,
    nanstd,
    nansum,
    nanvar,
)
from ._functions.selections import (
    median,
    nanmedian,
    nanpercentile,
    nanquantile,
    percentile,
    quantile,
    topk,
)
from ._functions.statistics import (
    all,
    any,
    argmax,
    argmin,
    count_nonzero,
    logsumexp,
    max,
    mean,
    min,
    prod,
    std,
    sum,
    var,
)
from ._many import reduce_many
from ._native import Error
from ._operator import Operator
from ._partial import Partial
from ._reduce import reduce

__version__ = _native.version()

__all__ = [
    "Device",
    "Error",
    "Explanation",
    "Operator",
    "Partial",
    "all",
    "any",
    "argmax",
    "argmin",
    "average",
    "count_nonzero",
    "devices",
    "explain",
    "histogram",
    "layer_norm",
    "log_softmax",
    "logsumexp",
    "max",
    "mean",
    "median",
    "min",
    "nanargmax",
    "nanargmin",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanpercentile",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
    "percentile",
    "precompile",
    "prepare",
    "prod",
    "quantile",
    "reduce",
    "reduce_many",
    "rms_norm",
    "softmax",
    "std",
    "sum",
    "topk",
    "use_bundles",
    "var",
    "vecdot",
    "vector_norm",
]
