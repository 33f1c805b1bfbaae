"""JAX's arrays. A call is a foreign function of XLA's, which gives it a stream and memory."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import jax

from .. import _native
from .._devices import find_nvrtc
from .._problem import View, describe
from .._request import Request
from .._types import numpy_type, type_name
from .base import Layout, Library
from .for_numpy import library as numpy_library

for platform, handler in _native.xla_handlers().items():
    jax.ffi.register_ffi_target("clfold_reduce", handler, platform=platform)


@lru_cache(maxsize=1024)
def jitted(request: Request) -> Callable[..., Sequence[Any]]:
    def clfold_reduce(*arrays: Any) -> Any:
        if jax.default_backend() == "gpu" or request.device is not None:
            find_nvrtc()
        views = [View(type_name(x.dtype), x.shape) for x in arrays]
        dtypes = [d if d is None else library.usual_type(type_name(d), "") for d in request.dtypes]
        problem, results = describe(request._replace(dtypes=(*dtypes,)), views, library.usual_type)
        shapes = [jax.ShapeDtypeStruct(each.shape, numpy_type(each.type)) for each in results]
        call = jax.ffi.ffi_call("clfold_reduce", shapes, vmap_method="sequential")
        return call(*arrays, problem=json.dumps(problem), device=request.device or "")

    function: Callable[..., Sequence[Any]] = jax.jit(clfold_reduce)
    return function


class Jax(Library):
    name = "JAX"
    has_streams = False
    is_eager = False

    def convert(self, x: Any, like: Any) -> Any:
        if isinstance(x, jax.Array):
            return x
        given = numpy_library.convert(x, x)
        narrowed = given.astype(jax.dtypes.canonicalize_dtype(given.dtype), copy=False)
        if given.dtype.kind in "iu" and (narrowed != given).any():
            raise ValueError("these integers need 64 bits; set jax_enable_x64")
        return jax.numpy.asarray(narrowed)

    def as_list(self, x: Any, least_bytes: int) -> Any:
        widens = x.size == 0 or (x.dtype.kind in "iu" and x.dtype.itemsize < least_bytes)
        return x.astype("int32") if widens else x

    def layout(self, x: Any) -> Layout:
        device = jax.devices()[0] if isinstance(x, jax.core.Tracer) else next(iter(x.devices()))
        return x.dtype, x.shape, None, device.local_hardware_id if device.platform == "gpu" else -1

    def address(self, x: Any) -> int:
        address: int = x.block_until_ready().unsafe_buffer_pointer()
        return address

    def usual_type(self, name: str, source: str) -> str:
        """JAX has types of 64 bits only if jax_enable_x64 is set."""
        return type_name(jax.dtypes.canonicalize_dtype(numpy_type(name)))

    def reduce(self, request: Request, arrays: list[Any], outs: Sequence[Any]) -> list[Any]:
        if any(out is not None for out in outs):
            raise TypeError("JAX's arrays cannot be changed; leave out `out`, and use the result")
        if request.check_bounds and self.layout(arrays[0])[3] >= 0:
            raise ValueError("a call through JAX cannot wait for a GPU; leave out check_bounds")
        return list(jitted(request)(*arrays))


library = Jax()
