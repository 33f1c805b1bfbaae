#include "exchange.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "caught.hpp"
#include "refuse.hpp"

namespace clfold::mpi {
namespace {

/// The attribute that leads from a datatype to its Exchange, since an MPI_Op has no other context.
int owner_key() {
  static const int key = [] {
    int made = 0;
    require(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &made, nullptr),
            "making an attribute");
    return made;
  }();
  return key;
}

Report report_of(const std::byte* block) {
  Report report;
  std::memcpy(&report, block, sizeof report);
  return report;
}

/// A merge on a device takes far longer than sending a few more KiB, so small states travel
/// unmerged until a block is full.
std::size_t capacity_for(std::size_t state_bytes) {
  if (state_bytes > INT_MAX - sizeof(Report))
    refuse("a rank's states take {} bytes; the limit is 2 GiB", state_bytes);
  return std::clamp<std::size_t>(4096 / std::max<std::size_t>(state_bytes, 1), 1, 8);
}

}  // namespace

void require(int status, std::string_view doing) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  fail(ErrorCode::driver, "MPI failed while {}: {}", doing, text.data());
}

Report Report::of(int rank, const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (...) {
    const auto [its_code, message] = caught();
    Report report{rank, its_code};
    std::string_view(message).copy(report.text.data(), report.text.size() - 1);
    return report;
  }
}

Exchange::Exchange(MPI_Comm communicator, std::size_t state_bytes, Merge merge)
    : communicator_(communicator),
      state_bytes_(state_bytes),
      capacity_(capacity_for(state_bytes)),
      merge_(std::move(merge)),
      own_(sizeof(Report) + capacity_ * state_bytes),
      all_(own_.size()) {
  require(MPI_Comm_rank(communicator, &rank_), "finding the rank");
  require(MPI_Type_contiguous(static_cast<int>(own_.size()), MPI_BYTE, &type_), "making a type");
  require(MPI_Type_commit(&type_), "making a type");
  require(MPI_Type_set_attr(type_, owner_key(), this), "making a type");
  require(MPI_Op_create(combine, 0, &op_), "making an operation");
}

Exchange::~Exchange() {
  int ended = 0;
  MPI_Finalized(&ended);
  if (ended != 0) return;
  MPI_Wait(&request_, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
  MPI_Op_free(&op_);
  MPI_Type_free(&type_);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature
void Exchange::combine(void* lower, void* higher, int* count, MPI_Datatype* type) {
  const Exchange* self = nullptr;
  int found = 0;
  MPI_Type_get_attr(*type, owner_key(), static_cast<void*>(&self), &found);
  if (*count > 0)
    self->combine(static_cast<const std::byte*>(lower), static_cast<std::byte*>(higher));
}

void Exchange::list_states(const std::byte* block, States& states) const {
  for (std::size_t i = 0, count = report_of(block).states; i < count; ++i)
    states.emplace_back(block + sizeof(Report) + i * state_bytes_, state_bytes_);
}

void Exchange::combine(const std::byte* lower, std::byte* higher) const {
  Report report = report_of(report_of(lower).failed_rank >= 0 ? lower : higher);
  if (report.failed_rank < 0) {
    std::vector<std::byte> joined;
    report = Report::of(rank_, [&] {
      States states;
      list_states(lower, states);
      list_states(higher, states);
      if (states.size() > capacity_) joined = merge_(states);
      for (std::size_t i = 0; states.size() <= capacity_ && i < states.size(); ++i)
        joined.insert(joined.end(), states[i].begin(), states[i].end());
    });
    std::ranges::copy(joined, higher + sizeof report);
    report.states = joined.empty() ? 0 : joined.size() / state_bytes_;
  }
  std::memcpy(higher, &report, sizeof report);
}

void Exchange::start(Report report, std::span<const std::byte> state) {
  report.states = state.empty() ? 0 : 1;
  std::memcpy(own_.data(), &report, sizeof report);
  std::ranges::copy(state, own_.begin() + sizeof report);
  require(MPI_Iallreduce(own_.data(), all_.data(), 1, type_, op_, communicator_, &request_),
          "merging states");
  started_ = true;
}

bool Exchange::test() {
  int done = 0;
  require(MPI_Test(&request_, &done, MPI_STATUS_IGNORE), "merging states");
  return done != 0;
}

States Exchange::wait() {
  started_ = false;
  // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker)
  require(MPI_Wait(&request_, MPI_STATUS_IGNORE), "merging states");
  if (const Report report = report_of(all_.data()); report.failed_rank >= 0)
    fail(report.code, "rank {}: {}", report.failed_rank, report.text.data());
  States states;
  list_states(all_.data(), states);
  return states;
}

}  // namespace clfold::mpi
