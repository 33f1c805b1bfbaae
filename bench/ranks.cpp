// Started by mpirun. Times a call on every rank, for f32 that is on the device already, and takes
// it apart: what one rank's own fold costs, and what merging the states of more ranks adds.
#include <fmt/format.h>

#include <algorithm>
#include <clfold/mpi.hpp>

#include "with_opencl.hpp"

namespace {

using namespace clfold;

/// The median, in microseconds. All ranks start each call together.
double median_of(const std::function<void()>& call) {
  std::array<double, 101> times{};
  for (double& time : times) {
    MPI_Barrier(MPI_COMM_WORLD);
    time = MPI_Wtime();
    call();
    time = 1e6 * (MPI_Wtime() - time);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void time_outputs(std::int64_t outputs, int rank, int ranks) {
  const std::int64_t rows = (1 << 20) / outputs;
  const ReductionDesc desc{.src = {Type::f32, {rows * ranks, outputs}}, .axes = {0}};
  mpi::Reduction sum(MPI_COMM_WORLD, desc);
  const Engine& engine = sum.engine();
  const std::vector<float> ones(1 << 20, 1);
  const cl::Buffer source = checking::cl_upload(engine, std::as_bytes(std::span(ones)));
  std::vector<float> totals(static_cast<std::size_t>(outputs));
  const auto add = [&](Partial& partial) {
    partial.add(engine.queue(), {{rows * rank, 0}, {{Type::f32, {rows, outputs}}}},
                {.inputs = {source()}});
  };
  const double call = median_of([&] { sum.fold(add).finish({totals}); });
  if (totals.back() != static_cast<float>(rows * ranks))
    throw std::runtime_error("the sum is wrong");

  Partial alone = engine.partial(desc);
  const std::vector<std::byte> saved = alone.save();
  std::vector<std::byte> all(saved.size() * static_cast<std::size_t>(ranks));
  const double gather = median_of([&] {
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all.data(), static_cast<int>(saved.size()), MPI_BYTE,
                  MPI_COMM_WORLD);
  });
  const std::vector<std::span<const std::byte>> many(ranks == 1 ? 1000 : 1, saved);
  const double merge = median_of([&] {
    alone.merge(many);
    alone.finish({totals});
  });
  if (rank > 0) return;
  fmt::print(
      "{} ranks, {} outputs in {} bytes: {:.0f} us a call, {:.1f} us for the gather; {:.0f} us to "
      "merge {} and finish\n",
      ranks, outputs, saved.size(), call, gather, merge, many.size());
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (const std::int64_t outputs : {1, 1024}) time_outputs(outputs, rank, ranks);
  MPI_Finalize();
}
