"""Element types, which the package knows by NumPy's names."""

from typing import Any

import numpy as np

# The names in problem files, by NumPy's.
CODES = {
    "bool": "bool",
    "bfloat16": "bf16",
    "float8_e4m3fn": "f8_e4m3",
    "float8_e5m2": "f8_e5m2",
    "complex64": "c64",
    "complex128": "c128",
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    **{f"int{bits}": f"s{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
}
NAMES = {code: name for name, code in CODES.items()}
FROM_ML_DTYPES = {"bfloat16": 2, "float8_e4m3fn": 1, "float8_e5m2": 1}  # with their sizes


def type_name(dtype: Any) -> str:
    """The name of any library's type. It refuses a type that clfold lacks."""
    name = str(dtype).removeprefix("torch.")
    if name not in CODES and type(dtype).__module__ != "torch":
        name = np.dtype(dtype).name
    if name not in CODES:
        raise TypeError(f"clfold has no type {name}; it takes {', '.join(CODES)}")
    return name


def numpy_type(name: str) -> Any:
    if name not in FROM_ML_DTYPES:
        return np.dtype(name)
    import ml_dtypes

    return np.dtype(getattr(ml_dtypes, name))


def size_of(name: str) -> int:
    return FROM_ML_DTYPES.get(name) or np.dtype(name).itemsize


def common_type(names: list[str]) -> str:
    """NumPy's promotion. fp8 counts as float32, and so does bfloat16 beside any other type."""
    if set(names) == {"bfloat16"}:
        return "bfloat16"
    return np.result_type(*("float32" if name in FROM_ML_DTYPES else name for name in names)).name


def float_type(names: list[str]) -> str:
    """The common type of the inputs' real parts, or float64 if the first is an integer."""
    parts = [{"complex64": "float32", "complex128": "float64"}.get(name, name) for name in names]
    return common_type(parts) if "float" in parts[0] else "float64"
