"""Looks for cliffs: times clfold on thousands of shapes of 256 MiB, and draws a heat map.

With --random it times 300 random problems instead, of many more operators and types.
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from random_problems import BYTES, Problem, random_problems

ALGS = ("sum", "argmax", "variance")
SIZES = {"f32": 4, "bf16": 2, "u8": 1}
FAMILIES = {"rows": 1, "columns": 0}  # the axis that each reduces
PRIMES = (67, 97, 193, 389, 769, 1543, 3079, 6151, 12289, 24593, 49157, 98317, 196613, 393241,
          786433, 1572869, 3145739)  # fmt: skip
POWERS = [2**k + beside for k in range(7, 21) for beside in (-1, 0, 1)]
WIDTHS = sorted([*range(1, 66), *PRIMES, *POWERS])
VIEWS = 12  # for each operator and type


def random_view(seed: int, elements: int) -> Problem:
    """Rank 3 to 5. Every second one is transposed, and every third a slice of a larger tensor."""
    rng = random.Random(seed)
    rank = rng.randint(3, 5)
    shares = [rng.uniform(0.3, 1) for _ in range(rank)]
    shape = [max(round(elements ** (share / sum(shares))), 2) for share in shares]
    shape = [n - n % 16 if n > 16 and rng.random() < 0.5 else n for n in shape]
    longest = shape.index(max(shape))
    shape[longest] = elements * shape[longest] // math.prod(shape)
    whole = list(shape)
    sliced = rng.randrange(1, rank)
    if seed % 3 == 0:
        whole[sliced] += rng.randint(1, 3)
    strides = [math.prod(whole[axis + 1 :]) for axis in range(rank)]
    order = rng.sample(range(rank), rank) if seed % 2 == 0 else range(rank)
    return {
        "shape": [shape[axis] for axis in order],
        "strides": [strides[axis] for axis in order],
        "offset": rng.randint(0, whole[sliced] - shape[sliced]) * strides[sliced],
        "axes": sorted(rng.sample(range(rank), rng.randint(1, rank - 1))),
    }


def problems() -> list[Problem]:
    """Each is named FAMILY ALG TYPE WIDTH, or has a view's seed in place of a width."""
    found: list[Problem] = []
    seed = 0
    for alg in ALGS:
        for type_name, size in SIZES.items():
            cases = {
                (family, width): {"shape": [BYTES // size // width, width], "axes": [axis]}
                for family, axis in FAMILIES.items()
                for width in WIDTHS
            }
            for _ in range(VIEWS):
                seed += 1
                cases["views", seed] = random_view(seed, BYTES // size)
            found += [
                {"name": f"{family} {alg} {type_name} {n}", "alg": alg, "src_type": type_name}
                | case
                for (family, n), case in cases.items()
            ]
    return found


def measure(tool: Path, cases: list[Problem]) -> dict[str, float]:
    """Each problem's percentage of the ceiling."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(cases, file)
        file.flush()
        command = [str(tool), "bench", file.name, "--quick", "--json", "--tuning", "none"]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return {
        row["name"]: round(100 * row["ceiling_microseconds"] / row["microseconds"], 1)
        for row in json.loads(printed)
    }


def lines_of(scores: dict[str, float], *families: str) -> dict[str, list[float]]:
    lines: dict[str, list[float]] = {}
    for family in families:
        for name, score in scores.items():
            if name.startswith(family):
                lines.setdefault(name.rsplit(" ", 1)[0], []).append(score)
    return lines


def draw(scores: dict[str, float], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 5), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[len(WIDTHS), VIEWS])
    for axes, lines in (left, lines_of(scores, *FAMILIES)), (right, lines_of(scores, "views")):
        image = axes.imshow(list(lines.values()), vmin=40, vmax=100, aspect="auto", cmap="viridis")
        axes.set_yticks(range(len(lines)), list(lines))
    marked = [
        w for w in WIDTHS if w == 1 or (w % 8 == 0 and w <= 64) or w.bit_count() == 1 < w // 64
    ]
    left.set_xticks([WIDTHS.index(w) for w in marked], [str(w) for w in marked], rotation=90)
    left.set_xlabel("width")
    right.set_xticks([])
    right.set_xlabel("random")
    figure.colorbar(image, label="% of the ceiling", extend="both")
    figure.savefig(path, dpi=80)


def summary(scores: dict[str, float]) -> str:
    families = dict.fromkeys(name.split()[0] for name in scores)
    groups = {family: sum(lines_of(scores, family).values(), []) for family in families}
    table = [
        "| | Points | Median | At 90% or more | At 85% or more | At 70% or more | Worst |",
        "|---" + "|---:" * 6 + "|",
    ]
    for name, some in (groups | {"all": list(scores.values())}).items():
        above = " | ".join(
            f"{sum(s >= least for s in some) / len(some):.0%}" for least in (90, 85, 70)
        )
        median = statistics.median(some)
        table.append(f"| {name} | {len(some)} | {median:.1f}% | {above} | {min(some):.0f}% |")
    worst = sorted(scores, key=scores.__getitem__)[:10]
    return "\n".join([*table, "", *(f"{scores[name]:5.1f}%  {name}" for name in worst)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build/dev"), help="clfold's build folder"
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("build"), help="gets sweep.json and sweep.png"
    )
    parser.add_argument("--random", type=int, metavar="SEED", help="times random problems")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    cases = problems() if options.random is None else random_problems(options.random, 300)
    scores = measure(options.build / "bin" / "clfold", cases)
    (options.output / "sweep.json").write_text(json.dumps(scores, indent=0))
    print(summary(scores))
    if options.random is None:
        draw(scores, options.output / "sweep.png")


if __name__ == "__main__":
    main()
