/* What the JIT's tests share. */
#pragma once

#include "tests/ir/kernel.h"

/* Compares a kernel with the interpreter on each instruction set that this CPU has. Where it lacks the one
 * with the widest registers, the code for that is generated all the same. */
bool check_on_each_target(const ir_module *kernel, unsigned width, const kernel_io *waves, size_t count,
                          tw_error *error);

/* What jit_list prints for a kernel after pass_finish, in the arena; or NULL. */
const char *list_kernel(arena *a, const ir_module *kernel, const char *instruction_set, unsigned width,
                        jit_listing listing, tw_error *error);

#ifdef __aarch64__
#define WIDEST_INSTRUCTION_SET "neon"
#else
#define WIDEST_INSTRUCTION_SET "avx512"
#endif
