"""The array libraries. Each is imported only when one of its arrays is first seen."""

import sys
from importlib import import_module
from operator import attrgetter
from typing import Any

import numpy as np

from .base import Library
from .for_numpy import library as numpy_library

__all__ = ["Library", "library_named", "library_of", "numpy_library"]

# A library's name, and the names of its arrays' classes. Its file here is for_NAME.py.
CLASSES = {"torch": ["Tensor"], "cupy": ["ndarray"], "jax": ["Array", "core.Tracer"]}

_by_class: dict[type, Library | None] = {np.ndarray: numpy_library}
_by_class.update(dict.fromkeys([list, tuple, float, int]))  # so that torch.compile never adds them


def library_named(name: str) -> Library:
    found: Library = import_module(f".for_{name}", __name__).library
    return found


def is_traced(torch: Any) -> bool:
    """Whether PyTorch records its operators, as torch.compile and make_fx have it do."""
    return bool(torch.compiler.is_compiling() or torch._C._len_torch_dispatch_stack())


def library_of(x: Any) -> Library | None:
    """The library whose array this is, if it is any of theirs."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(x, torch.Tensor) and is_traced(torch):
        from .for_torch_compile import library

        return library
    kind = type(x)
    if kind not in _by_class:
        _by_class[kind] = _find(x)
    return _by_class[kind]


def _find(x: Any) -> Library | None:
    for name, classes in CLASSES.items():
        if name in sys.modules and isinstance(x, attrgetter(*classes)(sys.modules[name])):
            return library_named(name)
    return numpy_library if isinstance(x, (np.ndarray, np.generic)) else None
