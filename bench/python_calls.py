"""Times clfold's Python functions beside each library's own eager call, in one run."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import sysconfig
import time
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
from cases import Case, read_cases

Call = Callable[[], Any]
Row = dict[str, float]  # microseconds, by contender


def interleaved(calls: dict[str, Call], wait: Callable[[], object], seconds: float) -> Row:
    """The median of seven rounds, in each of which every contender runs for about `seconds`."""

    def one_round(call: Call, count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    counts = {
        name: 1 + int(seconds / min(one_round(call, 1), one_round(call, 1)))
        for name, call in calls.items()
    }
    rounds = [{name: one_round(calls[name], counts[name]) for name in calls} for _ in range(7)]
    return {name: 1e6 * statistics.median(each[name] for each in rounds) for name in calls}


def in_turn(function: Callable[[Any], Any], copies: list[Any]) -> Call:
    """Two copies take turns, so that no call finds its source in a cache."""
    turns = cycle(copies)
    return lambda: function(next(turns))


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
        "cpu-nan": cpu_skipping_nan,
        "cpu-workloads": partial(cpu_workloads, workloads),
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
