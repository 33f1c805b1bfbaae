"""Turns a request and the layouts of its arrays into a problem, as in a problem file."""

import json
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from . import _native
from ._request import Request, from_start
from ._types import CODES, NAMES, common_type, float_type, type_name

Problem = dict[str, Any]

# Built-in operators take these as keys of the problem, and users' operators fall back on them.
KEYS_FOR_PARAMS = ("p", "eps", "correction")


class View(NamedTuple):
    type: str
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None = None  # in elements; None for dense C order

    def offset(self) -> int:
        """How many elements lie below the first, by negative strides."""
        if self.strides is None or 0 in self.shape:
            return 0
        return sum((1 - n) * s for n, s in zip(self.shape, self.strides, strict=True) if s < 0)

    def span(self) -> int:
        """The number of elements from the lowest address to the highest."""
        if self.strides is None or 0 in self.shape:
            return math.prod(self.shape)
        return 1 + sum((n - 1) * abs(s) for n, s in zip(self.shape, self.strides, strict=True))


def dense_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(max(n, 1) for n in shape[axis + 1 :]) for axis in range(len(shape)))


def layout_keys(views: Sequence[View], prefix: str = "") -> Problem:
    """Leaves out what has its default, and gives a list only where there are several arrays."""
    dense = [dense_strides(view.shape) for view in views]
    strides = [view.strides or default for view, default in zip(views, dense, strict=True)]
    keys: Problem = {f"{prefix or 'src_'}type": [CODES[view.type] for view in views]}
    if not prefix:
        keys["shape"] = [list(view.shape) for view in views]
    if strides != dense:
        keys[f"{prefix}strides"] = [list(each) for each in strides]
    if any(view.offset() for view in views):
        keys[f"{prefix}offset"] = [view.offset() for view in views]
    return {key: values if len(views) > 1 else values[0] for key, values in keys.items()}


def mask_key(view: View) -> Problem:
    if view.type != "bool":
        raise TypeError(f"where must be of bools, not of {view.type}")
    return {"where": {key: x for key, x in layout_keys([view]).items() if key != "src_type"}}


def operator_keys(request: Request) -> Problem:
    keys: Problem = {"alg": [alg if isinstance(alg, str) else alg[0] for alg in request.algs]}
    if own := dict.fromkeys(alg for alg in request.algs if not isinstance(alg, str)):
        keys["operator"] = [{"name": name, "source": source} for name, source in own]
    for name, value in request.params:
        place = keys if name in KEYS_FOR_PARAMS and not own else keys.setdefault("params", {})
        place[name] = value
    keys |= {name: list(x) if isinstance(x, tuple) else x for name, x in request.settings}
    if request.skip_nan:
        keys["skip_nan"] = True
    if request.order != "any":
        keys["order"] = request.order
    return keys


@lru_cache(maxsize=256)
def traits(alg: str | tuple[str, str]) -> tuple[bool, bool]:
    return _native.traits(*((alg, "") if isinstance(alg, str) else alg))


def applies(request: Request) -> bool:
    """Whether the first result has the sources' shape."""
    return traits(request.algs[0])[0]


def uses_index(problem: Problem) -> bool:
    own = {each["name"]: each["source"] for each in problem.get("operator", ())}
    return any(traits((name, own.get(name, "")))[1] for name in problem["alg"])


def axes_keys(request: Request, rank: int) -> Problem:
    if request.lists and (
        request.keepdims or (request.axes is not None and len(request.axes) != 1)
    ):
        raise ValueError("segments and keys divide one axis; give no more, and no keepdims")
    keys: Problem = {"keepdims": True} if request.keepdims else {}
    if request.axes is not None:
        keys["axes"] = [from_start(axis, rank) for axis in request.axes]
    return keys


def list_keys(request: Request, views: Sequence[View]) -> Problem:
    keys: Problem = {} if request.bins is None else {"bins": request.bins}
    for name, view in zip(request.lists, views, strict=True):
        if len(view.shape) != 1:
            raise ValueError(f"{name} must have one axis, but has the shape {view.shape}")
        if name == "segments" and view.shape == (0,):
            raise ValueError("segments is empty, but n segments take n + 1 offsets")
        keys[name] = view.shape[0] - (name == "segments")
        keys[f"{name}_type"] = CODES[view.type]
    return keys


def describe(
    request: Request, views: Sequence[View], usual_type: Callable[[str, str], str]
) -> tuple[Problem, list[View]]:
    """The problem, and its results in dense C order.

    `usual_type` is given NumPy's type for a result and the first source's type, and returns the
    type that the arrays' library has in its place.
    """
    first_list = len(views) - len(request.lists)
    sources = views[: first_list - request.masked]
    problem = operator_keys(request) | layout_keys(sources)
    problem |= mask_key(views[len(sources)]) if request.masked else {}
    problem |= axes_keys(request, max(len(view.shape) for view in sources))
    problem |= list_keys(request, views[first_list:])

    types = [view.type for view in sources]
    promote = {"common": common_type, "float": float_type}.get(request.promotion)
    results = []
    for dtype, (code, shape) in zip(
        request.dtypes, _native.results(json.dumps(problem)), strict=True
    ):
        default = usual_type(promote(types) if promote else NAMES[code], types[0])
        results.append(View(default if dtype is None else type_name(dtype), tuple(shape)))
    return problem | layout_keys(results, "dst_"), results
