/* Running PTX on an NVIDIA GPU, through the CUDA driver, which is opened only then. */
#pragma once

#include "jit/gpu/launch/layout.h"

/* Runs PTX that gpu_compile wrote on the first CUDA device, and changes the buffers in place. Its working
 * memory stays in the arena. */
bool gpu_run_ptx(arena *a, const char *ptx, const ir_dispatch *dispatch, tw_error *error);
