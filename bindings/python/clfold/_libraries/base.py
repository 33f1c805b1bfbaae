"""What clfold needs to know of an array library."""

from collections.abc import Callable, Sequence
from typing import Any

from .._calls import reduce_now
from .._problem import View
from .._types import size_of, type_name

# An array's dtype, shape and strides as its library gives them, and its GPU or else -1.
Layout = tuple[Any, tuple[int, ...], tuple[int, ...] | None, int]


class Library:
    """Its functions take the library's own arrays, except for `convert` and `from_dlpack`."""

    name: str
    keeps_workspaces = True
    has_streams = True  # so that a call on a GPU need not wait
    is_eager = True  # its arrays have addresses, and it allocates results on request

    def convert(self, x: Any, like: Any) -> Any:
        """Makes an array that kernels can read, on the device of `like`, or says why not."""
        raise NotImplementedError

    def from_dlpack(self, x: Any) -> Any:
        raise NotImplementedError

    def as_list(self, x: Any, least_bytes: int) -> Any:
        """Makes offsets, indices or keys dense, and widens integers that are too narrow."""
        raise NotImplementedError

    def guard(self, arrays: Sequence[Any]) -> Callable[[Sequence[Any]], bool]:
        """A fast test that other arrays are just like these, but for their addresses. It may
        always say no."""
        return lambda _: False

    def permute(self, x: Any, order: list[int]) -> Any:
        return x.transpose(order)

    def layout(self, x: Any) -> Layout:
        """It is on the path of every call, so it leaves all work to `view`."""
        raise NotImplementedError

    def view(self, layout: Layout) -> View:
        dtype, shape, strides, _ = layout
        name = type_name(dtype)
        return View(name, tuple(shape), strides and tuple(s // size_of(name) for s in strides))

    def address(self, x: Any) -> int:
        raise NotImplementedError

    def usual_type(self, name: str, source: str) -> str:
        """The type that the library has for a result to which NumPy would give the type `name`."""
        return name

    def allocator(self, shape: tuple[int, ...], type_name: str, gpu: int) -> Any:
        """A function of no arguments that makes a dense array."""
        raise NotImplementedError

    def is_direct_out(self, out: Any) -> bool:
        """Refuses an `out` that cannot be written, and says whether a kernel can write it."""
        return True

    def written(self, out: Any) -> None:
        """Tells the library that a kernel has changed an array."""

    def stream(self, gpu: int) -> int:
        """The handle of the CUDA stream on which the library now works."""
        return 0

    def hold_stream(self, gpu: int) -> object:
        """While the result lives, no other stream gets the current stream's handle."""
        return None

    def is_capturing(self, gpu: int) -> bool:
        return False

    reduce = reduce_now
