/* The library that holds the driver's back end. It lies beside the driver, and must be of the same build. */
#pragma once

#include "jit/tiers/backend.h"

#define JIT_MODULE_FILE "libtilewave_llvm.so"

__attribute__((visibility("default"))) const jit_backend *tilewave_open_backend(tw_error *error);
