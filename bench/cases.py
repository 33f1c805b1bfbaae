"""A problem of a benchmark, with its input."""

import json
import math
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # NumPy's, on the host

# NumPy has no bf16, so that is held as its bits.
STORAGE = {"f16": "f2", "bf16": "u2", "f32": "f4", "f64": "f8", "s8": "i1", "u8": "u1", "bool": "?"}

# The peers take these over one axis, with these keys.
SELECTIONS = {"quantile": {"q", "skip_nan"}, "topk,argtopk": {"k"}}

# These have a result for each element, and take these keys.
APPLYING = {
    "softmax": set(),
    "log_softmax": set(),
    "layer_norm": {"eps"},
    "rms_norm": {"eps"},
    "quantize,absmax": set(),
}


@lru_cache(maxsize=1)
def random_values(type_name: str, count: int, odds: float) -> Array:
    """A pool of prime length, repeated. `odds` is the chance that a bool is true."""
    pool: Array = np.random.default_rng(1).random(min(count, 4_000_037))
    if type_name == "bool":
        pool = pool < odds
    elif type_name in ("s8", "u8"):
        pool = np.floor(256 * pool - (100 if type_name == "s8" else 0)).astype(np.int64)
    else:
        pool = 2 * pool - (1 if type_name == "f16" else 0.5)  # an f16 sum must not overflow
    if type_name == "bf16":
        pool = pool.astype(np.float32).view(np.uint32) >> 16
    return np.resize(pool.astype(STORAGE[type_name]), count)


@dataclass(frozen=True)
class Case:
    name: str
    alg: str
    type_name: str
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    options: dict[str, Any] = field(default_factory=dict)  # such as q, k and eps

    def result_count(self) -> int:
        """Of the first output."""
        if self.alg in APPLYING:
            return math.prod(self.shape)
        kept = math.prod(n for axis, n in enumerate(self.shape) if axis not in self.axes)
        return kept * int(self.options.get("k", 1))

    def selects(self) -> bool:
        return self.alg in SELECTIONS

    def data(self) -> Array:
        count = math.prod(self.shape)
        odds = 0.7 * self.result_count() / count if self.type_name == "bool" else 0
        return random_values(self.type_name, count, odds).reshape(self.shape)

    def merged(self) -> list[int]:
        """The shape, with neighbours merged where both are kept or both reduced."""
        extents = [self.shape[0]]
        for axis in range(1, len(self.shape)):
            if (axis in self.axes) == (axis - 1 in self.axes):
                extents[-1] *= self.shape[axis]
            else:
                extents.append(self.shape[axis])
        return extents

    def as_json(self, order: str) -> str:
        keys = {"alg": self.alg, "src_type": self.type_name, "shape": self.shape, "axes": self.axes}
        return json.dumps(keys | self.options | {"order": order})


def read_cases(path: Path) -> list[Case]:
    cases = []
    for problem in json.loads(path.read_text(encoding="utf-8-sig")):
        options = {
            key: problem[key]
            for key in problem
            if key in (SELECTIONS | APPLYING).get(problem["alg"], ())
        }
        if others := set(problem) - {"name", "alg", "src_type", "shape", "axes", *options}:
            raise SystemExit(f"{path}: the peers cannot take {', '.join(sorted(others))}")
        shape = tuple(problem["shape"])
        axes = tuple(axis % len(shape) for axis in problem.get("axes", range(len(shape))))
        cases.append(
            Case(
                problem["name"],
                problem["alg"],
                problem.get("src_type", "f32"),
                shape,
                axes,
                options,
            )
        )
    return cases
