"""Element types, which the package knows by NumPy's names."""

from typing import Any

import numpy as np

# The names in problem files, by NumPy's.
CODES = {
    "bool": "bool",
    "bfloat16": "bf16",
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    **{f"int{bits}": f"s{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
}
NAMES = {code: name for name, code in CODES.items()}


def type_name(dtype: Any) -> str:
    """The name of any library's type. It refuses a type that clfold lacks."""
    name = str(dtype).removeprefix("torch.")
    if name not in CODES and type(dtype).__module__ != "torch":
        name = np.dtype(dtype).name
    if name not in CODES:
        raise TypeError(
            f"clfold has no type {name}; it takes bools, integers, and real floats of 16 to 64 bits"
        )
    return name


def numpy_type(name: str) -> Any:
    if name != "bfloat16":
        return np.dtype(name)
    import ml_dtypes

    return np.dtype(ml_dtypes.bfloat16)


def size_of(name: str) -> int:
    return 2 if name == "bfloat16" else np.dtype(name).itemsize


def common_type(names: list[str]) -> str:
    """NumPy's promotion, in which bfloat16 with any other type counts as float32."""
    if len(set(names)) == 1:
        return names[0]
    return np.result_type(*(name.replace("bfloat16", "float32") for name in names)).name


def float_type(names: list[str]) -> str:
    """The common type, or float64 if the first input is not a float."""
    return common_type(names) if "float" in names[0] else "float64"
