"""Seeded random reductions, each of about 256 MiB."""

import math
import random
from typing import Any

Problem = dict[str, Any]

BYTES = 256 << 20
ALGS = ("sum", "mean", "max", "min", "argmax", "variance", "norm_lp_sum", "logsumexp")
SIZES = {"f16": 2, "bf16": 2, "f32": 4, "f64": 8, "s8": 1, "u8": 1, "s32": 4}


def random_shape(rng: random.Random, elements: int) -> list[int]:
    """Rank 2 to 5. Small and large extents are equally likely, and a third of them are round."""
    cuts = sorted(rng.random() for _ in range(rng.randint(1, 4)))
    shares = [end - start for start, end in zip([0, *cuts], [*cuts, 1], strict=True)]
    shape = [max(round(elements**share), 2) for share in shares]
    shape = [n - n % 16 if n > 16 and rng.random() < 1 / 3 else n for n in shape]
    longest = shape.index(max(shape))
    shape[longest] = elements * shape[longest] // math.prod(shape)
    return shape


def as_view(rng: random.Random, shape: list[int]) -> Problem:
    """The shape's axes in another order, or as a slice of a tensor that is a little larger."""
    whole, rank = list(shape), len(shape)
    sliced = rng.randrange(1, rank)
    transposes = rng.random() < 2 / 3
    # A wide margin would leave gaps that cost bandwidth, which no kernel could make up for.
    whole[sliced] += 0 if transposes else min(rng.randint(1, 3), shape[sliced] // 16)
    strides = [math.prod(whole[axis + 1 :]) for axis in range(rank)]
    order = rng.sample(range(rank), rank) if transposes else range(rank)
    return {
        "shape": [shape[axis] for axis in order],
        "strides": [strides[axis] for axis in order],
        "offset": rng.randint(0, whole[sliced] - shape[sliced]) * strides[sliced],
    }


def span(problem: Problem) -> int:
    shape: list[int] = problem["shape"]
    if "strides" not in problem:
        return math.prod(shape)
    steps = zip(shape, problem["strides"], strict=True)
    return int(problem["offset"] + 1 + sum((n - 1) * stride for n, stride in steps))


def random_problems(seed: int, count: int) -> list[Problem]:
    """One in five is a view. The largest of each kind comes first, so its input serves the rest."""
    rng = random.Random(seed)
    problems = []
    for number in range(count):
        alg, type_name = rng.choice(ALGS), rng.choice(list(SIZES))
        shape = random_shape(rng, BYTES // SIZES[type_name])
        axes = sorted(rng.sample(range(len(shape)), rng.randint(1, len(shape) - 1)))
        family = "views" if number % 5 == 4 else "dense"
        problems.append(
            {"name": f"{family} {alg} {type_name} {number}", "alg": alg, "src_type": type_name}
            | (as_view(rng, shape) if family == "views" else {"shape": shape})
            | {"axes": axes}
        )
    return sorted(problems, key=lambda each: (each["src_type"], each["alg"], -span(each)))
