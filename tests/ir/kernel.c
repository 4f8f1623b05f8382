/* Differential testing: runs one kernel on the reference interpreter and on both tiers, and compares the
 * outputs. */
#include "tests/ir/kernel.h"

#include <stdlib.h>

#include "base/thread/thread.h"
#include "ir/clone.h"
#include "ir/eval/interp.h"
#include "ir/text/diagnose.h"
#include "ir/try.h"

enum {
    PARAM_COUNT = KERNEL_FIRST_UNIFORM + KERNEL_MAX_UNIFORMS,
    STEP_LIMIT = 20 * 1000 * 1000,
    FEW_STEPS = 200 * 1000,
};

/* Two ways to run a kernel, and the waves to try them on. */
typedef struct comparison {
    const ir_module *reference, *module;
    jit *compiler;               /* NULL to interpret `module` */
    jit_entry *entry;            /* once it has been compiled */
    const wide_program *program; /* while the wide interpreter has its turn */
    unsigned width;
    const kernel_io *waves;
    size_t count;
    bool skips_llvm;
} comparison;

static void fill_params(uint64_t params[PARAM_COUNT], const kernel_io *io)
{
    params[KERNEL_INPUT] = (uintptr_t)io->input;
    params[KERNEL_OUTPUT] = (uintptr_t)io->output;
    memcpy(params + KERNEL_FIRST_UNIFORM, io->uniforms, sizeof io->uniforms);
}

static bool interpret(const ir_module *module, unsigned width, const kernel_io *io, uint64_t steps,
                      uint64_t *trace, tw_error *error)
{
    uint64_t params[PARAM_COUNT];
    fill_params(params, io);
    ir_region regions[] = {{io->input, io->input_size}, {io->output, io->output_size}};
    ir_wave wave = {width, params, PARAM_COUNT, steps, regions, .region_count = COUNT_OF(regions)};
    wave.volatile_trace = trace;
    return ir_interpret(module, &wave, error);
}

bool kernel_interpret(const ir_module *module, unsigned width, const kernel_io *io, tw_error *error)
{
    return interpret(module, width, io, STEP_LIMIT, NULL, error);
}

bool kernel_ends_soon(const ir_module *module, unsigned width, const kernel_io *waves, size_t count)
{
    bool ends = true;
    for (size_t i = 0; ends && i < count; i++) {
        kernel_io io = waves[i];
        io.output = arena_copy(module->scratch, io.output, io.output_size);
        ends = interpret(module, width, &io, FEW_STEPS, NULL, &(tw_error){0});
    }
    return ends;
}

static void ignore_work(void *context, uint64_t cycles)
{
    (void)context, (void)cycles;
}

static bool run_candidate(const comparison *c, const kernel_io *io, const uint64_t *expected_trace,
                          tw_error *error)
{
    uint64_t trace[IR_MAX_WIDTH] = {0};
    if (!c->entry && !c->program)
        return interpret(c->module, c->width, io, STEP_LIMIT, trace, error) &&
               (memcmp(trace, expected_trace, sizeof trace) == 0 ||
                error_set(error, "the volatile accesses are not the same"));
    uint64_t params[PARAM_COUNT];
    fill_params(params, io);
    if (c->program)
        wide_run(c->program, params, &(wide_host){jit_alarm(c->compiler), .add_work = ignore_work});
    else
        c->entry(params);
    return true;
}

static bool same_bytes(const uint8_t *expected, const uint8_t *actual, size_t size, tw_error *error)
{
    if (memcmp(expected, actual, size) == 0)
        return true;
    size_t offset = 0;
    while (expected[offset] == actual[offset])
        offset++;
    offset -= offset % sizeof(uint32_t);
    uint32_t wanted = 0, found = 0;
    memcpy(&wanted, expected + offset, MIN(sizeof wanted, size - offset));
    memcpy(&found, actual + offset, MIN(sizeof found, size - offset));
    return error_set(error, "the output at byte %zu is 0x%08x, not 0x%08x", offset, found, wanted);
}

static bool compare_wave(arena *a, const comparison *c, const kernel_io *io, tw_error *error)
{
    const void *initial = arena_copy(a, io->output, io->output_size);
    uint64_t trace[IR_MAX_WIDTH] = {0};
    bool ok = interpret(c->reference, c->width, io, STEP_LIMIT, trace, error) ||
              error_wrap(error, "the reference: ");
    const void *expected = arena_copy(a, io->output, io->output_size);
    memcpy(io->output, initial, io->output_size);
    ok = ok && run_candidate(c, io, trace, error) && same_bytes(expected, io->output, io->output_size, error);
    memcpy(io->output, initial, io->output_size);
    return ok;
}

static bool compare_waves(arena *a, const comparison *c, tw_error *error)
{
    arena copies = {.on_failure = a->on_failure};
    bool ok = true;
    for (size_t i = 0; ok && i < c->count; i++) {
        ok = compare_wave(&copies, c, &c->waves[i], error) ||
             error_wrap(error, "width %u, wave %zu: ", c->width, i);
        arena_reset(&copies);
    }
    arena_free(&copies);
    return ok;
}

static bool compare_wide(arena *a, arena *scratch, comparison c, tw_error *error)
{
    ir_module *finished = ir_clone_module(a, scratch, c.module);
    if (!wide_finish(finished, jit_pass_target(c.compiler), error))
        return error_wrap(error, "wide_finish: ");
    c.program = wide_translate(jit_wide_machine(c.compiler), finished, c.width, a, error);
    return (c.program && compare_waves(a, &c, error)) ||
           error_wrap(error, "the wide interpreter on %s: ", jit_isa_name(c.compiler));
}

static bool compare_compiled(arena *a, arena *scratch, comparison *c, tw_error *error)
{
    ir_module *finished = ir_clone_module(a, scratch, c->module);
    if (!pass_finish(finished, jit_pass_target(c->compiler), error) || !ir_validate(finished, error))
        return error_wrap(error, "pass_finish: ");
    jit_code *code = jit_compile(c->compiler, finished, c->width, error);
    if (!code)
        return false;
    c->entry = jit_code_entry(code);
    bool ok = compare_waves(a, c, error);
    jit_code_free(code);
    if (ok)
        return true;
    c->module = finished;
    c->entry = NULL;
    bool passes_are_right = compare_waves(a, c, error);
    return error_wrap(error, "%s on %s: ", passes_are_right ? "the JIT" : "the passes",
                      jit_isa_name(c->compiler));
}

static bool compare_job(arena *a, arena *scratch, void *context, tw_error *error)
{
    comparison *c = context;
    const comparison untouched = *c;
    if (!c->compiler)
        return compare_waves(a, c, error);
    return (c->skips_llvm || compare_compiled(a, scratch, c, error)) &&
           compare_wide(a, scratch, untouched, error);
}

static bool compare(comparison c, tw_error *error)
{
    arena memory = {0};
    bool ok = ir_try(&memory, compare_job, &c, error);
    arena_free(&memory);
    return ok;
}

bool kernel_compare(const ir_module *reference, const ir_module *module, unsigned width,
                    const kernel_io *waves, size_t count, tw_error *error)
{
    return compare((comparison){reference, module, NULL, NULL, NULL, width, waves, .count = count}, error);
}

bool kernel_compare_jit(const ir_module *reference, const ir_module *module, jit *j, unsigned width,
                        const kernel_io *waves, size_t count, tw_error *error)
{
    return compare((comparison){reference, module, j, NULL, NULL, width, waves, .count = count}, error);
}

bool kernel_compare_first_tier(const ir_module *reference, const ir_module *module, jit *j,
                               const kernel_io *waves, size_t count, tw_error *error)
{
    unsigned width = wide_best_width(jit_wide_machine(j));
    return compare((comparison){reference, module, j, NULL, NULL, width, waves, count, .skips_llvm = true},
                   error);
}

#ifdef __aarch64__
static const char *const instruction_sets[] = {"neon"};
#else
static const char *const instruction_sets[] = {"avx512", "avx2", "sse4"};
#endif

static jit *compilers[COUNT_OF(instruction_sets)];
static unsigned compiler_count;

static void destroy_compilers(void)
{
    while (compiler_count)
        jit_destroy(compilers[--compiler_count]);
}

static void create_compilers(void)
{
    for (size_t i = 0; i < COUNT_OF(instruction_sets); i++) {
        tw_error error;
        tw_config config = config_read();
        config.cpu = instruction_sets[i];
        jit *j = jit_create(&config, &error);
        if (!j) {
            fprintf(stderr, "%s\n", error.text);
            exit(EXIT_FAILURE);
        }
        if (strcmp(jit_isa_name(j), instruction_sets[i]) == 0)
            compilers[compiler_count++] = j;
        else
            jit_destroy(j);
    }
    atexit(destroy_compilers);
}

unsigned kernel_jit_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_compilers);
    return compiler_count;
}

jit *kernel_jit(unsigned index)
{
    return index < kernel_jit_count() ? compilers[index] : NULL;
}

void kernel_validate_each_pass(void)
{
    setenv("TILEWAVE_DEBUG", "validate", false);
}

ir_builder kernel_begin(arena *a)
{
    return ir_builder_at_end(ir_function_create(ir_module_create(a, a, IR_STAGE_KERNEL), "main"));
}

ir_instr *kernel_param(ir_builder *b, ir_type type, unsigned index)
{
    return ir_emit_imm(b, IR_OP_PARAM, type, index);
}
