/* Checks the JIT against the interpreter on each instruction set, and captures its listings. */
#include "tests/jit/check.h"

#include <stdlib.h>

#include "ir/clone.h"
#include "ir/text/diagnose.h"
#include "ir/try.h"

enum {
    LISTED_WIDTH = 16
};

typedef struct listing_job {
    const ir_module *kernel;
    jit *compiler;
    unsigned width;
    jit_listing listing;
    FILE *out;
} listing_job;

static bool write_listing(arena *a, arena *scratch, void *context, tw_error *error)
{
    const listing_job *job = context;
    ir_module *finished = ir_clone_module(a, scratch, job->kernel);
    return pass_finish(finished, jit_pass_target(job->compiler), error) &&
           jit_list(job->compiler, finished, job->width, job->listing, job->out, error);
}

const char *list_kernel(arena *a, const ir_module *kernel, const char *instruction_set, unsigned width,
                        jit_listing listing, tw_error *error)
{
    tw_config config = config_read();
    config.cpu = instruction_set;
    jit *compiler = jit_create_for_listing(&config, error);
    if (!compiler)
        return NULL;
    char *text;
    size_t size;
    listing_job job = {kernel, compiler, width, listing, open_memstream(&text, &size)};
    if (!job.out)
        abort();
    bool ok = ir_try(a, write_listing, &job, error);
    fclose(job.out);
    const char *copy = ok ? arena_strdup(a, text) : NULL;
    free(text);
    jit_destroy(compiler);
    return copy;
}

bool check_on_each_target(const ir_module *kernel, unsigned width, const kernel_io *waves, size_t count,
                          tw_error *error)
{
    if (!ir_validate(kernel, error))
        return false;
    for (unsigned i = 0; i < kernel_jit_count(); i++) {
        if (!kernel_compare_jit(kernel, kernel, kernel_jit(i), width, waves, count, error))
            return false;
    }
    if (width != LISTED_WIDTH || strcmp(jit_isa_name(kernel_jit(0)), WIDEST_INSTRUCTION_SET) == 0)
        return true;
    arena memory = {0};
    bool ok = list_kernel(&memory, kernel, WIDEST_INSTRUCTION_SET, width, JIT_LISTING_ASM, error);
    arena_free(&memory);
    return ok;
}
