"""PyTorch's gradients, types and compiler."""

import pytest

import clfold

torch = pytest.importorskip("torch")

no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
on_both = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=no_gpu)])


@on_both
def test_types(device):
    total = clfold.sum(torch.ones(1024, dtype=torch.bfloat16, device=device))
    assert (total.item(), total.dtype) == (1024, torch.bfloat16)
    total = clfold.sum(torch.full((4,), 200, dtype=torch.uint8, device=device))
    assert (total.item(), total.dtype) == (800, torch.int64)
    assert clfold.sum(torch.ones(4, device=device), dtype=torch.float64).dtype == torch.float64


def test_no_meaning_is_dropped():
    x = torch.ones(4, requires_grad=True)
    with pytest.raises(TypeError, match="gradient"):
        clfold.sum(x)
    with torch.no_grad():
        assert clfold.sum(torch.nn.Parameter(x)) == 4
    with torch.autograd.forward_ad.dual_level(), pytest.raises(TypeError, match="tangent"):
        clfold.sum(torch.autograd.forward_ad.make_dual(x.detach(), x.detach()))
    for other, words in ((x.detach().to_sparse(), "sparse"), (x.detach().to("meta"), "meta")):
        with pytest.raises(TypeError, match=words):
            clfold.sum(other)
    assert clfold.sum(torch.tensor([1j, 2j]).conj().imag) == -3


def test_autograd_notices_that_out_changed():
    weight, saved = torch.ones((), requires_grad=True), torch.ones(())
    product = weight * saved
    clfold.sum(torch.ones(4), out=saved)
    with pytest.raises(RuntimeError, match="modified"):
        product.backward()


def several_calls(x, keys):
    low, high = clfold.reduce(x, ["min", "max"], axis=0)
    spread = clfold.nanstd(x + 1, axis=-1, ddof=1, keepdims=True, dtype=torch.float32)
    norm = clfold.vector_norm(x, ord=float("inf")) + clfold.vecdot(x, x[0]).sum()
    groups = clfold.reduce(x, "sum", keys=keys, bins=2)
    return (high - low) * spread + norm + groups[1], clfold.argmax(x, 1)


@on_both
@pytest.mark.parametrize("dynamic", [False, True])
def test_compiling_has_no_graph_break(device, dynamic):
    torch.compiler.reset()
    backend = "inductor" if device == "cuda" else "aot_eager"
    compiled = torch.compile(several_calls, fullgraph=True, dynamic=dynamic, backend=backend)
    for rows in (5, 9):
        x = torch.arange(rows * 7.0, device=device).reshape(rows, 7) % 11
        keys = torch.arange(rows, device=device) % 2
        torch.testing.assert_close(compiled(x, keys), several_calls(x, keys))


def test_compiled_calls_agree_on_parameters_lists_and_out():
    def calls(x, ddof, order):
        total = clfold.sum(x.half() * 8000, out=torch.empty(()))
        norm = clfold.vector_norm(x, ord=order)
        return total, norm, clfold.var(x, ddof=ddof), clfold.vecdot(x, [0.1, 2.0, 3.0, 4.0])

    compiled = torch.compile(calls, fullgraph=True, dynamic=True, backend="aot_eager")
    for arguments in ((2, 2.5), (3, 3.5), (0.0, float("inf"))):
        x = torch.arange(1.0, 5.0)
        torch.testing.assert_close(compiled(x, *arguments), calls(x, *arguments))


def test_make_fx_records_the_call():
    from torch.fx.experimental.proxy_tensor import make_fx

    assert make_fx(lambda x: clfold.sum(x))(torch.ones(4))(torch.full((4,), 2.0)) == 8


def test_the_first_call_of_a_process_may_be_compiled(python):
    code = """
import torch
print(torch.compile(lambda x: clfold.sum(x) + 1, fullgraph=True, backend="eager")(torch.ones(4)))
"""
    assert python(code).strip() == "tensor(5.)"


@no_gpu
def test_the_compilers_own_graphs():
    compiled = torch.compile(lambda x: clfold.sum(x + 1), fullgraph=True, mode="reduce-overhead")
    for value in range(4):
        assert compiled(torch.full((1 << 22,), value, device="cuda")) == (value + 1) << 22


@on_both
def test_a_list_is_looked_at_again_when_it_changes(device):
    tensors = [torch.ones(4, device=device), torch.full((2, 3), 2.0, device=device)]
    for _ in range(2):
        assert clfold.reduce_many(tensors, "sum").tolist() == [4, 12]
    tensors[0] = torch.full((4,), 3.0, device=device)
    assert clfold.reduce_many(tensors, "sum").tolist() == [12, 12]
    tensors[1].resize_(1, 3)
    assert clfold.reduce_many(tensors, "sum").tolist() == [12, 6]
    assert clfold.reduce_many(tensors[:1] * 2, "sum").tolist() == [12, 12]
    tensors[0].requires_grad_()
    with torch.no_grad():
        assert clfold.reduce_many(tensors, "sum").tolist() == [12, 6]
    with pytest.raises(TypeError, match="gradient"):
        clfold.reduce_many(tensors, "sum")


@on_both
def test_compiled_keys_divide_any_axis(device):
    def by_column(x, keys):
        return clfold.reduce(x, "sum", 1, keys=keys, bins=2, missing_key=-1)

    x, keys = torch.ones(2, 4, device=device), torch.tensor([1, -1, 1, 0], device=device).char()
    compiled = torch.compile(by_column, backend="aot_eager", fullgraph=True)
    assert compiled(x, keys).tolist() == [[1, 2], [1, 2]]
