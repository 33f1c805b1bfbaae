// The OpenCL C API. clfold calls nothing newer than 1.2; define a higher version first to use one.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
