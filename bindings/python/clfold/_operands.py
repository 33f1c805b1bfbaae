"""The arrays of one call, as those of one library."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from . import _native
from ._libraries import Library, library_named, library_of, numpy_library
from ._request import Request

DLPACK_HOST = (1, 3)  # ordinary memory, and CUDA's pinned memory
DLPACK_CUDA = (2, 13)  # device memory, and managed memory


def lender_for(x: Any) -> Library:
    """The library that wraps a DLPack array, and allocates its results."""
    kind = x.__dlpack_device__()[0]
    if kind in DLPACK_HOST:
        return numpy_library
    if kind not in DLPACK_CUDA:
        raise TypeError(f"this {type(x).__name__} is neither on the host nor on NVIDIA's GPUs")
    installed = [name for name in ("cupy", "torch") if find_spec(name)]
    if not installed:
        raise TypeError(f"a {type(x).__name__} on a GPU needs CuPy or PyTorch, to hold the result")
    return library_named(max(installed, key=lambda name: name in sys.modules))


class Operands:
    """Lists, scalars and NumPy's arrays become arrays on the device of the other operands."""

    foreign: Any = None  # an array that came by DLPack

    def __init__(self, first: Any, *others: Any) -> None:
        library = library_of(first)
        if library is not None and not others:
            self.library, self.arrays = library, [library.convert(first, first)]
            return
        self.library, like = numpy_library, first
        arrays = []
        for x in (first, *others):
            own = library_of(x)
            if own is None and hasattr(x, "__dlpack_device__"):
                self.foreign, own = x, lender_for(x)
                x = own.from_dlpack(x)
            if own is not None and own is not numpy_library and own is not self.library:
                if self.library is not numpy_library:
                    raise TypeError(f"cannot mix {self.library.name} and {own.name} arrays")
                self.library, like = own, x
            arrays.append(x)
        self.arrays = [self.library.convert(x, like) for x in arrays]

    def add(self, x: Any) -> None:
        both = Operands(*self.arrays, x)
        self.library, self.arrays = both.library, both.arrays
        self.foreign = both.foreign if self.foreign is None else self.foreign

    def add_mask(self, where: Any) -> bool:
        """Returns whether there is one. NumPy's own default is True."""
        if where is None or where is True:
            return False
        self.add(where)
        return True

    def reduce(self, request: Request, outs: Sequence[Any] = ()) -> list[Any]:
        results = self.library.reduce(request, self.arrays, outs)
        if self.foreign is None:
            return results
        self.wait()
        if outs or not hasattr(self.foreign, "__array_namespace__"):
            return results
        namespace = self.foreign.__array_namespace__()
        return [namespace.from_dlpack(self.library.convert(x, x)) for x in results]

    def wait(self) -> None:
        """Waits for a GPU if the arrays' owner might free them while a kernel still reads them."""
        gpu = self.library.layout(self.arrays[0])[3]
        if gpu >= 0 and (self.foreign is not None or not self.library.has_streams):
            _native.wait(f"cuda:{gpu}", self.library.stream(gpu))
