/* Reads the shader once with observations and once without, and joins the two. */
#include "ir/shader/wave.h"
#include "passes/observe/steps.h"

typedef struct job {
    arena *a, *scratch;
    const ir_spirv_source *source;
    const observe_request *request;
    ir_observations *o;
    tw_error *error;
} job;

static bool run_pass(const job *j, ir_module *module, pass_id id)
{
    pass_runner runner = pass_runner_begin(module, NULL, j->error);
    pass_run(&runner, id);
    return pass_runner_end(&runner, "observe");
}

static bool has_observation(const ir_function *fn)
{
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_OBSERVE)
            return true;
    }
    return false;
}

static ir_module *read_observed(const job *j)
{
    ir_observations *o = j->o;
    uint32_t wanted = o->wanted;
    if (ir_wants(o, OBSERVE_SHOW))
        o->wanted |= 1 << OBSERVE_ASSIGN | 1 << OBSERVE_READ;
    ir_spirv_source source = *j->source;
    source.observations = o;
    ir_module *module = ir_read_spirv(j->a, j->scratch, &source, j->error);
    o->wanted = wanted;
    for (size_t i = 0; module && ir_wants(o, OBSERVE_LOOP) && i < module->functions.count; i++)
        observe_add_flow(module->functions.data[i], o);
    if (!module || !run_pass(j, module, PASS_INLINE))
        return NULL;
    if (ir_wants(o, OBSERVE_SHOW))
        observe_choose_shown(ir_entry(module), j->request, o);
    observe_identify(ir_entry(module), j->request, o);
    return module;
}

/* Prepares the shader that makes the results. Hoisting first spares a loop's line the work that is done only
 * once. */
static bool prepare(const job *j, ir_module *module)
{
    if (!ir_wants(j->o, OBSERVE_WORK))
        return pass_prepare(module, j->error);
    loop_report loops;
    if (!loop_report_begin(module, &loops, j->error) || !pass_prepare(module, j->error) ||
        !run_pass(j, module, PASS_HOIST))
        return false;
    observe_count_work(ir_entry(module), &loops, j->o);
    return true;
}

static ir_module *read_nudged(const job *j)
{
    ir_spirv_source source = *j->source;
    source.observations = j->o;
    j->o->request = j->request;
    ir_module *module = ir_read_spirv(j->a, j->scratch, &source, j->error);
    return module && pass_prepare(module, j->error) ? module : NULL;
}

ir_module *observe_read_shader(arena *a, arena *scratch, const ir_spirv_source *source,
                               const observe_request *request, ir_observations *o, check_context *check,
                               tw_error *error)
{
    const job j = {a, scratch, source, request, o, error};
    if (ir_wants(o, OBSERVE_NUDGE))
        return read_nudged(&j);
    ir_module *copy = NULL;
    if (o->wanted & ~(1u << OBSERVE_WORK)) {
        copy = read_observed(&j);
        if (!copy)
            return NULL;
        bool stands_alone = instrument_writes_memory(ir_entry(copy));
        if (!has_observation(ir_entry(copy)) || (stands_alone && check))
            copy = NULL;
        else if (stands_alone)
            return prepare(&j, copy) ? copy : NULL;
    }
    ir_module *module = check ? check_read_shader(a, scratch, source, check, error)
                              : ir_read_spirv(a, scratch, source, error);
    if (!module || (!check && !prepare(&j, module)))
        return NULL;
    if (!copy)
        return module;
    instrument_strip_effects(ir_entry(copy), UINT64_MAX, copy->profile->after_discard == IR_DISCARD_ENDS);
    if (!pass_prepare(copy, error))
        return NULL;
    if (ir_wants(o, OBSERVE_OUTPUT))
        observe_add_outputs(ir_entry(module), o);
    ir_instr *scope = instrument_prepend(module, copy);
    if (ir_wants(o, OBSERVE_ASSIGN) && !ir_wants(o, OBSERVE_PRINT) && !ir_observes_wave(copy))
        observe_skip_other_quads(ir_entry(module), scope, request);
    return module;
}
