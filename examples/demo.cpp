// Sums the rows of a 256 MiB matrix on the best device, and shows the plan, result and speed.
#include <chrono>
#include <clfold/clfold.hpp>
#include <iomanip>
#include <iostream>
#include <vector>

namespace {

constexpr std::size_t rows = 65536;
constexpr std::size_t columns = 1024;

double seconds_per_call(const clfold::Engine& engine, const clfold::Reduction& reduction,
                        std::vector<float>& matrix) {
  cl_mem src = clCreateBuffer(engine.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                              matrix.size() * sizeof(float), matrix.data(), nullptr);
  cl_mem dst =
      clCreateBuffer(engine.context(), CL_MEM_READ_WRITE, rows * sizeof(float), nullptr, nullptr);
  reduction.enqueue(engine.queue(), src, dst);
  clFinish(engine.queue());
  constexpr int calls = 20;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) reduction.enqueue(engine.queue(), src, dst);
  clFinish(engine.queue());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  clReleaseMemObject(dst);
  clReleaseMemObject(src);
  return elapsed.count() / calls;
}

}  // namespace

int main() try {
  std::vector<float> matrix(rows * columns);
  for (std::size_t i = 0; i < matrix.size(); ++i)
    matrix[i] = static_cast<float>(i / columns % 1000);

  const clfold::Engine engine;
  const clfold::Reduction sum =
      engine.create({.src = {clfold::Type::f32, {rows, columns}}, .axes = {1}});
  std::cout << "The sum of each row of f32 " << rows << " x " << columns << ", on "
            << engine.device().name << "\n\n"
            << sum.plan();

  std::vector<float> sums(rows);
  sum.run(std::span(matrix), std::span(sums));
  bool right = true;
  for (std::size_t row = 0; row < rows; ++row)
    right = right && sums[row] == matrix[row * columns] * columns;
  std::cout << "result     " << sums[0] << ", " << sums[1] << ", " << sums[2] << ", ... ("
            << (right ? "all right" : "WRONG") << ")\n";

  const double seconds = seconds_per_call(engine, sum, matrix);
  const auto bytes = static_cast<double>((matrix.size() + rows) * sizeof(float));
  std::cout << std::fixed << std::setprecision(1) << "speed      " << bytes / seconds / 1e9
            << " GB/s, " << seconds * 1e6 << " us a call\n";
  return right ? 0 : 1;
} catch (const clfold::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
