#include "many.hpp"

namespace clfold::python {

ManyCall::ManyCall(std::string_view json, const std::vector<Geometry>& views,
                   const std::vector<Params>& params, bool each, const std::string& device)
    : inputs_(views.size()) {
  const ReductionDesc desc = read_desc(json);
  std::vector<ManyTensor> list;
  for (const Params& own : params) {
    ManyTensor& tensor = list.emplace_back(ManyTensor{.params = own});
    for (std::size_t i = 0; i < desc.input_count(); ++i) {
      const auto& [shape, strides, offset] = views.at(tensors_.size());
      tensor.inputs.push_back(
          tensors_.emplace_back(TensorDesc{desc.input(i).type, shape, strides, offset}));
    }
  }
  many_ = Owned<const ManyReduction>(new ManyReduction(
      engine_for(device).create_many(desc, list, each ? ManyResults::each : ManyResults::all)));
  for (std::size_t i = 0; i < desc.output_count(); ++i) tensors_.push_back(many_->dst(i));
}

void ManyCall::call(const Addresses& addresses, std::optional<std::uintptr_t> stream) const {
  enter_driver();
  if (stream)
    return many_->enqueue(pointer_at<CUstream_st>(*stream),
                          with_pointers({}, tensors_, inputs_, addresses));
  const std::vector<std::span<std::byte>> spans = spans_of(tensors_, addresses);
  const auto first_output = spans.begin() + static_cast<std::ptrdiff_t>(inputs_);
  many_->run({spans.begin(), first_output}, {first_output, spans.end()});
}

}  // namespace clfold::python
