"""JAX's transformations, on its default device."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import clfold

jax = pytest.importorskip("jax")

DATA = np.arange(50 * 6 * 70, dtype=np.float32).reshape(50, 6, 70) % 9


def test_a_call_under_jit_is_one_foreign_function():
    function = jax.jit(lambda x: clfold.sum(x * 2, (0, 2)) + 1)
    assert "clfold_reduce" in function.lower(DATA).as_text()
    assert_array_equal(function(DATA), DATA.sum((0, 2)) * 2 + 1)


def test_vmap():
    batch = np.stack([DATA, DATA + 1])
    assert_array_equal(jax.vmap(lambda x: clfold.sum(x, (0, 2)))(batch), batch.sum((1, 3)))


def test_a_gradient_is_refused():
    with pytest.raises(ValueError, match="differentiated"):
        jax.grad(clfold.sum)(DATA)


def test_results_have_64_bits_only_if_jax_has():
    x = jax.numpy.asarray(DATA[0])
    assert clfold.argmax(x).dtype == np.int32
    with jax.enable_x64(True):
        assert clfold.argmax(x).dtype == np.int64


def test_keys_do_not_wrap_into_32_bits():
    with pytest.raises(ValueError, match="64 bits"):
        clfold.reduce(jax.numpy.ones(2), "sum", keys=[0, 1 << 32], bins=2)
