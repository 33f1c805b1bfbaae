"""Partials, and the examples that send them between processes."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import clfold

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"

# Saved by Partial("argmax", (3, 2), "float64", 0).add([[1.0, 9.0], [4.0, 2.0]], 0) in version 1.
FIRST_VERSION = Path(__file__).with_name("partial-1.pickle")


def test_pieces_cut_along_any_axis_give_the_whole_arrays_indices():
    x = np.array([[1.0, 9.0], [4.0, 2.0], [3.0, 9.5]])
    partial = clfold.Partial("argmax", x.shape, x.dtype, 0)
    partial.add(x[2:], 2).add(x[:2, 1:], np.array([0, 1])).add(x[:2, :1], 0)
    assert_array_equal(partial.result(), [1, 2], strict=True)


def test_a_pickle_of_the_first_version_opens():
    partial = pickle.loads(FIRST_VERSION.read_bytes())
    assert_array_equal(partial.result(), [1, 0])
    last = clfold.Partial("argmax", (3, 2), float, 0).add([[5.0, 0.0]], 2)
    assert_array_equal((partial + last).result(), [2, 0])
    assert_array_equal(partial.result(), [1, 0])
    with pytest.raises(ValueError, match="later clfold"):
        partial.__setstate__((2,))


def test_passing_a_partial_on_needs_no_device(python, tmp_path):
    (tmp_path / "none").mkdir()
    code = f"from pickle import *; print(loads(dumps(loads({FIRST_VERSION.read_bytes()!r}))))"
    assert "argmax" in python(code, OCL_ICD_VENDORS=str(tmp_path / "none"), OCL_ICD_FILENAMES="")


def test_refusals(matrix):
    partial = clfold.Partial("argmax", (4, 3), float, 0)
    with pytest.raises(ValueError, match="origin"):
        partial.add(matrix)
    with pytest.raises(ValueError, match="4"):
        partial.add(matrix, 3)
    with pytest.raises(TypeError, match="float32"):
        partial.add(matrix.astype("f4"), 0)
    with pytest.raises(ValueError, match="itself"):
        partial.merge(partial)
    with pytest.raises(ValueError, match="cannot merge"):
        partial.merge(pickle.loads(FIRST_VERSION.read_bytes()))
    with pytest.raises(ValueError, match="cannot merge"):
        partial.merge(clfold.Partial("argmin", (4, 3), float, 0))


def run_example(name, *launcher):
    """Each example compares its own bits with those of one call, and prints them."""
    command = [*launcher, sys.executable, EXAMPLES / name]
    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    done = subprocess.run(
        command, env=os.environ | as_root, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_dask_gives_the_same_bits_for_any_chunks():
    pytest.importorskip("distributed")
    assert run_example("dask_array.py").count("the same bits") == 2


def test_ranks_give_the_same_bits():
    pytest.importorskip("mpi4py")
    if shutil.which("mpiexec") is None:
        pytest.skip("there is no mpiexec")
    printed = run_example("mpi_ranks.py", "mpiexec", "--oversubscribe", "-n", "3")
    assert printed.count("the same bits") == 3
