"""Which devices there are, and which one runs a call."""

import ctypes
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import _native


@dataclass(frozen=True)
class Device:
    """One of `devices()`. Pass it, or its `id`, as `device=`."""

    id: str
    kind: str  # "cpu", "gpu" or "accelerator"
    name: str
    memory_bytes: int

    def __str__(self) -> str:
        return self.id


def devices() -> list[Device]:
    """The OpenCL devices, best first, and then the GPUs through CUDA.

    >>> "cpu" in [device.kind for device in clfold.devices()]
    True
    """
    return [
        Device(f"{prefix}{number}", *facts)
        for prefix in ("opencl:", "cuda:")
        for number, facts in enumerate(_native.devices(prefix == "cuda:"))
    ]


def nvrtc_libraries() -> list[Path]:
    """Where NVIDIA's wheels and conda put NVRTC, as PyTorch, CuPy and JAX have them do."""
    wheels = [path for folder in sys.path for path in Path(folder).glob("nvidia/*/lib")]
    return [
        library
        for folder in (*wheels, Path(sys.prefix, "lib"))
        for library in folder.glob("libnvrtc.so.??")
    ]


@cache
def find_nvrtc() -> None:
    """Loads those libraries, so that the C++ library finds them by their bare names."""
    for library in nvrtc_libraries():
        ctypes.CDLL(str(library))


def device_for(wanted: str | None, gpu: int) -> str:
    """The C++ library's name for the device of a call whose arrays are on `gpu`, or on the host."""
    own = "cpu" if gpu < 0 else f"cuda:{gpu}"
    name = {None: own, "cuda": f"cuda:{max(gpu, 0)}"}.get(wanted, str(wanted))
    if gpu >= 0 and name != own:
        raise ValueError(f"an array on {own} runs there, not on {name}; leave device out")
    if name.startswith("cuda:"):
        find_nvrtc()
    return name
