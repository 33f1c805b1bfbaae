"""Runs a case in each library. A contender returns its results, flat and in f64."""

import ctypes
import multiprocessing
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cases import APPLYING, Array, Case
from turns import Round, TakeTurns, queued

COMPARED = 1 << 22  # the most results that a contender returns; peers/own.cpp has this number too

Contender = Callable[[Case, TakeTurns], Array]
NativeRound = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_int)
NativeTurns = ctypes.CFUNCTYPE(None, NativeRound, ctypes.c_void_p)

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # the others need memory too
os.environ["OMP_WAIT_POLICY"] = "passive"  # or oneDNN's threads would spin through the next turn
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"


class PeerCase(ctypes.Structure):
    """As in peers/peer.hpp."""

    _fields_ = (
        ("json", ctypes.c_char_p),
        ("alg", ctypes.c_char_p),
        ("type", ctypes.c_char_p),
        ("src", ctypes.c_void_p),
        ("src_bytes", ctypes.c_int64),
        ("rank", ctypes.c_int64),
        ("extents", ctypes.c_void_p),
        ("last_is_reduced", ctypes.c_bool),
        ("results", ctypes.c_void_p),
        ("result_count", ctypes.c_int64),
        ("take_turns", NativeTurns),
        ("calls_at_once", ctypes.c_int),
        ("offsets", ctypes.c_void_p),
    )


def run_native(library: Path, problem: PeerCase, take_turns: TakeTurns) -> None:
    failures: list[object] = []

    def native_turns(its_round: Any, state: int) -> None:
        def run(batches: int) -> None:
            if not its_round(state, batches):
                raise RuntimeError(f"a call of {library.stem} failed")

        try:
            take_turns(Round(run, problem.calls_at_once))
        except Exception as error:  # which cannot pass through the library
            failures.append(error)

    problem.take_turns, problem.calls_at_once = NativeTurns(native_turns), 1
    run_peer = ctypes.CDLL(str(library)).run_peer
    run_peer.restype = ctypes.c_bool
    if not run_peer(ctypes.byref(problem)) or failures:
        raise RuntimeError(*failures or [f"{library.stem} stopped"])


def native(library: Path, order: str = "any", alg: str = "") -> Contender:
    def run(case: Case, take_turns: TakeTurns) -> Array:
        data, extents, results = case.data(), np.array(case.merged()), np.zeros(case.result_count())
        problem = PeerCase(
            *(text.encode() for text in (case.as_json(order), alg or case.alg, case.type_name)),
            *(data.ctypes.data, data.nbytes, extents.size, extents.ctypes.data),
            *(len(case.shape) - 1 in case.axes, results.ctypes.data, results.size),
        )
        run_native(library, problem, take_turns)
        return results[:COMPARED]

    return run


def calls_a_batch(case: Case) -> int:
    return 8 if case.data().nbytes > 1 << 26 else 64


def select_in(module: Any, case: Case, x: Any) -> Any:
    """A top-k's indices are found too, though only its values are compared."""
    axis, options = case.axes[0], case.options
    if case.alg == "quantile":
        nan = "nan" if options.get("skip_nan") else ""
        if options["q"] == 0.5:
            return getattr(module, f"{nan}median")(x, axis=axis)
        return getattr(module, f"{nan}quantile")(x, options["q"], axis=axis)
    x, k = module.moveaxis(x, axis, -1), options["k"]
    if module.__name__ == "jax.numpy":
        import jax

        return jax.lax.top_k(x, k)[0]
    indices = module.argpartition(x, x.shape[-1] - k, axis=-1)[..., -k:]
    return module.sort(module.take_along_axis(x, indices, -1), axis=-1)[..., ::-1]


def select_in_torch(case: Case, x: Any) -> Any:
    """torch.quantile takes at most 2^24 elements, so the lower neighbour stands for a quantile."""
    axis = case.axes[0]
    if case.alg != "quantile":
        return x.topk(case.options["k"], axis).values.movedim(axis, -1)
    if case.options["q"] != 0.5:
        return x.kthvalue(1 + int(case.options["q"] * (x.shape[axis] - 1)), axis).values
    median = x.nanmedian if case.options.get("skip_nan") else x.median
    return median() if x.ndim == 1 else median(axis).values


def apply_in(module: Any, case: Case, x: Any) -> Any:
    """As SciPy and Flax do it, with narrow floats widened to f32."""
    over = {"axis": case.axes, "keepdims": True}
    wide = x.astype("float32") if x.dtype.itemsize < 4 else x
    if case.alg == "quantize,absmax":
        return module.rint(wide * (127 / abs(wide).max(**over))).astype("int8")
    if case.alg.endswith("norm"):
        wide = wide - wide.mean(**over) if case.alg == "layer_norm" else wide
        return (wide / module.sqrt((wide * wide).mean(**over) + case.options["eps"])).astype(
            x.dtype
        )
    wide = wide - wide.max(**over)
    powers = module.exp(wide)
    if case.alg == "softmax":
        return (powers / powers.sum(**over)).astype(x.dtype)
    return (wide - module.log(powers.sum(**over))).astype(x.dtype)


def apply_in_torch(case: Case, x: Any) -> Any:
    import torch

    axes, eps = case.axes, case.options.get("eps")
    if case.alg == "quantize,absmax":
        return (x.float() * (127 / x.abs().amax(axes, keepdim=True).float())).round().to(torch.int8)
    if case.alg.endswith("softmax"):
        return getattr(torch, case.alg)(x, axes[0])
    if axes == (0,):
        return torch.nn.functional.batch_norm(x, None, None, training=True, eps=eps)
    return getattr(torch.nn.functional, case.alg)(x, x.shape[axes[0] :], eps=eps)


def reduce_in(module: Any, case: Case, x: Any) -> Any:
    """For the libraries that follow NumPy."""
    if case.selects():
        return select_in(module, case, x)
    if case.alg in APPLYING:
        return apply_in(module, case, x)
    if case.alg == "norm_lp_sum":
        return module.linalg.norm(x, axis=None if len(case.axes) == x.ndim else case.axes)
    if case.alg == "logsumexp":
        peak = x.max(axis=case.axes, keepdims=True)
        return module.log(module.exp(x - peak).sum(axis=case.axes)) + peak.squeeze(case.axes)
    axis = case.axes[0] if len(case.axes) == 1 else case.axes
    return getattr(module, {"variance": "var"}.get(case.alg, case.alg))(x, axis=axis)


def numpy_peer(case: Case, take_turns: TakeTurns) -> Array:
    if case.type_name == "bf16":
        return None
    copies = [case.data().copy(), case.data().copy()]
    results: list[Any] = []

    def call() -> None:
        copies.reverse()
        results[:] = [reduce_in(np, case, copies[0])]

    take_turns(queued(call, id))
    return np.ravel(results[0])[:COMPARED].astype(float)


def torch_function(case: Case, compiled: bool) -> tuple[Callable[[Any], Any], Any]:
    """The reduction, and its input on the GPU."""
    import torch

    def reduce(x: Any) -> Any:
        if case.selects():
            return select_in_torch(case, x)
        if case.alg in APPLYING:
            return apply_in_torch(case, x)
        if case.alg == "variance":
            return torch.var(x, case.axes, correction=0)
        if case.alg == "norm_lp_sum":
            return torch.linalg.vector_norm(x, dim=case.axes)
        return getattr(torch, name)(x, case.axes[0] if len(case.axes) == 1 else case.axes)

    name = {"min": "amin", "max": "amax"}.get(case.alg, case.alg)
    data = torch.from_numpy(case.data()).cuda()
    data = data.view(torch.bfloat16) if case.type_name == "bf16" else data
    if not compiled:
        return reduce, data
    torch.compiler.reset()
    # Timings from compile_ahead, where processes share the GPU, must not choose the kernel.
    return torch.compile(reduce, dynamic=False, options={"autotune_local_cache": False}), data


def compile_one(case: Case) -> None:
    reduce, data = torch_function(case, compiled=True)
    reduce(data)


def compile_ahead(cases: list[Case]) -> None:
    """Fills torch.compile's cache on all cores."""
    with multiprocessing.get_context("spawn").Pool(
        min(os.cpu_count() or 1, 12, len(cases))
    ) as pool:
        pool.map(compile_one, cases, chunksize=1)


def torch_peer(case: Case, take_turns: TakeTurns, compiled: bool = False) -> Array:
    import torch

    reduce, data = torch_function(case, compiled)
    copies = [data, data.clone()]
    for copy in copies:
        reduce(copy)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = [reduce(copies[i % 2]) for i in range(calls_a_batch(case))]
    take_turns(queued(graph.replay, lambda _: torch.cuda.synchronize(), len(results)))
    return results[-1].ravel()[:COMPARED].double().cpu().numpy()


def jax_peer(case: Case, take_turns: TakeTurns) -> Array:
    import jax

    jax.config.update("jax_enable_x64", True)
    data = case.data().view(jax.numpy.bfloat16) if case.type_name == "bf16" else case.data()
    calls = calls_a_batch(case)

    def batch(*copies: Any) -> list[Any]:
        results: list[Any] = []
        for i in range(calls):
            # The barrier keeps the calls apart and in order.
            x, results = jax.lax.optimization_barrier((copies[i % 2], results))
            own = case.alg == "logsumexp"
            results.append(jax.nn.logsumexp(x, case.axes) if own else reduce_in(jax.numpy, case, x))
        return results

    compiled, copies = jax.jit(batch), [jax.device_put(data) for _ in range(2)]
    results = np.asarray(compiled(*copies)[-1])
    take_turns(queued(lambda: compiled(*copies), jax.block_until_ready, calls))
    return results.ravel()[:COMPARED].astype(float)


def cupy_peer(case: Case, take_turns: TakeTurns) -> Array:
    import cupy

    if case.type_name == "bf16":
        return None
    if case.selects():  # these wait for the device, so no graph can hold them
        x = cupy.asarray(case.data())
        take_turns(queued(lambda: select_in(cupy, case, x), lambda _: x.device.synchronize()))
        return select_in(cupy, case, x).get().ravel()[:COMPARED].astype(float)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        copies = [cupy.asarray(case.data()) for _ in range(2)]
        # A graph cannot allocate, so this also fills the stream's pool.
        results = reduce_in(cupy, case, copies[0]).get()
        start = time.perf_counter()
        reduce_in(cupy, case, copies[1])
        stream.synchronize()
        calls = calls_a_batch(case) if time.perf_counter() - start < 0.005 else 1
        stream.begin_capture()
        for i in range(calls):
            reduce_in(cupy, case, copies[i % 2])
        graph = stream.end_capture()
        take_turns(queued(graph.launch, lambda _: stream.synchronize(), calls))
    del copies
    cupy.get_default_memory_pool().free_all_blocks(stream)
    return results.ravel()[:COMPARED].astype(float)
