"""The forms of NumPy's reductions that leave NaN out.

>>> clfold.nanmean([[1.0, np.nan], [3.0, 2.0]], axis=0)
array([2., 2.])
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import numpy as np

from . import _statistics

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


nansum = skipping_nan(_statistics.sum)
nanprod = skipping_nan(_statistics.prod)
nanmean = skipping_nan(_statistics.mean)
nanmin = skipping_nan(_statistics.min)
nanmax = skipping_nan(_statistics.max)
nanargmin = skipping_nan(_statistics.argmin)
nanargmax = skipping_nan(_statistics.argmax)
nanvar = skipping_nan(_statistics.var)
nanstd = skipping_nan(_statistics.std)
