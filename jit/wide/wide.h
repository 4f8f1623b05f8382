/* The wide interpreter: the first tier, which runs a kernel until LLVM has compiled it. It is ready in a
 * small fraction of LLVM's time, and gives the same bits.
 *
 * It runs the same finished IR that LLVM would get, translated to bytecode in three steps:
 *
 *   flow.c, values.c, access.c   turn the IR into a list of steps on 32-bit words
 *   allocate.c                   gives each word a place in the frame
 *   encode.c                     picks a handler for each step
 *
 * run/ has the bytecode's definition, and the code that runs it.
 */
#pragma once

#include "base/error.h"
#include "base/thread/watchdog.h"
#include "passes/pipeline.h"

/* The handlers for one instruction set, named by the lanes in its vectors. AArch64 has only the first. */
typedef struct wide_machine wide_machine;
extern const wide_machine wide_machine_4, wide_machine_8, wide_machine_16;

typedef struct wide_program {
    const wide_machine *machine;
    const struct wide_op *ops;
    const void *frame_start; /* what each run's frame starts with */
    uint32_t frame_start_size, frame_size, locals_offset;
    unsigned width;
    uint64_t least_work; /* the estimated cycles of the ops that no jump can skip, each counted once */
} wide_program;

/* The width at which a machine takes the least time for each lane. */
unsigned wide_best_width(const wide_machine *machine);

/* Does pass_finish for the wide interpreter, on a CPU whose compiled code has the target `cpu`. */
bool wide_finish(ir_module *module, const pass_target *cpu, tw_error *error);

/* Translates a module that has been through wide_finish, for waves of `width` lanes: a power of two from 4 to
 * IR_MAX_WIDTH. The program lives in `kept`, and needs nothing of the module. NULL if the module has an op
 * that is not for the CPU, or if a wave's values would not fit on a thread's stack. Call it in ir_try, with
 * `kept` under its guard. */
const wide_program *wide_translate(const wide_machine *machine, const ir_module *module, unsigned width,
                                   arena *kept, tw_error *error);

/* What a run needs of its caller. */
typedef struct wide_host {
    watchdog_alarm *alarm;
    /* Hears of the estimated cycles that the run takes: at its end, and now and then during a long one. */
    void (*add_work)(void *context, uint64_t cycles);
    void *context;
} wide_host;

/* Runs one wave, as a jit_entry does. */
void wide_run(const wide_program *program, const uint64_t *params, const wide_host *host);
