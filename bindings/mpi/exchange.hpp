// The collective that merges the ranks' saved partial results. Every rank gives a block of one
// size, whether it has failed or not, so that none is left waiting.
#pragma once

#include <array>
#include <clfold/error.hpp>
#include <clfold/mpi.hpp>

namespace clfold::mpi {

/// Throws unless MPI succeeded.
void require(int status, std::string_view doing);

/// What starts a block.
struct Report {
  std::int32_t failed_rank = -1;
  ErrorCode code{};
  std::uint64_t states = 0;  ///< how many saved partial results follow
  std::array<char, 1008> text{};

  /// Says how `action` failed on this rank, if it did.
  static Report of(int rank, const std::function<void()>& action);
};

using States = std::vector<std::span<const std::byte>>;

class Exchange {
 public:
  using Merge = std::function<std::vector<std::byte>(const States&)>;

  /// Each state has `state_bytes`. MPI calls `merge`, within any of its calls that makes progress.
  Exchange(MPI_Comm communicator, std::size_t state_bytes, Merge merge);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  /// `state` is empty if the rank has failed, or has nothing to give.
  void start(Report report, std::span<const std::byte> state);
  [[nodiscard]] bool is_started() const { return started_; }
  bool test();
  /// Returns a few states that together hold every rank's, in the order of the ranks; or throws the
  /// failure of the lowest rank that has one.
  States wait();

 private:
  static void combine(void* lower, void* higher, int* count, MPI_Datatype* type);
  void combine(const std::byte* lower, std::byte* higher) const;
  void list_states(const std::byte* block, States& states) const;

  MPI_Comm communicator_;
  int rank_ = 0;
  std::size_t state_bytes_;
  std::size_t capacity_;  ///< how many states a block holds
  Merge merge_;
  std::vector<std::byte> own_;
  std::vector<std::byte> all_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op op_ = MPI_OP_NULL;
  MPI_Request request_ = MPI_REQUEST_NULL;
  bool started_ = false;
};

}  // namespace clfold::mpi
