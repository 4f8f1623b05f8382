/* Supplies the interpreter with a shader's inputs, outputs and buffers. */
#include "tests/spirv/machine.h"

#include "ir/eval/interp.h"

static void access_buffer(const machine_buffer *buffer, uint64_t offset, ir_type type, ir_value *loaded,
                          const ir_value *stored)
{
    size_t size = ir_type_bits(type) / 8, count = ir_type_count(type);
    for (size_t i = 0; i < count && offset + count * size <= buffer->size; i++) {
        char *place = (char *)buffer->data + offset + i * size;
        if (stored)
            memcpy(place, &stored->bits[i], size);
        else
            memcpy(&loaded->bits[i], place, size);
    }
}

static void run_image_op(machine *m, const ir_instr *instr, unsigned lane, const ir_value *sources,
                         ir_value *result)
{
    if (lane == 0) {
        m->image_op.instr = instr;
        memcpy(m->image_op.sources, sources, instr->source_count * sizeof *sources);
    }
    for (unsigned i = 0; i < ir_type_count(instr->type); i++)
        result->bits[i] = ir_type_is_float(instr->type) ? float_to_bits((float)i + 1) : i + 1;
}

static bool run_op(void *context, const ir_instr *instr, unsigned lane, const ir_value *sources,
                   ir_value *result)
{
    machine *m = context;
    machine_lane *own = &m->lanes[lane];
    const uint32_t *imm = instr->imm;
    switch (instr->op) {
    case IR_OP_LOAD_INPUT:
        m->interpolations[imm[0]] = imm[2];
        for (unsigned i = 0; i < ir_type_count(instr->type); i++)
            result->bits[i] = own->inputs[imm[0]][imm[1] + i];
        break;
    case IR_OP_STORE_OUTPUT:
        for (unsigned i = 0; i < ir_type_count(ir_source(instr, 0)->type); i++)
            own->outputs[imm[0]][imm[1] + i] = (uint32_t)sources[0].bits[i];
        break;
    case IR_OP_LOAD_BUILTIN:
        *result = own->builtins[imm[0]];
        break;
    case IR_OP_STORE_BUILTIN:
        own->builtins[imm[0]] = sources[0];
        m->stored_builtins |= 1u << imm[0];
        break;
    case IR_OP_DISCARD:
        own->discarded = true;
        break;
    case IR_OP_IS_HELPER:
        result->bits[0] = own->discarded;
        break;
    case IR_OP_LOAD_PUSH:
        access_buffer(&m->push, sources[0].bits[0], instr->type, result, NULL);
        break;
    case IR_OP_RESOURCE:
        result->bits[0] = imm[1] + sources[0].bits[0];
        return sources[0].bits[0] < imm[2] && result->bits[0] < MACHINE_BINDINGS;
    case IR_OP_LOAD_BUFFER:
        access_buffer(&m->buffers[sources[0].bits[0]], sources[1].bits[0], instr->type, result, NULL);
        break;
    case IR_OP_STORE_BUFFER:
        access_buffer(&m->buffers[sources[0].bits[0]], sources[1].bits[0], ir_source(instr, 2)->type, NULL,
                      &sources[2]);
        break;
    case IR_OP_BUFFER_SIZE:
        result->bits[0] = m->buffers[sources[0].bits[0]].size;
        break;
    default:
        run_image_op(m, instr, lane, sources, result);
    }
    return true;
}

void machine_run(machine *m, const ir_module *module)
{
    for (unsigned lane = 0; lane < MACHINE_LANES; lane++)
        m->lanes[lane].builtins[IR_BUILTIN_LOCAL_INDEX].bits[0] = lane;
    ir_wave wave = {.width = MACHINE_LANES, .step_limit = 1 << 20, .pipeline = run_op, .context = m};
    /* With a region, the interpreter refuses any load that strays from the module's tables. */
    wave.regions = &(ir_region){m, 1};
    wave.region_count = 1;
    tw_error error;
    if (!ir_interpret(module, &wave, &error))
        fail_msg("%s", error.text);
}

void machine_check_function(const ir_module *module, int (*expected)(int x), const char *name)
{
    const int first = -4;
    int values[MACHINE_LANES];
    for (int i = 0; i < MACHINE_LANES; i++)
        values[i] = first + i;
    machine_run(&(machine){.buffers = {MACHINE_BUFFER(values)}}, module);
    for (int i = 0; i < MACHINE_LANES; i++) {
        if (values[i] != expected(first + i))
            fail_msg("%s(%d) is %d, not %d", name, first + i, values[i], expected(first + i));
    }
}
