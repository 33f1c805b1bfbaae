// The module clfold._native, which only the package's Python files use. _native.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <clfold/error.hpp>
#include <clfold/precompile.hpp>

#include "call.hpp"
#include "gil.hpp"
#include "many.hpp"
#include "notice.hpp"
#include "transformed.hpp"
#include "xla.hpp"

namespace clfold::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

using LetsGilGo = nb::call_guard<WithoutGil>;

/// For a callback of progress, so that Ctrl-C ends the work.
void check_signals(std::size_t /*done*/, std::size_t /*total*/) { WithoutGil::check_signals(); }

const StreamOptions interruptible{.progress = check_signals};

void raise_in_python(const std::exception_ptr& thrown, void* other_errors) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const std::map<ErrorCode, PyObject*> kinds{{ErrorCode::invalid_argument, PyExc_ValueError},
                                               {ErrorCode::out_of_memory, PyExc_MemoryError},
                                               {ErrorCode::file_system, PyExc_OSError}};
    const auto kind = kinds.find(error.code());
    PyErr_Format(kind != kinds.end() ? kind->second : static_cast<PyObject*>(other_errors), "%s",
                 error.what());
  }
}

/// It asks for no format, since NumPy has none for bf16.
std::uintptr_t address_of(nb::handle array) {
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error();
  const auto address = reinterpret_cast<std::uintptr_t>(view.buf);
  PyBuffer_Release(&view);
  return address;
}

void bind_problems(nb::module_& module) {
  module.def("built_in_inputs", [] {
    std::map<std::string_view, std::size_t> inputs;
    for (const Alg alg : all_algs()) inputs[to_string(alg)] = Operator(alg).input_count();
    return inputs;
  });
  module.def("operator_inputs", [](std::string_view name, std::string_view source) {
    return Operator(name, source).input_count();
  });
  module.def("traits", [](std::string_view name, std::string_view source) {
    const Operator op = source.empty() ? Operator(parse_alg(name)) : Operator(name, source);
    return std::pair(op.applies(), op.uses_index());
  });
  module.def("results", [](std::string_view problem) {
    ReductionDesc desc = read_desc(problem);
    // An unknown extent is that of a partial's reduced axis, which no result has.
    const auto close = [&](TensorDesc& input) {
      std::ranges::replace(input.shape, any_extent, std::max<std::int64_t>(desc.k.value_or(1), 1));
    };
    close(desc.src);
    std::ranges::for_each(desc.more_inputs, close);
    if (desc.where) close(*desc.where);
    const std::vector<TensorDesc> tensors = tensors_of(desc);
    return transformed(std::span(tensors).last(desc.output_count()), [](const TensorDesc& dst) {
      return std::pair(to_string(dst.type), dst.shape);
    });
  });
  module.def("fault", [](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    const std::optional<Status::Fault> fault = Status{{a, b, c, d}}.fault();
    return fault ? std::optional(std::pair(fault->list, fault->position)) : std::nullopt;
  });
}

void bind_devices(nb::module_& module) {
  const auto devices_through = [](bool cuda) {
    enter_driver();
    return transformed(cuda ? cuda_devices() : devices(), [](const DeviceInfo& device) {
      return std::tuple(device.kind, device.name, device.memory_bytes);
    });
  };
  const auto use = [](const std::vector<std::filesystem::path>& paths, std::optional<bool> jit) {
    use_bundles(paths, jit);
    forget_xla_calls();
  };
  const auto build = [](std::string_view problems, const std::filesystem::path& path,
                        const std::string& device, const std::vector<std::string>& targets) {
    enter_driver();
    const std::shared_ptr<void> notice = notice_of_slow_compiling();
    precompile(parse_problems(problems),
               {.targets = targets, .device = device, .progress = check_signals})
        .save(path);
  };
  const auto wait = [](const std::string& device, std::uintptr_t stream) {
    engine_for(device).wait(pointer_at<CUstream_st>(stream));
  };
  module.def("devices", devices_through, LetsGilGo());
  module.def("use_bundles", use, "paths"_a, "jit"_a.none(), LetsGilGo());
  module.def("precompile", build, LetsGilGo());
  const auto prepare = [](std::string_view problems, const std::string& device) {
    for (const Problem& problem : parse_problems(problems)) engine_for(device).prepare(problem);
  };
  module.def("prepare", prepare, LetsGilGo());
  module.def("wait", wait, LetsGilGo());
}

void bind_calls(nb::module_& module) {
  const auto workspace_in = [](Workspace* self, const std::string& device, std::uintptr_t address,
                               std::size_t bytes) {
    new (self) Workspace(
        engine_for(device).workspace_in(Memory::pointer(pointer_at<void>(address)), bytes));
  };
  const auto run = [](Call& call, const Addresses& addresses) {
    call.run(addresses, interruptible);
  };
  const auto enqueue = [](Call& call, const Addresses& addresses, std::uintptr_t stream,
                          const Workspace* workspace, std::uintptr_t status) {
    Arguments arguments;
    if (workspace != nullptr) arguments.workspace = *workspace;
    if (status != 0) arguments.status = Memory::pointer(pointer_at<void>(status));
    call.enqueue(addresses, stream, std::move(arguments));
  };
  nb::class_<Workspace>(module, "Workspace").def("__init__", workspace_in, LetsGilGo());
  nb::class_<Call>(module, "Call")
      .def(nb::init<std::string_view, const std::string&>(), LetsGilGo())
      .def("streams", &Call::streams)
      .def("workspace_bytes", &Call::workspace_bytes, LetsGilGo())
      .def("explain", &Call::explain, LetsGilGo())
      .def("run", run, LetsGilGo())
      .def("enqueue", enqueue, "addresses"_a, "stream"_a, "workspace"_a.none(), "status"_a,
           LetsGilGo());
  nb::class_<ManyCall>(module, "ManyCall")
      .def(nb::init<std::string_view, const std::vector<Geometry>&, const std::vector<Params>&,
                    bool, const std::string&>(),
           LetsGilGo())
      .def("call", &ManyCall::call, "addresses"_a, "stream"_a.none(), LetsGilGo());
}

/// A Partial that one thread at a time uses, and that a forked child does not.
class LockedPartial {
 public:
  LockedPartial(std::string_view problem, const std::string& device)
      : partial_(new Partial(engine_for(device).partial(read_desc(problem)))) {}

  auto with(const auto& action) {
    const WithoutGil without_gil;
    enter_driver();
    const std::scoped_lock lock(mutex_);
    return action(*partial_);
  }

 private:
  std::mutex mutex_;
  Owned<Partial> partial_;
};

void bind_partials(nb::module_& module) {
  const auto add = [](LockedPartial& self, std::string_view problem,
                      const std::vector<std::int64_t>& origin, const Addresses& addresses,
                      std::optional<std::uintptr_t> stream) {
    const ReductionDesc desc = read_desc(problem);
    Piece piece{origin, call_inputs(desc)};
    const std::vector<std::span<std::byte>> spans = spans_of(piece.inputs, addresses);
    piece.inputs.resize(desc.input_count());  // without the keys
    const auto pointer = [](std::span<std::byte> span) { return Memory::pointer(span.data()); };
    self.with([&](Partial& partial) {
      if (!stream) return partial.add(piece, {spans.begin(), spans.end()}, interruptible);
      partial.add(pointer_at<CUstream_st>(*stream), piece, {.inputs = transformed(spans, pointer)});
    });
  };
  const auto merge = [](LockedPartial& self, const nb::bytes& saved) {
    const std::span bytes(static_cast<const std::byte*>(saved.data()), saved.size());
    self.with([&](Partial& partial) { partial.merge({bytes}); });
  };
  const auto save = [](LockedPartial& self) {
    const std::vector<std::byte> saved = self.with(std::mem_fn(&Partial::save));
    return nb::bytes(saved.data(), saved.size());
  };
  const auto finish = [](LockedPartial& self, const Addresses& addresses,
                         const std::vector<std::size_t>& bytes) {
    std::vector<HostOutput> outputs;
    outputs.reserve(addresses.size());
    for (std::size_t i = 0; i < addresses.size(); ++i)
      outputs.emplace_back(std::span(pointer_at<std::byte>(addresses[i]), bytes.at(i)));
    self.with([&](const Partial& partial) { partial.finish(outputs); });
  };
  nb::class_<LockedPartial>(module, "Partial")
      .def(nb::init<std::string_view, const std::string&>(), LetsGilGo())
      .def("add", add, "problem"_a, "origin"_a, "addresses"_a, "stream"_a.none())
      .def("merge", merge)
      .def("save", save)
      .def("finish", finish);
}

void bind_all(nb::module_& module) {
  nb::set_leak_warnings(false);  // caches and threads hold calls until the very end
  PyObject* error = PyErr_NewExceptionWithDoc(
      "clfold.Error", "A device, a driver or a compiler cannot do what was asked.",
      PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(raise_in_python, error);
  module.def("version", version);
  module.def("address", address_of);
  module.def("xla_handlers", [] {
    return std::map<std::string, nb::capsule>{{"cpu", nb::capsule(xla_host_handler())},
                                              {"CUDA", nb::capsule(xla_cuda_handler())}};
  });
  bind_problems(module);
  bind_devices(module);
  bind_calls(module);
  bind_partials(module);
}

}  // namespace
}  // namespace clfold::python

NB_MODULE(_native, module) { clfold::python::bind_all(module); }
