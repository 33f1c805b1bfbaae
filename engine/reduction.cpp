#include "host/host_call.hpp"
#include "host/stream.hpp"
#include "refuse.hpp"

namespace clfold {
using detail::HostType;

std::optional<Status::Fault> Status::fault() const {
  for (std::size_t list = 0; list < list_names.size(); ++list) {
    if (words.at(list) != 0) return Fault{list_names.at(list), ~words.at(list)};
  }
  return {};
}

Reduction::Reduction(std::shared_ptr<const detail::ReductionState> state)
    : state_(std::move(state)) {}

void Reduction::enqueue(cl_command_queue queue, Memory src, Memory dst) const {
  check_counts(state_->problem, 1, 1);
  enqueue_call(*state_,
               {.queue = unwrap(queue), .operands = {operand(src, "src"), operand(dst, "dst")}});
}

void Reduction::enqueue(cl_command_queue queue, const Arguments& arguments) const {
  hand_over(state_->device(), enqueue_call(*state_, call_of(*state_, queue, arguments)), arguments);
}

void Reduction::run(const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
                    const Params& params) const {
  if (is_ragged(desc()) || fits_device(*state_->engine, state_->problem.tensors))
    return run_on_host(*state_, {.queue = state_->engine->queue.get(), .params = &params}, inputs,
                       outputs);
  ReductionDesc with_params = desc();
  for (const auto& [name, value] : params) with_params.params[name] = value;
  stream(state_->engine, check(with_params), inputs, outputs, {}, state_->callers_pins);
}

void Reduction::read_bytes(cl_command_queue queue, Memory src, std::span<std::byte> result,
                           HostType type) const {
  check_counts(state_->problem, 1, 1);
  const ByteRange range = state_->problem.tensors.back().range;
  if (range.size() != size_of(dst().type)) {
    refuse("read returns one element, but dst has shape {}; use enqueue or run", dst().shape);
  }
  if (state_->problem.tensors.back().accumulates)
    refuse("read has no destination for the post-op sum to add to; use enqueue or run");
  if (type.kind == HostType::raw_bytes) type.kind = HostType::unsigned_integer;
  check_host_type(type, dst().type, "dst");
  const Shared<Buffer> buffer = state_->device().allocate(result.size(), "the result");
  const Operand into{buffer.get(), -static_cast<std::int64_t>(range.begin)};
  reduce_and_read(*state_, {.queue = unwrap(queue), .operands = {operand(src, "src"), into}},
                  std::array{result.data()});
}

const TensorDesc& Reduction::dst(std::size_t output) const {
  if (output >= desc().output_count())
    refuse("there is no output {}; use 0 to {}", output, desc().output_count() - 1);
  return state_->problem.dsts[output];
}

const ReductionDesc& Reduction::desc() const { return state_->problem.desc; }
const Plan& Reduction::plan() const { return state_->plan; }
std::size_t Reduction::workspace_bytes() const { return state_->plan.workspace_bytes; }
std::string Reduction::source() const { return generate(state_->plan, state_->engine->target); }

}  // namespace clfold
