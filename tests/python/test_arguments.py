"""What the functions take, what they refuse, and that they copy nothing."""

import array
import json
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
from numpy.exceptions import AxisError
from numpy.testing import assert_array_equal

import clfold

SUMS = [4.0, 7.0, 2.0]


def test_what_numpy_converts_is_converted(matrix):
    packed = np.zeros((2, 3), [("flag", "u1"), ("value", "f8")])
    packed["value"] = matrix
    buffer = memoryview(array.array("d", matrix.flat)).cast("B").cast("d", (2, 3))
    for x in (matrix.tolist(), matrix.astype(">f8"), packed["value"], buffer):
        assert_array_equal(clfold.sum(x, 0), SUMS, strict=True)
    assert clfold.sum(2.5) == 2.5
    assert clfold.sum([]) == 0


def test_an_array_with_only_dlpack_comes_back_as_its_own_kind(matrix):
    class Other:
        def __init__(self, x):
            self.inner, self.__dlpack_device__ = x, x.__dlpack_device__

        def __dlpack__(self, **options):
            return self.inner.__dlpack__(**options)

        def __array_namespace__(self):
            return Other

        from_dlpack = classmethod(lambda cls, x: cls(x))

    result = clfold.sum(Other(matrix), 0)
    assert isinstance(result, Other)
    assert_array_equal(np.from_dlpack(result), SUMS)


def test_a_read_only_mapped_view_is_not_copied(tmp_path):
    np.save(tmp_path / "x.npy", np.ones((1000, 1000)))
    view = np.load(tmp_path / "x.npy", mmap_mode="r")[::-1].T
    tracemalloc.start()
    result = clfold.sum(view, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(result, np.full(1000, 1000.0), strict=True)
    assert peak < view.nbytes / 20


def test_bfloat16_accumulates_in_float32():
    result = clfold.sum(np.ones(1024, ml_dtypes.bfloat16))
    assert (result, result.dtype) == (1024, ml_dtypes.bfloat16)


def test_out_is_written_in_place_and_returned(matrix):
    whole = np.full(6, 9.0)
    out = whole[::-2]
    assert clfold.sum(matrix, 0, out=out) is out
    assert_array_equal(whole, [9, 2, 9, 7, 9, 4])
    scalar = np.empty(())
    assert clfold.sum(matrix, out=scalar) is scalar and scalar == 13


def test_an_out_that_no_kernel_can_write_gets_a_copy(matrix):
    assert_array_equal(clfold.sum(matrix, 0, out=np.empty(3, ">f8")), SUMS)
    assert_array_equal(clfold.sum(matrix, 0, float, np.empty(3, "f4")), SUMS)
    clfold.sum(matrix, 0, out=matrix[1])
    assert_array_equal(matrix[1], SUMS)


def test_dtype_rounds_and_saturates(matrix):
    assert_array_equal(clfold.sum(matrix * 20.2, 0, np.int8), np.int8([81, 127, 40]), strict=True)


def test_ddof_and_correction_agree(matrix):
    expected = np.var(matrix, 0, ddof=1)
    assert_array_equal(clfold.var(matrix, 0, ddof=1), expected)
    assert_array_equal(clfold.var(matrix, 0, correction=np.array(1, "f4")), expected)


def test_a_listed_device_is_a_device(matrix):
    cpu = next(device for device in clfold.devices() if device.kind == "cpu")
    assert clfold.explain(matrix, "sum", device=cpu).device == cpu.id


def test_the_sign_of_a_zero_parameter_is_kept(matrix):
    for zero in (0.0, -0.0):
        problem = clfold.explain(matrix, "var", params={"correction": zero}).problem
        assert str(float(problem["correction"])) == str(zero)


def test_several_results_have_their_own_types_and_places(matrix):
    out = np.empty(2)
    low, high = clfold.reduce(matrix, ["min", "max"], 1, out=[None, out], dtype=["f8", None])
    assert high is out
    assert_array_equal([low, high], [[-2, 2], [5, 4]])


def test_an_operator_takes_several_inputs_and_parameters(matrix):
    above = clfold.Operator(
        "above",
        """
        typedef struct { double margin; } above_params;
        typedef long above_state;
        above_state above_identity(void) { return 0; }
        above_state above_map(value0_t x, value1_t y, long index, above_params params) {
          return x > y + params.margin;
        }
        above_state above_combine(above_state a, above_state b, above_params params) {
          return a + b;
        }
        result_t above_finish(above_state s, long count, above_params params) { return s; }
        """,
    )
    for margin, count in ((0, 3), (1.5, 2), (-np.inf, 6)):
        assert clfold.reduce((matrix, [2.0, 2, 2]), above, params={"margin": margin}) == count
    with pytest.raises(TypeError, match="tuple of 2 arrays"):
        clfold.reduce(matrix, above)
    with pytest.raises(ValueError, match="margin"):
        clfold.reduce((matrix, matrix), above)
    with pytest.raises(ValueError, match="broken_state"):
        clfold.Operator("broken", "")


def test_lists_of_any_integer_type_and_stride():
    x = np.arange(1.0, 5.0)
    codes = np.array([1, 9, 0, 9, 1, 9, 0, 9])[::2]
    for keys in (codes, codes.astype(np.int8)):
        assert_array_equal(clfold.reduce(x, "mean", keys=keys, bins=3), [3, 2, np.nan])
    assert_array_equal(clfold.reduce(x, "sum", segments=[0, 1, 3], indices=[3, 0, 0]), [4, 2])
    with pytest.raises(ValueError, match=r"keys\[2\] is -1"):
        clfold.reduce(x, "mean", keys=[0, 1, -1, 0], bins=3)


class Metres(np.ndarray):
    def __array_ufunc__(self, *arguments, **options):
        return NotImplemented


class Wrapper:
    def __array_function__(self, *arguments):
        return NotImplemented


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda x: clfold.sum(x, 2), AxisError, "axis 2 is out of bounds"),
        (lambda x: clfold.sum(x, (0, -2)), ValueError, "repeat axis 0"),
        (lambda x: clfold.sum(x, 0.0), TypeError, "integer"),
        (lambda x: clfold.max(x + 1j), ValueError, "no complex"),
        (lambda x: clfold.reduce(x, "histogram", bins=5), TypeError, "histogram_bins"),
        (lambda x: clfold.sum(x.astype("M8[s]")), TypeError, "datetime64"),
        (lambda x: clfold.sum(["a"]), TypeError, "no type"),
        (lambda x: clfold.sum(None), TypeError, "object"),
        (lambda x: clfold.sum(x, dtype="no such"), TypeError, "no such"),
        (lambda x: clfold.sum(x, dim=0), TypeError, "'dim' here; use axis"),
        (lambda x: clfold.reduce((x, x), "sum"), ValueError, "takes 1 input, but has 2"),
        (lambda x: clfold.reduce(x, "sum", keys=["a", "b"], bins=2), TypeError, "factorize"),
        (lambda x: clfold.sum(x, order="C"), ValueError, "reproducible"),
        (lambda x: clfold.sum(x, device="no such"), clfold.Error, "no device matches"),
        (lambda x: clfold.sum(np.ones((1,) * 13)), ValueError, "12"),
        (lambda x: clfold.sum(np.ma.masked_less(x, 0)), TypeError, "mask"),
        (lambda x: clfold.sum(x.view(Metres)), TypeError, "Metres"),
        (lambda x: clfold.sum(x, 0, out=np.ma.empty(3)), TypeError, "mask"),
        (lambda x: clfold.sum(x, 0, out=np.empty(2)), ValueError, r"shape \(2,\)"),
        (lambda x: clfold.sum(x, 0, out=[0, 0, 0]), TypeError, "out"),
        (lambda x: clfold.sum(x, 0, out=np.broadcast_to(0.0, 3)), ValueError, "read-only"),
        (lambda x: clfold.max(x[:0], 0), ValueError, "at least one element"),
        (lambda x: clfold.nanargmax(x * np.nan, 0), ValueError, "All-NaN"),
        (lambda x: clfold.var(x, ddof=1, correction=1), ValueError, "only one"),
        (lambda x: clfold.vecdot(x, x[0, :1]), ValueError, "3 and 1"),
        (lambda x: clfold.vector_norm(x, ord="fro"), ValueError, "a number"),
        (lambda x: clfold.reduce(x, "median of means"), ValueError, "argmax"),
        (lambda x: clfold.reduce(x, "min,max"), ValueError, "a list"),
        (lambda x: clfold.reduce(x, np.sum), TypeError, "Operator"),
        (lambda x: clfold.reduce(x, []), ValueError, "empty"),
        (lambda x: clfold.sum(x, device=0), ValueError, "'opencl:0'"),
        (lambda x: clfold.sum(Wrapper()), TypeError, "Wrapper"),
        (lambda x: clfold.nanargmax(x, 0, np.empty(3, "u8")), TypeError, "signed"),
        (lambda x: clfold.vector_norm(x, ord=None), TypeError, "ord must be"),
        (lambda x: clfold.reduce(x, "sum", bins=2), TypeError, "give keys"),
        (lambda x: clfold.reduce(x, "sum", keys=[0.0, 1.0], bins=2), TypeError, "integers"),
        (lambda x: clfold.reduce(x, "sum", keys=[0], bins=2), ValueError, "1 keys"),
        (lambda x: clfold.reduce(x, "sum", keys=0, bins=2), ValueError, "one axis"),
        (lambda x: clfold.reduce(x, "sum", (0, 1), segments=[0, 1]), ValueError, "one axis"),
        (lambda x: clfold.reduce(x, "sum", segments=[]), ValueError, "empty"),
    ],
)
def test_refusals(matrix, call, kind, words):
    with pytest.raises(kind, match=words):
        call(matrix)


def test_an_explanation_prints_and_escapes(matrix):
    explanation = clfold.explain(matrix.T, ["min", "argmax"], 0, skip_nan=True)
    assert "why" in str(explanation) and str(explanation) == repr(explanation)
    assert "skip_nan=true" in explanation.source
    page = explanation._repr_html_()
    assert "<details>" in page and "launch-&gt;" in page and "launch->" not in page
    assert json.loads(json.dumps(explanation.problem))["strides"] == [1, 3]
