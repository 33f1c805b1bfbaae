#include "xla.hpp"

#include <xla/ffi/api/ffi.h>

#include "call.hpp"
#include "caught.hpp"
#include "refuse.hpp"

namespace clfold::python {
namespace {

namespace ffi = xla::ffi;

/// A compiled JAX function holds only the problem's text, so that it can be cached or exported.
class Calls {
 public:
  std::shared_ptr<Call> get(std::string_view problem, const std::string& device) {
    constexpr std::size_t most_calls = 4096;
    enter_driver();
    const std::scoped_lock lock(mutex_);
    if (calls_.size() >= most_calls) calls_.clear();
    std::shared_ptr<Call>& call = calls_[{std::string(problem), device}];
    if (!call) call = std::make_shared<Call>(problem, device);
    return call;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    calls_.clear();
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<Call>> calls_;
};

Calls& calls() {
  static auto& all = *new Calls();  // XLA's threads may outlive the interpreter
  return all;
}

Addresses addresses_of(const ffi::RemainingArgs& inputs, const ffi::RemainingRets& outputs) {
  Addresses addresses;
  const auto add = [&](const ffi::AnyBuffer& buffer) {
    addresses.push_back(reinterpret_cast<std::uintptr_t>(buffer.untyped_data()));
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) add(inputs.get<ffi::AnyBuffer>(i).value());
  for (std::size_t i = 0; i < outputs.size(); ++i) add(*outputs.get<ffi::AnyBuffer>(i).value());
  return addresses;
}

ffi::Error outcome_of(const auto& action) {
  try {
    action();
    return ffi::Error::Success();
  } catch (...) {
    const auto [code, message] = caught();
    return {code == ErrorCode::invalid_argument ? ffi::ErrorCode::kInvalidArgument
                                                : ffi::ErrorCode::kInternal,
            message};
  }
}

ffi::Error on_host(std::string_view problem, std::string_view device, ffi::RemainingArgs inputs,
                   ffi::RemainingRets outputs) {
  return outcome_of([&] {
    calls()
        .get(problem, std::string(device.empty() ? "cpu" : device))
        ->run(addresses_of(inputs, outputs), {});
  });
}

ffi::Error on_cuda(CUstream_st* stream, std::int32_t ordinal, ffi::ScratchAllocator scratch,
                   std::string_view problem, std::string_view device, ffi::RemainingArgs inputs,
                   ffi::RemainingRets outputs) {
  return outcome_of([&] {
    const std::string own = fmt::format("cuda:{}", ordinal);
    if (!device.empty() && device != own && device != "cuda")
      refuse("an array on {} runs there, not on {}; leave device out", own, device);
    const std::shared_ptr<Call> call = calls().get(problem, own);
    Arguments arguments;
    if (const std::size_t bytes = call->workspace_bytes(); bytes > 0) {
      const std::optional<void*> memory = scratch.Allocate(bytes, 16);
      if (!memory) fail(ErrorCode::out_of_memory, "XLA has no {} bytes for a workspace", bytes);
      arguments.workspace = Memory::pointer(*memory);
    }
    call->enqueue(addresses_of(inputs, outputs), reinterpret_cast<std::uintptr_t>(stream),
                  std::move(arguments));
  });
}

auto with_operands(auto binding) {
  return std::move(binding)
      .template Attr<std::string_view>("problem")
      .template Attr<std::string_view>("device")
      .RemainingArgs()
      .RemainingRets();
}

XLA_FFI_Error* host_handler(XLA_FFI_CallFrame* frame) {
  static const auto* handler = with_operands(ffi::Ffi::Bind()).To(on_host).release();
  return handler->Call(frame);
}

XLA_FFI_Error* cuda_handler(XLA_FFI_CallFrame* frame) {
  static const auto* handler = with_operands(ffi::Ffi::Bind()
                                                 .Ctx<ffi::PlatformStream<CUstream_st*>>()
                                                 .Ctx<ffi::DeviceOrdinal>()
                                                 .Ctx<ffi::ScratchAllocator>())
                                   .To(on_cuda)
                                   .release();
  return handler->Call(frame);
}

}  // namespace

void* xla_host_handler() { return reinterpret_cast<void*>(host_handler); }
void* xla_cuda_handler() { return reinterpret_cast<void*>(cuda_handler); }
void forget_xla_calls() { calls().clear(); }

}  // namespace clfold::python
