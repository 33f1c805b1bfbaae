"""The offsets, indices and keys of ragged data."""

from operator import index
from typing import Any

import numpy as np

from ._libraries import Library, library_of, numpy_library
from ._request import Settings


def checked_list(library: Library, name: str, given: Any) -> Any:
    """The list as a kernel reads it. Keys may have any width, and may be bools."""
    values = library.as_list(given, 1 if name == "keys" else 4)
    kind = str(values.dtype)
    if "int" not in kind and not (name == "keys" and "bool" in kind):
        hint = "; pandas.factorize turns labels into integers" if name == "keys" else ""
        raise TypeError(f"{name} must be integers, not {kind}{hint}")
    return values


def bins_for(keys: Any, missing_key: Any) -> int:
    """One more than the largest key, for keys that the host can read at once."""
    own = library_of(keys) or numpy_library
    if own is not numpy_library and (not own.is_eager or own.layout(keys)[3] >= 0):
        raise TypeError("keys that are on a GPU or are traced need bins, the number of results")
    values = checked_list(numpy_library, "keys", np.asarray(keys))
    present = values if missing_key is None else values[values != missing_key]
    return int(present.max(initial=0)) + 1 if values.size else 0


def as_keys(keys: Any, dtype: str) -> Any:
    """Gives lists and NumPy's arrays that type, if it holds their values."""
    if (library_of(keys) or numpy_library) is not numpy_library:
        return keys
    given = checked_list(numpy_library, "keys", np.asarray(keys))
    cast = given.astype(dtype, copy=False)
    return cast if cast is given or (cast == given).all() else given


def list_settings(missing_key: Any, weighted: bool = False) -> Settings:
    missing: Settings = () if missing_key is None else (("missing_key", index(missing_key)),)
    return (*missing, ("weighted", True)) if weighted else missing
