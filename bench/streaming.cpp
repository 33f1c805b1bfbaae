// Times a sum of 4 GiB of host memory, streamed, in turns with a plain copy of it to the device.
#include <fmt/format.h>

#include "timing.hpp"
#include "with_opencl.hpp"

int main() {
  using namespace clfold;
  constexpr std::size_t elements = 1 << 30;
  const Engine engine;
  const std::size_t piece =
      std::min<std::size_t>(engine.device().max_buffer_bytes, 4 * elements) / 4;
  const std::vector<float> host(elements, 0.5F);
  const cl::Buffer device = checking::cl_upload(engine, checking::Bytes(4 * piece));
  std::array<float, 1> total{};
  const auto copy = [&](std::size_t) {
    for (std::size_t at = 0; at < elements; at += piece) {
      checking::require(
          clEnqueueWriteBuffer(engine.queue(), device(), CL_TRUE, 0,
                               4 * std::min(piece, elements - at), &host[at], 0, nullptr, nullptr),
          "copying");
    }
  };
  const auto stream = [&](std::size_t) {
    engine.stream({.src = {Type::f32, {elements}}}, {host}, {total});
  };
  const std::vector<double> times = checking::time_in_turns(engine, {copy, stream}, 1, {5, 0});
  fmt::print("{}: a copy at {:.1f} GB/s, streaming at {:.1f} GB/s, which is {:.0f}%\n",
             engine.device().name, 4e-3 * elements / times[0], 4e-3 * elements / times[1],
             100 * times[0] / times[1]);
  return total[0] == static_cast<float>(elements) / 2 ? 0 : 1;
}
