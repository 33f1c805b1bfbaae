// The calls of a ManyReduction, on device memory, on host memory, and into a partial result.
#include "host/host_call.hpp"
#include "host/partial.hpp"
#include "many/many.hpp"
#include "operators/operators.hpp"

namespace clfold {
namespace {

using detail::ManyState;

void check_many_counts(const ManyPlan& plan, std::size_t inputs, std::size_t outputs,
                       bool has_results) {
  const CheckedDesc& whole = plan.whole;
  const std::size_t wanted =
      plan.inputs.size() + (has_results ? whole.input_count() - whole.desc.input_count() : 0);
  const std::size_t results = has_results ? whole.desc.output_count() : 0;
  if (inputs != wanted || outputs != results)
    refuse("the call has {} inputs and {} outputs, but these tensors take {} and {}", inputs,
           outputs, wanted, results);
}

/// The operands of the tensors' own inputs.
std::vector<Operand> sources_in(const ManyState& state, const Arguments& arguments) {
  if (!arguments.params.empty() || arguments.status || arguments.workspace.index() != 0)
    refuse(
        "a call on many tensors takes no params, status or workspace; give each tensor its params");
  std::vector<Operand> sources;
  sources.reserve(arguments.inputs.size());
  for (const ManyInput& input : state.kernel.plan().inputs)
    sources.push_back(
        operand(*state.engine->device, arguments.inputs[sources.size()], input.tensor.role));
  return sources;
}

}  // namespace

ManyState::ManyState(const std::shared_ptr<EngineState>& its_engine, ReductionDesc its_desc,
                     std::vector<ManyTensor> its_tensors, ManyResults its_results)
    : engine(its_engine),
      desc(std::move(its_desc)),
      tensors(std::move(its_tensors)),
      results(its_results),
      kernel(engine,
             [&](const Target& target) { return ManyPlan(desc, tensors, results, target); }) {}

ManyReduction::ManyReduction(std::shared_ptr<ManyState> state) : state_(std::move(state)) {}

ManyReduction Engine::create_many(const ReductionDesc& desc, const std::vector<ManyTensor>& tensors,
                                  ManyResults results) const {
  return ManyReduction(std::make_shared<ManyState>(state_, desc, tensors, results));
}

void ManyReduction::enqueue(Stream stream, const Arguments& arguments) const {
  runtime::Device& device = *state_->engine->device;
  const CheckedDesc& whole = state_->kernel.plan().whole;
  check_many_counts(state_->kernel.plan(), arguments.inputs.size(), arguments.outputs.size(), true);
  const std::vector<Operand> sources = sources_in(*state_, arguments);
  Call call{.queue = queue_of(device, stream),
            .wait_for = events_to_wait_for(device, arguments),
            .wants_event = arguments.done != nullptr};
  for (std::size_t i = whole.desc.input_count(), next = sources.size(); i < whole.tensors.size();
       ++i) {
    const Memory memory = i < whole.input_count() ? arguments.inputs[next++]
                                                  : arguments.outputs[i - whole.input_count()];
    call.operands[i] = operand(device, memory, whole.tensors[i].role);
  }
  hand_over(device, call.queue, state_->kernel.enqueue(sources, whole, call), arguments);
}

void ManyReduction::run(const std::vector<HostInput>& inputs,
                        const std::vector<HostOutput>& outputs) const {
  runtime::Device& device = *state_->engine->device;
  const ManyPlan& plan = state_->kernel.plan();
  const CheckedDesc& whole = plan.whole;
  check_many_counts(plan, inputs.size(), outputs.size(), true);
  Call call{.queue = state_->engine->queue.get(), .wants_event = true};
  check_not_captured(device, call.queue, "a call on host memory");
  std::vector<Shared<Buffer>> buffers;
  // Destinations are copied in and out, so they may share bytes with anything but each other.
  const auto wrapped = [&](const auto& memory, const CallTensor& tensor) {
    check_host_memory(detail::HostType::of(memory), memory.bytes().size(), tensor);
    if (tensor.range.size() == 0) return Operand();
    const std::span bytes = memory.bytes().subspan(tensor.range.begin, tensor.range.size());
    state_->engine->check_fits(bytes.size(), "{} covers {} bytes", tensor.role, bytes.size());
    const bool in_place =
        device.facts.shares_host_memory && !tensor.is_dst &&
        reinterpret_cast<std::uintptr_t>(bytes.data()) % size_of(tensor.desc.type) == 0;
    buffers.push_back(device.wrap(bytes, {tensor.is_dst, in_place}, tensor.role));
    return Operand{buffers.back().get(), -static_cast<std::int64_t>(tensor.range.begin)};
  };
  std::vector<Operand> sources;
  sources.reserve(plan.inputs.size());
  for (const ManyInput& input : plan.inputs)
    sources.push_back(wrapped(inputs[sources.size()], input.tensor));
  for (std::size_t i = whole.desc.input_count(), next = sources.size(); i < whole.input_count();
       ++i)
    call.operands[i] = wrapped(inputs[next++], whole.tensors[i]);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const CallTensor& dst = whole.tensors[whole.input_count() + i];
    call.operands[whole.input_count() + i] = wrapped(outputs[i], dst);
    for (std::size_t k = 0; k < i; ++k) {
      const auto at = [&](std::size_t output) {
        return Placed{nullptr, reinterpret_cast<std::uintptr_t>(outputs[output].bytes().data())};
      };
      if (overlap(at(k), whole.tensors[whole.input_count() + k].range, at(i), dst.range))
        refuse("dst {} and dst {} overlap in host memory", k, i);
    }
  }
  try {
    const Shared<Event> done = state_->kernel.enqueue(sources, whole, call);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const ByteRange range = whole.tensors[whole.input_count() + i].range;
      if (range.size() == 0) continue;
      device.read(call.queue, call.operands[whole.input_count() + i].buffer, 0,
                  outputs[i].bytes().subspan(range.begin, range.size()), after(done));
    }
  } catch (...) {
    device.drain(call.queue);  // a kernel may still be reading the caller's memory
    throw;
  }
}

const TensorDesc& ManyReduction::dst(std::size_t output) const {
  check_output_number(state_->desc, output);
  return state_->kernel.plan().whole.whole_dst(output);
}

std::string ManyReduction::source() const {
  return generate(state_->kernel.plan().key(), state_->engine->target);
}

void Partial::add_many(Stream stream, const ManyReduction& many, const Arguments& arguments) {
  ManyState& list = *many.state_;
  const PartialProblem& whole = state_->whole;
  const ReductionDesc& desc = whole.checked.desc;
  if (list.engine != state_->engine)
    refuse("the partial result and the many tensors are of different engines");
  const auto settings = [](const ReductionDesc& its) {
    return std::tie(its.skip_nan, its.order, its.p, its.eps, its.correction, its.params);
  };
  if (whole.outputs != 1 || desc.keys || source_types(desc) != source_types(list.desc) ||
      !std::ranges::equal(algs_of(desc), algs_of(list.desc)) ||
      settings(desc) != settings(list.desc))
    refuse(
        "many tensors can only be added to a partial result that keeps no axis, and that has their "
        "descriptor's operators, types, parameters, skip_nan and order; this is one of '{}'",
        whole.signature);
  if (any_operator(whole.adding, &OperatorFile::uses_index))
    refuse(
        "many tensors have no places in a partial result, so its operators may not use an index");
  check_many_counts(list.kernel.plan(), arguments.inputs.size(), arguments.outputs.size(), false);
  runtime::Device& device = *list.engine->device;
  Call call{.queue = queue_of(device, stream), .wait_for = events_to_wait_for(device, arguments)};
  std::unique_lock lock(list.adding_mutex);
  ManyKernel& kernel =
      list.adding
          .try_emplace(whole.signature, list.engine,
                       [&](const Target& target) {
                         return ManyPlan(list.desc, list.tensors, ManyResults::all, target, &whole);
                       })
          .first->second;
  lock.unlock();
  CheckedDesc records = whole.records(1, PartialProblem::merging);
  records.tensors.erase(records.tensors.begin());  // no records are read
  const Queue queue = call.queue;
  state_->add(0, std::move(call), [&](const Call& ready) {
    return kernel.enqueue(sources_in(list, arguments), records, ready);
  });
  hand_over(device, queue, state_->last, arguments);
}

}  // namespace clfold
