#include <algorithm>
#include <clfold/problem.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

namespace clfold {
namespace {

using Json = nlohmann::ordered_json;

Json shape_of(const std::vector<std::int64_t>& extents) {
  Json shape = Json::array();
  for (const std::int64_t extent : extents)
    shape.push_back(extent == any_extent ? Json() : Json(extent));
  return shape;
}

/// JSON has no number for an infinity or NaN.
Json from_scalar(const Scalar& scalar) {
  const double* real = std::get_if<double>(&scalar);
  if (real != nullptr && !std::isfinite(*real)) return std::to_string(*real);
  return std::visit([](auto value) { return Json(value); }, scalar);
}

Json post_ops_of(const OutputDesc& dst) {
  Json list = Json::array();
  for (const PostOp& post_op : dst.post_ops) {
    Json& object = list.emplace_back(Json{{"alg", to_string(post_op.alg)}});
    if (post_op.alpha) object["alpha"] = from_scalar(*post_op.alpha);
    if (post_op.beta) object["beta"] = from_scalar(*post_op.beta);
    if (!post_op.tensor) continue;
    const TensorDesc& tensor = *post_op.tensor;
    object["type"] = to_string(tensor.type);
    object["shape"] = shape_of(tensor.shape);
    if (!tensor.strides.empty()) object["strides"] = tensor.strides;
    if (tensor.offset != 0) object["offset"] = tensor.offset;
    if (!tensor.layout.empty()) object["layout"] = tensor.layout;
  }
  return list;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

class Writer {
 public:
  void put(const char* key, const Json& value, const Json& by_default = {}) {
    if (value != by_default) object_[key] = value;
  }

  /// One value if it serves for all, or else a list of get(i).
  template <class Get>
  void put_each(const char* key, std::size_t count, Get get, const Json& by_default = {}) {
    Json list = Json::array();
    for (std::size_t i = 0; i < count; ++i) list.push_back(get(i));
    const bool same = std::count(list.begin(), list.end(), list[0]) == std::ssize(list);
    put(key, same ? list[0] : list, by_default);
  }

  [[nodiscard]] std::string text() const {
    return object_.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

 private:
  Json object_;
};

template <class Get>
void put_operators(Writer& writer, std::size_t count, Get get) {
  std::string names;
  Json own;
  for (std::size_t i = 0; i < count; ++i) {
    const Operator op = get(i);
    names.append(i > 0 ? "," : "").append(op.name());
    if (op.built_in()) continue;
    const Json whole{{"name", op.name()}, {"source", op.source()}};
    if (std::count(own.begin(), own.end(), whole) == 0) own.push_back(whole);
  }
  writer.put("alg", names);
  writer.put("operator", own);
}

void put_program(Writer& writer, const ProgramDesc& program) {
  const std::string name = std::filesystem::path(program.file).filename();
  writer.put("program", {{"name", name}, {"source", program.source}});
  writer.put("defines", program.defines, Json::object());
  writer.put("divergent", program.header.divergent, false);
  const std::vector<HeaderOperator>& all = program.header.operators;
  if (all.empty()) return;
  put_operators(writer, all.size(), [&](std::size_t i) { return all[i].alg; });
  writer.put_each("src_type", all.size(),
                  [&](std::size_t i) { return to_string(all[i].src_type); });
  writer.put_each("dst_type", all.size(), [&](std::size_t i) {
    return all[i].dst_type ? Json(to_string(*all[i].dst_type)) : Json();
  });
}

void put_lists(Writer& writer, const ReductionDesc& desc) {
  const auto put = [&](const char* key, std::int64_t count, const char* type_key, Type type) {
    writer.put(key, count == any_extent ? Json("any") : Json(count));
    writer.put(type_key, to_string(type), "s32");
  };
  if (desc.segments) put("segments", desc.segments->count, "segments_type", desc.segments->type);
  if (desc.indices) put("indices", desc.indices->count, "indices_type", desc.indices->type);
  if (desc.keys) put("bins", desc.keys->bins, "keys_type", desc.keys->type);
}

}  // namespace

std::string to_json(const Problem& problem) {
  const ReductionDesc& desc = problem.desc;
  const ReductionDesc usual;
  const std::size_t inputs = desc.input_count();
  const std::size_t outputs = desc.output_count();
  Writer writer;
  writer.put("name", problem.name, "");
  if (problem.program) {
    put_program(writer, *problem.program);
    return writer.text();
  }
  put_operators(writer, outputs, [&](std::size_t i) { return desc.output(i).alg; });
  writer.put_each("src_type", inputs, [&](std::size_t i) { return to_string(desc.input(i).type); });
  writer.put_each("shape", inputs, [&](std::size_t i) { return shape_of(desc.input(i).shape); });
  writer.put_each(
      "strides", inputs, [&](std::size_t i) { return desc.input(i).strides; }, Json::array());
  writer.put_each(
      "offset", inputs, [&](std::size_t i) { return desc.input(i).offset; }, 0);
  writer.put_each("src_layout", inputs,
                  [&](std::size_t i) { return text_or_null(desc.input(i).layout); });
  if (desc.dst.shape) writer.put("dst_shape", shape_of(*desc.dst.shape));
  if (desc.axes.list()) writer.put("axes", *desc.axes.list());
  put_lists(writer, desc);
  writer.put("keepdims", desc.keepdims, usual.keepdims);
  writer.put_each("dst_type", outputs, [&](std::size_t i) {
    const std::optional<Type> type = desc.output(i).dst.type;
    return type ? Json(to_string(*type)) : Json();
  });
  writer.put_each(
      "dst_strides", outputs, [&](std::size_t i) { return desc.output(i).dst.strides; },
      Json::array());
  writer.put_each(
      "dst_offset", outputs, [&](std::size_t i) { return desc.output(i).dst.offset; }, 0);
  writer.put_each("dst_layout", outputs,
                  [&](std::size_t i) { return text_or_null(desc.output(i).dst.layout); });
  writer.put_each(
      "post_ops", outputs, [&](std::size_t i) { return post_ops_of(desc.output(i).dst); },
      Json::array());
  writer.put("p", desc.p, usual.p);
  writer.put("eps", desc.eps, usual.eps);
  writer.put("correction", desc.correction, usual.correction);
  Json params;
  for (const auto& [name, value] : desc.params) params[name] = from_scalar(value);
  writer.put("params", params);
  writer.put("skip_nan", desc.skip_nan, usual.skip_nan);
  writer.put("order", to_string(desc.order), to_string(usual.order));
  writer.put("partial", problem.partial, false);
  Json pins;
  for (const KeyField& pin : problem.pins.fields()) {
    std::visit([&](const auto& value) { pins[std::string(pin.name)] = value; }, pin.value);
  }
  writer.put("set", pins);
  return writer.text();
}

}  // namespace clfold
