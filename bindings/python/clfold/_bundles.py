"""Kernels that are compiled ahead of time."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import Any

from . import _calls, _native
from ._devices import device_for, find_nvrtc
from ._explain import Explanation
from ._many import forget_lists
from ._request import device_of

Problems = Explanation | Mapping[str, Any] | Iterable[Explanation | Mapping[str, Any]]


def read(problems: Problems) -> tuple[str, str]:
    """The problems as JSON, and the device of the first explanation, or else the CPU."""
    given = [problems] if isinstance(problems, Explanation | Mapping) else list(problems)
    keys = [each.problem if isinstance(each, Explanation) else dict(each) for each in given]
    devices = (each.device for each in given if isinstance(each, Explanation))
    return json.dumps(keys), next(devices, "cpu")


def prepare(problems: Problems, *, device: Any = None) -> None:
    """Readies every kernel that the problems can use, so that no later call of theirs compiles.

    The problems and the device are as for `precompile`.

    >>> clfold.prepare({"alg": "max", "src_type": "f64", "shape": [None], "max_shape": [100]})
    """
    text, usual = read(problems)
    _native.prepare(text, device_for(device_of(usual if device is None else device), -1))


def precompile(
    problems: Problems,
    path: str | PathLike[str],
    *,
    device: Any = None,
    targets: Iterable[str] = (),
) -> None:
    """Writes a bundle with every kernel that the problems can use.

    A problem is what `explain` returns, or a dict with the keys of a problem file. The kernels are
    for `targets`, such as "cuda:sm_90". With none, they are for `device`, which by default is that
    of the first explanation, or else the CPU.

    >>> path = folder / "app.bundle"
    >>> clfold.precompile([clfold.explain(np.zeros((2, 3)), "mean", axis=0)], path)
    >>> clfold.use_bundles(path, jit=False)
    >>> clfold.mean(np.ones((2, 3)), axis=0)
    array([1., 1., 1.])
    >>> clfold.use_bundles()
    """
    text, usual = read(problems)
    wanted = [targets] if isinstance(targets, str) else list(targets)
    if device is None and not wanted:
        device = usual
    if any(target.lower().startswith("cuda:") for target in wanted):
        find_nvrtc()
    name = "" if device is None else device_for(device_of(device), -1)
    _native.precompile(text, path, name, wanted)


def use_bundles(*paths: str | PathLike[str], jit: bool | None = None) -> None:
    """Makes all later calls look for their kernels in these bundles, in place of any earlier ones.

    With `jit=False`, a kernel that is neither there nor in the disk cache is an `Error`. The
    variables CLFOLD_BUNDLE and CLFOLD_JIT are the defaults. `precompile` has an example.
    """
    _native.use_bundles([fspath(path) for path in paths], jit)
    _calls.prepare.cache_clear()
    forget_lists()
