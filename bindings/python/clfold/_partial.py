"""Reducing an array piece by piece."""

import copy
import json
from collections.abc import Mapping, Sequence
from operator import index
from typing import Any, Self

import numpy as np

from . import _native
from ._calls import gpu_of
from ._devices import device_for
from ._libraries import numpy_library
from ._lists import as_keys, checked_list, list_settings
from ._operands import Operands
from ._problem import Problem, View, describe, layout_keys, mask_key, uses_index
from ._reduce import Order
from ._request import (
    Alg,
    Axis,
    Request,
    algs_of,
    axes_of,
    device_of,
    from_start,
    is_several,
    one_for_each,
    params_of,
    selection_settings,
    settings_of,
    sources_of,
)
from ._types import NAMES, numpy_type, type_name

PICKLE_VERSION = 1


class Partial:
    """The unfinished results of a reduction, to which pieces of the array are added in any order.

    `shape` and `source_dtype` are those of the whole array. The extent of a reduced axis may be
    None, if it is unknown. An operator of several inputs may have a list of types, and a `map` of
    several inputs must. If it is `masked`, each piece comes with a `where`. With `bins`, each piece
    comes with `keys` of `keys_dtype`. `reduce` describes the other arguments.

    Partials pickle, and merge across processes and devices. With `order="reproducible"`, the
    results have the same bits however the array is divided.

    >>> x = np.arange(6.0).reshape(3, 2)
    >>> top = clfold.Partial("mean", x.shape, x.dtype, axis=0).add(x[:2], origin=0)
    >>> bottom = clfold.Partial("mean", x.shape, x.dtype, axis=0).add(x[2:], origin=2)
    >>> (top + pickle.loads(pickle.dumps(bottom))).result()
    array([2., 3.])
    """

    def __init__(
        self,
        alg: Alg | Sequence[Alg],
        shape: int | Sequence[int | None] | None,
        source_dtype: Any,
        axis: Axis = None,
        *,
        keepdims: bool = False,
        dtype: Any = None,
        params: Mapping[str, float] | None = None,
        masked: bool = False,
        initial: Any = None,
        map: str | Sequence[str | None] | None = None,
        histogram_bins: int | None = None,
        range: Sequence[float] | None = None,
        k: int | None = None,
        bins: int | None = None,
        keys_dtype: Any = "int64",
        missing_key: int | None = None,
        skip_nan: bool = False,
        order: Order = "any",
        device: Any = None,
    ) -> None:
        algs, inputs = algs_of(alg)
        dtypes = one_for_each("dtype", dtype, len(algs))
        request = Request(
            algs,
            axes_of(axis),
            bool(keepdims),
            dtypes,
            bool(skip_nan),
            order,
            None,
            params_of(params),
            lists=() if bins is None else ("keys",),
            bins=None if bins is None else index(bins),
            masked=bool(masked),
            settings=settings_of(len(algs), map, initial, histogram_bins, range)
            + selection_settings(k=k)
            + list_settings(missing_key),
        )
        if map is not None:
            inputs = len(source_dtype) if isinstance(source_dtype, (tuple, list)) else 1
        given = shape if isinstance(shape, Sequence) else [shape]
        extents = tuple(max(k or 1, 1) if n is None else index(n) for n in given)
        views = [
            View(type_name(each), extents)
            for each in one_for_each("source_dtype", source_dtype, inputs)
        ]
        views += [View("bool", extents)] * request.masked
        if bins is not None:
            rows = extents[from_start((request.axes or (0,))[0], len(extents))]
            views.append(View(type_name(keys_dtype), (rows,)))
        problem, _ = describe(request, views, numpy_library.usual_type)
        problem.pop("keys", None)  # their number
        whole = [None if n is None else index(n) for n in given]
        problem["shape"] = [whole] * inputs if inputs > 1 else whole
        if masked:
            problem["where"]["shape"] = whole
        self._start(problem, is_several(alg), device_of(device), None)

    def _start(
        self, problem: Problem, several: bool, device: str | None, saved: bytes | None
    ) -> None:
        self._problem = problem
        self._several = several
        self._device = device
        # No device is opened until it is needed, so a process can pass partials on without one.
        self._saved = saved
        self._opened: dict[str, _native.Partial] = {}  # its setdefault needs no lock
        self._spoiled = False

    def _on_device(self) -> _native.Partial:
        if self._spoiled:
            raise _native.Error("this partial holds part of a piece whose add failed; start again")
        if not self._opened:
            opened = _native.Partial(json.dumps(self._problem), device_for(self._device, -1))
            if self._saved is not None:
                opened.merge(self._saved)
            self._opened.setdefault("partial", opened)
        return self._opened["partial"]

    def _save(self) -> bytes | None:
        return self._on_device().save() if self._opened else self._saved

    def add(
        self,
        piece: Any,
        origin: int | Sequence[int] | None = None,
        *,
        where: Any = None,
        keys: Any = None,
    ) -> Self:
        """Folds a box of the whole array, and returns this partial.

        `origin` is the index of the box's first element; axes that it leaves out start at 0. A
        piece needs none if it spans every known extent, unless the results are positions along an
        unknown one. A piece on a GPU needs a partial whose `device` is that GPU.
        If Ctrl-C ends the call part-way, the partial refuses all further use.
        """
        opened = self._on_device()
        codes = np.atleast_1d(self._problem["src_type"])
        whole = self._problem["shape"][0] if len(codes) > 1 else self._problem["shape"]
        operands = Operands(*sources_of(piece, len(codes)))
        if operands.add_mask(where) != ("where" in self._problem):
            raise TypeError("each piece has a where if the partial is masked=True, and else none")
        if (keys is not None) != ("bins" in self._problem):
            raise TypeError("each piece has keys if the partial has bins, and else none")
        if keys is not None:
            operands.add(as_keys(keys, NAMES[self._problem["keys_type"]]))
            operands.arrays[-1] = checked_list(operands.library, "keys", operands.arrays[-1])
        library = operands.library
        layouts = list(map(library.layout, operands.arrays))
        views = list(map(library.view, layouts))
        grouping = {"axes": []} if keys is None else self._keys_of(views.pop())
        mask = mask_key(views.pop()) if len(views) > len(codes) else {}
        for view, code in zip(views, codes, strict=True):
            if view.type != NAMES[code]:
                raise TypeError(f"the piece has the dtype {view.type}, not {NAMES[code]}")
        if origin is None:
            self._check_needs_no_origin(whole, np.broadcast_shapes(*(x.shape for x in views)))
        start = [] if origin is None else list(map(index, np.atleast_1d(origin)))
        start += [0] * (len(whole) - len(start))

        gpu = gpu_of(layouts)
        if gpu >= 0 and device_for(self._device, -1) != f"cuda:{gpu}":
            raise ValueError(f"the piece is on a GPU; make the partial with device='cuda:{gpu}'")
        # The library reads the piece's layouts from a problem, in which nothing need be reduced.
        names = ("alg", "operator", "map", "histogram_bins", "range")
        kept = {key: self._problem[key] for key in names if key in self._problem}
        kept |= {"k": 1} if "k" in self._problem else {}
        layout = json.dumps(kept | layout_keys(views) | mask | grouping)
        addresses = list(map(library.address, operands.arrays))
        try:
            opened.add(layout, start, addresses, library.stream(gpu) if gpu >= 0 else None)
        except BaseException as error:
            self._spoiled |= not isinstance(error, ValueError)  # which comes before any work
            raise
        operands.wait()
        return self

    def _check_needs_no_origin(self, whole: list[int | None], shape: tuple[int, ...]) -> None:
        shapes = f"the piece has the shape {shape}, and the whole {tuple(whole)}"
        if len(shape) != len(whole):
            raise ValueError(f"{shapes}; give the partial an extent or None for each axis")
        keyed = self._problem.get("axes", [0])[0] if "bins" in self._problem else None
        spans = all(n in (None, shape[axis]) or axis == keyed for axis, n in enumerate(whole))
        if not spans or (None in whole and uses_index(self._problem)):
            raise ValueError(f"{shapes}; if that is meant, give the origin of this piece")

    def _keys_of(self, view: View) -> Problem:
        if view.type != (wanted := NAMES[self._problem["keys_type"]]) and view.shape != (0,):
            raise TypeError(f"the keys are {view.type}, but the partial's keys_dtype is {wanted}")
        if len(view.shape) != 1:
            raise ValueError(f"keys must have one axis, but have the shape {view.shape}")
        names = ("bins", "keys_type", "axes")
        return {"keys": view.shape[0]} | {n: x for n, x in self._problem.items() if n in names}

    def merge(self, *others: "Partial") -> Self:
        """Adds what the others hold, which stay as they are, and returns this partial."""
        for other in others:
            if not isinstance(other, Partial):
                raise TypeError(f"a Partial merges with others, not with a {type(other).__name__}")
            if other is self:
                raise ValueError("a partial cannot merge into itself")
            self._on_device().merge(other._save() or other._on_device().save())
        return self

    def __add__(self, other: "Partial") -> Self:
        """A new partial that holds what both do, on the first one's device."""
        return copy.copy(self).merge(other) if isinstance(other, Partial) else NotImplemented

    def result(self) -> Any:
        """The results so far, as NumPy's arrays. More pieces can be added afterwards."""
        results = [
            np.empty(shape, numpy_type(NAMES[code]))
            for code, shape in _native.results(json.dumps(self._problem))
        ]
        self._on_device().finish(list(map(_native.address, results)), [x.nbytes for x in results])
        returned = tuple(x if x.ndim else x[()] for x in results)
        return returned if self._several else returned[0]

    def __repr__(self) -> str:
        names, shape = ", ".join(self._problem["alg"]), self._problem["shape"]
        return f"<clfold.Partial: {names} of {self._problem['src_type']} {shape}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return PICKLE_VERSION, json.dumps(self._problem), self._several, self._device, self._save()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != PICKLE_VERSION:
            raise ValueError(f"this Partial is of version {state[0]}, from a later clfold")
        _, problem, several, device, saved = state
        self._start(json.loads(problem), several, device, saved)


Partial.__module__ = "clfold"  # a pickle holds this name, and so outlasts the names of these files
