// Turns Fortran's arrays into calls of the C API, for clfold.f90. Their axes are taken in reverse,
// so that the C API's order of elements is Fortran's.
#include <ISO_Fortran_binding.h>
#include <clfold/c_api.h>
#include <strings.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace {

struct Failure {
  clfold_status status;
  std::string message;
};

[[noreturn]] void refuse(const std::string& message) {
  throw Failure{CLFOLD_ERROR_INVALID_ARGUMENT, message};
}

void check(clfold_status status) {
  if (status != CLFOLD_OK) throw Failure{status, clfold_error_message()};
}

/// A default logical is read as the integer of its size.
const char* type_of(const CFI_cdesc_t& array) {
  if (array.type == CFI_type_float) return "f32";
  if (array.type == CFI_type_double) return "f64";
  if (array.type == CFI_type_int8_t) return "s8";
  if (array.type == CFI_type_int16_t) return "s16";
  if (array.type == CFI_type_int64_t) return "s64";
  if (array.type == CFI_type_Logical + (1 << CFI_type_kind_shift)) return "bool";
  if (array.type == CFI_type_Logical + (4 << CFI_type_kind_shift)) return "s32";
  if (array.type == CFI_type_int32_t) return "s32";
  refuse("an array must be of real32, real64, integer or logical elements");
}

class Array {
 public:
  explicit Array(const CFI_cdesc_t& array) : type_(type_of(array)) {
    const auto size = static_cast<std::int64_t>(array.elem_len);
    std::int64_t last = 0;
    for (int axis = array.rank - 1; axis >= 0; --axis) {
      const CFI_dim_t& dim = array.dim[axis];
      if (dim.extent < 0) refuse("an assumed-size array has no last extent; pass a section of it");
      if (dim.sm % size != 0) refuse("an array's strides must be whole elements");
      shape_.push_back(dim.extent);
      strides_.push_back(dim.sm / size);
      const std::int64_t reach = (dim.extent - 1) * strides_.back();
      (reach < 0 ? offset_ : last) += std::abs(reach);
    }
    if (std::ranges::count(shape_, 0) > 0) return;
    if (array.base_addr == nullptr) refuse("an array is not allocated");
    memory.pointer = static_cast<const char*>(array.base_addr) - offset_ * size;
    memory.bytes = static_cast<std::size_t>((offset_ + last + 1) * size);
  }

  [[nodiscard]] clfold_tensor tensor() const {
    // A scalar has a shape too, which must not be null.
    return {
        sizeof(clfold_tensor), type_,   shape_.size(), shape_.empty() ? &offset_ : shape_.data(),
        strides_.data(),       offset_, nullptr};
  }

  clfold_memory memory{};

 private:
  const char* type_;
  std::vector<std::int64_t> shape_;
  std::vector<std::int64_t> strides_;
  std::int64_t offset_ = 0;
};

std::vector<int> axes_of(const CFI_cdesc_t& dims, int rank) {
  std::vector<int> axes;
  for (CFI_index_t i = 0; i < dims.dim[0].extent; ++i) {
    const char* place = static_cast<const char*>(dims.base_addr) + i * dims.dim[0].sm;
    const int dim = *reinterpret_cast<const int*>(place);
    if (dim < 1 || dim > rank) refuse("each of dims must be from 1 to the array's rank");
    if (std::ranges::count(axes, rank - dim) > 0) refuse("dims has a dimension twice");
    axes.push_back(rank - dim);
  }
  return axes;
}

/// Writes a shape of the C API in Fortran's order.
std::string shape_text(const clfold_tensor& tensor) {
  std::string text;
  for (std::size_t axis = tensor.rank; axis-- > 0;)
    text += std::to_string(tensor.shape[axis]) + (axis > 0 ? ", " : "");
  return tensor.rank == 0 ? "a scalar" : "of shape [" + text + "]";
}

/// The C API would refuse a wrong shape too, but in terms of strides that the caller never gave.
void check_shape(const clfold_tensor& dst, const std::vector<Array>& inputs,
                 const std::vector<int>* axes) {
  std::vector<std::int64_t> kept;
  const clfold_tensor x = inputs.front().tensor();
  for (std::size_t axis = 0; axes != nullptr && axis < x.rank; ++axis) {
    if (std::ranges::count(*axes, static_cast<int>(axis)) > 0) continue;
    kept.push_back(x.shape[axis] != 1 ? x.shape[axis] : inputs.back().tensor().shape[axis]);
  }
  if (std::equal(kept.begin(), kept.end(), dst.shape, dst.shape + dst.rank)) return;
  clfold_tensor right = dst;
  right.rank = kept.size();
  right.shape = kept.data();
  refuse("the result must be " + shape_text(right) + ", but it is " + shape_text(dst));
}

}  // namespace

/// An argument that the Fortran caller left out is null, and an empty text is one left out.
extern "C" int clfold_fortran_reduce(const clfold_engine* engine, const char* alg,
                                     const char* source, const char* order, const CFI_cdesc_t* x,
                                     const CFI_cdesc_t* y, const CFI_cdesc_t* result,
                                     const CFI_cdesc_t* dims, int skip_nan,
                                     const clfold_param* params, std::size_t param_count,
                                     void* const* stream, const char** message) try {
  if (engine == nullptr) refuse("the engine is not open; call its open first");
  if (y != nullptr && y->rank != x->rank) refuse("y must have the rank of x");
  const std::vector<int> axes = dims != nullptr ? axes_of(*dims, x->rank) : std::vector<int>();
  const int none = 0;
  const int* first_axis = axes.empty() ? &none : axes.data();
  const clfold_desc_options options{sizeof options, dims != nullptr ? first_axis : nullptr,
                                    axes.size(),    0,
                                    skip_nan,       *order != 0 ? order : nullptr};
  clfold_desc* desc = nullptr;
  check(clfold_desc_create(&options, &desc));
  const std::unique_ptr<clfold_desc, void (*)(clfold_desc*)> desc_owner(desc, clfold_desc_destroy);

  std::vector<Array> arrays{Array(*x)};
  if (y != nullptr) arrays.emplace_back(*y);
  std::vector<clfold_memory> inputs;
  for (const Array& input : arrays) {
    const clfold_tensor tensor = input.tensor();
    check(clfold_desc_add_input(desc, &tensor));
    inputs.push_back(input.memory);
  }
  if ((result->type & CFI_type_mask) == CFI_type_Logical && strcasecmp(alg, "all") != 0 &&
      strcasecmp(alg, "any") != 0)
    refuse("a logical result is only for all and any");
  const Array output(*result);
  const clfold_tensor dst = output.tensor();
  check_shape(dst, arrays, dims != nullptr ? &axes : nullptr);
  check(clfold_desc_add_output(desc, alg, *source != 0 ? source : nullptr, &dst));
  for (std::size_t i = 0; i < param_count; ++i)
    check(clfold_desc_set_param(desc, params[i].name, params[i].value));

  clfold_reduction* reduction = nullptr;
  check(clfold_reduction_create(engine, desc, &reduction));
  const std::unique_ptr<clfold_reduction, void (*)(clfold_reduction*)> owner(
      reduction, clfold_reduction_destroy);
  clfold_call call{};
  call.struct_size = sizeof call;
  call.inputs = inputs.data();
  call.input_count = inputs.size();
  call.outputs = &output.memory;
  call.output_count = 1;
  if (stream != nullptr) call.stream = *stream;
  check(stream != nullptr ? clfold_reduction_enqueue(reduction, &call)
                          : clfold_reduction_run(reduction, &call));
  return CLFOLD_OK;
} catch (Failure& failure) {
  thread_local std::string latest;
  latest = std::move(failure.message);
  *message = latest.c_str();
  return failure.status;
} catch (const std::bad_alloc&) {
  *message = "out of memory";
  return CLFOLD_ERROR_OUT_OF_MEMORY;
}
