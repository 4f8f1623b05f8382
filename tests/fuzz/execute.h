/* Takes a shader that the fuzzer has made on through the kernel builder and the first tier. */
#pragma once

#include "ir/spirv/spirv.h"

/* Dispatches or draws once, with null descriptors. It may fail or run out of time, but must not crash. */
void fuzz_execute(const ir_spirv_source *source);
