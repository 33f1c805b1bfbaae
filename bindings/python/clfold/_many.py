"""Many arrays in one call."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from . import _native
from ._calls import gpu_of
from ._devices import device_for
from ._libraries import Library, library_of, numpy_library
from ._libraries.base import Layout
from ._operands import Operands
from ._problem import View, describe
from ._reduce import Order
from ._request import (
    Alg,
    Params,
    Request,
    algs_of,
    device_of,
    is_several,
    one_for_each,
    params_of,
    settings_of,
    sources_of,
)

MOST_KEPT = 32


class Task(NamedTuple):
    request: Request
    each: bool
    inputs: int  # of one tensor, with its mask
    params: tuple[Params, ...]  # of each tensor, or empty


class Prepared(NamedTuple):
    library: Library
    native: _native.ManyCall
    gpu: int
    allocators: list[Callable[[], Any]]

    def __call__(self, arrays: list[Any]) -> list[Any]:
        results = [allocate() for allocate in self.allocators]
        addresses = [*map(self.library.address, arrays + results)]
        self.native.call(addresses, self.library.stream(self.gpu) if self.gpu >= 0 else None)
        return results


# The latest call of each task, with the library's test that a list is like that call's.
latest: dict[Task, tuple[Callable[[Sequence[Any]], bool], Prepared]] = {}


@lru_cache(maxsize=MOST_KEPT)
def prepare_many(library: Library, task: Task, layouts: tuple[Layout, ...]) -> Prepared:
    views = list(map(library.view, layouts))
    for place, view in enumerate(views):
        if view.type != (wanted := views[place % task.inputs].type):
            raise TypeError(
                f"array {place // task.inputs} has the dtype {view.type}, but the first has "
                f"{wanted}; make a call for each dtype"
            )
    stand_ins = [View(view.type, (1,)) for view in views[: task.inputs]]
    problem, results = describe(task.request, stand_ins, library.usual_type)
    count, gpu = len(views) // task.inputs, gpu_of(layouts)
    params = [
        {name: float(x) if isinstance(x, str) else x for name, x in own}
        for own in task.params or [()] * count
    ]
    native = _native.ManyCall(
        json.dumps(problem),
        [(view.shape, view.strides or (), view.offset()) for view in views],
        params,
        task.each,
        device_for(task.request.device, gpu),
    )
    shape = (count,) if task.each else ()
    return Prepared(library, native, gpu, [library.allocator(shape, x.type, gpu) for x in results])


def forget_lists() -> None:
    latest.clear()
    prepare_many.cache_clear()


def run(task: Task, arrays: list[Any]) -> list[Any]:
    known = latest.get(task)
    if known is not None and library_of(arrays[0]) is known[1].library and known[0](arrays):
        return known[1](arrays)
    for place, x in enumerate(arrays):
        if x is None or isinstance(x, str):
            advice = "leave it out" if x is None else "of a dict, pass the values"
            raise TypeError(f"item {place // task.inputs} has {x!r} in place of an array; {advice}")
    operands = Operands(*arrays)
    library = operands.library
    if not library.is_eager:
        raise TypeError(
            "reduce_many takes no arrays of JAX's, and cannot be traced; call reduce for each"
        )
    prepared = prepare_many(library, task, tuple(map(library.layout, operands.arrays)))
    results = prepared(operands.arrays)
    operands.wait()
    if len(latest) >= MOST_KEPT:
        latest.clear()
    latest[task] = library.guard(operands.arrays), prepared
    return [x[()] for x in results] if library is numpy_library else results


def reduce_many(
    arrays: Iterable[Any],
    alg: Alg | Sequence[Alg],
    *,
    each: bool = True,
    dtype: Any = None,
    params: Mapping[str, float] | Sequence[Mapping[str, float]] | None = None,
    where: Iterable[Any] | None = None,
    initial: Any = None,
    map: str | Sequence[str | None] | None = None,
    skip_nan: bool = False,
    order: Order = "any",
    device: Any = None,
) -> Any:
    """Folds every array of a list over all its axes, in one call.

    Args:
        arrays: Arrays of one dtype and device, with any shapes and strides. For an operator of
            several inputs, each item is a tuple of arrays.
        each: Gives an array with a result for each item. If it is false, all have one result.
        params: The operators' parameters by name, or a list with the parameters of each item.
        where: A mask for each item.

    `reduce` describes the other arguments.

    >>> gradients = [np.array([3.0, 4.0]), np.full((2, 2), 6.0)]
    >>> clfold.reduce_many(gradients, "norm")
    array([ 5., 12.])
    >>> float(clfold.reduce_many(gradients, "norm", each=False))
    13.0
    """
    items = list(arrays)
    if not items:
        raise ValueError("the list of arrays is empty, so the results have no dtype or device")
    algs, inputs = algs_of(alg)
    count = len(items)
    if inputs > 1 or where is not None or isinstance(items[0], tuple):
        groups = [sources_of(item, inputs) for item in items]
        if where is not None:
            masks = one_for_each("where", list(where), count)
            groups = [(*group, mask) for group, mask in zip(groups, masks, strict=True)]
        inputs = len(groups[0])
        items = [x for group in groups for x in one_for_each("an item", group, inputs)]
    own: tuple[Params, ...] = ()
    if params is not None and not isinstance(params, Mapping):
        own = tuple([params_of(x) for x in one_for_each("params", params, count)])
        # The kernel depends on the kind of a norm's p.
        params = {"p": params[0]["p"]} if all("p" in x for x in params) else None
    request = Request(
        algs,
        None,
        False,
        one_for_each("dtype", dtype, len(algs)),
        bool(skip_nan),
        order,
        device_of(device),
        params_of(params),
        masked=where is not None,
        settings=settings_of(len(algs), map, initial),
    )
    results = run(Task(request, bool(each), inputs, own), items)
    return tuple(results) if is_several(alg) else results[0]
