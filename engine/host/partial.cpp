#include "host/partial.hpp"

#include "host/host_call.hpp"
#include "operators/states.hpp"
#include "record.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

using detail::PartialState, detail::ReductionState;

using RecordsJob = PartialProblem::Job;

constexpr std::string_view partial_magic = "clfold partial 2\n";
constexpr std::string_view first_magic = "clfold partial 1\n";
constexpr std::size_t merge_batch_bytes = 16 << 20;

void check_signature(std::string_view theirs, const PartialProblem& whole) {
  if (theirs == whole.signature) return;
  refuse("a partial result of '{}' cannot merge into one of '{}'", theirs, whole.signature);
}

struct SavedRecords {
  RecordsJob job;  ///< that merges them
  std::string_view bytes;
};

SavedRecords saved_records(std::span<const std::byte> saved, const PartialProblem& whole) {
  const std::string_view text(reinterpret_cast<const char*>(saved.data()), saved.size());
  const RecordsJob job =
      text.starts_with(first_magic) ? RecordsJob::upgrading : RecordsJob::merging;
  const std::string_view magic = job == RecordsJob::upgrading ? first_magic : partial_magic;
  if (!text.starts_with(magic) && !magic.starts_with(text)) {
    refuse("{}", text.starts_with("clfold partial ")
                     ? "this partial result is from a later clfold; this one reads versions 1 and 2"
                     : "these bytes are no partial result; give what Partial::save returned");
  }
  const auto parts = unpack_record(magic, text);
  if (parts && parts->size() == 2) check_signature(parts->front(), whole);
  if (!parts || parts->size() != 2 || parts->back().size() != whole.bytes_for(job))
    refuse("this partial result is cut short or altered");
  return {job, parts->back()};
}

void check_no_params(const Arguments& arguments) {
  if (!arguments.params.empty())
    refuse("a partial result takes its params from the descriptor, not from a call");
}

/// The call's first input is the records, which the caller does not see.
void check_finish_counts(const ReductionState& state, std::size_t tensors, std::size_t outputs) {
  if (tensors + 1 == state.problem.input_count() && outputs == state.problem.desc.output_count())
    return;
  refuse("finish has {} outputs and {} tensors of post-ops, but this reduction takes {} and {}",
         outputs, tensors, state.problem.desc.output_count(), state.problem.input_count() - 1);
}

}  // namespace

PartialState::PartialState(std::shared_ptr<EngineState> its_engine, const ReductionDesc& desc,
                           const Pins& pins)
    : engine(std::move(its_engine)), whole(desc, engine->target, pins), levels_{{no_records()}} {}

Shared<Buffer> PartialState::no_records() const {
  engine->check_fits(whole.bytes, "the states of {} outputs take {} bytes", whole.outputs,
                     whole.bytes);
  return engine->device->allocate_zeros(std::max<std::size_t>(whole.bytes, 8), "a partial result");
}

ReductionState PartialState::for_piece(const Piece& piece) const {
  ReductionState state{engine, whole.piece(piece), whole.pins};
  state.prepare(
      [&](const Target& target) { return whole.plan_piece(state.problem, piece.origin, target); });
  return state;
}

const ReductionState& PartialState::for_records(std::int64_t rows, RecordsJob job) {
  auto& [known_rows, known] = latest_.at(job);
  if (known && known_rows == rows) return *known;
  ReductionState state{engine, whole.records(rows, job)};
  state.prepare([&](const Target& target) { return whole.plan_records(rows, job, target); });
  known_rows = rows;
  return known.emplace(std::move(state));
}

void PartialState::enqueue(const ReductionState& state, Call call) {
  enqueue(std::move(call), std::bind_front(enqueue_call, std::cref(state)));
}

void PartialState::enqueue(Call call, const Launcher& launch) {
  check_not_captured(*engine->device, call.queue, "a call of a Partial");
  if (last) call.wait_for.push_back(last.get());
  call.wants_event = true;
  last = launch(call);
  engine->device->flush(call.queue);  // or another queue might wait for it for ever
}

void PartialState::add(const ReductionState& piece, Call call, bool new_outputs) {
  call.operands[piece.problem.input_count()] = {levels_[0].records.get()};
  enqueue(piece, call);
  if (!new_outputs) count_addition(0);
}

void PartialState::add(std::size_t operand, Call call, const Launcher& launch) {
  call.operands.at(operand) = {levels_[0].records.get()};
  enqueue(std::move(call), launch);
  count_addition(0);
}

void PartialState::add_records(const Shared<Buffer>& records, std::int64_t rows,
                               const Shared<Buffer>& into, RecordsJob job, Events ready) {
  enqueue(for_records(rows, job), {.queue = engine->queue.get(),
                                   .operands = {Operand{records.get()}, Operand{into.get()}},
                                   .wait_for = std::move(ready)});
}

void PartialState::merge(const Shared<Buffer>& records, std::int64_t rows, RecordsJob job,
                         Events ready) {
  add_records(records, rows, levels_[0].records, job, std::move(ready));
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
  check_not_captured(*engine->device, engine->queue.get(), "a call of a Partial");
  last = engine->device->zero(engine->queue.get(), {level.records.get()}, 0,
                              std::max<std::size_t>(whole.bytes, 8), after(last));
  engine->device->flush(engine->queue.get());
  level.additions = 0;
}

void PartialState::clear() {
  levels_.resize(1);
  empty(levels_[0]);
}

Shared<Buffer> PartialState::total() {
  if (levels_.size() == 1) return levels_[0].records;
  if (!total_.records) total_.records = no_records();
  empty(total_);
  for (const Level& level : levels_) add_records(level.records, 1, total_.records);
  return total_.records;
}

Partial::Partial(std::unique_ptr<PartialState> state) : state_(std::move(state)) {}
Partial::Partial(Partial&& other) noexcept = default;
Partial& Partial::operator=(Partial&& other) noexcept = default;
Partial::~Partial() = default;

Partial Engine::partial(const ReductionDesc& desc, const Pins& pins) const {
  return Partial(std::make_unique<PartialState>(state_, desc, pins));
}

void Partial::add(Stream stream, const Piece& piece, const Arguments& arguments) {
  check_no_params(arguments);
  if (!arguments.outputs.empty()) refuse("adding a piece takes no outputs; give them to finish");
  const ReductionState state = state_->for_piece(piece);
  check_piece_inputs(state.problem, arguments.inputs.size());
  Arguments all = arguments;
  all.outputs.assign(state.problem.desc.output_count(), nullptr);
  const Call call = call_of(state, stream, all);
  state_->add(state, call);
  hand_over(state.device(), call.queue, state_->last, arguments);
}

void Partial::merge(const Partial& other) {
  if (&other == this) refuse("a partial result cannot merge into itself");
  check_signature(other.signature(), state_->whole);
  if (other.state_->engine != state_->engine) return merge({other.save()});
  const Shared<Buffer> records = other.state_->total();
  state_->merge(records, 1, RecordsJob::merging, after(other.state_->last));
  other.state_->last = state_->last;  // its records must not change until they are read
}

void Partial::merge(const std::vector<std::span<const std::byte>>& saved) {
  const PartialProblem& whole = state_->whole;
  const std::vector all = transformed(saved, [&](auto each) { return saved_records(each, whole); });
  if (whole.bytes == 0) return;
  // A batch fits the largest buffer of any device. The device holds one batch at a time.
  const std::size_t batch = std::max<std::size_t>(merge_batch_bytes / whole.bytes, 1);
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    const RecordsJob job = all[first].job;
    std::string bytes;
    for (; end < std::min(first + batch, all.size()) && all[end].job == job; ++end)
      bytes += all[end].bytes;
    if (first > 0) state_->engine->device->wait(state_->last.get());
    state_->merge(
        state_->engine->device->wrap(std::as_bytes(std::span(bytes)), {}, "partial results"),
        static_cast<std::int64_t>(end - first), job);
  }
}

std::vector<std::byte> Partial::save() const {
  const Shared<Buffer> records = state_->total();
  std::string bytes(state_->whole.bytes, '\0');
  if (!bytes.empty()) {
    state_->engine->device->read(state_->engine->queue.get(), records.get(), 0,
                                 std::as_writable_bytes(std::span(bytes)), after(state_->last));
  }
  const std::string packed = pack_record(partial_magic, {signature(), bytes});
  const std::span<const std::byte> view = std::as_bytes(std::span(packed));
  return {view.begin(), view.end()};
}

void Partial::clear() { state_->clear(); }

void Partial::finish(Stream stream, const Arguments& arguments) const {
  check_no_params(arguments);
  const ReductionState& state = state_->for_records(1, RecordsJob::finishing);
  check_not_captured(state.device(), queue_of(state.device(), stream), "a call of a Partial");
  check_finish_counts(state, arguments.inputs.size(), arguments.outputs.size());
  const Shared<Buffer> records = state_->total();
  Arguments all = arguments;
  all.inputs.insert(all.inputs.begin(), for_caller(state.device(), records.get()));
  const Call call = call_of(state, stream, all);
  state_->enqueue(state, call);
  hand_over(state.device(), call.queue, state_->last, arguments);
}

void check_piece_inputs(const CheckedDesc& piece, std::size_t inputs) {
  if (inputs != piece.input_count())
    refuse("the call has {} inputs, but the piece has {}{}", inputs, piece.desc.input_count(),
           piece.desc.keys ? ", and then its keys" : "");
}

void PartialState::finish(const std::vector<HostOutput>& outputs,
                          const std::vector<HostInput>& tensors) {
  const ReductionState& state = for_records(1, RecordsJob::finishing);
  check_finish_counts(state, tensors.size(), outputs.size());
  const Shared<Buffer> records = total();
  run_on_host(state, {.operands = {Operand{records.get()}}, .wait_for = after(last)}, tensors,
              outputs);
}

void Partial::finish(const std::vector<HostOutput>& outputs,
                     const std::vector<HostInput>& tensors) const {
  state_->finish(outputs, tensors);
}

const std::string& Partial::signature() const { return state_->whole.signature; }

}  // namespace clfold
