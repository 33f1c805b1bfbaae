"""CuPy's arrays."""

from typing import Any

import cupy

from .._types import numpy_type
from .base import Layout, Library
from .for_numpy import library as numpy_library


class CuPy(Library):
    name = "CuPy"

    def convert(self, x: Any, like: Any) -> Any:
        if isinstance(x, cupy.ndarray):
            return x
        with like.device:
            return cupy.asarray(numpy_library.convert(x, x))

    def from_dlpack(self, x: Any) -> Any:
        return cupy.from_dlpack(x)

    def as_list(self, x: Any, least_bytes: int) -> Any:
        widens = x.size == 0 or (x.dtype.kind in "iu" and x.itemsize < least_bytes)
        with x.device:
            return cupy.asarray(x, cupy.int32 if widens else None, order="C")

    def layout(self, x: Any) -> Layout:
        return x.dtype, x.shape, x.strides, x.data.device_id

    def address(self, x: Any) -> int:
        address: int = x.data.ptr
        return address

    def allocator(self, shape: tuple[int, ...], type_name: str, gpu: int) -> Any:
        dtype = numpy_type(type_name)

        def allocate() -> Any:
            if cupy.cuda.runtime.getDevice() == gpu:
                return cupy.ndarray(shape, dtype)
            with cupy.cuda.Device(gpu):
                return cupy.ndarray(shape, dtype)

        return allocate

    def is_direct_out(self, out: Any) -> bool:
        if not isinstance(out, cupy.ndarray):
            raise TypeError(f"out must be a CuPy array, not a {type(out).__name__}")
        return True

    def stream(self, gpu: int) -> int:
        handle: int = cupy.cuda.get_current_stream(gpu).ptr
        return handle

    def hold_stream(self, gpu: int) -> object:
        return cupy.cuda.get_current_stream(gpu)

    def is_capturing(self, gpu: int) -> bool:
        # CuPy cannot ask this of the default stream, which is never captured.
        return self.stream(gpu) != 0 and bool(cupy.cuda.get_current_stream(gpu).is_capturing())


library = CuPy()
