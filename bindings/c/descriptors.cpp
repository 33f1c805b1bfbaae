// The C API's descriptors, and what needs no engine.
#include "boundary.hpp"
#include "strings.hpp"
#include "transformed.hpp"

namespace clfold::c {
namespace {

std::vector<std::int64_t> integers_of(const std::int64_t* first, std::size_t count,
                                      std::string_view name) {
  const std::span all = array_of(first, count, name);
  return {all.begin(), all.end()};
}

std::vector<std::int64_t> strides_given(const clfold_tensor& tensor) {
  if (tensor.strides != nullptr && tensor.shape == nullptr && tensor.rank == 0)
    refuse("a tensor has strides but no rank");
  return integers_of(tensor.strides, tensor.strides != nullptr ? tensor.rank : 0, "strides");
}

/// Calls change(operator, destination) for an output that the descriptor has.
void change_output(clfold_desc* desc, std::size_t output, const auto& change) {
  ReductionDesc& all = required(desc, "desc")->problem.desc;
  if (!desc->has_output || output >= all.output_count())
    refuse("there is no output {}; call clfold_desc_add_output first", output);
  if (output == 0) return change(all.alg, all.dst);
  change(all.more_outputs[output - 1].alg, all.more_outputs[output - 1].dst);
}

Plan plan_for(const clfold_desc* desc, const Target& target) {
  const Problem& problem = required(desc, "desc")->complete();
  return plan(problem.desc, target, problem.pins);
}

void set_quantiles(clfold_desc* desc, Quantiles q, const char* method) {
  ReductionDesc& all = required(desc, "desc")->problem.desc;
  all.method = parse_quantile_method(method != nullptr ? method : "linear");
  all.q = std::move(q);
}

}  // namespace

TensorDesc source_of(const clfold_tensor* given) {
  const clfold_tensor tensor = copy_of(required(given, "a source's tensor"), "clfold_tensor");
  return {parse_type(required(tensor.type, "a source's type")),
          integers_of(tensor.shape, tensor.rank, "shape"), strides_given(tensor), tensor.offset,
          text_or_empty(tensor.layout)};
}

}  // namespace clfold::c

using namespace clfold;
using namespace clfold::c;

const Problem& clfold_desc::complete() const {
  if (!has_input || !has_output)
    refuse("the descriptor has no {0}; call clfold_desc_add_{0}", has_input ? "output" : "input");
  for (const auto& [output, shape] : promised_shapes) {
    const std::vector<std::int64_t> actual = destination(problem.desc, output).shape;
    if (actual != shape)
      refuse("the result has shape {}, but its destination has {}", actual, shape);
  }
  return problem;
}

clfold_status clfold_desc_create(const clfold_desc_options* options, clfold_desc** desc) {
  return created(desc, [&] {
    const clfold_desc_options given = copy_of(options, "clfold_desc_options");
    ReductionDesc made{.keepdims = given.keepdims != 0, .skip_nan = given.skip_nan != 0};
    const std::span axes = array_of(given.axes, given.axis_count, "axes");
    if (given.axes != nullptr) made.axes = Axes(std::vector(axes.begin(), axes.end()));
    if (given.order != nullptr) made.order = parse_order(given.order);
    return clfold_desc{{.desc = made}};
  });
}

clfold_status clfold_desc_parse(const char* json, clfold_desc** desc) {
  return created(desc, [&] {
    const std::vector<Problem> all = parse_problems(required(json, "json"));
    if (all.size() != 1 || all[0].program) refuse("the JSON must be of one reduction");
    return clfold_desc{all[0], true, true};
  });
}

void clfold_desc_destroy(clfold_desc* desc) { delete desc; }

clfold_status clfold_desc_add_input(clfold_desc* desc, const clfold_tensor* src) {
  return guarded([&] {
    ReductionDesc& all = required(desc, "desc")->problem.desc;
    const TensorDesc input = source_of(src);
    (std::exchange(desc->has_input, true) ? all.more_inputs.emplace_back() : all.src) = input;
  });
}

clfold_status clfold_desc_add_output(clfold_desc* desc, const char* alg, const char* source,
                                     const clfold_tensor* dst) {
  return guarded([&] {
    ReductionDesc& all = required(desc, "desc")->problem.desc;
    const clfold_tensor tensor = copy_of(dst, "clfold_tensor");
    const std::string_view name = required(alg, "alg");
    Output output{source != nullptr ? Operator(name, source) : Operator(parse_alg(name)),
                  {.strides = strides_given(tensor),
                   .offset = tensor.offset,
                   .layout = text_or_empty(tensor.layout)}};
    if (tensor.type != nullptr) output.dst.type = parse_type(tensor.type);
    if (tensor.shape != nullptr)
      desc->promised_shapes[desc->has_output ? all.output_count() : 0] =
          integers_of(tensor.shape, tensor.rank, "shape");
    if (std::exchange(desc->has_output, true)) return all.more_outputs.push_back(output);
    all.alg = output.alg;
    all.dst = output.dst;
  });
}

clfold_status clfold_desc_set_param(clfold_desc* desc, const char* name, double value) {
  return guarded(
      [&] { required(desc, "desc")->problem.desc.params[required(name, "name")] = value; });
}

clfold_status clfold_desc_set_map(clfold_desc* desc, size_t output, const char* map) {
  return guarded([&] {
    change_output(desc, output,
                  [&](Operator& op, OutputDesc&) { op = op.over(required(map, "map")); });
  });
}

clfold_status clfold_desc_set_initial(clfold_desc* desc, size_t output, double initial) {
  return guarded([&] {
    change_output(desc, output, [&](Operator&, OutputDesc& dst) { dst.initial = initial; });
  });
}

clfold_status clfold_desc_set_where(clfold_desc* desc, const clfold_tensor* mask) {
  return guarded([&] { required(desc, "desc")->problem.desc.where = source_of(mask); });
}

clfold_status clfold_desc_set_histogram(clfold_desc* desc, int64_t bins, double low, double high) {
  return guarded([&] {
    ReductionDesc& all = required(desc, "desc")->problem.desc;
    all.histogram_bins = bins;
    all.range = {low, high};
  });
}

clfold_status clfold_desc_set_quantile(clfold_desc* desc, double q, const char* method) {
  return guarded([&] { set_quantiles(desc, q, method); });
}

clfold_status clfold_desc_set_quantiles(clfold_desc* desc, const double* q, size_t count,
                                        const char* method) {
  return guarded([&] {
    const double* first = count == 0 ? q : required(q, "q");
    set_quantiles(desc, Quantiles::list(std::vector(first, first + count)), method);
  });
}

clfold_status clfold_desc_set_k(clfold_desc* desc, int64_t k) {
  return guarded([&] { required(desc, "desc")->problem.desc.k = k; });
}

clfold_status clfold_desc_set_missing_key(clfold_desc* desc, int64_t key) {
  return guarded([&] {
    std::optional<KeysDesc>& keys = required(desc, "desc")->problem.desc.keys;
    if (!keys) refuse("there are no keys; call clfold_desc_set_list first");
    keys->missing = key;
  });
}

clfold_status clfold_desc_set_weighted(clfold_desc* desc) {
  return guarded([&] {
    std::optional<IndicesDesc>& indices = required(desc, "desc")->problem.desc.indices;
    if (!indices) refuse("there are no indices; call clfold_desc_set_list first");
    indices->weighted = true;
  });
}

clfold_status clfold_desc_set_list(clfold_desc* desc, const char* list, int64_t count,
                                   const char* type) {
  return guarded([&] {
    ReductionDesc& all = required(desc, "desc")->problem.desc;
    const std::string_view name = required(list, "list");
    const Type entries = type != nullptr ? parse_type(type) : Type::s32;
    if (name == "segments") {
      all.segments = {count, entries};
    } else if (name == "indices") {
      all.indices = {count, entries};
    } else if (name == "keys") {
      all.keys = {count, entries};
    } else {
      refuse("list '{}' is unknown; use one of: segments, indices, keys", name);
    }
  });
}

clfold_status clfold_desc_destination(clfold_desc* desc, size_t output, clfold_tensor* dst,
                                      size_t* bytes) {
  return guarded([&] {
    const TensorDesc& lent = required(desc, "desc")->lent =
        destination(required(desc, "desc")->complete().desc, output);
    if (bytes != nullptr) *bytes = buffer_bytes(lent);
    if (dst == nullptr) return;
    const clfold_tensor filled{copy_of(dst, "clfold_tensor").struct_size,
                               to_string(lent.type).data(),
                               lent.shape.size(),
                               lent.shape.data(),
                               lent.strides.empty() ? nullptr : lent.strides.data(),
                               lent.offset,
                               lent.layout.empty() ? nullptr : lent.layout.c_str()};
    std::memcpy(dst, &filled, std::min(filled.struct_size, sizeof filled));
  });
}

clfold_status clfold_desc_plan(const clfold_desc* desc, const char* target, char** text) {
  return give_text(
      text, [&] { return text_of(plan_for(desc, parse_target(required(target, "target")))); });
}

clfold_status clfold_desc_source(const clfold_desc* desc, const char* target, char** text) {
  return give_text(text, [&] {
    const Target parsed = parse_target(required(target, "target"));
    return generate(plan_for(desc, parsed), parsed);
  });
}

clfold_status clfold_precompile(const clfold_desc* const* descs, size_t count, const char* targets,
                                const char* path) {
  return guarded([&] {
    const std::filesystem::path file = required(path, "path");
    const std::vector problems = transformed(
        array_of(descs, count, "descs"),
        [](const clfold_desc* each) { return required(each, "a descriptor")->complete(); });
    precompile(problems, {.targets = transformed(split(targets != nullptr ? targets : "local", ','),
                                                 without_spaces)})
        .save(file);
  });
}
