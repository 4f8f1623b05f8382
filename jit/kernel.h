/* A kernel that can run, with tiered execution. It starts in the wide interpreter (wide/wide.h), which is
 * ready at once. When it has become hot, the compile service makes machine code for it in the background, and
 * the next call runs that. Both tiers give the same bits, so the swap may come at any moment, even in
 * mid-draw. */
#pragma once

#include "jit/jit.h"

typedef struct jit_kernel jit_kernel;

typedef struct jit_request {
    /* Builds a module in `a` that is ready for pass_finish. It runs in ir_try. */
    ir_module *(*build)(arena *a, arena *scratch, void *context);
    void *context;
    unsigned width; /* of the compiled code's waves: a power of two from 4 to IR_MAX_WIDTH */
    bool may_widen; /* the kernel gives the same results in wider waves, which are quicker to interpret */
    bool is_compiled_only; /* the caller can do without it until it is compiled, which starts now */
} jit_request;

/* Equal modules share one kernel, and code that is in the disk cache is used from the start. The watchdog is
 * paused meanwhile. NULL on failure. */
jit_kernel *jit_kernel_create(jit *j, const jit_request *request, tw_error *error);
/* Gives up one result of jit_kernel_create. `kernel` may be NULL. */
void jit_kernel_release(jit_kernel *kernel);

/* Whether it can run. Only a kernel that is compiled-only may not. */
bool jit_kernel_is_ready(const jit_kernel *kernel);
/* Whether it has machine code, or has been sent to the compile service. */
bool jit_kernel_is_hot(const jit_kernel *kernel);
/* The width of its waves. A later call may have narrower ones, but never wider. */
unsigned jit_kernel_width(const jit_kernel *kernel);

/* Announces that about so many invocations are coming. If they would make the kernel hot, it is compiled
 * without waiting for that. */
void jit_kernel_expect(jit_kernel *kernel, uint64_t invocations);
/* Runs it, as a jit_entry does. Any number of threads may do so at once. */
void jit_kernel_run(jit_kernel *kernel, const void *params);

/* Waits until all the kernels that are hot have been compiled, or have failed to. */
void jit_finish_compiling(jit *j);
