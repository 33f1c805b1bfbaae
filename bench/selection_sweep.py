"""Times medians and top-8s of 2^26 f32 on a GPU, for rows and columns of every length.

With --patterns it times the cases of selections.json on several patterns of data instead.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from random_problems import Problem

ELEMENTS = 1 << 26
LENGTHS = sorted([2**n for n in range(1, 27)] + [3 * 2**n + 1 for n in range(1, 25, 2)])
PATTERNS = ("random", "sorted", "reversed", "constant", "two-valued", "periodic")


def problems() -> list[Problem]:
    found: list[Problem] = []
    for length in LENGTHS:
        selections: dict[str, Problem] = {
            "median": {"alg": "median"},
            "top": {"alg": "topk,argtopk", "k": min(8, length // 2)},
        }
        shapes: dict[str, Problem] = {
            "rows": {"shape": [ELEMENTS // length, length], "axes": [1]},
            "columns": {"shape": [length, ELEMENTS // length], "axes": [0]},
        }
        found += [
            {"name": f"{what} {family} {length}"} | selection | shape
            for what, selection in selections.items()
            for family, shape in shapes.items()
        ]
    return found


def measure(build: Path, cases: list[Problem], *patterns: str) -> list[dict[str, str]]:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(cases, file)
        file.flush()
        command = [str(build / "bin" / "clfold_patterns"), file.name, *patterns]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(printed)
    return list(csv.DictReader(printed.splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build/dev"), help="clfold's build folder"
    )
    parser.add_argument("--patterns", action="store_true", help="times patterns of data")
    options = parser.parse_args()
    if options.patterns:
        cases = json.loads(Path(__file__).with_name("selections.json").read_text())
        rows = measure(options.build, cases, *PATTERNS)
        times = {(row["case"], row["pattern"]): float(row["clfold_us"]) for row in rows}
        cost, worst = max((time / times[key[0], "random"], key) for key, time in times.items())
        print(f"The slowest pattern takes {cost:.1f} times as long as random data:", *worst)
    else:
        rows = measure(options.build, problems(), "random")
        shares = {row["case"]: float(row["ceiling_us"]) / float(row["clfold_us"]) for row in rows}
        slowest = min(shares, key=shares.__getitem__)
        print(f"The median case reaches {statistics.median(shares.values()):.0%} of the ceiling,")
        print(f"and the slowest reaches {shares[slowest]:.0%}: {slowest}")


if __name__ == "__main__":
    main()
