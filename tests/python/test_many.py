"""Many arrays in one call, and keys and pieces as they come."""

import pickle

import numpy as np
import pytest

import clfold

rng = np.random.default_rng(24)


def test_each_view_has_its_result_and_all_have_one():
    boxes = [rng.normal(size=(n + 4, 9, n + 2))[2:-2, ::-2, 1:-1] for n in (0, 1, 7, 40)]
    np.testing.assert_allclose(clfold.reduce_many(boxes, "sum"), [box.sum() for box in boxes])
    low, place = clfold.reduce_many(iter(boxes), ["min", "argmin"], each=False)
    cells = np.concatenate([box.ravel() for box in boxes])
    assert (low, place) == (cells.min(), cells.argmin())
    assert isinstance(low, np.float64)


def test_items_have_their_own_inputs_masks_and_params():
    pairs = [(rng.normal(size=n), rng.normal(size=n)) for n in (5, 300)]
    masks = [x > 0 for x, _ in pairs]
    steps = [{"dx": 1}, {"dx": 0.25}]
    got = clfold.reduce_many(pairs, "sum", map="x0 * x1 * dx", params=steps, where=masks)
    wanted = [(x * y)[x > 0].sum() * own["dx"] for (x, y), own in zip(pairs, steps, strict=True)]
    np.testing.assert_allclose(got, wanted)
    assert clfold.reduce_many([[3.0, -4.0]] * 2, "norm", params=[{"p": 1}] * 2).tolist() == [7, 7]


def test_a_bad_list_is_refused():
    x = np.ones(3)
    with pytest.raises(TypeError, match="array 1 has the dtype float32"):
        clfold.reduce_many([x, x.astype("f4")], "sum")
    with pytest.raises(TypeError, match="item 1 has None"):
        clfold.reduce_many([x, None], "sum")
    with pytest.raises(ValueError, match="empty"):
        clfold.reduce_many([], "sum")
    with pytest.raises(ValueError, match="median cannot take many"):
        clfold.reduce_many([x], "median")
    with pytest.raises(ValueError, match="params has 1 values, where 2"):
        clfold.reduce_many([x, x], "sum", params=[{}])


def test_category_codes_need_no_conversion():
    x = rng.normal(size=(3, 500))
    codes = rng.integers(-1, 4, 500).astype(np.int8)
    wanted = np.stack([x[:, codes == code].mean(axis=1) for code in range(4)], axis=1)
    np.testing.assert_allclose(clfold.reduce(x, "mean", 1, keys=codes, missing_key=-1), wanted)
    assert clfold.explain(x, "mean", 1, keys=codes).problem["keys_type"] == "s8"
    assert clfold.reduce([1, 2, 4], "sum", keys=[True, False, True]).tolist() == [2, 5]
    assert clfold.reduce([1, 2], "sum", keys=[-1, -1], missing_key=-1).tolist() == [0]
    with pytest.raises(ValueError, match=r"keys\[1\] is -1"):
        clfold.reduce([1, 2], "sum", keys=[0, -1])


def test_each_index_has_a_weight():
    table = np.array([[1.0, 2.0], [10.0, 20.0]])
    bags = {"segments": [0, 2, 3], "indices": [1, 1, 0], "weighted": True}
    assert clfold.reduce((table, [2, 3, 0.5]), "dot", **bags).tolist() == [[50, 100], [0.5, 1]]


def test_a_partial_needs_no_total_and_takes_keys():
    x = rng.normal(size=(90, 2))
    codes = rng.integers(-1, 3, 90).astype(np.int8)
    groups = clfold.Partial("max", (None, 2), x.dtype, bins=3, keys_dtype="int8", missing_key=-1)
    places = clfold.Partial("argmax", (None, 2), x.dtype, axis=0)
    for start in (60, 0, 30):
        groups.add(x[start : start + 30], keys=codes[start : start + 30].tolist())
        places.add(x[start : start + 30], origin=start)
    wanted = [x[codes == code].max(axis=0) for code in range(3)]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(groups)).result(), wanted)
    np.testing.assert_array_equal(places.result(), x.argmax(axis=0))
    with pytest.raises(ValueError, match="give the origin"):
        places.add(x)
    with pytest.raises(TypeError, match="keys_dtype is int8"):
        groups.add(x, keys=codes.astype(int) + 256)
    with pytest.raises(ValueError, match="there are 2 keys, but the source has 90 rows"):
        groups.add(x, keys=codes[:2])
