// The CUDA driver's functions, its status codes as clfold's errors, and its primary contexts.
#pragma once

#include <cuda.h>

#include "cuda/library.hpp"
#include "device.hpp"

namespace clfold::runtime::cuda {

struct Driver : Library {
  CLFOLD_FUNCTION(cuInit);
  CLFOLD_FUNCTION(cuDriverGetVersion);
  CLFOLD_FUNCTION(cuGetErrorString);
  CLFOLD_FUNCTION(cuDeviceGetCount);
  CLFOLD_FUNCTION(cuDeviceGet);
  CLFOLD_FUNCTION(cuDeviceGetName);
  CLFOLD_FUNCTION(cuDeviceGetAttribute);
  CLFOLD_FUNCTION(cuDeviceTotalMem);
  CLFOLD_FUNCTION(cuDevicePrimaryCtxRetain);
  CLFOLD_FUNCTION(cuDevicePrimaryCtxRelease);
  CLFOLD_FUNCTION(cuCtxGetCurrent);
  CLFOLD_FUNCTION(cuCtxPushCurrent);
  CLFOLD_FUNCTION(cuCtxPopCurrent);
  CLFOLD_FUNCTION(cuModuleLoadData);
  CLFOLD_FUNCTION(cuModuleUnload);
  CLFOLD_FUNCTION(cuModuleGetFunction);
  CLFOLD_FUNCTION(cuFuncGetAttribute);
  CLFOLD_FUNCTION(cuLaunchKernel);
  CLFOLD_FUNCTION(cuMemAlloc);
  CLFOLD_FUNCTION(cuMemFree);
  CLFOLD_FUNCTION(cuMemHostAlloc);
  CLFOLD_FUNCTION(cuMemFreeHost);
  CLFOLD_FUNCTION(cuMemcpyAsync);
  CLFOLD_FUNCTION(cuMemsetD32Async);
  CLFOLD_FUNCTION(cuPointerGetAttributes);
  CLFOLD_FUNCTION(cuStreamCreate);
  CLFOLD_FUNCTION(cuStreamDestroy);
  CLFOLD_FUNCTION(cuStreamGetId);
  CLFOLD_FUNCTION(cuStreamSynchronize);
  CLFOLD_FUNCTION(cuStreamWaitEvent);
  CLFOLD_FUNCTION(cuStreamIsCapturing);
  CLFOLD_FUNCTION(cuStreamGetCaptureInfo);
  CLFOLD_FUNCTION(cuThreadExchangeStreamCaptureMode);
  CLFOLD_FUNCTION(cuEventCreate);
  CLFOLD_FUNCTION(cuEventDestroy);
  CLFOLD_FUNCTION(cuEventRecord);
  CLFOLD_FUNCTION(cuEventQuery);
  CLFOLD_FUNCTION(cuEventSynchronize);
  CLFOLD_FUNCTION(cuUserObjectCreate);
  CLFOLD_FUNCTION(cuUserObjectRelease);
  CLFOLD_FUNCTION(cuGraphRetainUserObject);
};

/// Loads and starts the driver at the first call. Throws no_device if there is none.
const Driver& driver();

/// Throws an Error unless `status` is CUDA_SUCCESS. `doing` completes "CUDA failed while ...".
void check(CUresult status, std::string_view doing);

/// A device's primary context. Whatever is made in it keeps it alive.
using Context = std::shared_ptr<CUctx_st>;
Context primary_context(int ordinal);

/// Makes a context current while it lives, and then leaves the thread as it found it.
class InContext {
 public:
  explicit InContext(const Context& context) {
    CUcontext current = nullptr;
    driver().cuCtxGetCurrent(&current);
    pushed_ = current != context.get() && driver().cuCtxPushCurrent(context.get()) == CUDA_SUCCESS;
  }
  ~InContext() {
    if (pushed_) driver().cuCtxPopCurrent(nullptr);
  }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;

 private:
  bool pushed_;
};

/// The same for work that is no part of any graph, such as allocating. While a stream is captured,
/// the driver would otherwise refuse that work and spoil the capture.
class BesideCapture : InContext {
 public:
  explicit BesideCapture(const Context& context) : InContext(context) {
    driver().cuThreadExchangeStreamCaptureMode(&mode_);
  }
  ~BesideCapture() { driver().cuThreadExchangeStreamCaptureMode(&mode_); }
  BesideCapture(const BesideCapture&) = delete;
  BesideCapture& operator=(const BesideCapture&) = delete;

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}
inline CUstream stream_of(Queue queue) { return reinterpret_cast<CUstream>(queue); }
inline CUevent event_of(Event event) { return reinterpret_cast<CUevent>(event); }

/// A handle that `release` frees, in its context, once nothing shares it.
template <class Handle, class Native>
Shared<Handle> owning(const Context& context, Native native, CUresult (*release)(Native)) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's device pointers are integers
  return {reinterpret_cast<Handle>(native), [=](Handle /*same*/) {
            const BesideCapture beside(context);
            release(native);
          }};
}

}  // namespace clfold::runtime::cuda
