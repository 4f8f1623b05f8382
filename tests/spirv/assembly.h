/* A compute shader in SPIR-V assembly, around one function of an integer. */
#pragma once

#include "tests/spirv/shader.h"

typedef struct assembly {
    /* Further capabilities and extensions, variables of the entry point, and so on. Each may be NULL. */
    const char *preamble, *interface, *modes, *decorations, *declarations;
    /* Of the function, from after its label %start. Its parameter is %x. It may use the types %void, %bool,
     * %int, %long, %float and %int2, the pointers %int_in_function and %int_in_buffer, the constants %0 to
     * %9, and the buffer %values. */
    const char *body;
    const char *functions; /* further ones; may be NULL */
} assembly;

ir_spirv_source assembly_build(arena *a, assembly parts, bool is_valid);
/* Checks a valid module's function, as it is read and after the passes. */
void assembly_check(arena *a, ir_spirv_source source, int (*expected)(int x));

/* Defines test_NAME, which checks that the function is `expected`, an expression of `x`. */
#define ASSEMBLY_CASE(name, expected, ...)                                                   \
    static int name(int x)                                                                   \
    {                                                                                        \
        return expected;                                                                     \
    }                                                                                        \
    static void test_##name(void **state)                                                    \
    {                                                                                        \
        assembly_check(*state, assembly_build(*state, (assembly){__VA_ARGS__}, true), name); \
    }
