// CUDA's pointers, streams, events and graphs. These run only with CLFOLD_DEVICE=cuda:N.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <future>
#include <thread>

#include "process.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::cuda_test {
namespace {

TEST_SUITE_BEGIN("cuda" * doctest::skip(!through_cuda()));

constexpr std::int64_t count = 1 << 22;
const ReductionDesc long_sum{.src = {Type::u8, {count}}};

void succeed(cudaError_t status) { REQUIRE(status == cudaSuccess); }

std::shared_ptr<CUstream_st> new_stream() {
  cudaStream_t stream = nullptr;
  succeed(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

/// A source of equal bytes, and a place for its sum.
struct Bytesum {
  void fill(cudaStream_t stream, int value) const {
    cudaMemsetAsync(src.owner.get(), value, count, stream);
  }
  [[nodiscard]] Real result(Stream stream) const {
    return decode(dst.read(stream), destination(long_sum))[0];
  }

  checking::DeviceBuffer src = checking::upload(native(), Bytes(count, std::byte{1}));
  checking::GuardedDestination dst{native(), destination(long_sum)};
};

class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& calls) : stream_(stream) {
    cudaGraph_t graph = nullptr;
    succeed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    calls();
    succeed(cudaStreamEndCapture(stream, &graph));
    succeed(cudaGraphGetNodes(graph, nullptr, &nodes));
    cudaGraphExec_t ready = nullptr;
    succeed(cudaGraphInstantiate(&ready, graph, 0));
    ready_.reset(ready, cudaGraphExecDestroy);
    succeed(cudaGraphDestroy(graph));
  }

  void replay() const { succeed(cudaGraphLaunch(ready_.get(), stream_)); }

  std::size_t nodes = 0;

 private:
  cudaStream_t stream_;
  std::shared_ptr<CUgraphExec_st> ready_;
};

TEST_CASE("device, managed and pinned memory all serve, on the default stream too") {
  std::array<void*, 3> pointers{};
  succeed(cudaMalloc(pointers.data(), count + 8));
  succeed(cudaMallocManaged(&pointers[1], count + 8));
  succeed(cudaMallocHost(&pointers[2], count + 8));
  const Reduction sum = native().create(long_sum);
  for (void* pointer : pointers) {
    succeed(cudaMemset(pointer, 2, count + 8));
    CHECK(sum.read<std::uint64_t>(nullptr, Memory::pointer(pointer)) == 2 * count);
    const Memory odd = Memory::pointer(static_cast<std::byte*>(pointer) + 7, count);
    CHECK(sum.read<std::uint64_t>(cudaStreamPerThread, odd) == 2 * count);
  }
  succeed(cudaFree(pointers[0]));
  succeed(cudaFree(pointers[1]));
  succeed(cudaFreeHost(pointers[2]));
}

TEST_CASE_FIXTURE(Bytesum, "memory and handles that cannot serve are refused before any launch") {
  const Reduction sum = native().create(long_sum);
  const auto refused = [&](std::string_view text, Memory from) {
    check_refused(text, [&] { sum.enqueue(native().own_stream(), from, dst.memory()); });
  };
  const Bytes host(count);
  refused("is not device, managed or pinned memory", Memory::pointer(host.data()));
  refused("from its pointer on", src.from(1 << 20));
  refused("has 5 bytes from its pointer on", Memory::pointer(src.memory.address(), 5));
  const Engine opencl({.device = "cpu"});
  const checking::DeviceBuffer buffer = checking::upload(opencl, host);
  refused("is OpenCL's", buffer.memory);
  check_refused("pass a cudaStream_t",
                [&] { sum.enqueue(opencl.queue(), src.memory, dst.memory()); });
  check_refused("no OpenCL queue", [] { static_cast<void>(native().queue()); });
  native().wait(nullptr);
  check_refused("is CUDA's", [&] { opencl.wait(native().own_stream()); });
  CHECK(dst.read(native().own_stream()) == Bytes(8, checking::poison));
}

TEST_CASE_FIXTURE(Bytesum, "another GPU has an engine of its own, and its memory is refused" *
                               doctest::skip(!through_cuda() || cuda_devices().size() < 2)) {
  const Engine other({.device = "cuda:1"});
  check_random(other, long_sum);
  check_refused("on another GPU",
                [&] { other.create(long_sum).enqueue(nullptr, src.memory, dst.memory()); });
}

TEST_CASE("a thread's current context stays as it was") {
  const auto get_current =
      reinterpret_cast<int (*)(void**)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent"));
  const auto use_clfold = [&] {
    const Engine engine = beside_native();
    const std::string wrong = checking::verify(engine, engine.create(long_sum), 1);
    void* current = &current;
    get_current(&current);
    return wrong.empty() && current == nullptr;
  };
  CHECK(std::async(std::launch::async, use_clfold).get());
}

TEST_CASE_FIXTURE(Bytesum, "a call waits for a side stream's event, and records the caller's") {
  const Reduction sum = native().create(long_sum);
  const auto side = new_stream();
  const auto own = new_stream();
  std::array<cudaEvent_t, 2> events{};
  for (cudaEvent_t& event : events) succeed(cudaEventCreate(&event));
  sum.enqueue(own.get(), src.memory, dst.memory());
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
  succeed(cudaLaunchHostFunc(side.get(), pause, nullptr));
  fill(side.get(), 5);
  succeed(cudaEventRecord(events[0], side.get()));
  sum.enqueue(own.get(), {.inputs = {src.memory},
                          .outputs = {dst.memory()},
                          .cuda_wait_for = {events[0]},
                          .cuda_done = events[1]});
  succeed(cudaEventSynchronize(events[1]));
  CHECK(result(native().own_stream()) == 5 * count);
  for (cudaEvent_t event : events) succeed(cudaEventDestroy(event));
}

TEST_CASE("calls share no workspace, on streams that are destroyed while they run") {
  const Reduction sum = native().create(long_sum);
  REQUIRE(sum.workspace_bytes() > 0);
  const std::array<Bytesum, 8> all;
  std::vector<std::future<void>> threads;
  threads.reserve(all.size());
  for (const Bytesum& each : all) {
    threads.push_back(std::async(std::launch::async, [&] {
      for (int turn = 0; turn < 3; ++turn) {
        cudaStream_t stream = nullptr;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        for (int call = 0; call < 200; ++call)
          sum.enqueue(stream, each.src.memory, each.dst.memory());
        cudaStreamDestroy(stream);
      }
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  succeed(cudaDeviceSynchronize());
  for (const Bytesum& each : all) CHECK(each.result(native().own_stream()) == count);
}

TEST_CASE_FIXTURE(Bytesum,
                  "a graph replays on new data, with any workspace, and outlives the engine") {
  const auto stream = new_stream();
  const checking::DeviceBuffer dirt = checking::upload(native(), Bytes(4096, std::byte{7}));
  for (int kind = 0; kind < 4; ++kind) {
    std::optional<Graph> graph;
    {
      const Engine engine = beside_native();
      const Reduction sum = engine.create(long_sum);
      Arguments arguments{.inputs = {src.memory}, .outputs = {dst.memory()}};
      if (kind == 1) arguments.workspace = dirt.memory;
      if (kind == 2) arguments.workspace = engine.workspace(sum.workspace_bytes());
      if (kind == 3) arguments.workspace = engine.workspace_in(dirt.memory, 4096);
      graph.emplace(stream.get(), [&] { sum.enqueue(stream.get(), arguments); });
    }
    CHECK(graph->nodes == (kind == 0 || kind == 3 ? 1 : 2));
    for (const int value : {3, 200}) {
      fill(stream.get(), value + kind);
      graph->replay();
      CHECK(result(stream.get()) == (value + kind) * count);
    }
  }
}

TEST_CASE_FIXTURE(Bytesum, "a graph of segments may dirty a Workspace between other calls") {
  const auto stream = new_stream();
  const Reduction sum = native().create(long_sum);
  const RaggedCase ragged = with_segments(long_sum, {0, count});
  const Reduction segments = native().create(ragged.desc);
  const checking::DeviceBuffer offsets = checking::upload(native(), ragged.inputs({{}})[1]);
  const Workspace shared = native().workspace(sum.workspace_bytes() + segments.workspace_bytes());
  const Graph graph(stream.get(), [&] {
    segments.enqueue(
        stream.get(),
        {.inputs = {src.memory, offsets.memory}, .outputs = {dst.memory()}, .workspace = shared});
  });
  for (const int value : {3, 4}) {
    graph.replay();
    fill(stream.get(), value);
    sum.enqueue(stream.get(),
                {.inputs = {src.memory}, .outputs = {dst.memory()}, .workspace = shared});
    CHECK(result(stream.get()) == value * count);
  }
}

TEST_CASE_FIXTURE(
    Bytesum, "a capture survives a first misaligned call, the graph's own memory, and refusals") {
  const auto stream = new_stream();
  const Reduction sum = native().create({.src = {Type::u8, {count - 3}}});
  Partial partial = native().partial(long_sum);
  const Graph graph(stream.get(), [&] {
    void* own = nullptr;
    succeed(cudaMallocAsync(&own, count, stream.get()));
    succeed(cudaMemsetAsync(own, 2, count, stream.get()));
    sum.enqueue(stream.get(), Memory::pointer(static_cast<std::byte*>(own) + 3), dst.memory());
    succeed(cudaFreeAsync(own, stream.get()));
    check_refused("cannot be captured",
                  [&] { static_cast<void>(sum.read<std::uint64_t>(stream.get(), src.memory)); });
    check_refused("cannot be captured", [&] {
      partial.add(stream.get(), {.inputs = {long_sum.src}}, {.inputs = {src.memory}});
    });
  });
  graph.replay();
  CHECK(result(stream.get()) == 2 * (count - 3));
}

TEST_CASE("each construct of a user's operator gives what it gives through OpenCL") {
  const ReductionDesc desc{.alg = Operator::from_file("tests/cuda/constructs.cl"),
                           .src = {Type::s32, {1}},
                           .dst = {Type::f64}};
  const std::array reductions{native().create(desc), Engine({.device = "cpu"}).create(desc)};
  for (int which = 0; which < 20; ++which) {
    for (const int n : {1, 3, 34}) {
      std::array<std::array<double, 1>, 2> results{};
      for (std::size_t i = 0; i < 2; ++i)
        reductions.at(i).run({std::array{n}}, {results.at(i)}, {{"which", which}});
      INFO("construct ", which, " of ", n);
      CHECK(results[0][0] == doctest::Approx(results[1][0]).epsilon(which == 9 ? 1e-6 : 1e-15));
    }
  }
}

TEST_CASE("a kernel comes back from the disk cache, with no NVRTC") {
  const Scratch scratch;
  const Words cache{"CLFOLD_CACHE_DIR=" + scratch.path().string(), "CLFOLD_CACHE_MAX_SIZE"};
  const Words verify{"verify", "--alg", "max", "--shape", "999"};
  CHECK(clfold(verify, cache).status == 0);
  CHECK(clfold(verify, cache + Words{"CLFOLD_NVRTC=absent"}).status == 0);
  CHECK(clfold(verify, {"CLFOLD_NVRTC=absent"}).status == 1);
}

TEST_CASE("a program of the user's builds into a module") {
  const Program program = native().build(ProgramDesc::from_file("tests/header/kernels.cl"));
  CHECK(program.get() == nullptr);
  using GetFunction = int (*)(void**, CUmod_st*, const char*);
  void* function = nullptr;
  succeed(cudaFree(nullptr));  // makes the primary context current
  REQUIRE(
      reinterpret_cast<GetFunction>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuModuleGetFunction"))(
          &function, program.cuda_module(), "sum_and_max") == 0);
  const checking::DeviceBuffer x = checking::upload(native(), encode(ramp(10, 1), Type::s32));
  const checking::GuardedDestination totals(native(), {Type::s64, {2}});
  totals.fill(checking::upload(native(), Bytes(16)));
  native().wait(native().own_stream());
  const auto* sum = static_cast<const std::int64_t*>(totals.memory().address());
  const std::int64_t* max = sum + 1;
  const void* values = x.memory.address();
  unsigned n = 10;
  std::array<void*, 4> arguments{&values, &n, &sum, &max};
  succeed(cudaLaunchKernel(function, {1}, {33}, arguments.data(), 0, nullptr));
  CHECK(decode(totals.read(static_cast<cudaStream_t>(nullptr)), {Type::s64, {2}}) ==
        Values{55, 10});
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::cuda_test
