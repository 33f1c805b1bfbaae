#include "partial.hpp"

#include "buffer.hpp"
#include "descriptor.hpp"
#include "host_call.hpp"
#include "prepare.hpp"
#include "record.hpp"
#include "refuse.hpp"
#include "states.hpp"
#include "stream.hpp"

namespace clfold {
namespace {

using detail::PartialState;

constexpr std::string_view partial_magic = "clfold partial 1\n";
constexpr std::size_t merge_batch_bytes = 16 << 20;

detail::Tensor records_tensor(Type type, std::size_t bytes, bool is_dst) {
  return {{type, {static_cast<std::int64_t>(bytes / size_of(type))}},
          {0, bytes},
          "partial result",
          is_dst};
}

/// The first destination stands for the records, and the others for nothing.
void add_records_as_destinations(std::vector<detail::Tensor>& tensors, const Whole& whole) {
  for (std::size_t i = 0; i < whole.dsts.size(); ++i)
    tensors.push_back(records_tensor(whole.dsts[i].type, i == 0 ? whole.bytes : 0, true));
}

std::span<const cl_event> event_if_any(const cl::Event& event) {
  return {&event(), event() != nullptr ? 1U : 0U};
}

void check_signature(std::string_view theirs, const Whole& whole) {
  if (theirs == whole.signature) return;
  refuse("a partial result of '{}' cannot merge into one of '{}'", theirs, whole.signature);
}

std::string_view saved_records(std::span<const std::byte> saved, const Whole& whole) {
  const std::string_view text(reinterpret_cast<const char*>(saved.data()), saved.size());
  if (!text.starts_with(partial_magic) && !partial_magic.starts_with(text)) {
    refuse("{}", text.starts_with("clfold partial ")
                     ? "this partial result is from a later clfold; this one reads version 1"
                     : "these bytes are no partial result; give what Partial::save returned");
  }
  const auto parts = unpack_record(partial_magic, text);
  if (parts && parts->size() == 2) check_signature(parts->front(), whole);
  if (!parts || parts->size() != 2 || parts->back().size() != whole.bytes)
    refuse("this partial result is cut short or altered");
  return parts->back();
}

void check_no_params(const Arguments& arguments) {
  if (!arguments.params.empty())
    refuse("a partial result takes its params from the descriptor, not from a call");
}

/// The call's first input is the records, which the caller does not see.
void check_finish_counts(const detail::ReductionState& state, std::size_t tensors,
                         std::size_t outputs) {
  if (tensors + 1 == state.input_count() && outputs == state.desc.output_count()) return;
  refuse("finish has {} outputs and {} tensors of post-ops, but this reduction takes {} and {}",
         outputs, tensors, state.desc.output_count(), state.input_count() - 1);
}

}  // namespace

PartialState::PartialState(std::shared_ptr<EngineState> its_engine, const ReductionDesc& desc,
                           const Pins& pins)
    : engine(std::move(its_engine)), whole(desc, engine->target, pins), levels_{{no_records()}} {}

cl::Buffer PartialState::no_records() const {
  if (whole.bytes > engine->facts.max_buffer_bytes) {
    fail(ErrorCode::out_of_memory,
         "the states of {} outputs take {} bytes, but the largest buffer on {} has {}",
         whole.outputs, whole.bytes, engine->facts.name, engine->facts.max_buffer_bytes);
  }
  return make_zeros(engine->context, std::max<std::size_t>(whole.bytes, 8), "a partial result");
}

detail::ReductionState PartialState::for_piece(const Piece& piece) const {
  ReductionState state{engine, whole.piece_desc(piece), whole.pins};
  state.tensors = tensors_of(state.desc, {});
  add_records_as_destinations(state.tensors, whole);
  prepare(
      state,
      [&](const Target& target) { return whole.plan_piece(state.desc, piece.origin, target); },
      engine->target);
  return state;
}

detail::ReductionState PartialState::for_records(std::int64_t rows, bool finishes) const {
  ReductionState state{engine, finishes ? whole.desc : whole.bare, {}};
  if (finishes) state.tensors = tensors_of(whole.desc, whole.dsts);
  state.tensors.erase(
      state.tensors.begin(),
      state.tensors.begin() + static_cast<std::ptrdiff_t>(finishes ? whole.desc.input_count() : 0));
  state.tensors.insert(
      state.tensors.begin(),
      records_tensor(Type::u8, whole.bytes * static_cast<std::size_t>(rows), false));
  if (!finishes) add_records_as_destinations(state.tensors, whole);
  prepare(
      state, [&](const Target& target) { return whole.plan_records(rows, finishes, target); },
      engine->target);
  return state;
}

void PartialState::enqueue(const ReductionState& state, Call call) {
  std::vector<cl_event> wait_for(call.wait_for.begin(), call.wait_for.end());
  if (last() != nullptr) wait_for.push_back(last());
  cl::Event done;
  cl_event* callers = std::exchange(call.done, &done());
  call.wait_for = wait_for;
  enqueue_call(state, call);
  last = done;
  check(clFlush(call.queue), "starting a queue");  // or another queue might wait for it for ever
  if (callers != nullptr) *callers = std::exchange(done(), nullptr);
}

void PartialState::add(const ReductionState& piece, Call call, bool new_outputs) {
  call.operands[piece.input_count()] = {levels_[0].records()};
  enqueue(piece, call);
  if (!new_outputs) count_addition(0);
}

void PartialState::add_records(const cl::Buffer& records, std::int64_t rows,
                               const cl::Buffer& into) {
  enqueue(for_records(rows, false),
          {.queue = engine->queue(), .operands = {Operand{records()}, Operand{into()}}});
}

void PartialState::merge(const cl::Buffer& records, std::int64_t rows) {
  add_records(records, rows, levels_[0].records);
  count_addition(0);
}

void PartialState::count_addition(std::size_t level) {
  constexpr int additions_a_level = 16;
  if (!rounds(whole.adding) || ++levels_[level].additions < additions_a_level) return;
  if (level + 1 == levels_.size()) levels_.push_back({no_records()});
  add_records(levels_[level].records, 1, levels_[level + 1].records);
  empty(levels_[level]);
  count_addition(level + 1);
}

void PartialState::empty(Level& level) {
  last = enqueue_zeros(engine->queue(), level.records(), 0, std::max<std::size_t>(whole.bytes, 8),
                       event_if_any(last));
  check(engine->queue.flush(), "starting a queue");
  level.additions = 0;
}

void PartialState::clear() {
  levels_.resize(1);
  empty(levels_[0]);
}

cl::Buffer PartialState::total() {
  if (levels_.size() == 1) return levels_[0].records;
  cl::Buffer all = no_records();
  for (const Level& level : levels_) add_records(level.records, 1, all);
  return all;
}

Partial::Partial(std::unique_ptr<PartialState> state) : state_(std::move(state)) {}
Partial::Partial(Partial&& other) noexcept = default;
Partial& Partial::operator=(Partial&& other) noexcept = default;
Partial::~Partial() = default;

Partial Engine::partial(const ReductionDesc& desc, const Pins& pins) const {
  return Partial(std::make_unique<PartialState>(state_, desc, pins));
}

void Partial::add(cl_command_queue queue, const Piece& piece, const Arguments& arguments) {
  check_no_params(arguments);
  if (!arguments.outputs.empty()) refuse("adding a piece takes no outputs; give them to finish");
  const detail::ReductionState state = state_->for_piece(piece);
  check_piece_inputs(piece, arguments.inputs.size());
  Arguments all = arguments;
  all.outputs.assign(state.desc.output_count(), nullptr);
  state_->add(state, call_of(state, queue, all));
}

void Partial::add(const Piece& piece, const std::vector<HostInput>& inputs,
                  const StreamOptions& options) {
  stream_piece(*state_, piece, inputs, options);
}

void Partial::merge(const Partial& other) {
  if (&other == this) refuse("a partial result cannot merge into itself");
  check_signature(other.signature(), state_->whole);
  if (other.state_->engine != state_->engine) return merge({other.save()});
  const cl::Buffer records = other.state_->total();
  check(clEnqueueBarrierWithWaitList(
            state_->engine->queue(), static_cast<cl_uint>(event_if_any(other.state_->last).size()),
            other.state_->last() != nullptr ? &other.state_->last() : nullptr, nullptr),
        "enqueuing a barrier");
  state_->merge(records, 1);
  other.state_->last = state_->last;  // it must not change until it has been read
}

void Partial::merge(const std::vector<std::span<const std::byte>>& saved) {
  const Whole& whole = state_->whole;
  std::vector<std::string_view> all;
  all.reserve(saved.size());
  for (const std::span<const std::byte> each : saved) all.push_back(saved_records(each, whole));
  if (whole.bytes == 0) return;
  // A batch fits the largest buffer of any device, and only one at a time is on it.
  const std::size_t batch = std::max<std::size_t>(merge_batch_bytes / whole.bytes, 1);
  for (std::size_t first = 0; first < all.size(); first += batch) {
    const std::span rows = std::span(all).subspan(first, std::min(batch, all.size() - first));
    std::string bytes;
    bytes.reserve(rows.size() * whole.bytes);
    for (const std::string_view row : rows) bytes += row;
    if (first > 0) check(state_->last.wait(), "merging partial results");
    state_->merge(make_buffer(state_->engine->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                              bytes.size(), bytes.data(), "partial results"),
                  std::ssize(rows));
  }
}

std::vector<std::byte> Partial::save() const {
  const cl::Buffer records = state_->total();
  const std::vector<cl::Event> wait_for(state_->last() != nullptr ? 1 : 0, state_->last);
  std::string bytes(state_->whole.bytes, '\0');
  if (!bytes.empty()) {
    check(state_->engine->queue.enqueueReadBuffer(records, CL_TRUE, 0, bytes.size(), bytes.data(),
                                                  &wait_for),
          "reading a partial result");
  }
  const std::string packed = pack_record(partial_magic, {signature(), bytes});
  const std::span<const std::byte> view = std::as_bytes(std::span(packed));
  return {view.begin(), view.end()};
}

void Partial::clear() { state_->clear(); }

void Partial::finish(cl_command_queue queue, const Arguments& arguments) const {
  check_no_params(arguments);
  const detail::ReductionState state = state_->for_records(1, true);
  check_finish_counts(state, arguments.inputs.size(), arguments.outputs.size());
  const cl::Buffer records = state_->total();
  Arguments all = arguments;
  all.inputs.insert(all.inputs.begin(), records());
  state_->enqueue(state, call_of(state, queue, all));
}

void check_piece_inputs(const Piece& piece, std::size_t inputs) {
  if (inputs != piece.inputs.size())
    refuse("the call has {} inputs, but the piece has {}", inputs, piece.inputs.size());
}

void finish_on_host(PartialState& partial, const std::vector<HostOutput>& outputs,
                    const std::vector<HostInput>& tensors) {
  const detail::ReductionState state = partial.for_records(1, true);
  check_finish_counts(state, tensors.size(), outputs.size());
  const cl::Buffer records = partial.total();
  run_on_host(state,
              {.queue = partial.engine->queue(),
               .operands = {Operand{records()}},
               .wait_for = event_if_any(partial.last)},
              tensors, outputs, 1);
}

void Partial::finish(const std::vector<HostOutput>& outputs,
                     const std::vector<HostInput>& tensors) const {
  finish_on_host(*state_, outputs, tensors);
}

const std::string& Partial::signature() const { return state_->whole.signature; }

}  // namespace clfold
