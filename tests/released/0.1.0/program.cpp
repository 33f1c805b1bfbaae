// A program against the C++ API of release 0.1.0. It runs in its own folder.
#include <array>
#include <clfold/clfold.hpp>
#include <cmath>
#include <iostream>
#include <numeric>
#include <source_location>
#include <sstream>

namespace {

using namespace clfold;  // NOLINT(google-build-using-namespace)

int failures = 0;

void expect(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::cerr << "line " << where.line() << " does not hold\n";
  ++failures;
}

// Aggregates can be filled by position, so their fields keep their order.
const ReductionDesc rows{Alg::sum,
                         {Type::f32, {2, 32}, {32, 1}, 0, ""},
                         {1},
                         false,
                         {Type::f32, {1}, 0, "", std::nullopt, {}},
                         2,
                         0,
                         0,
                         false,
                         Order::any,
                         {},
                         {},
                         {},
                         std::nullopt,
                         std::nullopt,
                         std::nullopt};

std::vector<float> ramp() {
  std::vector<float> values(64);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

cl_mem buffer(const Engine& engine, std::vector<float> values) {
  return clCreateBuffer(engine.context(), CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float),
                        values.data(), nullptr);
}

std::vector<float> contents(const Engine& engine, cl_mem memory, std::size_t count) {
  std::vector<float> values(count);
  clEnqueueReadBuffer(engine.queue(), memory, CL_TRUE, 0, count * sizeof(float), values.data(), 0,
                      nullptr, nullptr);
  return values;
}

void names_and_descriptors() {
  expect(max_rank >= 12 && max_inputs >= 4 && max_outputs >= 8 && max_post_ops >= 32);
  expect(parse_alg("prod") == Alg::mul && to_string(Alg::norm_lp_max) == "norm_lp_max");
  expect(parse_type("float16") == Type::f16 && to_string(Type::boolean) == "bool");
  expect(parse_order("reproducible") == Order::reproducible && to_string(Order::any) == "any");
  expect(to_string(PostAlg::hardswish) == "hardswish" && size_of(Type::bf16) == 2);
  expect(to_string(LogLevel::warning) == "warning" && !version().empty());
  expect(!Axes::all().list() && Axes::none().list()->empty());
  expect(destination(rows).shape == std::vector<std::int64_t>{2});
  expect(buffer_bytes(call_inputs(rows).at(0)) == 256 && rows.input(0).offset == 0);
  expect(rows.input_count() == 1 && rows.output_count() == 1 && rows.output(0).alg == Alg::sum);
  const auto [axis, step, extent, stride] =
      layout_axes({.shape = {1, 20}, .layout = "aB16b"}).at(1);
  expect(axis == 1 && step == 16 && extent == 2 && stride == 16);

  const Operator box = Operator::from_file("range.cl");
  expect(box == Operator(box.name(), box.source()) && !box.built_in() && box.input_count() == 1);
  ReductionDesc ragged{.alg = box, .src = {Type::f32, {9}}, .params = {{"margin", 0.5}}};
  ragged.segments = SegmentsDesc{3, Type::s64};
  ragged.indices = IndicesDesc{5, Type::u32};
  expect(call_inputs(ragged).size() == 3);
  const PostOp bias{PostAlg::add, std::nullopt, std::nullopt, TensorDesc{Type::f32, {4}}};
  expect(call_inputs({.src = {Type::f32, {9}},
                      .dst = {.post_ops = {bias}},
                      .more_outputs = {Output{Alg::max, {}}},
                      .keys = KeysDesc{4, Type::s32}})
             .size() == 3);
  try {
    destination({.src = {Type::f32, {4}}, .axes = {3}});
    expect(false);
  } catch (const Error& error) {
    expect(error.code() == ErrorCode::invalid_argument);
  }
}

void plans() {
  const Target target = parse_target("nvidia:sm_90");
  expect(target.back_end == BackEnd::nvidia && target.architecture == 90 && target != Target());
  expect(to_string(target.back_end) == "nvidia" && !target.cpu && target.subgroup_size == 32);
  Pins pins{Schedule::rows, 32, 128, 32, 4, 2, 1, 32, GlobalAcc::none, 16};
  pins.set("vect_size", "2");
  expect(pins.fields().size() == 10);
  const Plan planned = plan(rows, target, pins);
  const Phase& phase = planned.phases.at(0);
  const KernelConfig& key = phase.config;
  expect(planned.workspace_bytes == 0 && phase.groups >= 1 && phase.splits == 1);
  expect(phase.block_outputs >= 1 && phase.stacked_rows == 1 && !phase.reasons.empty());
  expect(phase.nest.kept.at(0).extent == 2 && phase.nest.reduced.at(0).src_stride == 1);
  expect(phase.nest.count == 32 && phase.nest.src_offset() == 0 && phase.nest.lead == 0);
  const std::array<std::int64_t, max_inputs> strides = phase.nest.kept[0].input_strides;
  expect(strides[0] == 32 && phase.nest.kept[0].dst_strides[0] == 1);
  expect(key.vect_size == 2 && key.secondary_alg == SecondaryAlg::sum && key.power == Power::none);
  expect(key.outputs.at(0) == KeyOutput{Alg::sum, Type::f32, Type::f32, std::vector<KeyPostOp>()});
  expect(key.load == Load::aligned && key.emit == Emit::results && key.grouping == Grouping::axes);
  expect(to_string(key.schedule) == "rows" && to_string(key.global_acc) == "none");
  expect(fields(key).at(0).name == "alg" && std::hash<KernelConfig>()(key) != 0);
  expect(generate(key, target) == generate(planned, target));
  std::ostringstream text;
  text << key << planned;
  expect(text.str().starts_with("alg=sum"));
}

void calls(const Engine& engine) {
  const std::vector<float> values = ramp();
  const std::vector<float> sums{496, 1520};
  const Reduction reduction = engine.create(rows);
  expect(reduction.desc().alg == Alg::sum && reduction.dst().type == Type::f32);
  expect(reduction.source() == generate(reduction.plan(), engine.target()));
  expect(engine.plan(rows).workspace_bytes == reduction.workspace_bytes());
  std::vector<float> results(2);
  reduction.run(values, results);
  expect(results == sums);
  reduction.run({values}, {results}, Params());
  engine.stream(rows, {values}, {results}, StreamOptions{0, [](std::size_t, std::size_t) {}});
  expect(results == sums && HostInput(values).bytes().size() == 256);

  cl_mem src = buffer(engine, values);
  cl_mem dst = buffer(engine, {0, 0, 0, 0});
  reduction.enqueue(engine.queue(), src, Memory(dst, 8));
  cl_event done = nullptr;
  const Workspace workspace = engine.workspace(1024);
  reduction.enqueue(engine.queue(),
                    Arguments{{src}, {dst}, {}, &done, {}, std::nullopt, workspace});
  expect(clWaitForEvents(1, &done) == CL_SUCCESS && workspace.bytes() >= 1024);
  expect(contents(engine, dst, 4) == std::vector<float>{496, 1520, 496, 1520});
  expect(Memory{nullptr}.buffer() == nullptr && !Status().fault());
  expect(engine.create({.src = {Type::f32, {64}}}).read<float>(engine.queue(), src) == 2016);

  Partial partial = engine.partial(rows);
  const Piece piece{{0, 0}, {rows.src}};
  partial.add(piece, {values});
  Partial other = engine.partial(rows, Pins());
  other.add(engine.queue(), piece, {.inputs = {src}});
  partial.merge(other);
  const std::vector<std::byte> saved = partial.save();
  other.clear();
  other.merge({saved});
  other.finish({results});
  other.finish(engine.queue(), {.outputs = {dst}});
  expect(results == std::vector<float>{992, 3040} && contents(engine, dst, 2) == results);
  expect(other.signature() == partial.signature());
  clReleaseEvent(done);
  clReleaseMemObject(src);
  clReleaseMemObject(dst);
}

void own_kernels(const Engine& engine) {
  ProgramDesc desc = ProgramDesc::from_file("kernels.cl");
  desc.defines = {{"SIZE", "64"}};
  desc.header = HeaderOptions{
      {{Alg::stddev, Type::f32, std::nullopt}, {Alg::argmax}, {Alg::mul}, {Alg::logsumexp}}, false};
  expect(!header(engine.target(), desc.header).empty() && !generate(desc, engine.target()).empty());
  const Program program = engine.build(desc);
  expect(program.subgroup_size() >= 1);
  cl_mem x = buffer(engine, ramp());
  cl_mem out = buffer(engine, std::vector<float>(14));
  for (const char* name : {"standard", "further"}) {
    cl_kernel kernel = clCreateKernel(program.get(), name, nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &x);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    const std::size_t size = 64;
    clEnqueueNDRangeKernel(engine.queue(), kernel, 1, nullptr, &size, &size, 0, nullptr, nullptr);
    clReleaseKernel(kernel);
  }
  const std::array<float, 14> expected{2016, 2016, 0, 63, 32, 2016, 64, 3, 9, 4, 63, 35, 15, 4};
  const std::vector<float> results = contents(engine, out, expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    expect(std::abs(results[i] - expected.at(i)) <= 1e-5F * expected.at(i));
  clReleaseMemObject(x);
  clReleaseMemObject(out);
}

void files(const Engine& engine) {
  const std::vector<Problem> problems{Problem{"rows", rows, {}, std::nullopt, {}, false}};
  expect(parse_problems(to_json(problems[0]), ProblemKeys{{"alg", "max"}})[0].desc.alg == Alg::max);
  expect(read_problems("problems.json").at(0).desc.src.shape.at(0) == any_extent);
  const TuningEntry entry{engine.device().name, engine.target().name, problems[0], 1, 2, 3, 0};
  Tuning tuning = Tuning::from_json(Tuning{{entry}}.to_json());
  tuning.merge(Tuning::from_file("tuning.json"));
  expect(tuning.entries.size() == 2 && tuning.entries[0].untuned_microseconds == 2);
  const Bundle built = precompile(problems, PrecompileOptions{{"local"}, "", 1, {}, {}, tuning});
  const Bundle bundle(built.bytes());
  expect(bundle.release() == version() && bundle.targets().size() == 1);
  expect(bundle.problems().at(0).name == "rows" && bundle.tuning().entries.size() == 1);
  const BundleKernel& kernel = bundle.kernels().at(0);
  expect(!kernel.source.empty() && kernel.binaries.at(0).format == "driver");
  const Engine offline(engine.context(), engine.device().id, {.bundles = {bundle}, .jit = false});
  offline.preload();
  expect(offline.stats().bundle_hits > 0 && offline.stats().compiled == 0);
  const CacheFolder cache(CacheOptions{"no such folder", 1000});
  expect(cache.entries().empty() && cache.max_bytes() == 1000);
  expect(cache.tuning_file().parent_path() == cache.path());

  // These take long or write files, so only their types are held.
  [[maybe_unused]] const auto unrun = [&](CacheFolder& folder) -> std::size_t {
    tune(engine, problems, TuneOptions{1, {}, tuning}).save("tuning");
    Bundle(std::filesystem::path("bundle")).save("bundle");
    return assembly(KernelConfig(), Target()).size() + folder.prune() + folder.clear();
  };
}

}  // namespace

int main() {
  const std::vector<DeviceInfo> all = devices();
  expect(!all.empty() && all[0].max_buffer_bytes <= all[0].memory_bytes && !all[0].kind.empty());
  const Engine engine(EngineOptions{
      "", "", 256, CacheOptions{{}, 0}, {}, LogLevel::warning, log_to_stderr, {}, true, Tuning()});
  names_and_descriptors();
  plans();
  calls(engine);
  own_kernels(engine);
  files(engine);
  return failures;
}
