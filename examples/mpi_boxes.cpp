// In the manner of AMReX: each rank has boxes with ghost cells, on two levels of refinement. One
// launch and one collective give the minimum, maximum, sum and L2 norm of all the interiors.
#include <clfold/clfold.hpp>
#include <clfold/mpi.hpp>
#include <cmath>
#include <iostream>
#include <memory>

namespace {

constexpr std::int64_t cells = 32;  // along each edge of an interior
constexpr std::int64_t ghosts = 2;
constexpr std::int64_t edge = cells + 2 * ghosts;

/// Its ghost cells hold NaN, which would show in every result.
std::shared_ptr<_cl_mem> make_box(const clfold::Engine& engine, double value) {
  std::vector<double> box(edge * edge * edge, NAN);
  for (std::int64_t z = ghosts; z < ghosts + cells; ++z) {
    for (std::int64_t y = ghosts; y < ghosts + cells; ++y)
      std::fill_n(box.begin() + (z * edge + y) * edge + ghosts, cells, value);
  }
  return {clCreateBuffer(engine.context(), CL_MEM_COPY_HOST_PTR, box.size() * sizeof(double),
                         box.data(), nullptr),
          clReleaseMemObject};
}

void report(int rank) {
  using clfold::Alg;
  const clfold::ReductionDesc desc{
      .alg = Alg::min,
      .src = {clfold::Type::f64, {clfold::any_extent}},
      .more_outputs = {{Alg::max},
                       {Alg::sum},
                       {clfold::Operator(Alg::norm).over("x * sqrt(dx * dx * dx)")}},
      .params = {{"dx", 1.0}}};
  clfold::mpi::Reduction across_ranks(MPI_COMM_WORLD, desc);
  const clfold::Engine& engine = across_ranks.engine();

  const clfold::TensorDesc interior{clfold::Type::f64,
                                    {cells, cells, cells},
                                    {edge * edge, edge, 1},
                                    ghosts * (edge * edge + edge + 1)};
  std::vector<std::shared_ptr<_cl_mem>> boxes;
  std::vector<clfold::ManyTensor> views;
  clfold::Arguments arguments;
  for (const int level : {0, 1}) {
    arguments.inputs.emplace_back(boxes.emplace_back(make_box(engine, 2 * rank + level)).get());
    views.push_back({{interior}, {{"dx", 1.0 / static_cast<double>(cells << level)}}});
  }
  const clfold::ManyReduction interiors = engine.create_many(desc, views, clfold::ManyResults::all);

  across_ranks.start(
      [&](clfold::Partial& own) { own.add_many(engine.own_stream(), interiors, arguments); });
  // Other work can go here, while the ranks' states travel.
  std::array<std::array<double, 1>, 4> results{};
  across_ranks.wait().finish({results[0], results[1], results[2], results[3]});
  if (rank > 0) return;
  std::cout << "min " << results[0][0] << ", max " << results[1][0] << ", sum " << results[2][0]
            << ", norm " << results[3][0] << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    report(rank);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
