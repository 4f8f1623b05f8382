/* The entry points of the wide interpreter: the order of translation, and the loop that runs a program. */
#include "jit/wide/wide.h"

#include "jit/wide/steps.h"

enum {
    WORK_BETWEEN_REPORTS = 1 << 20
};

unsigned wide_best_width(const wide_machine *machine)
{
    return machine->full_width;
}

/* The interpreter has every op on every CPU, so none is expanded for its sake. */
bool wide_finish(ir_module *module, const pass_target *cpu, tw_error *error)
{
    pass_target target = *cpu;
    target.has_fma = target.has_half_conversion = true;
    return pass_finish(module, &target, error);
}

const wide_program *wide_translate(const wide_machine *machine, const ir_module *module, unsigned width,
                                   arena *kept, tw_error *error)
{
    wide_builder b;
    wide_begin(&b, machine, module, width, kept);
    if (!wide_translate_body(&b, error))
        return NULL;
    wide_program *program = arena_new(kept, wide_program);
    *program = (wide_program){.machine = machine, .width = width};
    if (!wide_allocate(&b, program, error))
        return NULL;
    wide_encode(&b, program);
    return program;
}

void wide_run(const wide_program *program, const uint64_t *params, const wide_host *host)
{
    wide_frame *frame = __builtin_alloca_with_align(program->frame_size, 8 * WIDE_ALIGNMENT);
    memcpy(frame, program->frame_start, program->frame_start_size);
    frame->params = (uintptr_t)params;
    frame->locals = (uintptr_t)frame + program->locals_offset;
    for (const wide_op *op = program->ops;; op += op->jump.distance) {
        op = program->machine->enter(op, frame);
        frame->work += op->jump.work;
        const wide_watched_loop *loop = op->jump.loop;
        if (op->jump.distance > 0 || (loop && watchdog_poll(host->alarm, loop->depth, loop->location)))
            break;
        if (frame->work >= WORK_BETWEEN_REPORTS) {
            host->add_work(host->context, frame->work);
            frame->work = 0;
        }
    }
    host->add_work(host->context, frame->work);
}
