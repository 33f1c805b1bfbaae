"""Times a histogram of 2^26 f32 in 256 bins on a GPU, in turns with CUB's."""

import argparse
import json
from functools import partial
from pathlib import Path

import numpy as np

from cases import Array
from contenders import PeerCase, run_native
from turns import TakeTurns, contest

ELEMENTS, BINS = 1 << 26, 256
PROBLEM = {"alg": "histogram", "shape": [ELEMENTS], "histogram_bins": BINS, "range": [0, 1]}


def count(library: Path, alg: str, data: Array, take_turns: TakeTurns) -> Array:
    counts = np.zeros(BINS)
    problem = PeerCase(
        json.dumps(PROBLEM).encode(), alg.encode(), b"f32", data.ctypes.data, data.nbytes
    )
    problem.results, problem.result_count = counts.ctypes.data, BINS
    run_native(library, problem, take_turns)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=Path("build/dev"), help="clfold's build folder"
    )
    peers = parser.parse_args().build.absolute() / "peers"
    random = np.random.default_rng(1)
    uniform = random.random(ELEMENTS, np.float32)
    crowded = np.where(random.random(ELEMENTS, np.float32) < 0.99, np.float32(0.3), uniform)
    print("case,clfold_us,cub_us,ceiling_us")
    for name, data in (("uniform", uniform), ("99% in one bin", crowded)):
        times, counts = contest(
            {
                "clfold": partial(count, peers / "own.so", "histogram", data),
                "CUB": partial(count, peers / "cub_histogram.so", "histogram", data),
                "ceiling": partial(count, peers / "own.so", "ceiling", data),
            }
        )
        np.testing.assert_array_equal(counts["clfold"], counts["CUB"])
        print(name, *(f"{time:.1f}" for time in times.values()), sep=",")


if __name__ == "__main__":
    main()
