// The key `where`.
#include "npy.hpp"
#include "problems/keys.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {

void read_mask(Problem& problem, const json& value, const std::filesystem::path& folder) {
  TensorDesc mask{Type::boolean, broadcast_shape(problem.desc)};
  if (value.is_object()) {
    for (const auto& item : value.items()) {
      if (within(item.key(), [&] { return set_tensor_field(mask, item.key(), item.value()); }))
        continue;
      refuse("the key {} is unknown; use shape, strides, offset or layout", shown(item.key()));
    }
  } else if (value.is_boolean() || value == "true" || value == "false") {
    if (!boolean(value)) return;
  } else if (value.is_string()) {
    const std::filesystem::path& path = problem.files[problem.desc.input_count()] =
        folder / trimmed(value);
    mask = formats::read_npy(path).tensor;
  } else {
    refuse("{} is neither a .npy file's name, nor true, nor an object with a shape", shown(value));
  }
  problem.desc.where = mask;
}

}  // namespace clfold
