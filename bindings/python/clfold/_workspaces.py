"""Workspaces on a GPU, in memory from the arrays' own library.

A thread keeps one for each stream. The calls that share it then run one after another, and each
leaves it clean for the next, which saves a launch.
"""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, NamedTuple

from . import _native

if TYPE_CHECKING:
    from ._libraries import Library

LEAST_BYTES = 64 << 10
MOST_KEPT_BYTES = 16 << 20  # which serves every reduction over axes
MOST_KEPT = 8


class Held(NamedTuple):
    workspace: _native.Workspace
    size: int
    memory: object
    stream: object


class Kept(threading.local):
    def __init__(self) -> None:
        self.by_stream: dict[tuple[Library, int, int], Held] = {}


kept = Kept()


def workspace_for(library: Library, gpu: int, stream: int, size: int) -> Held | None:
    """Hold the result until the call is enqueued.

    During a capture the graph allocates its own workspace, so this allocates none.
    """
    key = library, gpu, stream
    held = kept.by_stream.get(key)
    if held is not None and held.size >= size:
        return held
    if library.is_capturing(gpu):
        return None
    keeps = library.keeps_workspaces and size <= MOST_KEPT_BYTES
    size = max(LEAST_BYTES, 1 << (size - 1).bit_length()) if keeps else size + -size % 8
    memory = library.allocator((size,), "uint8", gpu)()
    workspace = _native.Workspace(f"cuda:{gpu}", library.address(memory), size)
    held = Held(workspace, size, memory, library.hold_stream(gpu))
    if keeps:
        kept.by_stream[key] = held
        if len(kept.by_stream) > MOST_KEPT:
            del kept.by_stream[next(iter(kept.by_stream))]
    return held
