/* A wave runs in lockstep under a mask. A lane that jumps takes its phi values along and waits at the join
 * until the construct has no running lane left. */
#include "ir/interp.h"

#include <inttypes.h>

#include "ir/eval.h"
#include "ir/guard.h"
#include "ir/signature.h"
#include "ir/text.h"

enum {
    MAX_SOURCES = 6,                /* of any op but a call or a jump */
    MAX_DEPTH = 16 * IR_MAX_NESTING /* of constructs, counted through calls */
};

typedef uint64_t lane_mask;

#define foreach_lane(lane, mask) \
    for (lane_mask rest_ = (mask), lane; rest_ && ((lane) = __builtin_ctzll(rest_), true); rest_ &= rest_ - 1)

typedef struct variable {
    uint32_t slots;
    uint64_t *data; /* a row of slots for each lane */
} variable;

/* What a frame keeps for one id. */
typedef struct cell {
    ir_value *lanes;
    lane_mask at_exit, at_header; /* of a construct: the lanes that wait there */
    uint32_t variable;            /* of a `local` that has run: its handle + 1 */
} cell;

/* There is no recursion, so a function has one frame. */
typedef struct frame {
    const ir_function *fn;
    cell *cells;
    const struct frame *caller;
    const ir_instr *call;
} frame;

typedef struct machine {
    const ir_module *module;
    const ir_wave *wave;
    arena *memory;
    frame *frames;
    ARRAY(variable) variables; /* by handle; the globals come first */
    ARRAY(ir_value) phi_values;
    uint64_t steps;
    unsigned depth;
    tw_error *error;
    bool failed;
} machine;

/* Puts the instruction before the message that `error` has just been given. */
static void blame(machine *m, const frame *f, const ir_instr *instr)
{
    char text[256];
    ir_describe(text, sizeof text, f->fn, instr);
    error_prepend(m->error, "function %s: `%s`: ", f->fn->name, text);
    m->failed = true;
}

static ir_value value_of(const frame *f, const ir_instr *value, unsigned lane)
{
    return ir_is_const(value) ? *value->constant : f->cells[value->id].lanes[lane];
}

static ir_value *lanes_of(const machine *m, const frame *f, const ir_instr *value)
{
    cell *own = &f->cells[value->id];
    if (!own->lanes)
        own->lanes = arena_array(m->memory, ir_value, m->wave->width);
    return own->lanes;
}

static uint32_t add_variable(machine *m, uint32_t slots)
{
    array_push(m->memory, &m->variables,
               (variable){slots, arena_array(m->memory, uint64_t, (size_t)slots * m->wave->width)});
    return m->variables.count - 1;
}

static uint32_t run_local(machine *m, const frame *f, const ir_instr *local, unsigned lane)
{
    cell *own = &f->cells[local->id];
    size_t slots = local->imm[0];
    if (!own->variable)
        own->variable = add_variable(m, slots) + 1;
    memset(m->variables.data[own->variable - 1].data + lane * slots, 0, slots * sizeof(uint64_t));
    return own->variable - 1;
}

static bool access_variable(const machine *m, const ir_instr *instr, unsigned lane, const ir_value *sources,
                            ir_value *result)
{
    if (sources[0].bits[0] >= m->variables.count)
        return error_set(m->error, "the first source is not a variable");
    const variable *v = &m->variables.data[sources[0].bits[0]];
    ir_type type = ir_data_type(instr);
    for (unsigned i = 0; i < ir_type_count(type); i++) {
        uint64_t *slot = &v->data[(size_t)lane * v->slots + MIN(sources[1].bits[0] + i, v->slots - 1)];
        if (instr->type)
            result->bits[i] = *slot & bit_mask(ir_type_bits(type));
        else
            *slot = sources[2].bits[i];
    }
    return true;
}

static bool contains(const void *start, size_t size, uint64_t address, size_t access_size)
{
    return size >= access_size && address - (uintptr_t)start <= size - access_size;
}

static bool may_access(const machine *m, uint64_t address, size_t size, bool is_load)
{
    for (size_t i = 0; i < m->wave->region_count; i++) {
        if (contains(m->wave->regions[i].start, m->wave->regions[i].size, address, size))
            return true;
    }
    array_foreach (table, &m->module->tables) {
        if (is_load && contains(table->data, table->size, address, size))
            return true;
    }
    return !m->wave->region_count;
}

/* Every supported CPU is little-endian, so a component's first bytes are its low ones. */
static bool access_memory(const machine *m, const ir_instr *instr, unsigned lane, const ir_value *sources,
                          ir_value *result)
{
    ir_type type = ir_data_type(instr);
    size_t size = ir_type_bits(type) / 8, count = ir_type_count(type);
    bool by_quad = instr->op == IR_OP_LOAD_QUAD || instr->op == IR_OP_STORE_QUAD;
    if (instr->op == IR_OP_STORE_QUAD && !sources[3].bits[0])
        return true;
    uint64_t offset = sources[1].bits[0] + (by_quad ? lane % 4 * count * size : instr->imm[0]);
    uint64_t address = sources[0].bits[0] + offset;
    if (sources[1].bits[0] > INT32_MAX || !may_access(m, address, count * size, instr->type != IR_VOID))
        return error_set(m->error, "lane %u leaves its memory, at offset %" PRIu64, lane, offset);
    for (size_t i = 0; i < count; i++) {
        void *place = (void *)(uintptr_t)(address + i * size);
        if (instr->type)
            memcpy(&result->bits[i], place, size);
        else
            memcpy(place, &sources[2].bits[i], size);
    }
    return true;
}

static bool read_param(const machine *m, const frame *f, const ir_instr *param, unsigned lane,
                       ir_value *result)
{
    uint32_t index = param->imm[0];
    if (f->caller)
        *result = value_of(f->caller, ir_source(f->call, index), lane);
    else if (index < m->wave->param_count && ir_type_count(param->type) == 1)
        result->bits[0] = m->wave->params[index] & bit_mask(ir_type_bits(param->type));
    else
        return error_set(m->error, "the wave has no such parameter");
    return true;
}

static lane_mask lanes_where(const frame *f, const ir_instr *condition, lane_mask active)
{
    lane_mask mask = 0;
    foreach_lane (lane, active)
        mask |= value_of(f, condition, lane).bits[0] << lane;
    return mask;
}

static ir_value derivative(const frame *f, const ir_instr *instr, unsigned lane, lane_mask active)
{
    bool is_fine = instr->op == IR_OP_DDX_FINE || instr->op == IR_OP_DDY_FINE;
    unsigned step = instr->op == IR_OP_DDX_FINE || instr->op == IR_OP_DDX_COARSE ? 1 : 2;
    unsigned from = lane & ~(is_fine ? step : 3), to = from + step;
    ir_value result = {0};
    if (!(active >> from & active >> to & 1))
        return result;
    ir_value high = value_of(f, ir_source(instr, 0), to), low = value_of(f, ir_source(instr, 0), from);
    ir_type type = ir_type_scalar(instr->type);
    for (unsigned i = 0; i < ir_type_count(instr->type); i++)
        result.bits[i] = ir_eval_scalar(IR_OP_FSUB, type, type, (uint64_t[3]){high.bits[i], low.bits[i]});
    return result;
}

static bool run_pipeline_op(const machine *m, const ir_instr *instr, unsigned lane, const ir_value *sources,
                            ir_value *result)
{
    if (!m->wave->pipeline || !m->wave->pipeline(m->wave->context, instr, lane, sources, result))
        return error_set(m->error, "the wave has no pipeline for this op");
    for (unsigned i = 0; i < IR_MAX_COMPONENTS; i++)
        result->bits[i] &= i < ir_type_count(instr->type) ? bit_mask(ir_type_bits(instr->type)) : 0;
    return true;
}

static bool run_lane(machine *m, const frame *f, const ir_instr *instr, unsigned lane, lane_mask active,
                     ir_value *result)
{
    ir_value sources[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < instr->source_count; i++)
        sources[i] = value_of(f, ir_source(instr, i), lane);
    if (ir_has_trait(instr, IR_COMPONENTWISE) || instr->op == IR_OP_VEC || instr->op == IR_OP_EXTRACT) {
        *result = ir_eval(instr, sources);
        return true;
    }
    /* clang-format off */
    switch (instr->op) {
    case IR_OP_LANE_ID:     result->bits[0] = lane; return true;
    case IR_OP_QUAD_ID:     result->bits[0] = lane / 4; return true;
    case IR_OP_WAVE_WIDTH:  result->bits[0] = m->wave->width; return true;
    case IR_OP_BALLOT:      result->bits[0] = lanes_where(f, ir_source(instr, 0), active); return true;
    case IR_OP_LOCAL:       result->bits[0] = run_local(m, f, instr, lane); return true;
    case IR_OP_GLOBAL:      result->bits[0] = instr->imm[0]; return true;
    case IR_OP_TABLE:       result->bits[0] = (uintptr_t)m->module->tables.data[instr->imm[0]].data; return true;
    case IR_OP_DDX_COARSE:
    case IR_OP_DDY_COARSE:
    case IR_OP_DDX_FINE:
    case IR_OP_DDY_FINE:    *result = derivative(f, instr, lane, active); return true;
    case IR_OP_PARAM:       return read_param(m, f, instr, lane, result);
    case IR_OP_LOAD_LOCAL:
    case IR_OP_STORE_LOCAL: return access_variable(m, instr, lane, sources, result);
    case IR_OP_LOAD:
    case IR_OP_STORE:
    case IR_OP_LOAD_QUAD:
    case IR_OP_STORE_QUAD:  return access_memory(m, instr, lane, sources, result);
    default:                return run_pipeline_op(m, instr, lane, sources, result);
    }
    /* clang-format on */
}

static void run_operation(machine *m, const frame *f, const ir_instr *instr, lane_mask active)
{
    ir_value *results = lanes_of(m, f, instr);
    foreach_lane (lane, active) {
        results[lane] = (ir_value){0};
        if (!run_lane(m, f, instr, lane, active, &results[lane])) {
            blame(m, f, instr);
            return;
        }
    }
}

/* A header's phis may be each other's sources, so all are read before any is written. */
static void take_edge(machine *m, const frame *f, const ir_instr *edge, lane_mask active)
{
    foreach_lane (lane, active) {
        m->phi_values.count = 0;
        for (unsigned i = 0; i < edge->source_count; i++)
            array_push(m->memory, &m->phi_values, value_of(f, ir_source(edge, i), lane));
        for (size_t i = 0; i < m->phi_values.count; i++)
            lanes_of(m, f, edge->join->phis.data[i])[lane] = m->phi_values.data[i];
    }
    cell *target = &f->cells[edge->join->construct->id];
    *(edge->op == IR_OP_BREAK ? &target->at_exit : &target->at_header) |= active;
}

static lane_mask run_construct(machine *m, const frame *f, const ir_instr *construct, lane_mask active);

static void run_function(machine *m, size_t index, const frame *caller, const ir_instr *call,
                         lane_mask active)
{
    frame *f = &m->frames[index];
    const ir_function *fn = m->module->functions.data[index];
    *f = (frame){fn, f->cells ? f->cells : arena_array(m->memory, cell, fn->id_count), caller, call};
    run_construct(m, f, fn->root, active);
}

static void run_block(machine *m, const frame *f, const ir_block *block, lane_mask active)
{
    for (const ir_instr *instr = block->first; instr && active && !m->failed; instr = instr->next) {
        if (m->wave->step_limit && ++m->steps > m->wave->step_limit) {
            error_format(m->error, "the wave has run its limit of %" PRIu64 " steps", m->wave->step_limit);
            blame(m, f, instr);
        } else if (m->depth > MAX_DEPTH) {
            error_format(m->error, "calls are nested too deeply");
            blame(m, f, instr);
        } else if (ir_has_trait(instr, IR_CONSTRUCT)) {
            active = run_construct(m, f, instr, active);
        } else if (ir_has_trait(instr, IR_JUMP)) {
            take_edge(m, f, instr, active);
        } else if (instr->op == IR_OP_CALL) {
            run_function(m, instr->imm[0], f, instr, active);
        } else {
            run_operation(m, f, instr, active);
        }
    }
}

static lane_mask take_waiting(lane_mask *waiting)
{
    lane_mask lanes = *waiting;
    *waiting = 0;
    return lanes;
}

/* Returns the lanes that reach its exit. */
static lane_mask run_construct(machine *m, const frame *f, const ir_instr *construct, lane_mask active)
{
    cell *own = &f->cells[construct->id];
    m->depth++;
    if (construct->op == IR_OP_IF) {
        lane_mask taken = lanes_where(f, ir_source(construct, 0), active);
        run_block(m, f, &construct->control->blocks[0], taken);
        run_block(m, f, &construct->control->blocks[1], active & ~taken);
    } else if (construct->op == IR_OP_LOOP) {
        take_edge(m, f, construct, active);
        while (own->at_header)
            run_block(m, f, ir_body(construct), take_waiting(&own->at_header));
    } else {
        run_block(m, f, ir_body(construct), active);
    }
    m->depth--;
    return take_waiting(&own->at_exit);
}

static bool run_wave(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)scratch;
    machine *m = context;
    m->memory = a;
    m->error = error;
    m->frames = arena_array(a, frame, m->module->functions.count);
    array_foreach (global, &m->module->globals)
        add_variable(m, global->slots);
    run_function(m, 0, NULL, NULL, bit_mask(m->wave->width));
    return !m->failed;
}

bool ir_interpret(const ir_module *module, const ir_wave *wave, tw_error *error)
{
    arena memory = {0};
    machine m = {.module = module, .wave = wave};
    bool ok = ir_guard(&memory, run_wave, &m, error);
    arena_free(&memory);
    return ok;
}
