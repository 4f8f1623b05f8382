/* The sanitizer's pipeline. It instruments a shader in these steps:
 *
 * 1. The SPIR-V reader annotates each operation that can go wrong (ir/annotation.h). guards.c leaves out
 * those whose results a select drops.
 * 2. writes.c finds the reads of unwritten variables, and probes.c lets the host see each access to memory.
 *    shadow.c follows the undefined values that these find to their uses.
 * 3. operations.c and derivatives.c turn the annotations, memory accesses and derivatives into `check`
 *    ops, each with a cause and a condition. For sqrt(x), that is check[sqrt] x < 0.
 * 4. sites.c gives each check a bit, and reports the bits when the invocation ends.
 *
 * The checks go into an instrumented copy of the shader: see passes/instrument/copy.h.
 */
#include "passes/check/steps.h"

enum {
    SIMPLIFY_ROUNDS = 8
};

static bool inline_and_scalarize(ir_module *module, tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, NULL, error);
    pass_run(&runner, PASS_INLINE);
    pass_run(&runner, PASS_SCALARIZE);
    return pass_runner_end(&runner, "check");
}

/* Common subexpression elimination is left out, as it would merge reads on different source lines and so
 * lose findings. */
static bool simplify(ir_module *module, tw_error *error)
{
    pass_runner runner = pass_runner_begin(module, NULL, error), *r = &runner;
    bool progress = true;
    for (unsigned round = 0; progress && round < SIMPLIFY_ROUNDS; round++) {
        progress = pass_run(r, PASS_PROMOTE_LOCALS);
        progress |= pass_run(r, PASS_FOLD);
        progress |= pass_run(r, PASS_ALGEBRA);
        progress |= pass_run(r, PASS_DEAD_CODE);
    }
    return pass_runner_end(r, "check");
}

static bool add_checks(ir_module *module, check_context *context, tw_error *error)
{
    ir_function *fn = ir_entry(module);
    check_track_writes(fn, context);
    if (!simplify(module, error))
        return false;
    check_note_written_varyings(fn, &context->varyings);
    check_guard_annotations(fn);
    check_add_probes(fn, context);
    check_propagate_shadows(fn);
    check_instrument_operations(fn);
    if (module->info.stage == IR_STAGE_FRAGMENT) {
        check_instrument_derivatives(fn);
        check_note_fragment_facts(fn);
    }
    if (!simplify(module, error))
        return false;
    check_number_sites(fn, context);
    return true;
}

/* Reads the shader with annotations, and with two traits of the profile overridden. Filling variables with
 * garbage would count as writing them. And a lane that ends at a discard could not tell its quad that it
 * was discarded. */
static ir_module *read_annotated(arena *a, arena *scratch, const ir_spirv_source *source, tw_error *error)
{
    const ir_profile *given = source->profile ? source->profile : &ir_portable_profile;
    ir_profile profile = *given;
    profile.uninitialised = IR_UNINITIALISED_ZERO;
    profile.after_discard = IR_DISCARD_HELPS;
    ir_spirv_source annotated = *source;
    annotated.profile = &profile;
    annotated.wants_annotations = true;
    ir_module *module = ir_read_spirv(a, scratch, &annotated, error);
    if (module)
        module->profile = given;
    return module;
}

ir_module *check_read_shader(arena *a, arena *scratch, const ir_spirv_source *source, check_context *context,
                             tw_error *error)
{
    *context = (check_context){.varyings = context->varyings};
    ir_module *instrumented = read_annotated(a, scratch, source, error);
    if (!instrumented || !inline_and_scalarize(instrumented, error) ||
        !add_checks(instrumented, context, error))
        return NULL;
    if (instrument_writes_memory(ir_entry(instrumented)))
        return pass_prepare(instrumented, error) ? instrumented : NULL;

    /* The stores that pass on a varying's "written" flag are the sanitizer's own. */
    bool is_fragment = instrumented->info.stage == IR_STAGE_FRAGMENT;
    instrument_strip_effects(ir_entry(instrumented),
                             is_fragment ? UINT64_MAX : context->varyings.stored | ~(uint64_t)UINT32_MAX,
                             false);
    ir_module *module = pass_prepare(instrumented, error) ? ir_read_spirv(a, scratch, source, error) : NULL;
    if (!module || !pass_prepare(module, error))
        return NULL;
    instrument_prepend(module, instrumented);
    return module;
}
