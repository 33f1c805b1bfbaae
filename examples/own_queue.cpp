// Reductions on a context, queue and buffers that the application owns.
#include <clfold/clfold.hpp>
#include <iostream>
#include <vector>

int main() {
  cl_device_id device = clfold::Engine().device().id;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  std::vector<float> ones(1000UL * 256, 1);
  cl_mem matrix = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                 ones.size() * sizeof(float), ones.data(), nullptr);
  cl_mem row_sums =
      clCreateBuffer(context, CL_MEM_READ_WRITE, 1000 * sizeof(float), nullptr, nullptr);

  const clfold::Engine engine(context, device);
  const auto rows = engine.create({.src = {clfold::Type::f32, {1000, 256}}, .axes = {1}});
  const auto all = engine.create({.src = {clfold::Type::f32, {1000}}});

  rows.enqueue(queue, matrix, row_sums);  // returns at once

  cl_event done = nullptr;  // the same call, with an event
  rows.enqueue(queue, {.inputs = {matrix}, .outputs = {row_sums}, .done = &done});
  clWaitForEvents(1, &done);
  clReleaseEvent(done);

  const auto total = all.read<float>(queue, row_sums);  // waits

  std::cout << total << '\n';
  clReleaseMemObject(row_sums);
  clReleaseMemObject(matrix);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return total == 256000 ? 0 : 1;
}
