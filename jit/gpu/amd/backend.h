/* The back end for AMD's RDNA2 and RDNA3. */
#pragma once

#include "jit/gpu/common/backend.h"

extern const gpu_backend amd_backend;
