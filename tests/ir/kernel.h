/* Running a kernel on the interpreter and on the JIT, and comparing the results bit for bit.
 *
 * A kernel's `param` 0 is the address of its input and `param` 1 that of its output. It must store floats
 * through `fcanon`. Nothing here changes a module or needs ir_try.
 */
#pragma once

#include "ir/builder.h"
#include "jit/jit.h"

enum {
    KERNEL_INPUT,
    KERNEL_OUTPUT,
    KERNEL_FIRST_UNIFORM,
    KERNEL_MAX_UNIFORMS = 14,
    KERNEL_MIN_WIDTH = 4,
    KERNEL_MAX_WIDTH = 64, /* so that a mask is one parameter; tests/compute goes up to IR_MAX_WIDTH */
};

#define kernel_foreach_width(width) \
    for (unsigned(width) = KERNEL_MIN_WIDTH; (width) <= KERNEL_MAX_WIDTH; (width) *= 2)

/* What one wave runs on. The output may be read too, and every run starts from what the caller put there. */
typedef struct kernel_io {
    const void *input;
    size_t input_size;
    void *output;
    size_t output_size;
    uint64_t uniforms[KERNEL_MAX_UNIFORMS]; /* the further parameters */
} kernel_io;

/* Leaves the results in the output. An access outside the two buffers fails, as does a wave that never ends.
 */
bool kernel_interpret(const ir_module *module, unsigned width, const kernel_io *io, tw_error *error);
/* Whether each wave ends within a small number of steps. It leaves the outputs alone. */
bool kernel_ends_soon(const ir_module *module, unsigned width, const kernel_io *waves, size_t count);

/* The functions below run each of `count` waves, and leave their outputs as they were. */

/* Whether the interpreter gives the same output for both modules, by the same volatile accesses. */
bool kernel_compare(const ir_module *reference, const ir_module *module, unsigned width,
                    const kernel_io *waves, size_t count, tw_error *error);
/* Whether `module`, put through pass_finish and compiled, gives what the interpreter gives for `reference`.
 */
bool kernel_compare_jit(const ir_module *reference, const ir_module *module, jit *j, unsigned width,
                        const kernel_io *waves, size_t count, tw_error *error);
/* The same for the wide interpreter alone, at the width at which it uses its accumulator. LLVM would take
 * long over waves that wide. */
bool kernel_compare_first_tier(const ir_module *reference, const ir_module *module, jit *j,
                               const kernel_io *waves, size_t count, tw_error *error);

/* A compiler for each instruction set that this CPU has, the best first; NULL past the last. They live as
 * long as the process. */
jit *kernel_jit(unsigned index);
unsigned kernel_jit_count(void);

/* Switches on TILEWAVE_DEBUG's `validate`, unless the variable is set. Call it first in `main`. */
void kernel_validate_each_pass(void);

/* A builder in a new kernel, for ir_end to close at `fn->root`. Both arenas of its module are `a`, so only a
 * clone of it may go through passes. */
ir_builder kernel_begin(arena *a);
ir_instr *kernel_param(ir_builder *b, ir_type type, unsigned index);
