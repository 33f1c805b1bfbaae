// Runs lennard_jones.cl on a jostled lattice, and checks it against every pair in f64.
// An argument names a target other than the device's own.
#include <array>
#include <clfold/clfold.hpp>
#include <cmath>
#include <iostream>
#include <random>

namespace {

using Vector = std::array<float, 4>;

constexpr cl_uint cluster_size = 4;
constexpr std::size_t group_size = 128;
constexpr double cutoff = 2.5;

/// Each cluster is a square of four atoms. Positions are multiples of 2^-10, so that f32 and f64
/// agree on which pairs are within the cutoff.
std::vector<Vector> jostled_lattice(int side) {
  std::mt19937 random(1);
  const auto place = [&](int step) {
    return static_cast<float>(1152 * step + static_cast<int>(random() % 128)) / 1024;
  };
  std::vector<Vector> positions;
  for (int z = 0; z < side; ++z) {
    for (int y = 0; y < side; y += 2) {
      for (int x = 0; x < side; x += 2) {
        for (int k = 0; k < 4; ++k)
          positions.push_back({place(x + k % 2), place(y + k / 2), place(z)});
      }
    }
  }
  return positions;
}

double squared_distance(const Vector& a, const Vector& b) {
  return std::pow(a[0] - b[0], 2) + std::pow(a[1] - b[1], 2) + std::pow(a[2] - b[2], 2);
}

struct Reference {
  std::vector<std::array<double, 3>> forces;
  std::array<double, 2> energies{};
  std::vector<cl_uint> starts{0};
  std::vector<cl_uint> neighbours{};
};

/// Also makes the pair list, from the clusters that it finds to interact.
Reference every_pair(const std::vector<Vector>& positions) {
  Reference all{std::vector<std::array<double, 3>>(positions.size())};
  const auto interact = [&](std::size_t i, std::size_t j) {
    const double r2 = squared_distance(positions[i], positions[j]);
    if (i == j || r2 >= cutoff * cutoff) return false;
    const double scale = (48 * std::pow(r2, -6) - 24 * std::pow(r2, -3)) / r2;
    for (std::size_t d = 0; d < 3; ++d)
      all.forces[i][d] += scale * (positions[i][d] - positions[j][d]);
    if (i < j) all.energies[0] += 4 * std::pow(r2, -6);
    if (i < j) all.energies[1] -= 4 * std::pow(r2, -3);
    return true;
  };
  for (cl_uint a = 0; a < positions.size(); a += cluster_size) {
    for (cl_uint b = 0; b < positions.size(); b += cluster_size) {
      bool near = false;
      for (cl_uint k = 0; k < cluster_size * cluster_size; ++k)
        near |= interact(a + k / cluster_size, b + k % cluster_size);
      if (near) all.neighbours.push_back(b / cluster_size);
    }
    all.starts.push_back(static_cast<cl_uint>(all.neighbours.size()));
  }
  return all;
}

void require(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

}  // namespace

int main(int argc, char** argv) {
  const clfold::Engine engine({.target = argc > 1 ? argv[1] : ""});
  clfold::ProgramDesc desc = clfold::ProgramDesc::from_file("lennard_jones.cl");
  desc.header.divergent = true;
  desc.defines = {{"CLUSTER", "4"}, {"CUTOFF", "2.5f"}, {"GROUP_SIZE", "128"}};
  const clfold::Program program = engine.build(desc);
  cl_kernel kernel = clCreateKernel(program.get(), "lennard_jones", nullptr);

  std::vector<Vector> positions = jostled_lattice(10);
  Reference expected = every_pair(positions);
  std::vector<Vector> forces(positions.size());
  std::vector<float> energies(2);
  std::vector<cl_mem> buffers;
  const auto pass = [&](cl_uint index, auto& values) {
    buffers.push_back(clCreateBuffer(engine.context(), CL_MEM_COPY_HOST_PTR,
                                     std::span(values).size_bytes(), values.data(), nullptr));
    require(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers.back()));
  };
  const auto clusters = static_cast<cl_uint>(positions.size() / cluster_size);
  pass(0, positions);
  pass(1, expected.starts);
  pass(2, expected.neighbours);
  require(clSetKernelArg(kernel, 3, sizeof clusters, &clusters));
  pass(4, forces);
  pass(5, energies);

  const std::size_t lanes = clusters * static_cast<std::size_t>(program.subgroup_size());
  const std::size_t work_items = (lanes + group_size - 1) / group_size * group_size;
  require(clEnqueueNDRangeKernel(engine.queue(), kernel, 1, nullptr, &work_items, &group_size, 0,
                                 nullptr, nullptr));
  const auto fetch = [&](cl_mem buffer, auto& values) {
    require(clEnqueueReadBuffer(engine.queue(), buffer, CL_TRUE, 0, std::span(values).size_bytes(),
                                values.data(), 0, nullptr, nullptr));
  };
  fetch(buffers[3], forces);
  fetch(buffers[4], energies);
  for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  clReleaseKernel(kernel);

  double squared_error = 0;
  double squared_force = 0;
  for (std::size_t i = 0; i < forces.size(); ++i) {
    for (std::size_t d = 0; d < 3; ++d) {
      squared_error += std::pow(forces[i][d] - expected.forces[i][d], 2);
      squared_force += std::pow(expected.forces[i][d], 2);
    }
  }
  const std::array errors{std::sqrt(squared_error / squared_force),
                          std::abs(energies[0] / expected.energies[0] - 1),
                          std::abs(energies[1] / expected.energies[1] - 1)};
  std::cout << positions.size() << " atoms, " << program.subgroup_size()
            << " lanes a cluster: repulsion " << energies[0] << ", dispersion " << energies[1]
            << "\nrelative errors: forces " << errors[0] << ", energies " << errors[1] << " and "
            << errors[2] << '\n';
  return errors[0] < 1e-5 && errors[1] < 1e-5 && errors[2] < 1e-5 ? 0 : 1;
}
