/* Random shaders give the same bits on the RDNA3 simulator as on the CPU, under AMD's profile.
 *
 *     test_gpu_random [FIRST COUNT]
 *
 * Even seeds run in wave32, and odd ones in wave64. A shader with a transcendental function is compiled with
 * exact maths.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "ir/clone.h"
#include "ir/try.h"
#include "jit/gpu/gpu.h"
#include "jit/gpu/sim/rdna.h"
#include "tests/passes/random_shader.h"
#include "tests/test.h"

enum {
    MOST_FAILURES = 10
};

typedef struct plan {
    uint64_t seed, count, compared;
} plan;

typedef struct trial {
    arena *arena;
    unsigned width;
    jit_code *cpu;
    rdna_kernel *gpu;
} trial;

static bool compare_wave(const trial *t, const kernel_io *io, tw_error *error)
{
    uint8_t *expected = arena_copy(t->arena, io->output, io->output_size), *actual = io->output;
    uint64_t params[KERNEL_FIRST_UNIFORM + KERNEL_MAX_UNIFORMS] = {(uintptr_t)io->input, (uintptr_t)expected};
    memcpy(params + KERNEL_FIRST_UNIFORM, io->uniforms, sizeof io->uniforms);
    jit_code_entry(t->cpu)(params);

    params[KERNEL_OUTPUT] = (uintptr_t)actual;
    rdna_region regions[] = {{(void *)io->input, io->input_size, true}, {actual, io->output_size, false}};
    rdna_dispatch work = {params,
                          sizeof params,
                          {1, 1, 1},
                          {t->width, 1, 1},
                          .environment = {.regions = regions, .region_count = COUNT_OF(regions)}};
    if (!rdna_run(t->gpu, &work, error))
        return false;
    for (size_t i = 0; i < io->output_size; i++) {
        if (actual[i] != expected[i])
            return error_set(error, "byte %zu is 0x%02x, not 0x%02x", i, actual[i], expected[i]);
    }
    return true;
}

static jit_code *compile_for_cpu(const ir_module *prepared, unsigned width, tw_error *error)
{
    ir_module *module = ir_clone_module(prepared->arena, prepared->scratch, prepared);
    bool ok = pass_finish(module, jit_pass_target(kernel_jit(0)), error);
    return ok ? jit_compile(kernel_jit(0), module, width, error) : NULL;
}

static rdna_kernel *compile_for_gpu(ir_module *module, tw_error *error)
{
    gpu_options options = {gpu_find_target("gfx1100"), .exact_math = false};
    ir_foreach_nested (instr, ir_entry(module)->root)
        options.exact_math |= ir_has_trait(instr, IR_MATH);
    pass_target passes = gpu_pass_target(&options);
    const gpu_code *code =
        pass_optimize(module, &passes, error) ? gpu_compile(&options, module, GPU_FORM_OBJECT, error) : NULL;
    return code ? rdna_load(code->data, code->size, GPU_ENTRY_NAME, error) : NULL;
}

/* The generator's loops end under the portable profile. Here a counter may be flushed to zero and stay there.
 */
static bool is_endless(const random_shader *shader, const ir_module *module)
{
    tw_error error;
    for (unsigned i = 0; i < RANDOM_WAVE_COUNT; i++) {
        kernel_io io = shader->waves[i];
        io.output = arena_copy(module->arena, io.output, io.output_size);
        if (!kernel_interpret(module, module->profile->subgroup_size, &io, &error))
            return strstr(error.text, "has run its limit");
    }
    return false;
}

static bool run_trial(arena *a, arena *scratch, void *context, tw_error *error)
{
    plan *p = context;
    uint64_t seed = p->seed;
    random_shader shader = random_shader_create_for_threads(a, seed);
    ir_module *module = ir_clone_module(a, scratch, shader.module);
    ir_profile profile;
    module->profile = &profile;
    if (!ir_profile_load(seed % 2 ? "amd-rdna" : "amd-rdna,subgroup_size=32", &profile, error) ||
        !pass_prepare(module, error))
        return false;
    if (is_endless(&shader, module))
        return true;
    p->compared++;
    trial t = {a, profile.subgroup_size, compile_for_cpu(module, profile.subgroup_size, error), NULL};
    t.gpu = t.cpu ? compile_for_gpu(module, error) : NULL;
    bool ok = t.gpu;
    for (unsigned i = 0; ok && i < RANDOM_WAVE_COUNT; i++)
        ok = compare_wave(&t, &shader.waves[i], error);
    rdna_free(t.gpu);
    if (t.cpu)
        jit_code_free(t.cpu);
    return ok;
}

static void simulator_agrees_with_cpu(void **state)
{
    plan *p = *state;
    unsigned failures = 0;
    for (; p->compared < p->count && failures < MOST_FAILURES; p->seed++) {
        arena memory = {0};
        tw_error error;
        if (!ir_try(&memory, run_trial, p, &error)) {
            print_error("seed %" PRIu64 ": %s\n", p->seed, error.text);
            failures++;
        }
        arena_free(&memory);
    }
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    plan p = {3, 24, 0};
    if (argc == 3)
        p = (plan){strtoull(argv[1], NULL, 10), strtoull(argv[2], NULL, 10), 0};
    if ((argc != 1 && argc != 3) || !p.count) {
        fprintf(stderr, "usage: %s [FIRST COUNT]\n", argv[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(simulator_agrees_with_cpu, &p)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
