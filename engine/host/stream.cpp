// Host memory of any size, which goes through the device in chunks if need be.
#include "host/host_call.hpp"
#include "host/host_lists.hpp"
#include "host/partial.hpp"
#include "host/tiles.hpp"
#include "host/uploader.hpp"
#include "host/view.hpp"
#include "host/whole_outputs.hpp"
#include "operators/operator_file.hpp"
#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

using detail::EngineState;

constexpr std::size_t usual_chunk_bytes = 64 << 20;

std::size_t chunk_bytes_of(const StreamOptions& options, const EngineState& engine) {
  // A chunk's view may span twice its bytes.
  return std::min<std::size_t>(options.chunk_bytes > 0 ? options.chunk_bytes : usual_chunk_bytes,
                               engine.info.max_buffer_bytes / 4);
}

/// The input whose memory the chunks follow: a blocked input, or else the largest.
std::size_t input_to_follow(const ReductionDesc& desc) {
  const auto weight = [](const TensorDesc& input) {
    return std::pair(is_blocked(input), buffer_bytes(input));
  };
  const auto inputs = inputs_of(desc);
  return *std::ranges::max_element(inputs, {}, weight).base();
}

/// Why the sources cannot go in chunks; empty if they can.
std::string_view why_no_chunks(const ReductionDesc& desc) {
  if (is_ragged(desc) && !why_no_partial(desc).empty())
    return "ragged data cannot go in chunks, except by keys with an operator that has partial "
           "results";
  if (desc.order == Order::batch_invariant)
    return "order batch_invariant cannot go in chunks, which would change the order";
  const TensorDesc& lead = desc.input(input_to_follow(desc));
  for (const TensorDesc& input : inputs_of(desc)) {
    if (is_blocked(input) &&
        (input.shape != broadcast_shape(desc) || Tag::of(input).text() != Tag::of(lead).text()))
      return "blocked sources go in chunks only if they all have the whole shape, and one layout";
  }
  return "";
}

/// The input that the chunks follow, broadcast to the shape of all the inputs.
TensorDesc view_to_follow(const ReductionDesc& piece) {
  const std::size_t lead = input_to_follow(piece);
  const TensorDesc& input = piece.input(lead);
  if (is_blocked(input)) return input;
  const checking::View view = checking::broadcast(piece, lead);
  return {input.type, view.shape, view.strides};
}

/// The memory of one chunk, which is in use until its kernel is `done`.
struct Slot {
  std::vector<Shared<Buffer>> buffers = std::vector<Shared<Buffer>>(most_inputs + 1);
  std::array<std::vector<std::byte>, most_inputs> packed{};
  Shared<Event> done{};
  std::size_t bytes = 0;
};

/// Copies chunks on a queue of its own, while the engine's queue folds the chunk before.
class Pipeline {
 public:
  Pipeline(detail::PartialState& partial, const std::vector<HostInput>& inputs,
           std::size_t total_bytes)
      : partial_(partial), engine_(*partial.engine), inputs_(inputs) {
    if (!device_.facts.shares_host_memory) copies_.emplace(engine_, total_bytes);
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// The device may still be reading the caller's memory.
  ~Pipeline() { device_.drain(engine_.queue.get()); }

  /// Waits until the next chunk can be added, and returns the bytes of the chunk that it replaces.
  std::size_t make_room() {
    Slot& slot = slots_.at(++turn_ % slots_.size());
    if (slot.done) device_.wait(slot.done.get());
    return std::exchange(slot.bytes, 0);
  }

  /// `keys` are those of the chunk's rows, if the problem has any.
  void add(Piece chunk, std::span<const std::byte> keys, std::size_t bytes, bool new_outputs) {
    Slot& slot = slots_.at(turn_ % slots_.size());
    HostBytes hosts;
    for (std::size_t i = 0; i < chunk.inputs.size(); ++i)
      hosts[i] = compact(chunk.inputs[i], inputs_[i].bytes(), slot.packed[i]);
    hosts[chunk.inputs.size()] = keys;
    const detail::ReductionState state = partial_.for_piece(chunk);
    Call call{.queue = engine_.queue.get()};
    Shared<Event> copied;
    if (!copies_) slot.buffers = wrap_host_memory(state, hosts, call);
    for (std::size_t i = 0; copies_ && i < inputs_.size(); ++i) {
      const ByteRange range = device_range(state.problem.tensors[i]);
      copied = copy(hosts[i].subspan(range.begin, range.size()), slot.buffers[i]);
      call.operands[i] = {slot.buffers[i].get(), -static_cast<std::int64_t>(range.begin)};
    }
    call.wait_for = after(copied);
    partial_.add(state, call, new_outputs);
    slot.done = partial_.last;
    slot.bytes = bytes;
  }

 private:
  Shared<Event> copy(std::span<const std::byte> bytes, Shared<Buffer>& buffer) {
    if (!buffer || device_.inspect({buffer.get()}).size < bytes.size())
      buffer = device_.allocate(bytes.size() + 16, "a chunk");
    return copies_->upload(bytes, buffer.get());
  }

  detail::PartialState& partial_;
  EngineState& engine_;
  runtime::Device& device_ = *engine_.device;
  const std::vector<HostInput>& inputs_;
  std::array<Slot, 2> slots_;
  std::optional<Uploader> copies_;  ///< none if the device reads the host's memory
  std::size_t turn_ = 0;
};

/// Whether the device can hold all the tensors at once, and a selection's workspace.
bool fits_device(const EngineState& engine, const CheckedDesc& problem) {
  std::size_t left = engine.info.memory_bytes / (selects(problem.desc.alg) ? 5 : 4) * 4;
  return std::ranges::all_of(problem.tensors, [&](const CallTensor& tensor) {
    const std::size_t bytes = tensor.range.size();
    return bytes + 16 <= engine.info.max_buffer_bytes && std::exchange(left, left - bytes) >= bytes;
  });
}

/// Between blocks it reports that nothing is folded yet, so the caller can free pages or interrupt.
void check_keys_in_blocks(const KeysDesc& desc, std::span<const std::byte> keys,
                          const StreamOptions& options, std::size_t total_bytes) {
  for (std::size_t at = 0; at < keys.size(); at += usual_chunk_bytes) {
    if (at > 0 && options.progress) options.progress(0, total_bytes);
    checking::check_keys(desc, keys.subspan(at, std::min(usual_chunk_bytes, keys.size() - at)),
                         static_cast<std::int64_t>(at / size_of(desc.type)));
  }
}

void stream_piece(detail::PartialState& partial, const Piece& piece,
                  const std::vector<HostInput>& inputs, const StreamOptions& options) {
  const CheckedDesc problem = partial.whole.piece(piece);
  const ReductionDesc& desc = problem.desc;
  check_piece_inputs(problem, inputs.size());
  check_not_captured(*partial.engine->device, partial.engine->queue.get(), "a call on host memory");
  for (std::size_t i = 0; i < inputs.size(); ++i)
    check_host_memory(detail::HostType::of(inputs[i]), inputs[i].bytes().size(),
                      problem.tensors[i]);
  const Box all{.origin = {}, .shape = problem.shape};
  if (all.volume() == 0) return;

  const std::size_t size = element_bytes_of(desc);
  const std::string_view obstacle = why_no_chunks(desc);
  if (!obstacle.empty()) refuse("{}", obstacle);
  const std::size_t total_bytes = static_cast<std::size_t>(all.volume()) * size;
  if (desc.keys)
    check_keys_in_blocks(*desc.keys,
                         inputs.back().bytes().first(problem.tensors[inputs.size() - 1].range.end),
                         options, total_bytes);
  const Boxes boxes(view_to_follow(desc),
                    static_cast<std::int64_t>(chunk_bytes_of(options, *partial.engine) / size));
  bool outputs_apart = true;  // no two chunks share an output
  for (std::size_t axis = 0; axis < all.shape.size(); ++axis)
    outputs_apart &= !problem.reduced[axis] || boxes.at(0).shape[axis] == all.shape[axis];
  partial.engine->log.info("{} of {} {}: streaming {} bytes in {} chunks", desc.alg.name(),
                           to_string(desc.src.type), all.shape, total_bytes, boxes.count());
  Pipeline pipeline(partial, inputs, total_bytes);
  std::size_t done = 0;
  for (std::int64_t number = 0; number < boxes.count() + 2; ++number) {
    const std::size_t folded = pipeline.make_room();
    if (options.progress && (folded > 0 || number == 0))
      options.progress(done += folded, total_bytes);
    if (number >= boxes.count()) continue;
    const Box box = boxes.at(number);
    Piece chunk{box.origin};
    for (std::size_t axis = 0; axis < piece.origin.size(); ++axis)
      chunk.origin[axis] += piece.origin[axis];
    for (const TensorDesc& input : piece.inputs) chunk.inputs.push_back(slice(input, box));
    std::span<const std::byte> keys;
    if (desc.keys) {
      const std::size_t axis = ragged_axis(desc, box.shape.size());
      const std::size_t key_bytes = size_of(desc.keys->type);
      keys = inputs.back().bytes().subspan(static_cast<std::size_t>(box.origin[axis]) * key_bytes,
                                           static_cast<std::size_t>(box.shape[axis]) * key_bytes);
    }
    pipeline.add(std::move(chunk), keys, static_cast<std::size_t>(box.volume()) * size,
                 outputs_apart && !desc.keys && number > 0);
  }
}

void stream(const std::shared_ptr<EngineState>& engine, const CheckedDesc& problem,
            const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
            const StreamOptions& options, const Pins& pins) {
  const ReductionDesc& desc = problem.desc;
  // The checks come before any chunk, since a mistake found at the end would waste them all.
  const HostBytes hosts = check_host_call(problem, inputs, outputs);
  const std::size_t chunk = chunk_bytes_of(options, *engine);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < desc.input_count(); ++i) bytes += problem.tensors[i].range.size();
  const std::size_t total =
      static_cast<std::size_t>(Box{{}, problem.shape}.volume()) * element_bytes_of(desc);
  const bool has_blocks = std::ranges::any_of(problem.tensors, is_blocked, &CallTensor::desc);
  const bool whole_outputs = is_quantile(desc.alg) || desc.alg.applies();
  const std::string_view obstacle = whole_outputs && has_blocks
                                        ? "a quantile with a blocked tensor cannot go in chunks"
                                        : why_no_chunks(desc);
  // Pins and bundles are made for the whole problem's kernels, and may not suit a chunk's.
  const bool whole_if_it_fits =
      options.chunk_bytes == 0 &&
      (!obstacle.empty() || whole_outputs || !pins.fields().empty() || !engine->binaries.jit);
  const bool fits = fits_device(*engine, problem);
  if (bytes <= chunk ? fits || !obstacle.empty() : fits && whole_if_it_fits) {
    checking::check_lists(desc, {hosts.begin(), hosts.end()});
    run_on_host(*detail::ReductionState::make(engine, problem, pins), {}, inputs, outputs);
    if (options.progress) options.progress(total, total);
    return;
  }
  if (!obstacle.empty() && options.chunk_bytes > 0) refuse("{}; give no chunk size", obstacle);
  if (!obstacle.empty()) {
    fail(ErrorCode::out_of_memory,
         "{}, and the sources have {} bytes, but {} has {}, and {} in its largest buffer", obstacle,
         bytes, engine->info.name, engine->info.memory_bytes, engine->info.max_buffer_bytes);
  }
  if (whole_outputs) return stream_whole_outputs(engine, problem, inputs, outputs, options, pins);

  const auto by_one_partial = [&](const CheckedDesc& part, const StreamOptions& how) {
    detail::PartialState partial(engine, part.desc, pins);
    const Piece all{.inputs = transformed(inputs_of(part.desc), std::identity())};
    const auto tensors = inputs.begin() + std::ssize(all.inputs) + (desc.keys ? 1 : 0);
    stream_piece(partial, all, {inputs.begin(), tensors}, how);
    partial.finish(outputs, {tensors, inputs.end()});
  };
  // Where the states would take more memory than a few chunks, the outputs go a tile at a time.
  const PartialProblem whole(desc, engine->target, pins);
  if (whole.bytes <= 2 * chunk || has_blocks || desc.keys) return by_one_partial(problem, options);
  const std::int64_t result_bytes = record_bytes(whole.adding) * added_axis(desc).value_or(1);
  const Boxes tiles(results_of(whole.checked), static_cast<std::int64_t>(2 * chunk) / result_bytes);
  std::size_t before = 0;
  const auto progress = [&](std::size_t done, std::size_t of_tile) {
    if (options.progress) options.progress(before + done, total);
    before += done == of_tile ? done : 0;
  };
  for (std::int64_t number = 0; number < tiles.count(); ++number)
    by_one_partial(check(tile_of(desc, whole.checked, tiles.at(number))), {chunk, progress});
}

}  // namespace

void Partial::add(const Piece& piece, const std::vector<HostInput>& inputs,
                  const StreamOptions& options) {
  stream_piece(*state_, piece, inputs, options);
}

void Reduction::run(const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
                    const Params& params) const {
  if (desc().segments || fits_device(*state_->engine, state_->problem))
    return run_on_host(*state_, {.params = &params}, inputs, outputs);
  ReductionDesc with_params = desc();
  for (const auto& [name, value] : params) with_params.params[name] = value;
  stream(state_->engine, check(with_params), inputs, outputs, {}, state_->callers_pins);
}

void Engine::stream(const ReductionDesc& desc, const std::vector<HostInput>& inputs,
                    const std::vector<HostOutput>& outputs, const StreamOptions& options,
                    const Pins& pins) const {
  clfold::stream(state_, check(desc), inputs, outputs, options, pins);
}

}  // namespace clfold
