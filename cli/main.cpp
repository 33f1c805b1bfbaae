// The command line: its flags, and its exit statuses.
#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "commands.hpp"
#include "environment.hpp"
#include "interrupts.hpp"
#include "refuse.hpp"
#include "strings.hpp"

namespace {

using clfold::cli::Options;

constexpr int failure = 1;
constexpr int bad_input = 2;

/// A flag that stands for the problem key of the same name.
void add_key(CLI::App& command, Options& options, const std::string& key, const std::string& value,
             const std::string& help) {
  std::string flag = "--" + clfold::replace_all(key, "_", "-");
  if (value.empty()) {
    command.add_flag_callback(
        flag, [&options, key] { options.flags.emplace(key, "true"); }, help);
    return;
  }
  const auto set = [&options, key](const CLI::results_t& texts) {
    for (const std::string& text : texts) options.flags.emplace(key, text);
    return true;
  };
  // A flag that can be repeated has a value for each input or output, or makes a list.
  const bool repeats = value.ends_with("...");
  if (key == "params" || key == "defines") flag += ',' + flag.substr(0, flag.size() - 1);
  command.add_option(flag, set, help)
      ->type_name(value)
      ->multi_option_policy(repeats ? CLI::MultiOptionPolicy::TakeAll
                                    : CLI::MultiOptionPolicy::Throw);
}

/// The names, in lines that fit beside the flags.
std::string listed(const auto& values) {
  std::string text;
  for (const auto value : values) {
    if (!text.empty()) text += text.size() - (text.rfind('\n') + 1) > 55 ? ",\n" : ", ";
    text += to_string(value);
  }
  return text;
}

void add_computation(CLI::App& command, Options& options) {
  add_key(command, options, "alg", "NAME,...",
          listed(clfold::all_algs()) + "; several share one pass");
  add_key(command, options, "operator", "NAME.cl...", "An operator of your own");
  add_key(command, options, "map", "EXPR...",
          "What the operator folds in place of the inputs x0 to x7, such as\n\"fabs(x0) / dx + "
          "x1\"; once for all outputs, or once for each");
  add_key(command, options, "params", "NAME=X,...", "The parameters of your operator or map");
  add_key(command, options, "where", "F.npy", "A mask of bools, which leaves out what is false");
  add_key(command, options, "initial", "X,...",
          "One more value for sum, mul, dot, min, max or absmax to fold");
  add_key(command, options, "histogram_bins", "N", "A histogram's bins; 10 by default");
  add_key(command, options, "range", "LOW,HIGH", "Its lowest and highest edges");
  add_key(command, options, "q", "Q,...", "A quantile from 0 to 1, or several");
  add_key(command, options, "method", "NAME",
          "For a quantile: linear, lower, higher, nearest or midpoint");
  add_key(command, options, "k", "N", "How many elements topk and bottomk take");
  add_key(command, options, "axes", "A,B",
          "Axes to reduce; all by default, and [] for none.\nWith segments or keys, the one that "
          "they divide; 0 by default");
  add_key(command, options, "dst_shape", "AxB",
          "In place of --axes: the source's shape, with 1 on the axes to reduce");
  add_key(command, options, "src_layout", "TAG,...", "One of oneDNN's, such as nhwc or aBx16b");
  add_key(command, options, "dst_layout", "TAG,...", "Likewise, or any to follow the source");
  add_key(command, options, "post_ops", "OP+OP...",
          "What follows the reduction in every output, such as\nsum+linear:2:1+relu+add:bias.npy; "
          "a repeat adds to the chain");
  add_key(command, options, "dst_post_ops", "OP+OP,...",
          "In place of --post-ops: a chain, or none, for each output");
  add_key(command, options, "segments", "F.npy",
          "n + 1 offsets: result i folds the rows from offset i up to the next");
  add_key(command, options, "indices", "F.npy", "The rows that the segments are of");
  add_key(command, options, "keys", "F.npy", "A bin for each row");
  add_key(command, options, "bins", "N",
          "How many bins there are; by default, as the file of keys needs");
  add_key(command, options, "missing_key", "N", "A key that leaves its rows out, such as -1");
  add_key(command, options, "weighted", "", "The last input has a weight for each of the indices");
  add_key(command, options, "keepdims", "", "Keep reduced axes, with extent 1");
  add_key(command, options, "src_type", "TYPE,...", listed(clfold::all_types()));
  add_key(command, options, "dst_type", "TYPE,...", "The result's type");
  add_key(command, options, "p", "X", "A norm's power; 2 by default");
  add_key(command, options, "eps", "X", "A norm's epsilon; 0 by default");
  add_key(command, options, "correction", "X", "Variance divides by the count minus this");
  add_key(command, options, "skip_nan", "", "Leave NaN out");
  add_key(command, options, "order", "ORDER",
          "any, deterministic, batch_invariant or reproducible");
  command.add_option("--device", options.engine.device,
                     "An index, gpu, cpu, part of a name, or cuda:N");
  command.add_option("--set", options.settings, "Pin a field of the key")
      ->type_name("FIELD=VALUE")
      ->allow_extra_args(false);
}

CLI::Option* add_output(CLI::App& command, Options& options, const std::string& help) {
  return command.add_option("-o,--output", options.output, help)
      ->check([](const std::string& name) {
        return name.empty() || name[0] == '-' ? "needs a file name, which starts with no dash" : "";
      });
}

void add_problem(CLI::App& command, Options& options) {
  if (command.get_name() == "verify") {
    command.add_option("file", options.inputs,
                       "A JSON file of problems, whose values flags override;\nor .npy files to "
                       "check on, in place of random input");
  } else {
    command.add_option("file", options.file, "A JSON file of problems; flags override its values");
  }
  add_key(command, options, "shape", "AxB...",
          "The source's extents, again for each input of another shape;\nto precompile, null is "
          "any size");
  add_key(command, options, "strides", "A,B...", "The source's strides, in elements");
  add_key(command, options, "offset", "N,...", "The source's first element");
  add_key(command, options, "dst_strides", "A,B...", "The destination's strides");
  add_key(command, options, "dst_offset", "N,...", "The destination's first element");
  add_computation(command, options);
  add_key(command, options, "segments_type", "TYPE",
          "With a count for --segments in place of a file, or any: s32, u32, s64 or u64");
  add_key(command, options, "indices_type", "TYPE", "Likewise for --indices");
  add_key(command, options, "keys_type", "TYPE", "Likewise for --bins with no --keys");
}

int dispatch(int argc, char** argv) {
  namespace cli = clfold::cli;
  CLI::App app("Generates, compiles and runs OpenCL reduction kernels.", "clfold");
  app.set_version_flag("--version", std::string(clfold::version()));
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return std::string("clfold: ") + error.what() +
           "\nAdd --help for the commands and their flags.\n";
  });
  Options options;
  int (*chosen)(const Options&) = nullptr;
  const auto command = [&](const char* name, const char* help, int (*action)(const Options&)) {
    return app.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; });
  };

  CLI::App* devices = command("devices", "List the OpenCL and CUDA devices", cli::list_devices);
  devices->add_flag("--cuda", options.cuda,
                    "Only the CUDA devices, which --json otherwise leaves out");
  CLI::App* run = command("run", "Reduce .npy, .npz and safetensors files", cli::run);
  run->add_option("files", options.inputs,
                  "A .npy file for each input; or .npz or safetensors files,\nfor a line about "
                  "each of their tensors")
      ->required();
  run->add_option("--tensor", options.tensors,
                  "Take only this tensor, as a .npy file would be; again for each input")
      ->type_name("NAME")
      ->allow_extra_args(false);
  run->add_flag("--concat", options.concat, "The files are one tensor, joined along axis 0");
  add_output(*run, options,
             "A .npy file for each operator, with commas between; otherwise it prints");
  add_key(*run, options, "shape", "AxB...",
          "The shape that the file's elements stand for; one extent may be -1");
  run->add_option("--chunk-size", options.chunk_size,
                  "Bytes to stream at a time, or with K, M or G; 64M by default")
      ->transform(CLI::Validator(cli::read_size, ""))
      ->check(CLI::Validator(CLI::Range(std::size_t{1}, std::size_t{INT64_MAX})).description(""))
      ->type_name("SIZE");
  add_computation(*run, options);
  CLI::App* source = command("source", "Print a problem's OpenCL C or CUDA C++", cli::show_source);
  CLI::App* header =
      command("header", "Print the OpenCL C header for your own kernels", cli::show_header);
  add_key(*header, options, "alg", "NAME,...",
          "Built-in operators to add to sum, min, max, and, and or");
  add_key(*header, options, "operator", "NAME.cl...", "An operator of your own to add");
  add_key(*header, options, "src_type", "TYPE,...",
          "The type that each of those maps; f32 by default");
  add_key(*header, options, "dst_type", "TYPE,...", "The type of each one's result");
  header->add_option("--device", options.engine.device,
                     "An index, gpu, cpu, part of a name, or cuda:N");
  add_output(*header, options, "The file to write; otherwise it prints");
  CLI::App* plan =
      command("plan", "Print a problem's nest, key and launch, and why", cli::show_plan);
  CLI::App* bench = command("bench", "Time problems against a plain read", cli::bench);
  bench->add_flag("--quick", options.quick, "Time each for milliseconds, and check a few results");
  CLI::App* verify = command("verify", "Check problems against the host reference", cli::verify);
  CLI::App* tune =
      command("tune", "Search for faster pins, and add them to a tuning file", cli::tune);
  tune->add_option("--seconds", options.seconds, "The time for all the searches; 60 by default");
  add_output(*tune, options, "The tuning file; by default the one in the cache folder");
  command("cache", "Look into the disk cache, or tidy it", cli::manage_cache)
      ->add_option("action", options.action)
      ->required()
      ->check(CLI::IsMember({"stats", "list", "verify", "prune", "clear"}));
  CLI::App* precompile =
      command("precompile", "Build the kernels of problems, or of an old bundle, into a bundle",
              cli::precompile);
  CLI::App* bundle = command("bundle", "Show what a bundle holds", cli::show_bundle);
  bundle->add_option("action", options.action)
      ->required()
      ->check(CLI::IsMember({"list", "extract"}));
  bundle->add_option("file", options.file, "The bundle")->required();
  add_output(*bundle, options, "The folder to extract into; by default the bundle's name and .d");

  const std::string targets =
      "generic-cpu, generic-gpu, nvidia:sm_NN, cuda:sm_NN,\namd:gfxNNN, intel[:simdN] or "
      "khronos[:simdN]";
  for (CLI::App* each : {source, plan, bench, verify, tune, precompile})
    add_problem(*each, options);
  for (CLI::App* each : {run, source, header, plan, bench, verify, tune}) {
    each->add_option("--target", options.engine.target, targets);
  }
  for (CLI::App* each : {plan, bench, verify, tune, precompile}) {
    each->add_option("--benchdnn", options.benchdnn, "A batch file of benchdnn's reduction driver")
        ->type_name("FILE")
        ->excludes("file");
  }
  std::optional<std::string> tuning;
  for (CLI::App* each : {run, source, plan, bench, verify, precompile})
    each->add_option("--tuning", tuning, "A file from `clfold tune`, or none")->type_name("FILE");
  for (CLI::App* each : {source, precompile}) {
    add_key(*each, options, "program", "FILE.cl", "A program of your own, in place of a problem");
    add_key(*each, options, "defines", "NAME=X...", "A macro for it");
  }
  for (CLI::App* each : {source, header, precompile})
    add_key(*each, options, "divergent", "",
            "The sub-groups of your kernels may make different calls");
  source->add_option("--emit", options.emit, "cl, or asm for clang's PTX or AMD assembly")
      ->transform(CLI::IsMember({"cl", "asm"}, CLI::ignore_case));
  add_output(*precompile, options, "The bundle to write")->required();
  precompile
      ->add_option(
          "--target", options.targets,
          targets + ", by clang;\nlocal, the default, by the device's driver. It can be repeated")
      ->allow_extra_args(false)
      ->delimiter(',');
  add_key(*precompile, options, "partial", "", "Add the kernels for pieces and streaming");
  add_key(*precompile, options, "many", "", "Add the kernels for many tensors in one call");
  add_key(*precompile, options, "max_shape", "AxB",
          "The largest array in which the source can lie");
  precompile->add_option("-j,--jobs", options.jobs, "Processes at once; one per core by default");
  for (CLI::App* each : {devices, run, plan, bench})
    each->add_flag("--json", options.json, "Print JSON");

  try {
    std::vector<std::string> words =
        cli::with_lists_joined(std::span(argv, argv + argc).subspan(1));
    std::ranges::reverse(words);  // which is how CLI11 takes them
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  if (chosen == nullptr) {
    std::cerr << app.help();
    return bad_input;
  }
  if (tuning) {
    const auto read = [&] {
      return *tuning == "none" ? clfold::Tuning() : clfold::Tuning::from_file(*tuning);
    };
    options.engine.tuning = clfold::within("--tuning", read);
  }
  if (chosen != cli::tune)
    options.tuning_file = tuning.value_or(clfold::environment("CLFOLD_TUNING"));
  const int status = chosen(options);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  cli::end_if_interrupted();
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGCHLD, SIG_DFL);  // a parent may ignore it, and waiting for compilers needs it
  clfold::cli::clean_up_on_interrupt();
  try {
    return dispatch(argc, argv);
  } catch (const clfold::Error& error) {
    std::cerr << "clfold: " << error.what() << '\n';
    return error.code() == clfold::ErrorCode::invalid_argument ? bad_input : failure;
  } catch (const std::bad_alloc&) {
    std::cerr << "clfold: the host is out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "clfold: " << error.what() << '\n';
  }
  return failure;
}
