// `source`, `header` and `plan`, which need no device if a target is named.
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "refuse.hpp"
#include "transformed.hpp"

namespace clfold::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Plans for a named target, or else for a device with its tuning.
struct Planner {
  explicit Planner(const EngineOptions& given) {
    if (given.target.empty() || !given.device.empty() ||
        (given.tuning && !given.tuning->entries.empty()))
      engine.emplace(given);
    target = engine ? engine->target() : parse_target(given.target);
  }

  Plan operator()(const Problem& problem) const {
    return within(problem.name, [&] {
      return engine ? engine->plan(problem.desc, problem.pins)
                    : plan(problem.desc, target, problem.pins);
    });
  }

  std::optional<Engine> engine;
  Target target;
};

/// The first values of one array or more, as if they were joined.
std::vector<std::int64_t> first(std::size_t count, const auto&... arrays) {
  std::vector<std::int64_t> all;
  (all.insert(all.end(), arrays.begin(), arrays.end()), ...);
  all.resize(count);
  return all;
}

Json axes_json(const std::vector<NestAxis>& axes, std::size_t inputs, std::size_t outputs) {
  Json list = Json::array();
  for (const NestAxis& axis : axes) {
    list.push_back({{"extent", axis.extent},
                    {"src_strides", first(inputs, axis.input_strides, axis.more_input_strides)},
                    {"dst_strides", first(outputs, axis.dst_strides)},
                    {"index_stride", axis.index_stride}});
  }
  return list;
}

Json phase_json(const Phase& phase) {
  const std::size_t inputs = phase.config.load == Load::states ? 1 : phase.config.src_types.size();
  const std::size_t outputs = phase.config.outputs.size();
  Json key;
  for (const KeyField& field : fields(phase.config)) {
    std::visit([&](const auto& value) { key[std::string(field.name)] = value; }, field.value);
  }
  return {{"nest",
           {{"kept", axes_json(phase.nest.kept, inputs, outputs)},
            {"reduced", axes_json(phase.nest.reduced, inputs, outputs)},
            {"src_offsets", first(inputs, phase.nest.input_offsets, phase.nest.more_input_offsets)},
            {"dst_offsets", first(outputs, phase.nest.dst_offsets)},
            {"index_offset", phase.nest.index_offset}}},
          {"key", key},
          {"launch",
           {{"groups", phase.groups},
            {"splits", phase.splits},
            {"block_outputs", phase.block_outputs},
            {"stacked_rows", phase.stacked_rows}}},
          {"reasons", phase.reasons}};
}

}  // namespace

int show_source(const Options& options) {
  const std::vector<Problem> problems = options.problems_and_programs();
  if (problems.size() != 1) {
    refuse("{} has {} problems; source takes one", options.file, problems.size());
  }
  const Planner planner(options.engine);
  const Target& target = planner.target;
  if (const std::optional<ProgramDesc>& program = problems.front().program) {
    if (options.emit == "asm")
      refuse("--emit asm takes no program; precompile it, and extract the bundle");
    std::cout << generate(*program, target);
    return 0;
  }
  const Plan planned = planner(problems.front());
  if (planned.phases.empty()) std::cerr << "clfold: the destination is empty, so no kernel runs\n";
  if (options.emit != "asm") {
    std::cout << generate(planned, target);
    return 0;
  }
  const KernelConfig* last = nullptr;
  for (const Phase& phase : planned.phases) {
    if (last == nullptr || *last != phase.config) std::cout << assembly(phase.config, target);
    last = &phase.config;
  }
  return 0;
}

int show_header(const Options& options) {
  const std::vector<Problem> empty =
      parse_problems(R"({"program": {"name": "", "source": ""}})", options.flags);
  if (!options.output.empty()) check_outputs({options.output}, options, empty);
  const std::string text = header(Planner(options.engine).target, empty.front().program->header);
  if (options.output.empty()) {
    std::cout << text;
  } else {
    write_whole(options.output, text);
  }
  return 0;
}

int show_plan(const Options& options) {
  const std::vector<Problem> problems = options.problems();
  const Planner planner(options.engine);
  const Target& target = planner.target;
  const std::vector<Plan> plans = transformed(problems, planner);
  Json list = Json::array();
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (!options.json) {
      std::cout << (i > 0 ? "\n" : "") << problems[i].name << ", on " << target.name << '\n'
                << plans[i];
      continue;
    }
    list.push_back({{"name", problems[i].name},
                    {"target", target.name},
                    {"phases", transformed(plans[i].phases, phase_json)},
                    {"workspace_bytes", plans[i].workspace_bytes}});
  }
  if (options.json) std::cout << list.dump(2) << '\n';
  return 0;
}

}  // namespace clfold::cli
