/* Making SPIR-V from text, and reading it into the IR. */
#pragma once

#include "ir/spirv/spirv.h"
#include "tests/test.h"

/* A test's state is an arena, which holds everything that these functions return. */
int shader_test_start(void **state);
int shader_test_end(void **state);
#define shader_test(test) cmocka_unit_test_setup_teardown(test, shader_test_start, shader_test_end)

/* Compiles GLSL as the file "test.glsl", whose line 1 is the first of `text`. #version and the extensions are
 * supplied. Unoptimized, it is SPIR-V 1.0 (1.3 with subgroups) with lines; optimized, it is 1.6. */
ir_spirv_source shader_compile(arena *a, ir_stage stage, const char *text, bool optimize);
/* Assembles SPIR-V 1.4, which must pass SPIRV-Tools' validator if `is_valid`. */
ir_spirv_source shader_assemble(arena *a, const char *text, bool is_valid);

/* NULL on failure. With `run_passes`, the module is also prepared and optimized. */
ir_module *shader_try_read(arena *a, const ir_spirv_source *source, bool run_passes, tw_error *error);
/* The same, but a failure fails the test. */
ir_module *shader_read(arena *a, ir_spirv_source source, bool run_passes);

enum {
    SHADER_FORMS = 4
};

/* One GLSL shader by each way to the IR: optimized by SPIRV-Tools or not, and then by our passes or not. */
ir_module *shader_form(arena *a, ir_stage stage, const char *text, unsigned form);

/* How many instructions have this op and all of these flags. */
unsigned shader_count(const ir_module *module, ir_op op, unsigned flags);
