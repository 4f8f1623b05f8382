/* A compute shader in SPIR-V assembly, around one function of an integer. */
#pragma once

#include "tests/spirv/shader.h"

typedef struct assembly {
    const char *decorations, *declarations; /* may be NULL */
    /* Of the function, from after its label %start. Its parameter is %x. It may use the types %void, %bool,
     * %int, %long, %float and %int2, the pointers %int_in_function and %int_in_buffer, the constants %0 to
     * %9, and the buffer %values. */
    const char *body;
    const char *functions; /* further ones; may be NULL */
} assembly;

ir_spirv_source assembly_build(arena *a, assembly parts, bool is_valid);
