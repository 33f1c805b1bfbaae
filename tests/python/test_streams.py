"""Calls on a GPU keep their place in a stream, wait for nothing, and can be captured."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import clfold

pytestmark = pytest.mark.skipif(
    "cuda:0" not in [device.id for device in clfold.devices()], reason="there is no GPU"
)

COUNT = 1 << 24  # so that a sum is split, and needs a workspace
HALF_A_SECOND = 1 << 30  # in cycles

SLOW_FILL = """
extern "C" __global__ void slow_fill(int *x, int count, long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}
  for (int i = threadIdx.x; i < count; i += blockDim.x) x[i] = 3;
}
"""


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def test_a_call_follows_pytorchs_pending_work_without_waiting(torch):
    x = torch.zeros(COUNT, dtype=torch.int32, device="cuda")
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        clfold.sum(x + 1), x.fill_(0)  # loading a kernel may wait
        torch.cuda.synchronize()
        torch.cuda._sleep(HALF_A_SECOND)
        total = clfold.sum(x.fill_(3))
        of_temporary = clfold.sum(x + 1)
        reused = x + 7
        assert not side.query()
        assert (total.item(), of_temporary.item(), reused[0].item()) == (3 * COUNT, 4 * COUNT, 10)


def test_a_call_follows_cupys_pending_work_without_waiting(cupy):
    slow_fill = cupy.RawKernel(SLOW_FILL, "slow_fill")
    with cupy.cuda.Stream(non_blocking=True) as side:
        x = cupy.zeros(COUNT, cupy.int32)
        assert clfold.sum(x[::-1]) == 0
        slow_fill((1,), (1024,), (x, np.int32(COUNT), np.int64(HALF_A_SECOND)))
        total = clfold.sum(x[::-1])
        assert not side.done
        assert total == 3 * COUNT


def test_a_call_follows_jaxs_pending_work():
    jax = pytest.importorskip("jax")
    slow = jax.jit(lambda x: jax.lax.fori_loop(0, 3001, lambda _, y: (y + 1) % 3, x))
    for _ in range(2):
        assert clfold.sum(slow(jax.numpy.zeros(COUNT, "int32"))) == COUNT


def test_memory_comes_from_the_librarys_allocator(torch):
    x = torch.ones(COUNT, device="cuda")

    def bytes_taken():
        before = torch.cuda.memory_allocated()
        assert clfold.sum(x) == COUNT
        return torch.cuda.memory_allocated() - before

    with ThreadPoolExecutor(1) as new_thread:
        first, second = (new_thread.submit(bytes_taken).result() for _ in range(2))
    assert first > 0 and second == 0


def test_threads_and_streams_share_no_workspace(torch):
    keys = torch.arange(1 << 20, device="cuda") % 5
    start = threading.Barrier(4)

    def work(number):
        stream = torch.cuda.Stream() if number % 2 else torch.cuda.default_stream()
        with torch.cuda.stream(stream):
            x = torch.full((COUNT,), number, device="cuda")
            start.wait()
            wrong = 0
            for _ in range(100):
                bins = clfold.reduce(x[: 1 << 20], "max", keys=keys, bins=5)
                segments = clfold.reduce(x, "sum", segments=keys[:2] * COUNT)
                wrong += (clfold.sum(x) != number * COUNT) | (bins != number).any()
                wrong += segments[0] != number * COUNT
            return int(wrong)

    torch.cuda.synchronize()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [0] * 4


@pytest.mark.parametrize("warm", [False, True])
def test_pytorchs_graph_replays_on_new_data(torch, warm):
    x = torch.zeros(COUNT + 1 + warm, dtype=torch.int16, device="cuda")[1:]
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        assert not warm or clfold.sum(x) == 0
    with torch.cuda.graph(graph, stream=stream):
        total = clfold.sum(x)
    for value in (2, 5):
        x.fill_(value)
        graph.replay()
        assert total == value * len(x)


def test_cupys_graph_replays_on_new_data(cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, total = cupy.zeros(COUNT, cupy.int32), cupy.zeros((), cupy.int64)
        stream.begin_capture()
        clfold.sum(x, out=total)
        graph = stream.end_capture()
        x.fill(4)
        graph.launch()
        assert total == 4 * COUNT


def test_a_gpu_array_with_only_dlpack(torch):
    class Other:
        def __init__(self, x):
            self.inner, self.__dlpack_device__ = x, x.__dlpack_device__

        def __dlpack__(self, **options):
            return self.inner.__dlpack__(**options)

    assert clfold.sum(Other(torch.ones(COUNT, device="cuda"))) == COUNT


@pytest.mark.parametrize("count", [1000, 9 << 24])
def test_a_host_array_goes_to_the_gpu_that_is_named(count):
    result = clfold.sum(np.ones(count), device="cuda:0")
    assert isinstance(result, np.float64) and result == count


def test_a_machine_with_only_cuda_needs_no_opencl(python, torch, tmp_path):
    (tmp_path / "none").mkdir()
    code = """
print(clfold.sum(np.ones(5), device="cuda:0"))
print(*(line for line in open("/proc/self/maps") if "libnvrtc" in line))
"""
    variables = {"OCL_ICD_VENDORS": str(tmp_path / "none"), "OCL_ICD_FILENAMES": ""}
    printed = python(code, CLFOLD_CACHE_MAX_SIZE="0", **variables)
    assert printed.startswith("5.0") and "/nvidia/" in printed
