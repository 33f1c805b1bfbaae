"""Times segments, gathers and keys of f32 on a GPU, beside CUB and PyTorch, and prints a table."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cases import Array, random_values
from contenders import PeerCase, run_native
from turns import contest, interleaved, queued

ELEMENTS = 1 << 26
random = np.random.default_rng(1)


@dataclass(frozen=True)
class Ragged:
    name: str
    shape: tuple[int, ...]
    lists: dict[str, Array]
    options: dict[str, Any] = field(default_factory=dict)
    variants: dict[str, dict[str, Any]] = field(default_factory=dict)  # more options, by name

    def data(self) -> Array:
        return random_values("f32", int(np.prod(self.shape)), 0).reshape(self.shape)


def offsets_for(lengths: Array, rows: int) -> Array:
    """Takes as many of the lengths as cover the rows."""
    ends = np.cumsum(lengths)
    return np.concatenate([[0], ends[ends < rows], [rows]]).astype(np.int32)


def all_cases() -> list[Ragged]:
    lengths = {
        "1 to 10": random.integers(1, 11, ELEMENTS // 5),
        "1,000": np.full(ELEMENTS // 1000 + 1, 1000),
        "a power law": np.minimum(random.zipf(1.7, ELEMENTS // 20), ELEMENTS // 16),
        "2^24": np.full(4, ELEMENTS // 4),
    }
    cases = [
        Ragged(f"segments of {name}", (ELEMENTS,), {"segments": offsets_for(each, ELEMENTS)})
        for name, each in lengths.items()
    ]
    for width in (64, 128):
        for longest in (8, 64):
            rows, count = 1 << 21, ELEMENTS // width
            lists = {
                "segments": offsets_for(random.integers(1, longest + 1, count), count),
                "indices": random.integers(0, rows, count, np.int32),
            }
            name = f"bags of 1 to {longest}, width {width}"
            other = {"no preload": {"set": {"preload": False}}}
            cases.append(Ragged(name, (rows, width), lists, variants=other))
    fixed = {"deterministic": {"order": "deterministic"}}
    for bins in (16, 4096, 1 << 20):
        keys = random.integers(0, bins, ELEMENTS, np.int32)
        cases.append(Ragged(f"{bins:,} bins", (ELEMENTS,), {"keys": keys}, {"bins": bins}, fixed))
        if bins > 16:
            equal = np.where(random.random(ELEMENTS) < 0.99, np.int32(7), keys)
            name = f"{bins:,} bins, 99% in one"
            cases.append(Ragged(name, (ELEMENTS,), {"keys": equal}, {"bins": bins}))
    return cases


def write_problems(cases: list[Ragged], folder: Path) -> Path:
    problems = []
    for number, case in enumerate(cases):
        problem = {"name": case.name, "alg": "sum", "shape": case.shape, **case.options}
        for key, values in case.lists.items():
            problem[key] = f"{key}{number}.npy"
            np.save(folder / f"{key}{number}.npy", values)
        problems.append(problem)
        for name, more in case.variants.items():
            problems.append(problem | more | {"name": f"{case.name}, {name}"})
    (folder / "ragged.json").write_text(json.dumps(problems))
    return folder / "ragged.json"


def time_cub(case: Ragged, library: Path) -> float:
    data, offsets = case.data(), case.lists["segments"]
    results = np.zeros(offsets.size - 1)
    problem = PeerCase(src=data.ctypes.data, src_bytes=data.nbytes, offsets=offsets.ctypes.data)
    problem.results, problem.result_count = results.ctypes.data, results.size
    times, _ = contest({"CUB": partial(run_native, library, problem)})
    expected = np.add.reduceat(data.astype(float), offsets[:-1])
    if not np.allclose(results, expected, rtol=1e-2, atol=1e-4):
        raise RuntimeError(f"CUB is wrong on {case.name}")
    return times["CUB"]


def time_torch(case: Ragged) -> float:
    """The faster of 32- and 64-bit lists, replayed from a CUDA graph."""
    import torch

    def reduce(x: Any, lists: dict[str, Any]) -> Any:
        if "keys" in lists:
            return x.new_zeros(case.options["bins"]).index_add_(0, lists["keys"], x)
        return torch.nn.functional.embedding_bag(
            lists["indices"], x, lists["segments"], mode="sum", include_last_offset=True
        )

    def time_with(kind: Any) -> float:
        def upload() -> Callable[[], Any]:
            x = torch.from_numpy(case.data()).cuda()
            lists = {
                key: torch.from_numpy(each).cuda().to(kind) for key, each in case.lists.items()
            }
            return lambda: reduce(x, lists)

        calls = [upload(), upload()]
        calls[0]()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            results = [calls[i % 2]() for i in range(2 if "keys" in case.lists else 8)]
        replays = queued(graph.replay, lambda _: torch.cuda.synchronize(), len(results))
        return interleaved({"PyTorch": replays})["PyTorch"]

    return min(time_with(torch.int32), time_with(torch.int64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build/dev"), help="clfold's build folder"
    )
    build = parser.parse_args().build.absolute()
    cases = all_cases()
    with tempfile.TemporaryDirectory() as folder:
        command = [
            str(build / "bin/clfold"),
            "bench",
            "--json",
            str(write_problems(cases, Path(folder))),
        ]
        timed = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    ours = {each["name"]: each for each in timed}
    print("| Case | clfold, us | of ceiling | Peer | Peer, us | Peer / clfold | Variant, us |")
    print("| --- | ---: | ---: | --- | ---: | ---: | --- |")
    for case in cases:
        time, ceiling = (ours[case.name][key] for key in ("microseconds", "ceiling_microseconds"))
        if list(case.lists) == ["segments"]:
            peer, theirs = "CUB", time_cub(case, build / "peers/cub_segments.so")
        else:
            peer, theirs = (
                "index_add_" if "keys" in case.lists else "embedding_bag",
                time_torch(case),
            )
        variants = (
            f"{name}: {ours[f'{case.name}, {name}']['microseconds']:.0f}" for name in case.variants
        )
        cells = [case.name, f"{time:.0f}", f"{ceiling / time:.0%}", peer, f"{theirs:.0f}"]
        print(f"| {' | '.join([*cells, f'{theirs / time:.2f}', *variants])} |", flush=True)


if __name__ == "__main__":
    main()
