"""Times clfold's Python functions beside each library's own eager call, in one run."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

import clfold
import contenders
import turns
from cases import Case, read_cases

Call = Callable[[], Any]
Row = dict[str, float]  # microseconds, by contender


def interleaved(calls: dict[str, Call], wait: Callable[[], object], seconds: float) -> Row:
    rounds = {name: turns.queued(call, lambda _: wait()) for name, call in calls.items()}
    return turns.interleaved(rounds, seconds)


def in_turn(function: Callable[[Any], Any], copies: list[Any]) -> Call:
    """Two copies take turns, so that no call finds its source in a cache."""
    sources = cycle(copies)
    return lambda: function(next(sources))


def own_function(case: Case) -> Callable[[Any], Any]:
    name = {"variance": "var", "norm_lp_sum": "vector_norm"}.get(case.alg, case.alg)
    return partial(getattr(clfold, name), axis=case.axes)


def from_cpp(path: Path, device: str) -> dict[str, float]:
    command = [f"{sysconfig.get_path('scripts')}/clfold", "bench", str(path), "--json"]
    printed = subprocess.check_output([*command, "--quick", "--device", device])
    return {row["name"]: row["microseconds"] for row in json.loads(printed)}


def gpu_workloads(path: Path) -> dict[str, Row]:
    import torch

    cpp = from_cpp(path, "cuda:0")
    rows = {}
    for case in read_cases(path):
        theirs, x = contenders.torch_function(case, compiled=False)
        copies = [x, x.clone()]
        calls = {"clfold": in_turn(own_function(case), copies), "PyTorch": in_turn(theirs, copies)}
        rows[case.name] = interleaved(calls, torch.cuda.synchronize, 0.02) | {"C++": cpp[case.name]}
    return rows


def gpu_host_times() -> dict[str, Row]:
    """The GPU finishes these calls faster than the host makes them."""
    import torch

    rows = {}
    for shape, axis in (((1000,), None), ((64, 128), 1), ((1 << 20,), None)):
        x = torch.ones(shape, device="cuda")
        calls: dict[str, Call] = {
            "clfold": partial(clfold.sum, x, axis),
            "PyTorch": partial(torch.sum, x, axis),
        }
        rows[f"sum-{'x'.join(map(str, shape))}"] = interleaved(calls, torch.cuda.synchronize, 0.1)
    return rows


def gpu_many() -> dict[str, Row]:
    import torch

    sizes = (768, 3072, 49152, 98304)
    tensors = [torch.randn(sizes[i % len(sizes)], device="cuda") for i in range(2000)]
    eager: dict[str, Call] = {
        "clfold": partial(clfold.reduce_many, tensors, "norm"),
        "PyTorch": lambda: torch.stack(torch._foreach_norm(tensors)),
    }
    torch.testing.assert_close(eager["clfold"](), eager["PyTorch"]())
    replayed: dict[str, Call] = {}
    for name, call in eager.items():
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            call()
        replayed[name] = graph.replay
    return {
        f"norm-2000-{name}": interleaved(calls, torch.cuda.synchronize, 0.05)
        for name, calls in (("eager", eager), ("replayed", replayed))
    }


def cpu_workloads(path: Path) -> dict[str, Row]:
    rows = {}
    for case in read_cases(path):
        if case.type_name != "bf16":  # which NumPy lacks
            copies = [case.data().copy(), case.data().copy()]
            calls = {
                "clfold": in_turn(own_function(case), copies),
                "NumPy": in_turn(partial(contenders.reduce_in, np, case), copies),
            }
            rows[case.name] = interleaved(calls, int, 0)
    return rows


def cpu_small_call() -> dict[str, Row]:
    x = np.ones(1000, np.float32)
    calls: dict[str, Call] = {"clfold": partial(clfold.sum, x), "NumPy": partial(np.sum, x)}
    return {"sum-1000": interleaved(calls, int, 0.1)}


def cpu_skipping_nan() -> dict[str, Row]:
    """A tenth of the elements are NaN."""
    modules = {
        "clfold": "clfold",
        "NumPy": "numpy",
        "bottleneck": "bottleneck",
        "numbagg": "numbagg",
    }
    x = np.random.default_rng(1).random((4096, 4096))
    x[x < 0.1] = np.nan
    rows = {}
    for function in ("nansum", "nanmean", "nanstd", "nanmax", "nanargmax"):
        for name, axis in (("all", None), ("columns", 0), ("rows", 1)):
            calls: dict[str, Call] = {
                who: partial(getattr(import_module(module), function), x, axis=axis)
                for who, module in modules.items()
                if find_spec(module)
            }
            rows[f"{function}-{name}"] = interleaved(calls, int, 0)
    return rows


def cpu_tasks() -> dict[str, Row]:
    """Each task beside the way to do it without that feature, or without clfold."""
    import pandas as pd

    def operator(name: str) -> clfold.Operator:
        return clfold.Operator(
            name, (Path(__file__).parents[1] / f"examples/{name}.cl").read_text()
        )

    def log_softmax(x: Any) -> Any:
        shifted = x - x.max(1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(1, keepdims=True))

    def cross_entropy() -> Any:
        peak = logits.max(1)
        picked = logits[np.arange(len(labels)), labels[:, 0]]
        return np.log(np.exp(logits - peak[:, None]).sum(1)) + peak - picked

    def entropy() -> Any:
        logs = log_softmax(logits)
        return -(np.exp(logs) * logs).sum(1)

    def apart(x: Any, algs: list[str], axis: int) -> Any:
        return tuple(clfold.reduce(x, alg, axis) for alg in algs)

    random = np.random.default_rng(1)
    rows = random.random((393216, 32), np.float32)
    logits = random.standard_normal((1024, 32000), np.float32)
    labels = random.integers(0, 32000, (1024, 1), np.int32)
    prices, shops = random.random(5_000_000), random.integers(0, 1000, 5_000_000)
    table = pd.DataFrame({"price": prices, "shop": shops})
    places, forces = random.random((2, 8_000_000, 3), np.float32)
    three, four = ["absmax", "mean", "stddev"], ["min", "max", "mean", "var"]
    reduce = clfold.reduce
    tasks: dict[str, tuple[Call, Call]] = {
        f"{name} fused / apart": (partial(reduce, x, algs, axis), partial(apart, x, algs, axis))
        for name, x, algs, axis in (
            ("3 of short rows", rows, three, 1),
            ("4 of long rows", logits, four, 1),
            ("4 of columns", logits, four, 0),
        )
    }
    by_shop = partial(reduce, prices, keys=shops, bins=1000)
    tasks |= {
        "cross-entropy / NumPy": (
            partial(reduce, (logits, labels), operator("cross_entropy"), 1, dtype="float32"),
            cross_entropy,
        ),
        "entropy / NumPy": (partial(reduce, logits, operator("entropy"), 1), entropy),
        "sum by key / bincount": (partial(by_shop, "sum"), partial(np.bincount, shops, prices)),
        "4 by key / pandas": (
            partial(by_shop, four, params={"correction": 1}),
            lambda: table.groupby("shop")["price"].agg(four).to_numpy().T,
        ),
    }
    for ours, theirs in tasks.values():
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-4)
    tasks["virial / flat dot"] = (
        partial(reduce, (places[:, :, None], forces[:, None, :]), "dot", 0),
        partial(reduce, (places, forces), "dot"),
    )
    return {
        name: interleaved({"clfold": ours, "other": theirs}, int, 0)
        for name, (ours, theirs) in tasks.items()
    }


def cpu_selections() -> dict[str, Row]:
    """All in f32. bottleneck has no quantile, and selects one rank instead."""
    import bottleneck as bn

    random = np.random.default_rng(1)
    rows = {}
    for case in json.loads(Path(__file__).with_name("selections.json").read_text()):
        shape, axis = case["shape"], case["axes"][0]
        x = random.standard_normal(shape, np.float32)
        calls: dict[str, Call]
        if "k" in case:
            kth = shape[axis] - case["k"]
            calls = {
                "clfold": partial(clfold.topk, x, case["k"], axis),
                "NumPy": partial(np.argpartition, x, kth, axis),
                "bottleneck": partial(bn.argpartition, x, kth, axis),
            }
        elif case["q"] == 0.5:
            name = "nanmedian" if case.get("skip_nan") else "median"
            x[x > (1.3 if case.get("skip_nan") else np.inf)] = np.nan
            modules = {"clfold": clfold, "NumPy": np, "bottleneck": bn}
            calls = {who: partial(getattr(each, name), x, axis) for who, each in modules.items()}
        else:
            calls = {
                "clfold": partial(clfold.nanquantile, x, case["q"], axis),
                "NumPy": partial(np.nanquantile, x, case["q"], axis),
                "bottleneck": partial(bn.partition, x, int(case["q"] * shape[axis]), axis),
            }
        rows[case["name"]] = interleaved(calls, int, 0)
    return rows


def import_time() -> dict[str, Row]:
    def start(module: str) -> Call:
        return partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)

    return {"import": interleaved({"clfold": start("clfold"), "NumPy": start("numpy")}, int, 0)}


def report(rows: dict[str, Row], path: Path) -> None:
    names = list(next(iter(rows.values())))
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["case", *(f"{name.lower()}_us" for name in names)])
        table.writerows([case, *(f"{t:.1f}" for t in row.values())] for case, row in rows.items())
    print(path.read_text(), end="")
    for name in names[1:]:
        ratios = [row[name] / row["clfold"] for row in rows.values()]
        print(
            f"{name} over clfold: {statistics.geometric_mean(ratios):.3f} in geometric mean, "
            f"from {min(ratios):.3f} to {max(ratios):.3f}"
        )


def main() -> None:
    workloads = Path(__file__).with_name("workloads.json")
    parts: dict[str, Callable[[], dict[str, Row]]] = {
        "import": import_time,
        "cpu-small": cpu_small_call,
        "cpu-tasks": cpu_tasks,
        "cpu-nan": cpu_skipping_nan,
        "cpu-selections": cpu_selections,
        "cpu-workloads": partial(cpu_workloads, workloads),
        "gpu-many": gpu_many,
        "gpu-small": gpu_host_times,
        "gpu-workloads": partial(gpu_workloads, workloads),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("-o", "--output", type=Path, default=Path("build"), help="gets the tables")
    options = parser.parse_args()
    for name in options.parts:
        report(parts[name](), options.output / f"python-{name}.csv")


if __name__ == "__main__":
    main()
