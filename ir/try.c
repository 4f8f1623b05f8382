/* Catches a failed allocation with setjmp: the arenas jump back here, so compiler code never checks an
 * allocation. */
#include "ir/try.h"

#include "base/thread/thread.h"

enum {
    ARENA_LIMIT_MIB = 768,
    ARENA_LIMIT = ARENA_LIMIT_MIB * 1024 * 1024
};

/* A function of its own, so that no local that the jump could clobber is used after it. */
static bool run(arena *a, arena *scratch, ir_job *job, void *context, tw_error *error)
{
    jmp_buf on_failure;
    switch (setjmp(on_failure)) {
    case ARENA_PAST_LIMIT:
        return error_set(error, "the shader is too large to compile in %d MiB of memory", ARENA_LIMIT_MIB);
    case ARENA_OUT_OF_MEMORY:
        return error_set(error, "out of memory while compiling a shader");
    default:
        break;
    }
    a->on_failure = scratch->on_failure = &on_failure;
    bool ok = job(a, scratch, context, error);
    a->on_failure = scratch->on_failure = NULL;
    return ok;
}

bool ir_try(arena *a, ir_job *job, void *context, tw_error *error)
{
    jmp_buf *outer_handler = a->on_failure;
    size_t outer_limit = a->limit;
    a->limit = a->used + ARENA_LIMIT;
    arena scratch = {.limit = ARENA_LIMIT};

    fenv_t mode = thread_enter_float_mode();
    bool ok = run(a, &scratch, job, context, error);
    thread_leave_float_mode(&mode);

    arena_free(&scratch);
    a->on_failure = outer_handler;
    a->limit = outer_limit;
    return ok;
}
