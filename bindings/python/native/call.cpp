#include "call.hpp"

#include <algorithm>
#include <sstream>

#include "refuse.hpp"

namespace clfold::python {
namespace {

/// One launch cannot be interrupted, so a source that may take seconds to read goes in chunks.
bool is_long(const ReductionDesc& desc, const DeviceInfo& device) {
  constexpr std::size_t most_bytes = 1 << 30;
  if (desc.segments || desc.keys) return false;
  return std::ranges::any_of(call_inputs(desc), [&](const TensorDesc& input) {
    const std::size_t spanned = buffer_bytes(input);
    return spanned > device.max_buffer_bytes ||
           std::min(spanned, buffer_bytes({input.type, input.shape})) > most_bytes;
  });
}

std::byte* start_of(const TensorDesc& tensor, std::uintptr_t address) {
  return pointer_at<std::byte>(address -
                               static_cast<std::size_t>(tensor.offset) * size_of(tensor.type));
}

void check_count(const std::vector<TensorDesc>& tensors, const Addresses& addresses) {
  if (addresses.size() != tensors.size())
    refuse("the call has {} arrays, but its problem has {}", addresses.size(), tensors.size());
}

}  // namespace

ReductionDesc read_desc(std::string_view json) { return parse_problems(json).front().desc; }

std::vector<TensorDesc> tensors_of(const ReductionDesc& desc) {
  std::vector<TensorDesc> tensors = call_inputs(desc);
  for (std::size_t i = 0; i < desc.output_count(); ++i) tensors.push_back(destination(desc, i));
  return tensors;
}

std::vector<std::span<std::byte>> spans_of(const std::vector<TensorDesc>& tensors,
                                           const Addresses& addresses) {
  check_count(tensors, addresses);
  std::vector<std::span<std::byte>> spans;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const std::size_t bytes = buffer_bytes(tensors[i]);
    if (addresses[i] == 0 && bytes > 0) refuse("an array has no memory");
    spans.emplace_back(start_of(tensors[i], addresses[i]), bytes);
  }
  return spans;
}

Arguments with_pointers(Arguments arguments, const std::vector<TensorDesc>& tensors,
                        std::size_t inputs, const Addresses& addresses) {
  check_count(tensors, addresses);
  arguments.inputs.reserve(inputs);
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    (i < inputs ? arguments.inputs : arguments.outputs)
        .push_back(Memory::pointer(start_of(tensors[i], addresses[i])));
  }
  return arguments;
}

Call::Call(std::string_view json, const std::string& device)
    : engine_(new Engine(engine_for(device))),
      desc_(read_desc(json)),
      streams_(is_long(desc_, engine_->device())) {}

const Reduction& Call::reduction() {
  enter_driver();
  const std::scoped_lock lock(mutex_);
  if (!reduction_) reduction_ = Owned<const Reduction>(new Reduction(engine_->create(desc_)));
  return *reduction_;
}

std::pair<std::string, std::string> Call::explain() const {
  const Plan plan = engine_->plan(desc_);
  std::ostringstream text;
  text << fmt::format("device     {}\ntarget     {}\n", engine_->device().name,
                      engine_->target().name)
       << plan;
  return {text.str(), generate(plan, engine_->target())};
}

void Call::run(const Addresses& addresses, const StreamOptions& options) {
  enter_driver();
  const std::vector<std::span<std::byte>> spans = spans_of(tensors_, addresses);
  const auto first_output = spans.begin() + static_cast<std::ptrdiff_t>(inputs_);
  const std::vector<HostInput> inputs(spans.begin(), first_output);
  const std::vector<HostOutput> outputs(first_output, spans.end());
  streams_ ? engine_->stream(desc_, inputs, outputs, options) : reduction().run(inputs, outputs);
}

void Call::enqueue(const Addresses& addresses, std::uintptr_t stream, Arguments arguments) {
  reduction().enqueue(pointer_at<CUstream_st>(stream),
                      with_pointers(std::move(arguments), tensors_, inputs_, addresses));
}

}  // namespace clfold::python
