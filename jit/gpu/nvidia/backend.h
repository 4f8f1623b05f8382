/* The back end for NVIDIA's GPUs. */
#pragma once

#include "jit/gpu/common/backend.h"

extern const gpu_backend nvidia_backend;
