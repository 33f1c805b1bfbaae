// Calls on host memory, for tests that go through more than one part of the library.
#pragma once

#include "fixture.hpp"

namespace clfold::test {

/// Checks a streamed call on random input against the host reference.
inline void check_in_chunks(const ReductionDesc& desc, std::size_t chunk_bytes) {
  const std::vector<Bytes> inputs = checking::random_inputs(desc, 5);
  std::vector<Bytes> results;
  results.reserve(desc.output_count());
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    results.emplace_back(buffer_bytes(destination(desc, i)));
  native().stream(desc, {inputs.begin(), inputs.end()},
                  std::vector<HostOutput>(results.begin(), results.end()), {chunk_bytes});
  for (std::size_t i = 0; i < desc.output_count(); ++i)
    CHECK(checking::find_mismatch(desc, {inputs.begin(), inputs.end()}, {results[i]}, i) == "");
}

/// The values of each output, for these values of each input.
inline std::vector<Values> results_for(const Engine& engine, const ReductionDesc& desc,
                                       const std::vector<Values>& values) {
  const std::vector<TensorDesc> tensors = call_inputs(desc);
  std::vector<Bytes> inputs;
  inputs.reserve(values.size());
  for (const Values& each : values) inputs.push_back(encode(each, tensors.at(inputs.size()).type));
  const Reduction reduction = engine.create(desc);
  std::vector<Values> results;
  for (const Bytes& bytes : checking::run_guarded(engine, reduction, inputs))
    results.push_back(decode(bytes, reduction.dst(results.size())));
  return results;
}

/// Reads one problem, and checks that it reads the same after it is written.
inline ReductionDesc desc_of(const std::string& json) {
  const Problem problem = parse_problems(json).front();
  const Problem again = parse_problems(to_json(problem)).front();
  CHECK(to_json(again) == to_json(problem));
  return again.desc;
}

}  // namespace clfold::test
