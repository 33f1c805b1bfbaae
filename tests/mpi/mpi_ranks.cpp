// Started by mpirun with four ranks, of which it uses one, two, three and then all. With more
// ranks, it only checks how the work grows.
#include <bit>
#include <clfold/error.hpp>
#include <clfold/mpi.hpp>
#include <cstring>
#include <iostream>

#include "stored_bits.hpp"

namespace clfold::test {
namespace {

int failures = 0;
int collectives = 0;
int merges = 0;
int block_bytes = 0;

void expect(bool holds, const std::string& what) {
  if (!holds) std::cerr << "FAILED: " << what << '\n';
  failures += holds ? 0 : 1;
}

void expect_error(const std::string& text, const std::function<void()>& action) {
  try {
    action();
    expect(false, "an error with: " + text);
  } catch (const Error& error) {
    expect(std::string(error.what()).find(text) != std::string::npos,
           text + ", in: " + error.what());
  }
}

/// The pieces are uneven, the second rank's is empty, and each lies between ghost cells of NaN.
void check_stored_bits(MPI_Comm communicator, const Engine& engine, int rank, int ranks) {
  const auto start = [&](int r) {
    return r == 2 && ranks > 2 ? stored_count / ranks / ranks
                               : stored_count * r * r / ranks / ranks;
  };
  mpi::Reduction reduction(communicator, engine, stored_problem(Type::f32));
  const std::int64_t count = start(rank + 1) - start(rank);
  for (std::size_t kind = 0; kind < stored_kinds; ++kind) {
    std::vector<float> local(static_cast<std::size_t>(count) + 6, NAN);
    std::memcpy(&local[3], stored_input(Type::f32, kind).data() + 4 * start(rank),
                4 * static_cast<std::size_t>(count));
    std::array<std::array<float, 1>, 4> results{};
    collectives = 0;
    reduction.run({{start(rank)}, {{Type::f32, {count}, {}, 3}}}, {local},
                  std::vector<HostOutput>(results.begin(), results.end()));
    expect(collectives == 1, "one collective a call");
    StoredBits bits{};
    for (std::size_t i = 0; i < bits.size(); ++i) std::memcpy(&bits.at(i), results.at(i).data(), 4);
    expect(bits == stored_bits[2].at(kind), "the stored bits of kind " + std::to_string(kind) +
                                                " on " + std::to_string(ranks) + " ranks");
  }
}

void check_indices_and_failures(int rank) {
  const ReductionDesc desc{.alg = Alg::argmax, .src = {Type::f32, {400}}};
  mpi::Reduction argmax(MPI_COMM_WORLD, desc);
  std::vector<float> local(100);
  local[17] = rank >= 2 ? 5 : 1;
  const Piece piece{{std::int64_t{100} * rank}, {{Type::f32, {100}}}};
  std::vector<std::int64_t> where(1);
  std::vector<std::int64_t> no_room;
  expect_error("rank 3: the src span",
               [&] { argmax.run(piece, {std::span(local).first(rank == 3 ? 9 : 100)}, {where}); });
  expect_error("rank 1: the dst span",
               [&] { argmax.run(piece, {local}, {rank == 1 ? no_room : where}); });
  expect_error("rank 2: no data", [&] {
    argmax.fold([&](Partial&) {
      if (rank == 2) throw std::runtime_error("no data");
    });
  });
  expect_error("rank 0: its partial result was replaced", [&] {
    argmax.fold([&](Partial& partial) {
      partial = argmax.engine().partial({.src = {.shape = {900}}, .axes = Axes::none()});
    });
  });
  argmax.run(piece, {local}, {where});
  expect(where[0] == 217, "an index in the whole tensor, after failed calls");
  const std::span<std::byte> in_place = std::as_writable_bytes(std::span(local)).subspan(64, 8);
  (rank == 0 ? mpi::Reduction(MPI_COMM_WORLD, argmax.engine(), desc)
             : mpi::Reduction(MPI_COMM_WORLD, desc))
      .run(piece, {local}, {in_place});
  expect(in_place[0] == std::byte{217}, "a result in place of the input, from either constructor");
  std::vector<std::int64_t> top(3);
  local.assign(100, 0);
  local[17] = static_cast<float>(rank % 3);
  mpi::Reduction(MPI_COMM_WORLD, argmax.engine(), {.alg = Alg::argtopk, .src = desc.src, .k = 3})
      .run(piece, {local}, {top});
  expect(top == std::vector<std::int64_t>{217, 117, 0}, "the largest three of all the ranks");

  ReductionDesc other = desc;
  other.order = rank == 2 ? Order::deterministic : Order::any;
  expect_error("but rank 2", [&] { mpi::Reduction(MPI_COMM_WORLD, argmax.engine(), other); });
  other = desc;
  if (rank == 1) other.axes = {7};
  expect_error("rank 1: axis 7", [&] { mpi::Reduction(MPI_COMM_WORLD, argmax.engine(), other); });
  expect_error("rank 3: no device", [&] {
    mpi::Reduction(MPI_COMM_WORLD, desc, {.device = rank == 3 ? "abacus" : ""});
  });
}

void check_two_folds_at_once(const Engine& engine, int rank) {
  const ReductionDesc desc{.src = {Type::s32, {any_extent}}};
  std::array<mpi::Reduction, 2> sums{
      {{MPI_COMM_WORLD, engine, desc}, {MPI_COMM_WORLD, engine, desc}}};
  const auto add = [&](Partial& partial) {
    partial.add({.inputs = {{Type::s32, {1}}}}, {std::array{rank}});
  };
  expect_error("call start first", [&] { sums[0].wait(); });
  sums[0].start(add);
  expect_error("a fold is under way", [&] { sums[0].start(add); });
  sums[1].start([&](Partial&) {
    if (rank == 3) throw std::runtime_error("no data");
  });
  expect_error("rank 3: no data", [&] { sums[1].wait(); });
  for (bool done = false; !done;) done = sums[0].test();
  std::array<std::int64_t, 1> total{};
  sums[0].wait().finish({total});
  expect(total[0] == 6, "the sum of a fold that did not block");
  sums[1].start(add);  // its destructor waits
}

/// Small states travel unmerged, and large ones are merged at each step.
void check_growth(MPI_Comm communicator, const Engine& engine, int rank, int ranks) {
  static std::map<std::int64_t, int> first_bytes;
  for (const std::int64_t outputs : {1, 1024}) {
    mpi::Reduction sum(communicator, engine,
                       {.src = {Type::s32, {any_extent, outputs}}, .axes = {0}});
    const std::vector<int> row(static_cast<std::size_t>(outputs), 1 << rank);
    std::vector<std::int64_t> totals(row.size());
    merges = 0;
    sum.run({.inputs = {{Type::s32, {1, outputs}}}}, {row}, {totals});
    expect(totals.back() == (1 << ranks) - 1, "a sum over " + std::to_string(ranks) + " ranks");
    expect(std::cmp_less_equal(merges, std::bit_width(static_cast<unsigned>(ranks - 1))),
           "at most log P merges");
    expect(first_bytes.emplace(outputs, block_bytes).first->second == block_bytes,
           "one size of block");
    if (rank == 0)
      std::cout << ranks << " ranks, " << outputs << " outputs: " << merges << " merges of "
                << block_bytes << " bytes\n";
  }
}

}  // namespace
}  // namespace clfold::test

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Iallreduce(const void* from, void* into, int count, MPI_Datatype type, MPI_Op op,
                              MPI_Comm communicator, MPI_Request* request) {
  ++clfold::test::collectives;
  MPI_Type_size(type, &clfold::test::block_bytes);
  return PMPI_Iallreduce(from, into, count, type, op, communicator, request);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Op_create(MPI_User_function* function, int commutes, MPI_Op* op) {
  static MPI_User_function* real = function;
  const auto counted = [](void* lower, void* higher, int* count, MPI_Datatype* type) {
    ++clfold::test::merges;
    real(lower, higher, count, type);
  };
  return PMPI_Op_create(counted, commutes, op);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const clfold::Engine engine;
  int all = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &all);
  for (int ranks = 1; ranks <= all; ranks += ranks < 4 ? 1 : ranks) {
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &some);
    if (rank < ranks && all == 4) clfold::test::check_stored_bits(some, engine, rank, ranks);
    if (rank < ranks) clfold::test::check_growth(some, engine, rank, ranks);
  }
  if (all == 4) clfold::test::check_indices_and_failures(rank);
  if (all == 4) clfold::test::check_two_folds_at_once(engine, rank);
  if (rank == 0)
    std::cout << engine.device().name << ": " << clfold::test::failures << " failures on rank 0\n";
  MPI_Finalize();
  return clfold::test::failures == 0 ? 0 : 1;
}
