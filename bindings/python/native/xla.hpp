// The functions that XLA calls for JAX, through its foreign function interface.
#pragma once

namespace clfold::python {

void* xla_host_handler();
void* xla_cuda_handler();

/// Makes the handlers ask for their engines again.
void forget_xla_calls();

}  // namespace clfold::python
