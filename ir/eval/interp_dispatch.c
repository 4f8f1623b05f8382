/* Interprets each workgroup of a dispatch in turn, and supplies the built-ins and buffers that the shader
 * asks its pipeline for. */
#include "ir/eval/interp_dispatch.h"

#include "ir/eval/interp.h"
#include "ir/eval/interp_wave.h"
#include "ir/signature.h"

typedef struct workgroup {
    const ir_dispatch *dispatch;
    uint32_t id[3];
} workgroup;

static bool load_builtin(const workgroup *group, ir_builtin builtin, unsigned invocation, ir_value *result)
{
    const uint32_t *vector = builtin == IR_BUILTIN_WORKGROUP_ID ? group->id : group->dispatch->counts;
    *result = builtin == IR_BUILTIN_LOCAL_INDEX ? (ir_value){{invocation}}
                                                : (ir_value){{vector[0], vector[1], vector[2]}};
    return builtin >= IR_BUILTIN_WORKGROUP_ID && builtin <= IR_BUILTIN_LOCAL_INDEX;
}

/* A resource's value is its binding. */
static bool run_op(void *context, const ir_instr *instr, unsigned invocation, const ir_value *sources,
                   ir_value *result)
{
    const workgroup *group = context;
    if (instr->op == IR_OP_LOAD_BUILTIN)
        return load_builtin(group, instr->imm[0], invocation, result);
    if (instr->op == IR_OP_LOAD_PUSH) {
        if (sources[0].bits[0] + ir_type_size(instr->type) <= IR_DISPATCH_PUSH_BYTES)
            ir_eval_access(instr, (uint8_t *)group->dispatch->push_constants, sources[0].bits[0], NULL,
                           result);
        return true;
    }
    if (instr->op == IR_OP_RESOURCE) {
        result->bits[0] = instr->imm[1];
        return instr->imm[0] == 0;
    }
    const ir_buffer *buffer = ir_find_buffer(group->dispatch, (uint32_t)sources[0].bits[0]);
    if (!buffer || instr->op < IR_OP_LOAD_BUFFER || instr->op > IR_OP_BUFFER_SIZE)
        return false;
    if (instr->op == IR_OP_BUFFER_SIZE)
        result->bits[0] = buffer->size;
    else if (sources[1].bits[0] + ir_type_size(ir_data_type(instr)) <= buffer->size)
        ir_eval_access(instr, buffer->data, sources[1].bits[0], &sources[2], result);
    return true;
}

bool ir_interpret_dispatch(const ir_module *module, const ir_dispatch *dispatch, tw_error *error)
{
    workgroup group = {.dispatch = dispatch};
    ir_wave wave = {.width = module->profile->subgroup_size,
                    .invocations = ir_workgroup_invocations(&module->info),
                    .alarm = dispatch->alarm,
                    .pipeline = run_op,
                    .context = &group};
    uint32_t *id = group.id;
    for (id[2] = 0; id[2] < dispatch->counts[2]; id[2]++) {
        for (id[1] = 0; id[1] < dispatch->counts[1]; id[1]++) {
            for (id[0] = 0; id[0] < dispatch->counts[0]; id[0]++) {
                if (!ir_interpret(module, &wave, error) || (wave.alarm && !watchdog_check(wave.alarm, error)))
                    return false;
            }
        }
    }
    return true;
}
