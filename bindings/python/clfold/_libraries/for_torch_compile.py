"""PyTorch's tensors under torch.compile, which sees a call as one operator of its own.

torch.compile runs an import that it meets while it traces, so this file needs no earlier call.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch.fx.experimental.symbolic_shapes import guard_scalar

from .._problem import View, applies, describe
from .._request import Request
from .._types import type_name
from .for_torch import Torch, refuse_gradient


class InsideOperator(Torch):
    keeps_workspaces = False  # the compiler's own CUDA graphs allow no tensor to outlive a call


inside_operator = InsideOperator()


def as_text(*fields: Any) -> str:
    request = Request(*fields)
    dtypes = tuple(None if dtype is None else type_name(dtype) for dtype in request.dtypes)
    return json.dumps(request._replace(dtypes=dtypes)._asdict())


as_text = torch.compiler.assume_constant_result(as_text)


@lru_cache(maxsize=1024)
def from_text(text: str) -> Request:
    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return Request(**{name: frozen(value) for name, value in json.loads(text).items()})


def run(tensors: list[Any], text: str) -> list[Any]:
    return inside_operator.reduce(from_text(text), tensors, ())


def empty_results(tensors: list[Any], text: str) -> list[Any]:
    """The extents may be symbols, so the library is asked only for the types and the checks."""
    request = from_text(text)
    least = max(dict(request.settings).get("k", 1), 1)
    small = [View(type_name(x.dtype), (least,) * x.ndim) for x in tensors]
    _, results = describe(request, small, inside_operator.usual_type)

    count = len(tensors) - len(request.lists)
    sources = count - ("weighted" in dict(request.settings))
    shape = list(torch.broadcast_shapes(*(x.shape for x in tensors[:sources])))
    whole = list(shape)
    if request.lists:
        groups = tensors[count].shape[0] - 1 if request.bins is None else request.bins
        shape[request.axes[0] if request.axes else 0] = groups
    else:
        axes = range(len(shape)) if request.axes is None else request.axes
        for axis in sorted((axis % len(shape) for axis in axes), reverse=True):
            shape[axis : axis + 1] = [1] if request.keepdims else []
    # A result's values are a last axis.
    shapes = [[*shape, *each.shape[len(shape) :]] for each in results]
    if applies(request):
        shapes[0] = whole
    return [
        tensors[0].new_empty(own, dtype=getattr(torch, each.type))
        for own, each in zip(shapes, results, strict=True)
    ]


torch.library.define("clfold::reduce", "(Tensor[] tensors, str request) -> Tensor[]")
torch.library.impl("clfold::reduce", ("cpu", "cuda"), run)
torch.library.register_fake("clfold::reduce", empty_results)


def constant(x: Any) -> Any:
    """A number that the compiler has made a symbol must become a constant again."""
    if isinstance(x, tuple):
        return tuple([constant(each) for each in x])
    return x if x is None or isinstance(x, str) else guard_scalar(x)


class Traced(Torch):
    is_eager = False

    def convert(self, x: Any, like: Any) -> Any:
        x = x if isinstance(x, torch.Tensor) else torch.as_tensor(np.asarray(x), device=like.device)
        refuse_gradient(x)
        return x

    def reduce(self, request: Request, arrays: list[Any], outs: Sequence[Any]) -> list[Any]:
        request = (request.into(outs) if outs else request)._replace(
            params=constant(request.params), settings=constant(request.settings)
        )
        results = list(torch.ops.clfold.reduce(list(arrays), as_text(*request)))
        for i, out in enumerate(outs):
            if out is not None:
                if out.shape != results[i].shape:
                    raise ValueError("out does not have the shape of the result")
                results[i] = out.copy_(results[i])
        return results


library = Traced()
