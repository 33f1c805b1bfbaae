// Made the .partial files of this folder, with release 0.1.0. Element i of every input is
// cycle[i % 7], and the last piece is left out, so that a later release has something to add.
#include <array>
#include <clfold/clfold.hpp>
#include <fstream>

int main() {
  constexpr std::array<float, 7> cycle{1, -2, 3, 1, -1, 2, -1};
  std::vector<float> values(60);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = cycle.at(i % cycle.size());
  const clfold::Engine engine;
  for (const clfold::Problem& problem : clfold::read_problems("partials.json")) {
    clfold::TensorDesc src = problem.desc.src;
    std::vector<std::byte> bytes(buffer_bytes(src));
    engine.create({.src = {.shape = {60}}, .axes = clfold::Axes::none(), .dst = {src.type}})
        .run(values, bytes);
    src.shape = {3, 15};
    src.strides = {20, 1};
    const std::size_t inputs = problem.desc.input_count();
    clfold::Partial partial = engine.partial(problem.desc);
    partial.add({.inputs = std::vector(inputs, src)},
                std::vector(inputs, clfold::HostInput(bytes)));
    const std::vector<std::byte> saved = partial.save();
    std::ofstream(problem.name + ".partial", std::ios::binary)
        .write(reinterpret_cast<const char*>(saved.data()), std::ssize(saved));
  }
}
