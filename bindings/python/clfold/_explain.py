"""What a call would do, without doing it."""

import html
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from . import _native
from ._calls import gpu_of
from ._devices import device_for
from ._problem import describe
from ._reduce import GeneralOptions, general_call
from ._request import Alg, Axis


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `explain` returns. It prints as its plan, and a notebook also offers its source."""

    plan: str  # for people to read; its wording may change
    source: str  # the kernels, in OpenCL C or in CUDA C++
    problem: dict[str, Any]  # with the keys of a problem file
    device: str

    def __repr__(self) -> str:
        return self.plan.rstrip()

    def _repr_html_(self) -> str:
        summary = f"<summary>The source, {len(self.source.splitlines())} lines</summary>"
        source = f"<details>{summary}<pre>{html.escape(self.source)}</pre></details>"
        return f"<pre>{html.escape(repr(self))}</pre>{source}"


def explain(
    x: Any, alg: Alg | Sequence[Alg], axis: Axis = None, **options: Unpack[GeneralOptions]
) -> Explanation:
    """The plan and the source of the same call to `reduce`. It compiles and runs nothing.

    >>> explanation = clfold.explain(np.zeros((1000, 64), np.float32), "sum", axis=1)
    >>> explanation.problem
    {'alg': ['sum'], 'src_type': 'f32', 'shape': [1000, 64], 'axes': [1], 'dst_type': 'f32'}
    >>> "op_combine" in explanation.source
    True
    """
    operands, request = general_call(x, alg, axis, **options)
    library = operands.library
    layouts = list(map(library.layout, operands.arrays))
    problem, _ = describe(request, list(map(library.view, layouts)), library.usual_type)
    gpu = gpu_of(layouts)
    device = device_for(request.device, gpu)
    call = _native.Call(json.dumps(problem), device)
    plan, source = call.explain()
    if (
        gpu < 0
        and call.streams()
        and not {"median", "quantile"} & set(map(str, problem.get("alg", ())))
    ):
        problem["partial"] = True
        plan += "streaming  the array goes through the device in chunks, each with its own plan\n"
    return Explanation(plan, source, problem, f"opencl:{device}" if device.isdigit() else device)
