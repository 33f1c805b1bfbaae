#include <clfold/problem.hpp>
#include <cmath>

#include "tensors/descriptor.hpp"
#include "transformed.hpp"
#include "values.hpp"

namespace clfold {
namespace {

using Json = nlohmann::ordered_json;

// The fields of descriptors as JSON. Null stands for a default.

Json json_of(Type type) { return to_string(type); }
Json json_of(std::optional<Type> type) { return type ? json_of(*type) : Json(); }
Json json_of(const std::string& layout) { return layout.empty() ? Json() : Json(layout); }
Json json_of(std::int64_t offset) { return offset; }

Json shape_of(const std::vector<std::int64_t>& extents) {
  return transformed(extents, [](std::int64_t n) { return n == any_extent ? Json() : Json(n); });
}

Json json_of(const std::vector<std::int64_t>& strides) { return shape_of(strides); }

/// JSON has no number for an infinity or NaN.
Json from_scalar(const Scalar& scalar) {
  const double* real = std::get_if<double>(&scalar);
  if (real != nullptr && !std::isfinite(*real)) return std::to_string(*real);
  return std::visit([](auto value) { return Json(value); }, scalar);
}

Json json_of(const std::optional<Scalar>& initial) {
  return initial ? from_scalar(*initial) : Json();
}

void put_tensor(Json& object, const TensorDesc& tensor) {
  object["type"] = to_string(tensor.type);
  object["shape"] = shape_of(tensor.shape);
  if (!tensor.strides.empty()) object["strides"] = json_of(tensor.strides);
  if (tensor.offset != 0) object["offset"] = tensor.offset;
  if (!tensor.layout.empty()) object["layout"] = tensor.layout;
}

Json json_of(const std::vector<PostOp>& post_ops) {
  Json list = Json::array();
  for (const PostOp& post_op : post_ops) {
    Json& object = list.emplace_back(Json{{"alg", to_string(post_op.alg)}});
    if (post_op.alpha) object["alpha"] = from_scalar(*post_op.alpha);
    if (post_op.beta) object["beta"] = from_scalar(*post_op.beta);
    if (post_op.tensor) put_tensor(object, *post_op.tensor);
  }
  return list;
}

struct Writer {
  Json object;

  void put(const char* key, const Json& value, const Json& by_default = {}) {
    if (value != by_default) object[key] = value;
  }

  /// Puts one value if it serves for all, or else the list.
  void put_each(const char* key, const std::vector<Json>& values, const Json& by_default = {}) {
    const bool same = std::count(values.begin(), values.end(), values[0]) == std::ssize(values);
    put(key, same ? values[0] : Json(values), by_default);
  }

  /// The same for a field of each operand.
  void put_field(const char* key, const auto& operands, auto field, const Json& by_default = {}) {
    put_each(key, transformed(operands, [&](const auto& each) { return json_of(each.*field); }),
             by_default);
  }

  void put_operators(const std::vector<Operator>& operators) {
    put("alg", fmt::format("{}", fmt::join(transformed(operators, &Operator::name), ",")));
    Json own;
    for (const Operator& op : operators) {
      if (op.built_in()) continue;
      const Json whole{{"name", op.name()}, {"source", op.source()}};
      if (std::count(own.begin(), own.end(), whole) == 0) own.push_back(whole);
    }
    put("operator", own);
    put_each("map", transformed(operators, [](const Operator& op) {
               return op.map().empty() ? Json() : Json(op.map());
             }));
  }

  void put_program(const ProgramDesc& program) {
    const std::string name = std::filesystem::path(program.file).filename();
    put("program", {{"name", name}, {"source", program.source}});
    put("defines", program.defines, Json::object());
    put("divergent", program.header.divergent, false);
    const std::vector<HeaderOperator>& all = program.header.operators;
    if (all.empty()) return;
    put_operators(transformed(all, &HeaderOperator::alg));
    put_field("src_type", all, &HeaderOperator::src_type);
    put_field("dst_type", all, &HeaderOperator::dst_type);
  }

  void put_list(const char* key, std::int64_t count, const char* type_key, Type type) {
    put(key, count == any_extent ? Json("any") : Json(count));
    put(type_key, to_string(type), "s32");
  }

  void put_reduction(const ReductionDesc& desc) {
    const ReductionDesc usual;
    std::vector<OutputDesc> dsts = transformed(desc.more_outputs, &Output::dst);
    dsts.insert(dsts.begin(), desc.dst);
    std::vector<TensorDesc> inputs = desc.more_inputs;
    inputs.insert(inputs.begin(), desc.src);
    put_operators(transformed(algs_of(desc), std::identity()));
    put_field("src_type", inputs, &TensorDesc::type);
    put_each("shape", transformed(transformed(inputs, &TensorDesc::shape), shape_of));
    put_field("strides", inputs, &TensorDesc::strides, Json::array());
    put_field("offset", inputs, &TensorDesc::offset, 0);
    put_field("src_layout", inputs, &TensorDesc::layout);
    if (desc.where) put_tensor(object["where"], *desc.where);
    if (desc.dst.shape) put("dst_shape", shape_of(*desc.dst.shape));
    if (desc.axes.list()) put("axes", *desc.axes.list());
    if (desc.segments)
      put_list("segments", desc.segments->count, "segments_type", desc.segments->type);
    if (desc.indices) put_list("indices", desc.indices->count, "indices_type", desc.indices->type);
    if (desc.keys) put_list("bins", desc.keys->bins, "keys_type", desc.keys->type);
    put("weighted", desc.indices && desc.indices->weighted, false);
    if (desc.keys && desc.keys->missing) put("missing_key", *desc.keys->missing);
    put("keepdims", desc.keepdims, usual.keepdims);
    put_field("dst_type", dsts, &OutputDesc::type);
    put_field("dst_strides", dsts, &OutputDesc::strides, Json::array());
    put_field("dst_offset", dsts, &OutputDesc::offset, 0);
    put_field("dst_layout", dsts, &OutputDesc::layout);
    put_field("post_ops", dsts, &OutputDesc::post_ops, Json::array());
    put_field("initial", dsts, &OutputDesc::initial);
    if (desc.range) {
      put("histogram_bins", desc.histogram_bins);
      put("range", *desc.range);
    }
    if (desc.q)
      object["q"] = desc.q->is_list() ? Json(desc.q->values()) : Json(desc.q->values()[0]);
    put("method", to_string(desc.method), to_string(usual.method));
    if (desc.k) put("k", *desc.k);
    put("p", desc.p, usual.p);
    put("eps", desc.eps, usual.eps);
    put("correction", desc.correction, usual.correction);
    for (const auto& [name, value] : desc.params) object["params"][name] = from_scalar(value);
    put("skip_nan", desc.skip_nan, usual.skip_nan);
    put("order", to_string(desc.order), to_string(usual.order));
  }
};

}  // namespace

std::string to_json(const Problem& problem) {
  Writer writer;
  writer.put("name", problem.name, "");
  if (problem.program) {
    writer.put_program(*problem.program);
    return dumped(writer.object);
  }
  writer.put_reduction(problem.desc);
  writer.put("partial", problem.partial, false);
  writer.put("many", problem.many, false);
  writer.put("max_shape", problem.max_shape, Json::array());
  for (const KeyField& pin : problem.pins.fields())
    std::visit([&](const auto& value) { writer.object["set"][pin.name] = value; }, pin.value);
  return dumped(writer.object);
}

}  // namespace clfold
