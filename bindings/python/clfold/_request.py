"""What a call asks for, apart from its arrays.

A request holds only constants. It is a key for caches, and torch.compile can trace its making.
It cannot trace `A | B` in isinstance, so the code on the path of a call has tuples there.
"""

import math
from collections.abc import Mapping, Sequence
from operator import index
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.exceptions import AxisError

from . import _native
from ._operator import Operator

Alg = str | Operator
Axis = SupportsIndex | Sequence[SupportsIndex] | None
Params = tuple[tuple[str, int | float | str], ...]
Settings = tuple[tuple[str, Any], ...]  # more keys of a problem file, with tuples for their lists

BUILT_IN_INPUTS = _native.built_in_inputs()


class Request(NamedTuple):
    algs: tuple[str | tuple[str, str], ...]  # a built-in operator's name, or a name and a source
    axes: tuple[int, ...] | None
    keepdims: bool
    dtypes: tuple[Any, ...]  # one for each result; None leaves it to `promotion`
    skip_nan: bool = False
    order: str = "any"
    device: str | None = None
    params: Params = ()
    promotion: str = "operator"  # or "common", or "float": how the default result type is found
    lists: tuple[str, ...] = ()  # the names of the last arrays, as in a problem file
    bins: int | None = None
    check_bounds: bool = False
    masked: bool = False  # a mask follows the sources
    settings: Settings = ()

    def into(self, outs: Sequence[Any]) -> "Request":
        """A result whose type was not given takes that of its `out`."""
        dtypes = [
            out.dtype if dtype is None and out is not None else dtype
            for dtype, out in zip(self.dtypes, outs, strict=True)
        ]
        return self._replace(dtypes=tuple(dtypes))


def axes_of(axis: Axis) -> tuple[int, ...] | None:
    if axis is None:
        return None
    if isinstance(axis, (tuple, list)):
        return tuple(map(index, axis))
    return (index(axis),)  # type: ignore[arg-type]


def from_start(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise AxisError(axis, rank)
    return axis % rank


def is_several(alg: Alg | Sequence[Alg]) -> bool:
    return isinstance(alg, (tuple, list))


def algs_of(alg: Alg | Sequence[Alg]) -> tuple[tuple[str | tuple[str, str], ...], int]:
    """The operators as a request holds them, and the number of arrays that they take."""
    algs: list[str | tuple[str, str]] = []
    inputs = 1
    for each in alg if isinstance(alg, (tuple, list)) else [alg]:
        if isinstance(each, Operator):
            algs.append((each.name, each.source))
            inputs = max(inputs, each.inputs)
        elif not isinstance(each, str):
            raise TypeError(f"an operator is a name such as 'sum', or an Operator, not {each!r}")
        elif "," in each:
            raise ValueError(f"{each!r} names several operators; pass a list of names")
        else:
            algs.append(each)
            inputs = max(inputs, BUILT_IN_INPUTS.get(each.strip().lower(), 1))
    if not algs:
        raise ValueError("the list of operators is empty")
    return tuple(algs), inputs


def one_for_each(name: str, given: Any, count: int) -> tuple[Any, ...]:
    """An argument that has one value for all results, or a list with a value for each."""
    if not isinstance(given, (tuple, list)):
        return (given,) * count
    if len(given) != count:
        raise ValueError(f"{name} has {len(given)} values, where {count} are needed")
    return tuple(given)


def sources_of(x: Any, count: int) -> tuple[Any, ...]:
    """`count` arrays are needed. The library refuses more, unless they are optional inputs."""
    if count == 1:
        return x if isinstance(x, tuple) and x and getattr(x[0], "ndim", 0) > 0 else (x,)
    if not isinstance(x, (tuple, list)) or len(x) < count:
        raise TypeError(f"the operator takes {count} inputs; pass a tuple of {count} arrays")
    return tuple(x)


def number(name: str, value: Any) -> int | float | str:
    """The value as a problem takes it. What JSON lacks, or `==` would confuse, becomes text."""
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.item()
    if isinstance(value, int):
        return index(value)
    if not isinstance(value, float):
        raise TypeError(f"{name} must be a real number, not {value!r}")
    if value == 0:
        return "-0.0" if math.copysign(1, value) < 0 else 0.0
    if abs(value) < math.inf:  # torch.compile cannot trace math.isfinite or repr here
        return value
    return "inf" if value > 0 else "-inf" if value < 0 else "nan"


def params_of(params: Mapping[str, float] | None) -> Params:
    return tuple([(name, number(name, value)) for name, value in (params or {}).items()])


def settings_of(
    count: int, map: Any = None, initial: Any = None, histogram_bins: Any = None, range: Any = None
) -> Settings:
    """For a call of `count` results."""
    settings: list[tuple[str, Any]] = []
    if map is not None:
        settings.append(("map", one_for_each("map", map, count)))
    if initial is not None:
        values = one_for_each("initial", initial, count)
        settings.append(
            ("initial", tuple([x if x is None else number("initial", x) for x in values]))
        )
    if histogram_bins is not None:
        settings.append(("histogram_bins", index(histogram_bins)))
    if range is not None:
        settings.append(("range", tuple([number("range", end) for end in range])))
    return tuple(settings)


def selection_settings(q: Any = None, method: str | None = None, k: Any = None) -> Settings:
    settings: list[tuple[str, Any]] = []
    if q is not None:
        q = q.tolist() if hasattr(q, "tolist") else q
        several = isinstance(q, (tuple, list, range))
        settings.append(
            ("q", tuple([number("each item of q", x) for x in q]) if several else number("q", q))
        )
    if method is not None:
        settings.append(("method", method))
    if k is not None:
        settings.append(("k", index(k)))
    return tuple(settings)


def device_of(device: Any) -> str | None:
    """The C++ library's name for a device, except that "cuda" has no number yet."""
    if device is None:
        return None
    name = str(device).strip().lower()
    if name.isdigit():
        raise ValueError(f"device {name} could be 'cuda:{name}' or 'opencl:{name}'; say which")
    return name.removeprefix("opencl:")
