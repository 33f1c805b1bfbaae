"""Runs a case in each library. A contender returns None where it has no such reduction."""

import ctypes
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cases import Case, Outcome

Contender = Callable[[Case], Outcome | None]

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # the others need memory too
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
        ("ceiling_microseconds", ctypes.c_double),
        ("offsets", ctypes.c_void_p),
    )


def native(library: Path, order: str = "any") -> Contender:
    run_peer = ctypes.CDLL(str(library)).run_peer
    run_peer.restype = ctypes.c_double

    def run(case: Case) -> Outcome | None:
        data, extents, results = case.data(), np.array(case.merged()), np.zeros(case.result_count())
        problem = PeerCase(
            *(text.encode() for text in (case.as_json(order), case.alg, case.type_name)),
            *(data.ctypes.data, data.nbytes, extents.size, extents.ctypes.data),
            *(len(case.shape) - 1 in case.axes, results.ctypes.data, results.size),
        )
        microseconds = run_peer(ctypes.byref(problem))
        if microseconds < 0:
            raise RuntimeError(f"{library.stem} failed on {case.name}")
        return (
            Outcome(microseconds, results, problem.ceiling_microseconds) if microseconds else None
        )

    return run


def time_batches(batch: Callable[[], object], calls: int, wait: Callable[[Any], object]) -> float:
    """As time_queued in peers/peer.hpp, for a batch of several calls."""

    def one_round(batches: int) -> float:
        start = time.perf_counter()
        for _ in range(batches):
            last = batch()
        wait(last)
        return (time.perf_counter() - start) * 1e6 / batches

    first = min(one_round(1), one_round(1))
    if first > 2e5:
        return first / calls
    return statistics.median(one_round(1 + int(1e4 / first)) for _ in range(7)) / calls


def calls_a_batch(case: Case) -> int:
    return 8 if case.data().nbytes > 1 << 26 else 64


def reduce_in(module: Any, case: Case, x: Any) -> Any:
    """For the libraries that follow NumPy."""
    if case.alg == "norm_lp_sum":
        return module.linalg.norm(x, axis=None if len(case.axes) == x.ndim else case.axes)
    if case.alg == "logsumexp":
        peak = x.max(axis=case.axes, keepdims=True)
        return module.log(module.exp(x - peak).sum(axis=case.axes)) + peak.squeeze(case.axes)
    axis = case.axes[0] if len(case.axes) == 1 else case.axes
    return getattr(module, {"variance": "var"}.get(case.alg, case.alg))(x, axis=axis)


def numpy_peer(case: Case) -> Outcome | None:
    if case.type_name == "bf16":
        return None
    copies = [case.data().copy(), case.data().copy()]
    results: list[Any] = []

    def call() -> None:
        copies.reverse()
        results[:] = [reduce_in(np, case, copies[0])]

    return Outcome(time_batches(call, 1, lambda _: None), np.ravel(results[0]).astype(float))


def torch_function(case: Case, compiled: bool) -> tuple[Callable[[Any], Any], Any]:
    """The reduction, and its input on the GPU."""
    import torch

    def reduce(x: Any) -> Any:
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


def torch_peer(case: Case, compiled: bool = False) -> Outcome:
    import torch

    reduce, data = torch_function(case, compiled)
    copies = [data, data.clone()]
    for copy in copies:
        reduce(copy)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = [reduce(copies[i % 2]) for i in range(calls_a_batch(case))]
    microseconds = time_batches(graph.replay, len(results), lambda _: torch.cuda.synchronize())
    return Outcome(microseconds, results[-1].double().cpu().numpy().ravel())


def jax_peer(case: Case) -> Outcome:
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
    microseconds = time_batches(lambda: compiled(*copies), calls, jax.block_until_ready)
    return Outcome(microseconds, results.astype(float).ravel())


def cupy_peer(case: Case) -> Outcome | None:
    import cupy

    if case.type_name == "bf16":
        return None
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
        microseconds = time_batches(graph.launch, calls, lambda _: stream.synchronize())
    del copies
    cupy.get_default_memory_pool().free_all_blocks(stream)
    return Outcome(microseconds, results.astype(float).ravel())
