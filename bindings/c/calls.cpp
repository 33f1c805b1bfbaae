// The C API's engines, reductions and partial results.
#include "boundary.hpp"
#include "transformed.hpp"

struct clfold_engine {
  clfold::Engine engine;
};

struct clfold_reduction {
  clfold::Reduction reduction;
  clfold::Dialect dialect;
};

struct clfold_many {
  clfold::ManyReduction many;
  clfold::Dialect dialect;
};

struct clfold_partial {
  clfold::Partial partial;
  clfold::Dialect dialect;
};

namespace clfold::c {
namespace {

Stream stream_of(void* handle, Dialect dialect) {
  if (dialect == Dialect::cuda) return static_cast<CUstream_st*>(handle);
  if (handle == nullptr) refuse("the stream is NULL; pass one, such as clfold_engine_own_stream's");
  return static_cast<cl_command_queue>(handle);
}

void check_reserved(const clfold_memory& memory) {
  if (memory.reserved != 0) refuse("a clfold_memory's reserved field must be zero");
}

Memory on_device(const clfold_memory& memory) {
  check_reserved(memory);
  if (memory.pointer == nullptr) return {static_cast<cl_mem>(memory.buffer), memory.byte_offset};
  if (memory.buffer != nullptr || memory.byte_offset != 0)
    refuse("a clfold_memory with a pointer takes neither a buffer nor a byte_offset");
  return Memory::pointer(memory.pointer, memory.bytes > 0 ? memory.bytes : SIZE_MAX);
}

std::span<std::byte> on_host(const clfold_memory& memory) {
  check_reserved(memory);
  if (memory.buffer != nullptr || memory.byte_offset != 0)
    refuse("host memory has only a pointer and its bytes; to pass a buffer, enqueue the call");
  if (memory.bytes > 0) required(memory.pointer, "a pointer to host memory");
  return {static_cast<std::byte*>(const_cast<void*>(memory.pointer)), memory.bytes};
}

Params params_of(const clfold_param* params, std::size_t count) {
  Params all;
  for (const clfold_param& param : array_of(params, count, "params"))
    all[required(param.name, "a parameter's name")] = param.value;
  return all;
}

ManyTensor tensor_of(const clfold_many_tensor* given) {
  const clfold_many_tensor tensor =
      copy_of(required(given, "one of the tensors"), "clfold_many_tensor");
  return {transformed(array_of(tensor.inputs, tensor.input_count, "inputs"), source_of),
          params_of(tensor.params, tensor.param_count)};
}

struct CallOf : clfold_call {
  explicit CallOf(const clfold_call* given)
      : clfold_call(copy_of(required(given, "call"), "clfold_call")) {}

  [[nodiscard]] Params parameters() const { return params_of(params, param_count); }

  [[nodiscard]] std::vector<HostInput> host_inputs() const {
    if (stream != nullptr || wait_count > 0 || done != nullptr || workspace != nullptr ||
        list_status != nullptr)
      refuse("a call on host memory takes no stream, event, workspace or list_status; enqueue it");
    return transformed(array_of(inputs, input_count, "inputs"),
                       [](const auto& each) { return HostInput(on_host(each)); });
  }

  [[nodiscard]] std::vector<HostOutput> host_outputs() const {
    return transformed(array_of(outputs, output_count, "outputs"),
                       [](const auto& each) { return HostOutput(on_host(each)); });
  }

  [[nodiscard]] Arguments arguments(Dialect dialect) const {
    Arguments all{.inputs = transformed(array_of(inputs, input_count, "inputs"), on_device),
                  .outputs = transformed(array_of(outputs, output_count, "outputs"), on_device),
                  .params = parameters()};
    if (workspace != nullptr) all.workspace = on_device(*workspace);
    if (list_status != nullptr) all.status = on_device(*list_status);
    const bool cuda = dialect == Dialect::cuda;
    for (void* event : array_of(wait_for, wait_count, "wait_for")) {
      cuda ? all.cuda_wait_for.push_back(static_cast<CUevent_st*>(event))
           : all.wait_for.push_back(static_cast<cl_event>(event));
    }
    if (done != nullptr && cuda)
      all.cuda_done = static_cast<CUevent_st*>(required(*done, "the event that done holds"));
    if (!cuda) all.done = reinterpret_cast<cl_event*>(done);
    return all;
  }

  void check_no_params() const {
    if (param_count > 0)
      refuse("a partial result takes its params from the descriptor, not from a call");
  }
};

Piece piece_of(const clfold_piece* given) {
  const clfold_piece piece = copy_of(required(given, "piece"), "clfold_piece");
  const std::span origin =
      array_of(piece.origin, piece.origin != nullptr ? piece.rank : 0, "origin");
  const auto inputs = transformed(array_of(piece.inputs, piece.input_count, "inputs"), source_of);
  if (piece.origin != nullptr && origin.empty() && !inputs.empty() && !inputs[0].shape.empty())
    refuse("a piece has an origin but no rank");
  return {{origin.begin(), origin.end()}, inputs};
}

}  // namespace
}  // namespace clfold::c

using namespace clfold;
using namespace clfold::c;

clfold_status clfold_engine_create(const clfold_engine_options* options, clfold_engine** engine) {
  return created(engine, [&] {
    const clfold_engine_options given = copy_of(options, "clfold_engine_options");
    EngineOptions all{.device = text_or_empty(given.device), .target = text_or_empty(given.target)};
    if (given.bundle != nullptr) all.bundles = {Bundle(std::filesystem::path(given.bundle))};
    if (given.never_compile != 0) all.jit = false;
    if (given.opencl_context == nullptr && given.opencl_device == nullptr)
      return clfold_engine{Engine(all)};
    return clfold_engine{Engine(static_cast<cl_context>(given.opencl_context),
                                static_cast<cl_device_id>(given.opencl_device), all)};
  });
}

void clfold_engine_destroy(clfold_engine* engine) { delete engine; }

clfold_status clfold_engine_prepare(const clfold_engine* engine, const clfold_desc* desc) {
  return guarded(
      [&] { required(engine, "engine")->engine.prepare(required(desc, "desc")->complete()); });
}

void* clfold_engine_own_stream(const clfold_engine* engine) {
  if (engine == nullptr) return nullptr;
  const Stream own = engine->engine.own_stream();
  return own.cuda() != nullptr ? static_cast<void*>(own.cuda()) : own.queue();
}

clfold_status clfold_engine_wait(const clfold_engine* engine, void* stream) {
  return guarded([&] {
    const Engine& its = required(engine, "engine")->engine;
    its.wait(stream_of(stream, its.target().dialect));
  });
}

clfold_status clfold_check_lists(const uint32_t* list_status) {
  return guarded([&] {
    Status status;
    std::copy_n(required(list_status, "list_status"), status.words.size(), status.words.begin());
    if (const std::optional<Status::Fault> fault = status.fault())
      refuse("{}[{}] is out of range", fault->list, fault->position);
  });
}

clfold_status clfold_reduction_create(const clfold_engine* engine, const clfold_desc* desc,
                                      clfold_reduction** reduction) {
  return created(reduction, [&] {
    const Engine& its = required(engine, "engine")->engine;
    const Problem& problem = required(desc, "desc")->complete();
    return clfold_reduction{its.create(problem.desc, problem.pins), its.target().dialect};
  });
}

void clfold_reduction_destroy(clfold_reduction* reduction) { delete reduction; }

clfold_status clfold_reduction_run(const clfold_reduction* reduction, const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    required(reduction, "reduction")
        ->reduction.run(given.host_inputs(), given.host_outputs(), given.parameters());
  });
}

clfold_status clfold_reduction_enqueue(const clfold_reduction* reduction, const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    const Dialect dialect = required(reduction, "reduction")->dialect;
    reduction->reduction.enqueue(stream_of(given.stream, dialect), given.arguments(dialect));
  });
}

size_t clfold_reduction_workspace_bytes(const clfold_reduction* reduction) {
  return reduction != nullptr ? reduction->reduction.workspace_bytes() : 0;
}

clfold_status clfold_reduction_plan(const clfold_reduction* reduction, char** text) {
  return give_text(text,
                   [&] { return text_of(required(reduction, "reduction")->reduction.plan()); });
}

clfold_status clfold_reduction_source(const clfold_reduction* reduction, char** text) {
  return give_text(text, [&] { return required(reduction, "reduction")->reduction.source(); });
}

clfold_status clfold_many_create(const clfold_engine* engine, const clfold_desc* desc,
                                 const clfold_many_tensor* const* tensors, size_t count, int each,
                                 clfold_many** many) {
  return created(many, [&] {
    const Engine& its = required(engine, "engine")->engine;
    return clfold_many{its.create_many(required(desc, "desc")->complete().desc,
                                       transformed(array_of(tensors, count, "tensors"), tensor_of),
                                       each != 0 ? ManyResults::each : ManyResults::all),
                       its.target().dialect};
  });
}

void clfold_many_destroy(clfold_many* many) { delete many; }

clfold_status clfold_many_run(const clfold_many* many, const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    if (given.param_count > 0)
      refuse("a call on many tensors takes no params; give each tensor its own");
    required(many, "many")->many.run(given.host_inputs(), given.host_outputs());
  });
}

clfold_status clfold_many_enqueue(const clfold_many* many, const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    const Dialect dialect = required(many, "many")->dialect;
    many->many.enqueue(stream_of(given.stream, dialect), given.arguments(dialect));
  });
}

clfold_status clfold_partial_enqueue_add_many(clfold_partial* partial, const clfold_many* many,
                                              const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    const Dialect dialect = required(partial, "partial")->dialect;
    partial->partial.add_many(stream_of(given.stream, dialect), required(many, "many")->many,
                              given.arguments(dialect));
  });
}

clfold_status clfold_partial_create(const clfold_engine* engine, const clfold_desc* desc,
                                    clfold_partial** partial) {
  return created(partial, [&] {
    const Engine& its = required(engine, "engine")->engine;
    const Problem& problem = required(desc, "desc")->complete();
    return clfold_partial{its.partial(problem.desc, problem.pins), its.target().dialect};
  });
}

void clfold_partial_destroy(clfold_partial* partial) { delete partial; }

clfold_status clfold_partial_add(clfold_partial* partial, const clfold_piece* piece,
                                 const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    given.check_no_params();
    if (given.output_count > 0) refuse("adding a piece takes no outputs; give them to finish");
    required(partial, "partial")->partial.add(piece_of(piece), given.host_inputs());
  });
}

clfold_status clfold_partial_enqueue_add(clfold_partial* partial, const clfold_piece* piece,
                                         const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    const Dialect dialect = required(partial, "partial")->dialect;
    partial->partial.add(stream_of(given.stream, dialect), piece_of(piece),
                         given.arguments(dialect));
  });
}

clfold_status clfold_partial_finish(const clfold_partial* partial, const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    given.check_no_params();
    required(partial, "partial")->partial.finish(given.host_outputs(), given.host_inputs());
  });
}

clfold_status clfold_partial_enqueue_finish(const clfold_partial* partial,
                                            const clfold_call* call) {
  return guarded([&] {
    const CallOf given(call);
    const Dialect dialect = required(partial, "partial")->dialect;
    partial->partial.finish(stream_of(given.stream, dialect), given.arguments(dialect));
  });
}

clfold_status clfold_partial_save(const clfold_partial* partial, void** saved, size_t* bytes) {
  return guarded([&] {
    *required(saved, "saved") = nullptr;
    const std::vector<std::byte> all = required(partial, "partial")->partial.save();
    *required(bytes, "bytes") = all.size();
    *saved = for_caller({reinterpret_cast<const char*>(all.data()), all.size()});
  });
}

clfold_status clfold_partial_merge(clfold_partial* partial, const void* saved, size_t bytes) {
  return guarded([&] {
    required(partial, "partial")
        ->partial.merge(
            {std::span(static_cast<const std::byte*>(required(saved, "saved")), bytes)});
  });
}

clfold_status clfold_partial_clear(clfold_partial* partial) {
  return guarded([&] { required(partial, "partial")->partial.clear(); });
}
