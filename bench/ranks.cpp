// Started by mpirun. Times a fold of f32 that is on every rank's device already, beside a plain
// reduction whose results are read and go through MPI_Allreduce. It also times one step of the
// tree.
#include <fmt/format.h>

#include <algorithm>
#include <clfold/mpi.hpp>

#include "trial.hpp"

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

void time_outputs(std::int64_t elements, std::int64_t outputs, int rank, int ranks) {
  const TensorDesc own{Type::f32, {elements / outputs, outputs}};
  const ReductionDesc desc{.src = {Type::f32, {any_extent, outputs}}, .axes = {0}};
  mpi::Reduction sum(MPI_COMM_WORLD, desc);
  const Engine& engine = sum.engine();
  const std::vector<float> ones(static_cast<std::size_t>(elements), 1);
  const checking::DeviceBuffer source = checking::upload(engine, std::as_bytes(std::span(ones)));
  std::vector<float> totals(static_cast<std::size_t>(outputs));
  const auto add = [&](Partial& partial) {
    partial.add(engine.own_stream(), {.inputs = {own}}, {.inputs = {source.memory}});
  };
  const double fold = median_of([&] { sum.fold(add).finish({totals}); });
  if (totals.back() != static_cast<float>(own.shape[0] * ranks))
    throw std::runtime_error("the sum is wrong");

  // `read` returns one element, so the baseline for more outputs is that of one.
  const Reduction plain = engine.create({.src = own});
  const double baseline = median_of([&] {
    totals[0] = plain.read<float>(engine.own_stream(), {.inputs = {source.memory}});
    MPI_Allreduce(MPI_IN_PLACE, totals.data(), static_cast<int>(outputs), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
  });
  Partial alone = engine.partial(desc);
  const std::vector<std::byte> saved = alone.save();
  const double step = median_of([&] {
    alone.clear();
    alone.merge({saved, saved});
    static_cast<void>(alone.save());
  });
  if (rank > 0) return;
  fmt::print("{},{},{},{},{:.0f},{:.0f},{:.2f},{:.0f}\n", ranks, elements, outputs, saved.size(),
             fold, baseline, fold / baseline, step);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank == 0)
    fmt::print(
        "ranks,elements,outputs,state_bytes,fold_us,baseline_us,fold_over_baseline,merge_us\n");
  for (const std::int64_t elements : {1 << 12, 1 << 20}) {
    for (const std::int64_t outputs : {1, 1024}) time_outputs(elements, outputs, rank, ranks);
  }
  MPI_Finalize();
}
