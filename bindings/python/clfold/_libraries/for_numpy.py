"""NumPy's arrays, and whatever NumPy converts to them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from .. import _native
from .._calls import reduce_now
from .._request import Request
from .._types import numpy_type
from .base import Layout, Library


def refuse_lost_meaning(x: Any) -> None:
    """Refuses what has a mask, units or the like, which a plain array would not have."""
    if hasattr(x, "mask") and isinstance(x, np.ndarray):
        raise TypeError(
            "clfold would ignore the mask of a masked array; "
            "pass x.data with where=~np.ma.getmaskarray(x)"
        )
    kind: Any = type(x)
    hook = "__array_ufunc__" if isinstance(x, np.ndarray) else "__array_function__"
    usual = getattr(np.ndarray, hook)
    if getattr(kind, hook, usual) is not usual:
        raise TypeError(
            f"a {type(x).__name__} has arithmetic of its own, which clfold would ignore; "
            "pass np.asarray(x) to reduce the bare numbers"
        )


def is_plain(x: Any) -> bool:
    """Whether a kernel can reach its elements. NumPy aligns a complex number only as its parts."""
    whole = x.dtype.kind != "c" or not any(stride % x.itemsize for stride in x.strides)
    return bool(x.dtype.isnative and x.flags.aligned and whole)


class NumPy(Library):
    name = "NumPy"
    address = staticmethod(_native.address)  # type: ignore[assignment]

    def convert(self, x: Any, like: Any) -> Any:
        if type(x) is not np.ndarray:
            refuse_lost_meaning(x)
            x = np.asarray(x)
        if is_plain(x):
            return x
        return x.astype(x.dtype.newbyteorder("="))

    def from_dlpack(self, x: Any) -> Any:
        return np.from_dlpack(x)

    def as_list(self, x: Any, least_bytes: int) -> Any:
        widens = x.size == 0 or (x.dtype.kind in "iu" and x.itemsize < least_bytes)
        return np.asarray(x, np.int32 if widens else None, order="C")

    def layout(self, x: Any) -> Layout:
        return x.dtype, x.shape, x.strides, -1

    def allocator(self, shape: tuple[int, ...], type_name: str, gpu: int) -> Any:
        return partial(np.empty, shape, numpy_type(type_name))

    def is_direct_out(self, out: Any) -> bool:
        if not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a NumPy array, not a {type(out).__name__}")
        refuse_lost_meaning(out)
        if not out.flags.writeable:
            raise ValueError("out is read-only")
        return is_plain(out)

    def reduce(self, request: Request, arrays: list[Any], outs: Sequence[Any]) -> list[Any]:
        results = reduce_now(self, request, arrays, outs)
        for i, result in enumerate(results):
            if not result.ndim and not (outs and outs[i] is result):
                results[i] = result[()]  # a scalar, as NumPy returns
        return results


library = NumPy()
