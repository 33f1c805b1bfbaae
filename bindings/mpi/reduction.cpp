#include "environment.hpp"
#include "exchange.hpp"
#include "refuse.hpp"

namespace clfold::mpi {
namespace {

int rank_in(MPI_Comm communicator) {
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0 || communicator == MPI_COMM_NULL)
    refuse("there is no communicator; call MPI_Init, and pass one");
  int rank = 0;
  require(MPI_Comm_rank(communicator, &rank), "finding the rank");
  return rank;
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

/// Rank 0's hash of its signature, and the start of that text.
struct Agreement {
  std::size_t hash = 0;
  std::array<char, 480> text{};
};

}  // namespace

struct Reduction::State {
  /// `make_engine` gets the rank on its node.
  State(MPI_Comm communicator, ReductionDesc its_desc, const Pins& its_pins,
        const std::function<Engine(std::size_t)>& make_engine)
      : rank(rank_in(communicator)), desc(std::move(its_desc)), pins(its_pins) {
    const std::size_t on_node = rank_on_node(communicator);
    Report report = Report::of(rank, [&] { open(communicator, make_engine(on_node)); });
    const std::size_t hash = std::hash<std::string>()(signature);
    Agreement first{hash};
    signature.copy(first.text.data(), first.text.size() - 1);
    require(MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, communicator), "comparing signatures");
    if (report.failed_rank < 0 && first.hash != hash) {
      report = Report::of(rank, [&] {
        refuse("the ranks disagree: rank 0 computes '{}', but rank {} '{}'", first.text.data(),
               rank, signature);
      });
    }
    Exchange reports(communicator, 0, {});
    reports.start(report, {});
    reports.wait();
  }

  void open(MPI_Comm communicator, const Engine& its_engine) {
    partial = engine.emplace(its_engine).partial(desc, pins);
    signature = partial->signature();
    // Rehearses the merge that follows each collective, while a failure can still reach every rank.
    const std::vector<std::byte> saved = partial->save();
    partial->merge({saved});
    exchange.emplace(communicator, saved.size(),
                     [this](const States& states) { return hold(states).save(); });
  }

  Partial& hold(const States& states) {
    partial->clear();
    partial->merge(states);
    return *partial;
  }

  int rank;
  ReductionDesc desc;
  Pins pins;
  std::optional<Engine> engine;
  std::optional<Partial> partial;
  std::string signature;
  std::optional<Exchange> exchange;  ///< last, since it may use the others until it ends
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

void Reduction::start(const std::function<void(Partial&)>& add_pieces) {
  if (state_->exchange->is_started())
    refuse("a fold is under way; wait for it before starting the next");
  Partial& partial = *state_->partial;
  std::vector<std::byte> saved;
  const Report report = Report::of(state_->rank, [&] {
    if (partial.signature() != state_->signature)
      partial = engine().partial(state_->desc, state_->pins);
    partial.clear();
    add_pieces(partial);
    if (partial.signature() != state_->signature)
      refuse("its partial result was replaced by one of '{}'", partial.signature());
    saved = partial.save();
  });
  state_->exchange->start(report, saved);
}

bool Reduction::test() { return state_->exchange->test(); }

const Partial& Reduction::wait() {
  if (!state_->exchange->is_started()) refuse("no fold is under way; call start first");
  return state_->hold(state_->exchange->wait());
}

const Partial& Reduction::fold(const std::function<void(Partial&)>& add_pieces) {
  start(add_pieces);
  return wait();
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
