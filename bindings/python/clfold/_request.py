"""What a call asks for, apart from its arrays.

A request holds only constants. It is a key for caches, and torch.compile can trace its making.
"""

from collections.abc import Mapping, Sequence
from operator import index
from typing import Any, NamedTuple

from . import _native
from ._operator import Operator

Alg = str | Operator
Axis = int | Sequence[int] | None

BUILT_IN_INPUTS = _native.built_in_inputs()


class Request(NamedTuple):
    algs: tuple[str | tuple[str, str], ...]  # a built-in operator's name, or a name and a source
    axes: tuple[int, ...] | None
    keepdims: bool
    dtypes: tuple[Any, ...]  # one for each result; None leaves it to `promotion`
    skip_nan: bool = False
    order: str = "any"
    device: str | None = None
    params: tuple[tuple[str, Any], ...] = ()
    promotion: str = "operator"  # or "common", or "float": how the default result type is found
    lists: tuple[str, ...] = ()  # the names of the last arrays, as in a problem file
    bins: int | None = None
    check: bool = False


def axes_of(axis: Axis) -> tuple[int, ...] | None:
    if axis is None:
        return None
    if isinstance(axis, (tuple, list)):
        return tuple(map(index, axis))
    return (index(axis),)  # type: ignore[arg-type]


def is_several(alg: Alg | Sequence[Alg]) -> bool:
    return isinstance(alg, tuple | list)


def algs_of(alg: Alg | Sequence[Alg]) -> tuple[tuple[str | tuple[str, str], ...], int]:
    """The operators as a request holds them, and the number of arrays that they take."""
    algs: list[str | tuple[str, str]] = []
    inputs = 1
    for each in alg if isinstance(alg, tuple | list) else [alg]:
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
    return tuple(algs), inputs


def one_for_each(name: str, given: Any, count: int) -> tuple[Any, ...]:
    """An argument that has one value for all results, or a list with a value for each."""
    if not isinstance(given, tuple | list):
        return (given,) * count
    if len(given) != count:
        raise ValueError(f"{name} has {len(given)} values, where {count} are needed")
    return tuple(given)


def sources_of(x: Any, count: int) -> tuple[Any, ...]:
    if count == 1:
        return (x,)
    if not isinstance(x, tuple | list) or len(x) != count:
        raise TypeError(f"the operator takes {count} inputs; pass a tuple of {count} arrays")
    return tuple(x)


def params_of(params: Mapping[str, float] | None) -> tuple[tuple[str, float], ...]:
    return tuple(params.items()) if params else ()


def device_of(device: Any) -> str | None:
    return None if device is None else str(device)
