"""Softmax and the norms, against SciPy, NumPy and PyTorch."""

import numpy as np
import pytest
import scipy.special

import clfold

X = np.random.default_rng(3).normal(0, 3, (4, 6, 37)).astype(np.float32)


@pytest.mark.parametrize("axis", [None, -1, 1, (0, 2)])
@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
def test_softmax_is_scipys(name, axis):
    result = getattr(clfold, name)(X, axis)
    assert result.dtype == np.float32
    expected = getattr(scipy.special, name)(X.astype(float), axis)
    np.testing.assert_allclose(result, expected, rtol=1e-5)


def test_a_norm_takes_a_weight_a_bias_or_both():
    weight, bias = X[0, 0], X[1, 1]
    wide = X.astype(float)
    z = (wide - wide.mean(-1, keepdims=True)) / np.sqrt(wide.var(-1, keepdims=True) + 1e-5)
    np.testing.assert_allclose(clfold.layer_norm(X, -1, weight, bias), z * weight + bias, atol=1e-5)
    np.testing.assert_allclose(clfold.layer_norm(X, bias=bias), z + bias, atol=1e-5)
    rms = np.sqrt((wide**2).mean(-1, keepdims=True) + 1e-5)
    np.testing.assert_allclose(clfold.rms_norm(X, weight=weight), wide / rms * weight, atol=1e-5)
    with pytest.raises(ValueError, match="the weight of layer_norm has shape"):
        clfold.layer_norm(X, weight=X[0, :, 0])


def test_statistics_and_scales_share_the_pass():
    codes, scales = clfold.reduce(X, ["quantize", "absmax"], axis=-1, keepdims=True)
    assert codes.dtype == np.int8
    np.testing.assert_array_equal(scales, np.abs(X).max(-1, keepdims=True))
    assert np.abs(codes - X * (127 / scales)).max() <= 0.5001
    y, mean = clfold.reduce((X, X[0, 0]), ["layer_norm", "mean"], axis=-1)
    assert (y.shape, mean.shape) == (X.shape, X.shape[:2])


def test_out_may_be_the_input_or_overlap_it():
    x = X.copy()
    assert clfold.softmax(x, -1, out=x) is x
    np.testing.assert_array_equal(x, clfold.softmax(X, -1))
    x = X.copy()
    clfold.softmax(x[:-1], -1, out=x[1:])
    np.testing.assert_array_equal(x[1:], clfold.softmax(X[:-1], -1))


def test_masks_and_segments():
    causal = np.tri(3, dtype=bool)
    np.testing.assert_allclose(
        clfold.softmax(np.zeros((3, 3)), -1, where=causal), causal / causal.sum(1, keepdims=True)
    )
    assert clfold.reduce([1.0, 1.0, 5.0], "softmax", segments=[0, 2, 3]).tolist() == [0.5, 0.5, 1]


def test_a_row_has_the_same_bits_in_any_batch():
    batch = clfold.rms_norm(X, order="batch_invariant")
    np.testing.assert_array_equal(clfold.rms_norm(X[2, 3], order="batch_invariant"), batch[2, 3])


def test_tensors_of_torch_compiled_or_not():
    torch = pytest.importorskip("torch")
    x = torch.from_numpy(X)

    def both(x):
        return clfold.reduce(x, ["layer_norm", "mean"], axis=-1, params={"eps": 1e-5})

    for function in (both, torch.compile(both, backend="aot_eager", fullgraph=True)):
        y, mean = function(x)
        torch.testing.assert_close(y, torch.nn.functional.layer_norm(x, (37,)))
        torch.testing.assert_close(mean, x.mean(-1))
