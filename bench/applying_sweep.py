"""Times softmaxes of 256 MiB on a GPU against a copy, for rows and columns of every length.

With --invariance it times order batch_invariant against the default order instead.
"""

import argparse
import statistics
from pathlib import Path

from random_problems import Problem
from selection_sweep import measure

BYTES = 1 << 28
SIZES = {"f32": 4, "bf16": 2}
LENGTHS = sorted([2**n for n in range(1, 21)] + [3, 5] + [3 * 2**n + 1 for n in range(1, 19, 2)])


def problems(alg: str, lengths: list[int]) -> list[Problem]:
    found: list[Problem] = []
    for type_name, size in SIZES.items():
        for length in lengths:
            others = BYTES // size // length
            for family, shape, axis in (
                ("rows", [others, length], 1),
                ("columns", [length, others], 0),
            ):
                name = f"{alg} {type_name} {family} {length}"
                found.append(
                    {
                        "name": name,
                        "alg": alg,
                        "src_type": type_name,
                        "shape": shape,
                        "axes": [axis],
                    }
                )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build/dev"), help="clfold's build folder"
    )
    parser.add_argument("--invariance", action="store_true", help="times order batch_invariant")
    options = parser.parse_args()
    if options.invariance:
        lengths = [7, 32, 768, 4096, 50257, 1 << 20]
        cases = [
            case
            for alg in ("sum", "variance", "softmax", "rms_norm")
            for case in problems(alg, lengths)
        ]
        cases += [
            case | {"name": f"invariant {case['name']}", "order": "batch_invariant"}
            for case in cases
        ]
        times = {
            row["case"]: float(row["clfold_us"]) for row in measure(options.build, cases, "random")
        }
        costs = {
            name: times[f"invariant {name}"] / time
            for name, time in times.items()
            if f"invariant {name}" in times
        }
        worst = max(costs, key=costs.__getitem__)
        print(f"The median case takes {statistics.median(costs.values()):.2f} times as long,")
        print(
            f"{sum(cost <= 1.1 for cost in costs.values())} of {len(costs)} take at most 1.1 times,"
        )
        print(f"and the worst takes {costs[worst]:.2f} times: {worst}")
    else:
        rows = measure(options.build, problems("softmax", LENGTHS), "random")
        shares = {row["case"]: float(row["ceiling_us"]) / float(row["clfold_us"]) for row in rows}
        slowest = min(shares, key=shares.__getitem__)
        print(f"The median case reaches {statistics.median(shares.values()):.0%} of a copy,")
        print(f"{sum(share >= 0.6 for share in shares.values())} of {len(shares)} reach 60%,")
        print(f"and the slowest reaches {shares[slowest]:.0%}: {slowest}")


if __name__ == "__main__":
    main()
