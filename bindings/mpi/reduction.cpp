// Every rank sends a block of one size, whether it has failed or not, so that none is left waiting.
#include <algorithm>
#include <array>
#include <clfold/mpi.hpp>
#include <climits>
#include <cstring>

#include "caught.hpp"
#include "environment.hpp"
#include "refuse.hpp"

namespace clfold::mpi {
namespace {

/// What starts each rank's block.
struct Report {
  std::uint64_t failed = 0;
  std::uint64_t code = 0;  ///< an ErrorCode; or a hash, which the ranks must agree on
  std::array<char, 496> text{};

  static Report of(bool has_failed, std::uint64_t its_code, std::string_view its_text) {
    Report report{has_failed ? 1U : 0U, its_code};
    its_text.copy(report.text.data(), report.text.size() - 1);
    return report;
  }
};

void require(int status, std::string_view doing) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  fail(ErrorCode::driver, "MPI failed while {}: {}", doing, text.data());
}

int rank_count(MPI_Comm communicator) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0 || communicator == MPI_COMM_NULL)
    refuse("there is no communicator; call MPI_Init, and pass one");
  int ranks = 0;
  require(MPI_Comm_size(communicator, &ranks), "counting the ranks");
  return ranks;
}

Report attempt(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (...) {
    const auto [code, message] = caught();
    return Report::of(true, static_cast<std::uint64_t>(code), message);
  }
}

Report report_of(std::span<const std::byte> block) {
  Report report;
  std::memcpy(&report, block.data(), sizeof report);
  return report;
}

/// The only collective. `all` has room for a block from each rank. Returns the blocks, or throws
/// the first failure among them.
std::vector<std::span<const std::byte>> exchange(MPI_Comm communicator, const Report& report,
                                                 std::span<const std::byte> payload,
                                                 std::vector<std::byte>& all) {
  int rank = 0;
  require(MPI_Comm_rank(communicator, &rank), "finding the rank");
  const std::size_t size = all.size() / static_cast<std::size_t>(rank_count(communicator));
  std::byte* own = &all[static_cast<std::size_t>(rank) * size];
  std::memcpy(own, &report, sizeof report);
  std::ranges::copy(payload, own + sizeof report);
  require(MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all.data(), static_cast<int>(size), MPI_BYTE,
                        communicator),
          "gathering states");
  std::vector<std::span<const std::byte>> blocks;
  for (std::size_t at = 0; at < all.size(); at += size) {
    const Report theirs = report_of(blocks.emplace_back(&all[at], size));
    if (theirs.failed != 0)
      fail(static_cast<ErrorCode>(theirs.code), "rank {}: {}", at / size, theirs.text.data());
  }
  return blocks;
}

void check_agreement(const std::vector<std::span<const std::byte>>& blocks) {
  const Report first = report_of(blocks[0]);
  for (std::size_t rank = 1; rank < blocks.size(); ++rank) {
    const Report other = report_of(blocks[rank]);
    if (other.code == first.code) continue;
    refuse("the ranks disagree: rank 0 computes '{}', but rank {} '{}'", first.text.data(), rank,
           other.text.data());
  }
}

/// This rank's number among the ranks that share its memory.
std::size_t rank_on_node(MPI_Comm communicator) {
  MPI_Comm node = MPI_COMM_NULL;
  require(MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
          "finding the node's ranks");
  int rank = 0;
  MPI_Comm_rank(node, &rank);
  MPI_Comm_free(&node);
  return static_cast<std::size_t>(rank);
}

/// Takes a device of the best device's kind and platform, since two platforms may list one device.
Engine spread_engine(EngineOptions options, std::size_t rank) {
  if (!options.device.empty() || !environment("CLFOLD_DEVICE").empty()) return Engine(options);
  const std::vector<DeviceInfo> all = devices();
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].kind == all[0].kind && all[i].platform == all[0].platform) alike.push_back(i);
  }
  if (!alike.empty()) options.device = std::to_string(alike[rank % alike.size()]);
  return Engine(options);
}

}  // namespace

struct Reduction::State {
  /// `make_engine` gets the rank on its node.
  State(MPI_Comm its_communicator, ReductionDesc its_desc, const Pins& its_pins,
        const std::function<Engine(std::size_t)>& make_engine)
      : communicator(its_communicator), desc(std::move(its_desc)), pins(its_pins) {
    const auto ranks = static_cast<std::size_t>(rank_count(communicator));
    const std::size_t on_node = rank_on_node(communicator);
    Report report = attempt([&] { start(make_engine(on_node), ranks); });
    if (report.failed == 0)
      report = Report::of(false, std::hash<std::string>()(signature), signature);
    std::vector<std::byte> all(sizeof(Report) * ranks);
    check_agreement(exchange(communicator, report, {}, all));
  }

  void start(const Engine& its_engine, std::size_t ranks) {
    partial = engine.emplace(its_engine).partial(desc, pins);
    signature = partial->signature();
    // Rehearses the merge that follows each collective, while a failure can still reach every rank.
    const std::vector<std::byte> saved = partial->save();
    partial->merge({saved});
    const std::size_t bytes = (sizeof(Report) + saved.size()) * ranks;
    if (bytes > INT_MAX) refuse("the states of all ranks take {} bytes; the limit is 2 GiB", bytes);
    blocks.resize(bytes);
  }

  MPI_Comm communicator;
  ReductionDesc desc;
  Pins pins;
  std::optional<Engine> engine;
  std::optional<Partial> partial;
  std::string signature;
  std::vector<std::byte> blocks;  ///< room for what each rank sends
};

Reduction::Reduction(MPI_Comm communicator, const Engine& engine, const ReductionDesc& desc,
                     const Pins& pins)
    : state_(
          std::make_unique<State>(communicator, desc, pins, [&](std::size_t) { return engine; })) {}

Reduction::Reduction(MPI_Comm communicator, const ReductionDesc& desc, const EngineOptions& options,
                     const Pins& pins)
    : state_(std::make_unique<State>(communicator, desc, pins, [&](std::size_t rank) {
        return spread_engine(options, rank);
      })) {}

Reduction::Reduction(Reduction&& other) noexcept = default;
Reduction& Reduction::operator=(Reduction&& other) noexcept = default;
Reduction::~Reduction() = default;

const Engine& Reduction::engine() const { return *state_->engine; }

const Partial& Reduction::fold(const std::function<void(Partial&)>& add_pieces) {
  Partial& partial = *state_->partial;
  std::vector<std::byte> saved;
  const Report report = attempt([&] {
    if (partial.signature() != state_->signature)
      partial = engine().partial(state_->desc, state_->pins);
    partial.clear();
    add_pieces(partial);
    if (partial.signature() != state_->signature)
      refuse("its partial result was replaced by one of '{}'", partial.signature());
    saved = partial.save();
  });
  std::vector<std::span<const std::byte>> blocks =
      exchange(state_->communicator, report, saved, state_->blocks);
  for (std::span<const std::byte>& block : blocks) block = block.subspan(sizeof(Report));
  partial.clear();
  partial.merge(blocks);
  return partial;
}

void Reduction::run(const Piece& piece, const std::vector<HostInput>& inputs,
                    const std::vector<HostOutput>& outputs, const StreamOptions& options) {
  const auto add_piece = [&](Partial& partial) {
    for (std::size_t i = 0; i < state_->desc.output_count(); ++i) {
      if (!state_->desc.output(i).dst.post_ops.empty())
        refuse("run takes no post-ops; use fold, and finish what it returns");
    }
    partial.add(piece, inputs, options);
    partial.finish(outputs);  // shows a mistake in them while every rank can still hear of it
  };
  fold(add_piece).finish(outputs);
}

}  // namespace clfold::mpi
