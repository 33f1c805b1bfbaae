// Plans and source for a GPU that need not be present.
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const clfold::ReductionDesc desc{.src = {clfold::Type::bf16, {32768, 4096}}, .axes = {0}};
  const clfold::Target target = clfold::parse_target("nvidia:sm_90");
  const clfold::Plan plan = clfold::plan(desc, target, {.full_unroll_factor = 8});
  const std::string source = clfold::generate(plan.phases[0].config, target);
  std::cout << plan << source;

  try {
    clfold::plan(desc, target, {.group_size = 100});
  } catch (const clfold::Error& error) {
    std::cout << error.what() << '\n';  // group_size 100 is impossible on this target; use ...
    return error.code() == clfold::ErrorCode::invalid_argument ? 0 : 1;
  }
  return 1;
}
