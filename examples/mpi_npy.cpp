// Prints the mean and the variance of a .npy file of f32, of which each rank reads a share:
//
//     mpirun -n 4 mpi_npy large.npy
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <clfold/error.hpp>
#include <clfold/mpi.hpp>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace {

/// The product of the extents in a header's "'shape': (2, 3)".
std::size_t count_elements(std::string_view header) {
  std::istringstream shape(std::string(header.substr(header.find('(') + 1)));
  std::size_t count = 1;
  for (std::size_t extent = 0; shape >> extent; shape.ignore()) count *= extent;
  return count;
}

/// In any order, which does not matter here. None if the file is not a whole one of f32.
std::span<const float> map_elements(const char* path) {
  const int file = open(path, O_RDONLY);
  const auto size = static_cast<std::size_t>(std::max<off_t>(lseek(file, 0, SEEK_END), 0));
  const void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  close(file);
  const std::string_view text(static_cast<const char*>(start), start == MAP_FAILED ? 0 : size);
  if (text.size() < 10 || !text.starts_with("\x93NUMPY\x01")) return {};
  const std::size_t header =
      10U + static_cast<unsigned char>(text[8]) + 256U * static_cast<unsigned char>(text[9]);
  const std::string_view fields = text.substr(10, header - 10);
  const std::size_t count = count_elements(fields);
  if (fields.find("'descr': '<f4'") == std::string_view::npos || header > size ||
      count > (size - header) / sizeof(float))
    return {};
  return {reinterpret_cast<const float*>(text.data() + header), count};
}

void print_moments(const char* path, int rank, int ranks) {
  const std::span<const float> all = map_elements(path);
  const std::int64_t begin = std::ssize(all) * rank / ranks;
  const std::int64_t end = std::ssize(all) * (rank + 1) / ranks;

  clfold::mpi::Reduction moments(MPI_COMM_WORLD, {.alg = clfold::Alg::mean,
                                                  .src = {clfold::Type::f32, {std::ssize(all)}},
                                                  .order = clfold::Order::reproducible,
                                                  .more_outputs = {{clfold::Alg::variance}}});
  const clfold::Piece share{.origin = {begin},
                            .inputs = {{clfold::Type::f32, {end - begin}, {}, begin}}};
  std::array<float, 1> mean{};
  std::array<float, 1> variance{};
  const auto add_share = [&](clfold::Partial& partial) {
    if (all.empty()) throw std::runtime_error(std::string(path) + " holds no whole array of f32");
    partial.add(share, {all});
  };
  moments.fold(add_share).finish({mean, variance});

  if (rank == 0)
    std::cout << std::setprecision(9) << "mean " << mean[0] << ", variance " << variance[0] << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 0;
  try {
    print_moments(argc > 1 ? argv[1] : "large.npy", rank, ranks);
  } catch (const clfold::Error& error) {  // every rank gets here, or none
    if (rank == 0) std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
