"""PyTorch's tensors, outside torch.compile."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch.autograd import forward_ad

from .._problem import View, dense_strides
from .._types import type_name
from .base import Layout, Library
from .for_numpy import library as numpy_library

# torch.compile's own code calls these. The public ways take longer than a kernel's launch.
# A PyTorch without CUDA lacks the first two.
current_stream: Any = getattr(torch._C, "_cuda_getCurrentRawStream", None)
current_gpu: Any = getattr(torch._C, "_cuda_getDevice", None)
empty_on_current_gpu = torch._C._dynamo.guards._empty_strided_cuda
tensor_guards = torch._C._dynamo.guards.TensorGuards

NARROW_INTEGERS = (torch.int8, torch.uint8, torch.int16, torch.uint16)


def refuse_gradient(x: Any) -> None:
    if x.requires_grad and torch.is_grad_enabled():
        raise TypeError(
            "this tensor requires a gradient, and clfold computes none; "
            "pass x.detach(), or call clfold under torch.no_grad()"
        )


def refuse_unreadable(x: Any) -> None:
    refuse_gradient(x)
    if type(x) is not torch.Tensor and type(x) is not torch.nn.Parameter:
        raise TypeError(
            f"clfold would ignore what {type(x).__name__} adds to Tensor; pass a plain tensor"
        )
    if x.layout is not torch.strided or x.is_nested:
        raise TypeError("clfold takes no sparse or nested tensors; pass a dense one")
    if not (torch.version.hip is None if x.is_cuda else x.is_cpu):
        raise TypeError(f"clfold takes tensors on the CPU or on NVIDIA's GPUs, not on {x.device}")
    if forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None:
        raise TypeError("this tensor has a tangent, and clfold computes none; pass x.detach()")


class Torch(Library):
    name = "PyTorch"
    address = staticmethod(torch.Tensor.data_ptr)
    stream = staticmethod(current_stream)

    def convert(self, x: Any, like: Any) -> Any:
        if not isinstance(x, torch.Tensor):
            x = torch.tensor(numpy_library.convert(x, x).copy(), device=like.device)
        refuse_unreadable(x)
        return x.resolve_neg().resolve_conj() if x.is_neg() or x.is_conj() else x

    def from_dlpack(self, x: Any) -> Any:
        return torch.from_dlpack(x)

    def as_list(self, x: Any, least_bytes: int) -> Any:
        widens = x.numel() == 0 or (x.dtype in NARROW_INTEGERS and least_bytes > 1)
        return (x.int() if widens else x).contiguous()

    def guard(self, arrays: Sequence[Any]) -> Callable[[Sequence[Any]], bool]:
        check = tensor_guards(*arrays, dynamic_dims_sizes=None, dynamic_dims_strides=None).check
        count, grad = len(arrays), torch.is_grad_enabled()
        return lambda others: (
            len(others) == count
            and torch.is_grad_enabled() == grad
            and forward_ad._current_level < 0
            and check(*others)
        )

    def permute(self, x: Any, order: list[int]) -> Any:
        return x.permute(order)

    def layout(self, x: Any) -> Layout:
        return x.dtype, x.shape, x.stride(), x.get_device()

    def view(self, layout: Layout) -> View:
        dtype, shape, strides, _ = layout
        return View(type_name(dtype), tuple(shape), strides)

    def usual_type(self, name: str, source: str) -> str:
        """PyTorch can do next to nothing with uint64."""
        return "int64" if name == "uint64" and source != "uint64" else name

    def allocator(self, shape: tuple[int, ...], type_name: str, gpu: int) -> Any:
        dtype = getattr(torch, type_name)
        if gpu < 0:
            return partial(torch.empty, shape, dtype=dtype, device="cpu")
        strides = dense_strides(shape)

        def allocate() -> Any:
            if current_gpu() == gpu:
                return empty_on_current_gpu(shape, strides, dtype)
            return torch.empty(shape, dtype=dtype, device=gpu)

        return allocate

    def is_direct_out(self, out: Any) -> bool:
        if not isinstance(out, torch.Tensor):
            raise TypeError(f"out must be a torch.Tensor, not a {type(out).__name__}")
        refuse_unreadable(out)
        return not (out.is_neg() or out.is_conj())

    def written(self, out: Any) -> None:
        torch.autograd.graph.increment_version(out)

    def is_capturing(self, gpu: int) -> bool:
        with torch.cuda.device(gpu):
            return bool(torch.cuda.is_current_stream_capturing())


library = Torch()
