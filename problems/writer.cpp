#include <clfold/problem.hpp>
#include <nlohmann/json.hpp>

namespace clfold {

std::string to_json(const Problem& problem) {
  using Json = nlohmann::ordered_json;
  const ReductionDesc& desc = problem.desc;
  const ReductionDesc usual;
  Json object;
  const auto put = [&](const char* key, const auto& value, const auto& by_default) {
    if (value != by_default) object[key] = value;
  };
  put("name", problem.name, "");
  object["alg"] = to_string(desc.alg);
  object["src_type"] = to_string(desc.src.type);
  object["shape"] = Json::array();
  for (const std::int64_t extent : desc.src.shape) {
    object["shape"].push_back(extent == any_extent ? Json() : Json(extent));
  }
  put("strides", desc.src.strides, usual.src.strides);
  put("offset", desc.src.offset, usual.src.offset);
  if (desc.axes.list()) object["axes"] = *desc.axes.list();
  put("keepdims", desc.keepdims, usual.keepdims);
  if (desc.dst.type) object["dst_type"] = to_string(*desc.dst.type);
  put("dst_strides", desc.dst.strides, usual.dst.strides);
  put("dst_offset", desc.dst.offset, usual.dst.offset);
  put("p", desc.p, usual.p);
  put("eps", desc.eps, usual.eps);
  put("correction", desc.correction, usual.correction);
  put("skip_nan", desc.skip_nan, usual.skip_nan);
  put("order", to_string(desc.order), to_string(usual.order));
  for (const KeyField& pin : problem.pins.fields()) {
    std::visit([&](auto value) { object["set"][std::string(pin.name)] = value; }, pin.value);
  }
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clfold
