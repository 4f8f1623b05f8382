/* The pass manager. It dispatches through the table of passes.def, recomputes the analyses that a change
 * has invalidated, and skips a pass that has already found nothing to do. With TILEWAVE_DEBUG=validate it
 * validates the IR after each pass, and uses a fingerprint to catch a pass that changes the IR without
 * saying so. */
#include "passes/runner.h"

#include <pthread.h>
#include <stdio.h>

#include "base/debug.h"
#include "base/os/clock.h"
#include "ir/text/diagnose.h"
#include "ir/text/text.h"
#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"

enum {
    ROLE_REQUIRED = false,
    ROLE_OPTIONAL = true
};

const pass_info pass_table[PASS_COUNT] = {
#define PASS(id, name, takes, role, needs, summary) {#name, summary, ROLE_##role},
#include "passes/passes.def"
};

static const struct {
    unsigned needs;
    bool (*on_function)(ir_function *fn);
    bool (*with_runner)(ir_function *fn, pass_runner *runner);
} bodies[PASS_COUNT] = {
#define BODY_FUNCTION on_function
#define BODY_RUNNER with_runner
#define PASS(id, name, takes, role, needs, summary) {needs, .BODY_##takes = pass_##name},
#include "passes/passes.def"
};

static const struct {
    pass_analysis bit;
    void (*run)(ir_function *fn);
} analyses[] = {
    {PASS_DIVERGENCE, pass_analyze_divergence},
    {PASS_LOOPS, loop_analyze},
};

static void print_help(void)
{
    fputs("TILEWAVE_DEBUG is a comma list of these words:\n"
          "  validate    check the IR after each pass\n"
          "  dump=PASS   print the IR after each run of PASS that changes it; dump=all, after any pass\n"
          "  skip=PASS   leave out an optional pass\n"
          "  times       print the CPU time that each pass takes\n"
          "  llvm        print each kernel's LLVM IR\n"
          "  asm         print each kernel's machine code\n"
          "  perf        write the kernels' symbols where perf finds them\n"
          "  width=N     run waves of N lanes\n"
          "  blocks      build the kernels for whole blocks at once\n"
          "  tier=interp run every kernel in the wide interpreter\n"
          "  tier=jit    compile every kernel before it first runs\n"
          "  swap=SEED   compile each kernel at a random moment; SEED is above 0\n"
          "  tiers       say when a kernel is interpreted, compiled or found in the cache\n"
          "  cores=N     run on one thread, and predict each command buffer's time on N cores\n"
          "  executed    count the instructions that the GPU simulator executes\n"
          "  as_avx512   on AVX2, lower as for AVX-512\n"
          "  help        print this\n"
          "The passes, with * for those that are optional:\n",
          stderr);
    for (const pass_info *pass = pass_table; pass < pass_table + PASS_COUNT; pass++)
        fprintf(stderr, "  %c %-18s %s\n", pass->optional ? '*' : ' ', pass->name, pass->summary);
}

/* If TILEWAVE_DEBUG holds `help`, lists its words on standard error, once in a process. */
static void print_debug_help(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (debug_has("help", NULL))
        pthread_once(&once, print_help);
}

pass_runner pass_runner_begin(ir_module *module, const pass_target *target, tw_error *error)
{
    print_debug_help();
    /* The module's owner may have edited it since the last runner, so no cached analysis can be trusted. */
    array_foreach (fn, &module->functions)
        (*fn)->valid_analyses = 0;
    return (pass_runner){module, target, error, .validate = debug_has("validate", NULL),
                         .is_timed = debug_has("times", NULL)};
}

/* This thread's own time, which other work on the machine does not add to; 0 unless times are asked for. */
static double thread_seconds(const pass_runner *runner)
{
    return runner->is_timed ? clock_thread_seconds() : 0;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return hash_bytes((uint64_t[]){hash, word}, 2 * sizeof word);
}

/* A hash of the module's code, to detect any change to it. */
static uint64_t fingerprint(const ir_module *module)
{
    uint64_t hash = 0;
    array_foreach (fn, &module->functions) {
        ir_foreach_nested (instr, (*fn)->root) {
            hash = mix(hash, (uint64_t)instr->id << 32 | instr->op << 16 | instr->flags);
            hash = mix(hash, (uintptr_t)instr->block ^ hash_bytes(instr->imm, sizeof instr->imm));
            hash = mix(hash, (uintptr_t)instr->join);
            for (unsigned i = 0; i < instr->source_count; i++)
                hash = mix(hash, ir_source(instr, i)->id);
        }
    }
    return hash;
}

void pass_require(pass_runner *runner, unsigned wanted)
{
    if (runner->failed)
        return;
    array_foreach (fn, &runner->module->functions) {
        for (size_t i = 0; i < COUNT_OF(analyses); i++) {
            if (wanted & ~(*fn)->valid_analyses & analyses[i].bit) {
                analyses[i].run(*fn);
                (*fn)->valid_analyses |= analyses[i].bit;
                arena_reset(runner->module->scratch);
            }
        }
    }
}

static bool run_on_functions(pass_runner *runner, pass_id id)
{
    bool progress = false;
    for (size_t i = 0; i < runner->module->functions.count && !runner->failed; i++) {
        ir_function *fn = runner->module->functions.data[i];
        if (bodies[id].on_function ? bodies[id].on_function(fn) : bodies[id].with_runner(fn, runner)) {
            fn->valid_analyses = 0;
            progress = true;
        }
        arena_reset(runner->module->scratch);
    }
    return progress;
}

static void check(pass_runner *runner, const char *name, bool progress, uint64_t before)
{
    if (!progress && fingerprint(runner->module) != before) {
        error_format(runner->error, "the pass %s changed the IR and did not say so", name);
        runner->failed = true;
    } else if (progress && !ir_validate(runner->module, runner->error)) {
        error_prepend(runner->error, "after the pass %s: ", name);
        runner->failed = true;
    }
    arena_reset(runner->module->scratch);
}

bool pass_run(pass_runner *runner, pass_id id)
{
    const pass_info *pass = &pass_table[id];
    if (runner->failed || runner->is_at_fixed_point[id] ||
        (pass->optional && runner->target && debug_has("skip", pass->name)))
        return false;

    uint64_t before = runner->validate ? fingerprint(runner->module) : 0;
    double start = thread_seconds(runner);
    pass_require(runner, bodies[id].needs);
    bool progress = run_on_functions(runner, id);
    runner->seconds[id] += thread_seconds(runner) - start;
    if (runner->failed)
        return false;

    if (progress)
        memset(runner->is_at_fixed_point, 0, sizeof runner->is_at_fixed_point);
    else
        runner->is_at_fixed_point[id] = true;
    if (progress && (debug_has("dump", pass->name) || debug_has("dump", "all"))) {
        fprintf(stderr, "# after %s\n", pass->name);
        ir_print(stderr, runner->module);
    }
    if (runner->validate)
        check(runner, pass->name, progress, before);
    return progress && !runner->failed;
}

bool pass_runner_end(const pass_runner *runner, const char *title)
{
    double total = 0;
    for (pass_id id = 0; id < PASS_COUNT; id++) {
        if (runner->seconds[id] > 0)
            fprintf(stderr, "%-8s %-18s %9.3f ms\n", title, pass_table[id].name, runner->seconds[id] * 1e3);
        total += runner->seconds[id];
    }
    if (runner->is_timed)
        fprintf(stderr, "%-8s %-18s %9.3f ms\n", title, "total", total * 1e3);
    return !runner->failed;
}

static bool run_named(pass_runner *runner, const char *name)
{
    if (strcmp(name, "prepare") == 0)
        return pass_prepare(runner->module, runner->error);
    if (strcmp(name, "optimize") == 0)
        return pass_optimize(runner->module, runner->target, runner->error);
    if (strcmp(name, "finish") == 0)
        return pass_finish(runner->module, runner->target, runner->error);
    if (strcmp(name, "divergence") == 0) {
        pass_require(runner, PASS_DIVERGENCE);
        return true;
    }
    for (pass_id id = 0; id < PASS_COUNT; id++) {
        if (strcmp(name, pass_table[id].name) == 0) {
            pass_run(runner, id);
            return !runner->failed;
        }
    }
    return error_set(runner->error, "there is no pass named %s", name);
}

bool pass_run_named(ir_module *module, const char *name, const pass_target *target, bool *changed,
                    tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, target, error);
    runner.validate = true;
    uint64_t before = fingerprint(module);
    if (!run_named(&runner, name) || !ir_validate(module, error))
        return false;
    if (changed)
        *changed = fingerprint(module) != before;
    return true;
}
