"""The forms of NumPy's reductions that leave NaN out.

>>> clfold.nanmean([[1.0, np.nan], [3.0, 2.0]], axis=0)
array([2., 2.])
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import numpy as np

from . import statistics

Arguments = ParamSpec("Arguments")


def skipping_nan(function: Callable[Arguments, Any]) -> Callable[Arguments, Any]:
    gives_index = function.__name__.startswith("arg")

    @wraps(function)
    def form(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **{"skip_nan": True, **kwargs})
        # The index -1 would pass for the last element's. Looking at a GPU's result would wait.
        if gives_index and isinstance(result, (np.ndarray, np.generic)) and np.any(result == -1):
            raise ValueError("All-NaN slice encountered")
        return result

    form.__name__ = form.__qualname__ = f"nan{function.__name__}"
    form.__module__ = __name__
    form.__doc__ = f"As `{function.__name__}`, but it leaves NaN out, as `numpy.{form.__name__}`."
    return form


nansum = skipping_nan(statistics.sum)
nanprod = skipping_nan(statistics.prod)
nanmean = skipping_nan(statistics.mean)
nanmin = skipping_nan(statistics.min)
nanmax = skipping_nan(statistics.max)
nanargmin = skipping_nan(statistics.argmin)
nanargmax = skipping_nan(statistics.argmax)
nanvar = skipping_nan(statistics.var)
nanstd = skipping_nan(statistics.std)
