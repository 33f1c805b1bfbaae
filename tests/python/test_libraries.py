"""What holds for the arrays of PyTorch, CuPy and JAX alike, on the host and on a GPU."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import clfold

HAS_GPU = "cuda:0" in [device.id for device in clfold.devices()]


@pytest.fixture(params=["torch-cpu", "jax-cpu", "torch-gpu", "cupy-gpu", "jax-gpu"])
def library(request):
    name, place = request.param.split("-")
    if place == "gpu" and not HAS_GPU:
        pytest.skip("there is no GPU")
    module = pytest.importorskip(name)
    put = {
        "torch": lambda x: module.tensor(x, device="cuda" if place == "gpu" else "cpu"),
        "cupy": lambda x: module.asarray(x),
        "jax": lambda x: module.device_put(x, module.devices(place)[0]),
    }[name]
    return SimpleNamespace(name=name, on_gpu=place == "gpu", put=put)


def get(x):
    return np.array(x.tolist())


@pytest.fixture
def data():
    return np.random.default_rng(1).integers(-9, 9, (50, 6, 70)).astype(np.float32)


def test_a_result_is_of_the_same_kind_and_on_the_same_device(library, data):
    x = library.put(data)
    result = clfold.sum(x, (0, 2), keepdims=True)
    assert (type(result), result.device, result.dtype) == (type(x), x.device, x.dtype)
    assert_array_equal(get(result), data.sum((0, 2), keepdims=True))
    device = clfold.explain(x, "sum").device
    assert device == ("cuda:0" if library.on_gpu else "cpu")


def test_a_view_gives_several_results(library, data):
    results = clfold.reduce(library.put(data)[1:, 2, 1::3].T, ["argmax", "var"], 1)
    view = data[1:, 2, 1::3].T
    assert_array_equal(get(results[0]), view.argmax(1))
    assert_allclose(get(results[1]), view.var(1), rtol=1e-5)


def test_host_values_join_the_array(library, data):
    weights = np.arange(6, dtype=np.float32)
    mean = clfold.average(library.put(data), 1, weights)
    assert_allclose(get(mean), np.average(data, 1, weights), rtol=1e-6)
    keys = np.arange(50, dtype=np.int8) % 3
    sums = clfold.reduce(library.put(data), "sum", keys=keys, bins=3)
    assert_array_equal(get(sums), [data[keys == key].sum(0) for key in range(3)])


def test_empty_arrays(library):
    x = library.put(np.zeros((0, 3), np.float32))
    assert_array_equal(get(clfold.sum(x, 0)), [0, 0, 0])
    assert tuple(clfold.sum(x, 1).shape) == (0,)


def test_out(library, data):
    x, whole = library.put(data), library.put(np.zeros(12, np.float32))
    out = whole[::2]
    if library.name == "jax":
        with pytest.raises(TypeError, match="out"):
            clfold.sum(x, (0, 2), out=out)
        return
    assert clfold.sum(x, (0, 2), out=out) is out
    assert_array_equal(get(whole).reshape(6, 2).T, [data.sum((0, 2)), np.zeros(6)])
    with pytest.raises(TypeError, match="out must be"):
        clfold.sum(x, (0, 2), out=np.zeros(6, np.float32))


def test_a_bad_key_is_reported_where_the_call_waits(library):
    x = library.put(np.ones(4, np.float32))
    words = "cannot wait" if library.name == "jax" and library.on_gpu else r"keys\[2\]"
    with pytest.raises(Exception, match=words):
        get(clfold.reduce(x, "sum", keys=[0, 1, 7, 0], bins=2, check_bounds=True))


def test_reproducible_pieces_have_the_bits_of_one_call_on_the_host(library):
    data = np.random.default_rng(2).standard_normal((3001, 5)).astype(np.float32)
    device = "cuda:0" if library.on_gpu else None
    partial = clfold.Partial("sum", data.shape, "float32", 0, order="reproducible", device=device)
    partial.add(library.put(data[:7]), 0).add(library.put(data[7:]), 7)
    assert_array_equal(partial.result(), clfold.sum(data, 0, order="reproducible"))


@pytest.mark.parametrize("library", ["torch-gpu", "cupy-gpu", "jax-gpu"], indirect=True)
def test_a_gpus_array_stays_there(library, data):
    with pytest.raises(Exception, match="runs there"):
        get(clfold.sum(library.put(data), device="cpu"))
    with pytest.raises(ValueError, match="device='cuda:0'"):
        clfold.Partial("sum", data.shape, data.dtype).add(library.put(data))
