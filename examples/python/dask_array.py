"""Reduces a Dask array on a local cluster. Every chunking gives the same bits."""

from typing import Any

import dask
import dask.array
import numpy as np
from distributed import Client

import clfold

STATISTICS = ["mean", "variance"]


def fold_chunk(chunk: Any, origin: list[int], shape: tuple[int, ...]) -> clfold.Partial:
    partial = clfold.Partial(STATISTICS, shape, chunk.dtype, axis=0, order="reproducible")
    return partial.add(chunk, origin)


def column_statistics(x: Any) -> Any:
    places = dask.array.core.slices_from_chunks(x.chunks)
    partials = [
        dask.delayed(fold_chunk)(chunk, [each.start for each in place], x.shape)
        for chunk, place in zip(x.to_delayed().flat, places, strict=True)
    ]
    while len(partials) > 1:  # a tree of sums
        partials = [*partials[2:], partials[0] + partials[1]]
    return partials[0].compute().result()


def main() -> None:
    data = np.random.default_rng(1).lognormal(0, 4, (6000, 32)).astype(np.float32)
    expected = clfold.reduce(data, STATISTICS, axis=0, order="reproducible")
    with Client(n_workers=2, threads_per_worker=2, dashboard_address=None):
        for chunks in [(500, 32), (2345, 16)]:
            results = column_statistics(dask.array.from_array(data, chunks))
            assert np.array_equal(results, expected)
            print(f"Chunks of {chunks} give the same bits as one call.")


if __name__ == "__main__":
    main()
