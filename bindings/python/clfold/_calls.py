"""Runs a request at once on arrays whose memory is known."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import call
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._devices import device_for
from ._problem import Problem, View, applies, describe, layout_keys
from ._request import Request
from ._types import size_of
from ._workspaces import workspace_for

if TYPE_CHECKING:
    from ._libraries.base import Layout, Library


class Prepared(NamedTuple):
    native: _native.Call
    gpu: int  # the GPU that holds the arrays, or -1 for the host
    workspace_bytes: int
    allocators: list[Callable[[], Any]]  # for the results


def gpu_of(layouts: Sequence[Layout]) -> int:
    gpus = sorted({layout[3] for layout in layouts})
    if len(gpus) > 1:
        places = " and ".join("the host" if gpu < 0 else f"cuda:{gpu}" for gpu in gpus)
        raise ValueError(f"the arrays are on {places}; move them to one device")
    return gpus[0]


@lru_cache(maxsize=1024)
def described(
    library: Library, request: Request, layouts: tuple[Layout, ...]
) -> tuple[Problem, list[View]]:
    """Callers share what it returns, and must not change it."""
    return describe(request, list(map(library.view, layouts)), library.usual_type)


@lru_cache(maxsize=1024)
def prepare(
    library: Library, request: Request, layouts: tuple[Layout, ...], outs: tuple[Layout, ...] = ()
) -> Prepared:
    gpu = gpu_of(layouts + outs)
    problem, results = described(library, request, layouts)
    if outs:
        problem = problem | layout_keys(list(map(library.view, outs)), "dst_")
    native = _native.Call(json.dumps(problem), device_for(request.device, gpu))
    allocators = [library.allocator(each.shape, each.type, gpu) for each in results]
    return Prepared(native, gpu, native.workspace_bytes() if gpu >= 0 else 0, allocators)


def launch(library: Library, prepared: Prepared, arrays: list[Any], check: bool) -> None:
    native, gpu, workspace_bytes, _ = prepared
    addresses = [*map(library.address, arrays)]
    if gpu < 0:
        native.run(addresses)
        return
    stream = library.stream(gpu)
    held = workspace_for(library, gpu, stream, workspace_bytes) if workspace_bytes else None
    if not check:
        native.enqueue(addresses, stream, held and held.workspace, 0)
        return
    status = library.allocator((4,), "int32", gpu)()
    status[...] = 0
    native.enqueue(addresses, stream, held and held.workspace, library.address(status))
    if fault := _native.fault(*(word % 2**32 for word in status.tolist())):
        raise ValueError(f"{fault[0]}[{fault[1]}] is out of range or out of order")


def byte_range(library: Library, x: Any) -> range:
    view: View = library.view(library.layout(x))
    start = library.address(x) - view.offset() * size_of(view.type)
    return range(start, start + view.span() * size_of(view.type))


def reduce_into(
    library: Library, request: Request, arrays: list[Any], outs: Sequence[Any]
) -> list[Any]:
    """A kernel writes an `out` itself if it can. Otherwise its result is copied there."""
    layouts = tuple(map(library.layout, arrays))
    direct = [out is not None and library.is_direct_out(out) for out in outs]
    request = request.into(outs)
    gpu = gpu_of([*layouts, *(library.layout(out) for out in outs if out is not None)])
    taken = [byte_range(library, x) for x in arrays]
    targets: list[Any] = []
    for out, is_direct, result in zip(
        outs, direct, described(library, request, layouts)[1], strict=True
    ):
        if out is not None and tuple(out.shape) != result.shape:
            raise ValueError(
                f"out has the shape {tuple(out.shape)}, but the result has {result.shape}"
            )
        if is_direct and library.view(library.layout(out)).type == result.type:
            own = byte_range(library, out)
            clashes = [each for each in taken if own.start < each.stop and each.start < own.stop]
            in_place = out is arrays[0] and not targets and applies(request) and len(clashes) == 1
            if in_place or not clashes:
                taken.append(own)
                targets.append(out)
                continue
        targets.append(library.allocator(result.shape, result.type, gpu)())

    prepared = prepare(library, request, layouts, tuple(map(library.layout, targets)))
    launch(library, prepared, [*arrays, *targets], request.check_bounds)
    for out, target in zip(outs, targets, strict=True):
        if out is target:
            library.written(out)
        elif out is not None:
            out[...] = target
    return [target if out is None else out for out, target in zip(outs, targets, strict=True)]


def reduce_now(
    library: Library, request: Request, arrays: list[Any], outs: Sequence[Any]
) -> list[Any]:
    """`outs` is empty, or has an array or None for each result."""
    if outs:
        return reduce_into(library, request, arrays, outs)
    layout = library.layout
    layouts = (layout(arrays[0]),) if len(arrays) == 1 else tuple(map(layout, arrays))
    prepared = prepare(library, request, layouts)
    results = [*map(call, prepared.allocators)]
    launch(library, prepared, arrays + results, request.check_bounds)
    return results
