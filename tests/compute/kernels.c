/* Compiles the compute kernels of the tests, and sets up the buffers that they run on. */
#include "tests/compute/kernels.h"

#include <stdlib.h>

#include "client/glsl/glsl.h"
#include "ir/eval/interp_dispatch.h"
#include "ir/shader/wave.h"
#include "ir/try.h"
#include "passes/pipeline.h"

typedef struct trial {
    glsl_spirv spirv;
    ir_profile profile;
    bool observes_wave;
    uint32_t source[KERNELS_WORDS], result[KERNELS_WORDS], expected[KERNELS_WORDS];
} trial;

static bool check_result(trial *t, const char *target, tw_error *error)
{
    for (size_t i = 0; i < KERNELS_WORDS; i++) {
        if (t->result[i] != t->expected[i])
            return error_set(error, "%s: word %zu (%zu of 16) is 0x%x, not 0x%x", target, i, i % 16,
                             t->result[i], t->expected[i]);
    }
    memset(t->result, 0, sizeof t->result);
    return true;
}

static bool interpret(trial *t, const ir_module *module, tw_error *error)
{
    ir_buffer buffers[] = {{0, (uint8_t *)t->source, sizeof t->source},
                           {1, (uint8_t *)t->result, sizeof t->result}};
    return ir_interpret_dispatch(module, &(ir_dispatch){{KERNELS_GROUPS, 1, 1}, buffers, .buffer_count = 2},
                                 error) &&
           check_result(t, "interpreter", error);
}

static bool dispatch(trial *t, raster_device *device, raster_program *program, tw_error *error)
{
    uint32_t count;
    const ir_binding *bindings = raster_program_bindings(program, &count);
    raster_descriptor descriptors[2];
    for (uint32_t i = 0; i < MIN(count, COUNT_OF(descriptors)); i++)
        descriptors[i] = (raster_descriptor){
            .address = (uint8_t *)(bindings[i].binding ? t->result : t->source), .size = sizeof t->source};
    raster_descriptor_array arrays[] = {{&descriptors[0], 1}, {&descriptors[1], 1}};
    raster_dispatch work = {.program = program, .descriptors = arrays, .counts = {KERNELS_GROUPS, 1, 1}};
    return raster_run_dispatch(device, &work, error) && check_result(t, "JIT", error);
}

static bool run_compiled(trial *t, const ir_module *module, tw_error *error)
{
    tw_config config = config_read();
    raster_device *device = raster_device_create(&config, error);
    raster_program *program = device ? raster_program_from_module(device, module, error) : NULL;
    bool ok = program && dispatch(t, device, program, error);
    raster_program_destroy(program);
    raster_device_destroy(device);
    return ok;
}

/* The interpreter first runs the shader as it was read, with its calls. */
static bool run_trial(arena *a, arena *scratch, void *context, tw_error *error)
{
    trial *t = context;
    ir_spirv_source source = {
        .words = t->spirv.words, .word_count = t->spirv.word_count, .profile = &t->profile};
    ir_module *module = ir_read_spirv(a, scratch, &source, error);
    if (!module || !interpret(t, module, error) || !pass_prepare(module, error) ||
        !run_compiled(t, module, error))
        return false;
    t->observes_wave = ir_observes_wave(module);
    return true;
}

static void choose_instruction_set(unsigned turn)
{
#ifdef __x86_64__
    static const char *const caps[] = {"avx512", "sse4", "avx2"};
    setenv("TILEWAVE_CPU", caps[turn % COUNT_OF(caps)], true);
#else
    (void)turn;
#endif
}

void kernels_check(const char *name, kernels_model *model)
{
    setenv("TILEWAVE_DEBUG", "validate", false);
    setenv("TILEWAVE_THREADS", "3", true);
    arena memory = {0};
    tw_error error;
    trial *t = arena_new(&memory, trial);
    *t = (trial){.profile = ir_portable_profile};
    uint64_t seed = 5;
    for (size_t i = 0; i < KERNELS_WORDS; i++)
        t->source[i] = (uint32_t)test_random(&seed);
    const char *path = arena_printf(&memory, TEST_SOURCE_DIR "/tests/compute/kernels/%s.comp", name);
    bool ok = glsl_compile_file(&memory, path, &t->spirv, &error);
    for (unsigned size = 4, turn = 0; ok && size <= IR_MAX_WIDTH; size *= 2, turn++) {
        if (turn >= 3 && !t->observes_wave)
            break;
        choose_instruction_set(turn + (size > 16));
        t->profile.subgroup_size = (uint8_t)size;
        memset(t->expected, 0, sizeof t->expected);
        model(t->source, size, t->expected);
        arena compiler = {0};
        ok = ir_try(&compiler, run_trial, t, &error) || error_wrap(&error, "%u lanes: ", size);
        arena_free(&compiler);
    }
    arena_free(&memory);
    if (!ok)
        fail_msg("%s: %s", name, error.text);
}
