/* A tree-walking interpreter. The lanes of a wave run in lockstep under a mask. A lane that jumps writes
 * its phi values, and waits at the join until the construct has no running lane left.
 *
 * At a barrier the wave pauses: the recursion unwinds, and each construct records which of its
 * instructions was running. After the workgroup's other waves have had their turns, the wave follows those
 * records back down to the barrier.
 */
#include "ir/eval/interp.h"

#include <inttypes.h>

#include "ir/eval/eval.h"
#include "ir/eval/interp_wave.h"
#include "ir/invoke.h"
#include "ir/signature.h"
#include "ir/text/text.h"
#include "ir/try.h"

enum {
    MAX_SOURCES = IR_INVOKE_MAX_SOURCES, /* of any op but a call or a jump */
    MAX_DEPTH = 16 * IR_MAX_NESTING      /* of constructs, counted through calls */
};

typedef struct variable {
    uint32_t slots;
    uint64_t *data; /* a row of slots for each lane */
} variable;

/* The state that a frame keeps for one instruction id. */
typedef struct cell {
    ir_value *lanes;
    ir_lane_mask at_exit, at_header; /* of a construct: the lanes that wait there */
    const ir_instr *paused_at;       /* of a construct: its instruction that is or contains the barrier */
    ir_lane_mask paused_lanes;       /* the lanes that were active at that instruction */
    uint32_t variable;               /* of a `local` that has run: its handle + 1 */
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
    uint8_t *shared;
    unsigned first_invocation;
    frame *frames;
    ARRAY(variable) variables; /* by handle; the globals come first */
    ARRAY(ir_value) phi_values;
    uint64_t steps;
    unsigned depth;
    tw_error *error;
    bool failed, is_paused;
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

static bool access_memory(const machine *m, const ir_instr *instr, unsigned lane, const ir_value *sources,
                          ir_value *result)
{
    size_t size = ir_type_size(ir_data_type(instr));
    bool by_quad = instr->op == IR_OP_LOAD_QUAD || instr->op == IR_OP_STORE_QUAD;
    if (instr->op == IR_OP_STORE_QUAD && !sources[3].bits[0])
        return true;
    uint64_t offset = sources[1].bits[0] + (by_quad                     ? lane % 4 * size
                                            : instr->op == IR_OP_ATOMIC ? 0
                                                                        : instr->imm[0]);
    uint64_t address = sources[0].bits[0] + offset;
    if (sources[1].bits[0] > INT32_MAX || !may_access(m, address, size, !ir_has_trait(instr, IR_WRITES)))
        return error_set(m->error, "lane %u leaves its memory, at offset %" PRIu64, lane, offset);
    uint64_t *trace = m->wave->volatile_trace;
    if (trace && (instr->flags & IR_VOLATILE)) {
        const uint64_t event[] = {trace[lane], instr->op, address, size};
        trace[lane] = hash_bytes(event, sizeof event);
    }
    ir_eval_access(instr, (uint8_t *)(uintptr_t)address, 0, &sources[2], result);
    return true;
}

static void access_shared(const machine *m, const ir_instr *instr, const ir_value *sources, ir_value *result)
{
    uint32_t last = m->module->info.shared_size - ir_type_size(ir_data_type(instr));
    ir_eval_access(instr, m->shared, MIN(sources[0].bits[0], last), &sources[1], result);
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

static ir_lane_mask lanes_where(const frame *f, const ir_instr *condition, ir_lane_mask active)
{
    ir_lane_mask mask = 0;
    foreach_lane (lane, active)
        mask |= (ir_lane_mask)value_of(f, condition, lane).bits[0] << lane;
    return mask;
}

static ir_value derivative(const frame *f, const ir_instr *instr, unsigned lane, ir_lane_mask active)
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

static ir_value shuffle(const machine *m, const frame *f, const ir_instr *instr, unsigned lane,
                        ir_lane_mask active)
{
    unsigned from = value_of(f, ir_source(instr, 1), lane).bits[0] % m->wave->width;
    return active >> from & 1 ? value_of(f, ir_source(instr, 0), from) : (ir_value){0};
}

static bool run_pipeline_op(const machine *m, const ir_instr *instr, unsigned lane, const ir_value *sources,
                            ir_value *result)
{
    unsigned invocation = m->first_invocation + lane;
    if (!m->wave->pipeline || !m->wave->pipeline(m->wave->context, instr, invocation, sources, result))
        return error_set(m->error, "the wave has no pipeline for this op");
    for (unsigned i = 0; i < IR_MAX_COMPONENTS; i++)
        result->bits[i] &= i < ir_type_count(instr->type) ? bit_mask(ir_type_bits(instr->type)) : 0;
    return true;
}

static bool run_lane(machine *m, const frame *f, const ir_instr *instr, unsigned lane, ir_lane_mask active,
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
    case IR_OP_SHUFFLE:     *result = shuffle(m, f, instr, lane, active); return true;
    case IR_OP_PREFETCH:
    case IR_OP_FENCE:       return true;
    case IR_OP_LOAD_SHARED:
    case IR_OP_STORE_SHARED:
    case IR_OP_ATOMIC_SHARED: access_shared(m, instr, sources, result); return true;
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
    case IR_OP_ATOMIC:
    case IR_OP_LOAD_QUAD:
    case IR_OP_STORE_QUAD:  return access_memory(m, instr, lane, sources, result);
    default:                return run_pipeline_op(m, instr, lane, sources, result);
    }
    /* clang-format on */
}

/* The ops that are worked out once for the whole wave. */
static void run_across_lanes(const machine *m, const frame *f, const ir_instr *instr, ir_lane_mask active)
{
    bool is_ballot = instr->op == IR_OP_BALLOT;
    uint64_t ballot =
        is_ballot ? (uint64_t)(lanes_where(f, ir_source(instr, 0), active) >> 64 * instr->imm[0]) : 0;
    uint64_t values[IR_MAX_WIDTH] = {0};
    foreach_lane (lane, active)
        values[lane] = is_ballot ? ballot : value_of(f, ir_source(instr, 0), lane).bits[0];
    if (!is_ballot)
        ir_eval_wave_arithmetic(instr, m->wave->width, active, values);
    foreach_lane (lane, active)
        lanes_of(m, f, instr)[lane] = (ir_value){{values[lane]}};
}

static void run_operation(machine *m, const frame *f, const ir_instr *instr, ir_lane_mask active)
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
static void take_edge(machine *m, const frame *f, const ir_instr *edge, ir_lane_mask active)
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

static ir_lane_mask run_construct(machine *m, const frame *f, const ir_instr *construct, ir_lane_mask active);

static void run_function(machine *m, size_t index, const frame *caller, const ir_instr *call,
                         ir_lane_mask active)
{
    frame *f = &m->frames[index];
    const ir_function *fn = m->module->functions.data[index];
    *f = (frame){fn, f->cells ? f->cells : arena_array(m->memory, cell, fn->id_count), caller, call};
    run_construct(m, f, fn->root, active);
}

static void answer_alarm(machine *m, const ir_instr *loop)
{
    watchdog_alarm *alarm = m->wave->alarm;
    if (!alarm || alarm->level == WATCHDOG_RUNNING)
        return;
    size_t depth = MIN(ir_loop_depth(loop), WATCHDOG_DEPTHS - 1);
    if (!alarm->loop_locations[depth])
        alarm->loop_locations[depth] = ir_source_location_prefix(m->module, loop->source_location);
    m->failed = !watchdog_check(alarm, m->error);
}

/* Returns the lanes that go on after it. */
static ir_lane_mask run_instr(machine *m, const frame *f, const ir_instr *instr, ir_lane_mask active)
{
    if (m->wave->step_limit && ++m->steps > m->wave->step_limit) {
        error_format(m->error, "the wave has run its limit of %" PRIu64 " steps", m->wave->step_limit);
        blame(m, f, instr);
    } else if (m->depth > MAX_DEPTH) {
        error_format(m->error, "calls are nested too deeply");
        blame(m, f, instr);
    } else if (ir_has_trait(instr, IR_CONSTRUCT)) {
        return run_construct(m, f, instr, active);
    } else if (ir_has_trait(instr, IR_JUMP)) {
        take_edge(m, f, instr, active);
        if (instr->op == IR_OP_REPEAT)
            answer_alarm(m, instr->join->construct);
    } else if (instr->op == IR_OP_CALL) {
        run_function(m, instr->imm[0], f, instr, active);
    } else if (instr->op == IR_OP_BARRIER) {
        m->is_paused = !m->is_paused;
    } else if (instr->op == IR_OP_BALLOT || instr->op == IR_OP_REDUCE || instr->op == IR_OP_SCAN) {
        run_across_lanes(m, f, instr, active);
    } else {
        run_operation(m, f, instr, active);
    }
    return active;
}

/* A paused wave runs only the block that it paused in. */
static void run_block(machine *m, const frame *f, const ir_block *block, ir_lane_mask active)
{
    cell *own = &f->cells[block->construct->id];
    const ir_instr *instr = block->first;
    if (m->is_paused) {
        instr = own->paused_at->block == block ? own->paused_at : NULL;
        active = own->paused_lanes;
    }
    for (; instr && active && !m->failed; instr = instr->next) {
        own->paused_at = instr;
        own->paused_lanes = active;
        active = run_instr(m, f, instr, active);
        if (m->is_paused)
            return;
    }
}

static ir_lane_mask take_waiting(ir_lane_mask *waiting)
{
    ir_lane_mask lanes = *waiting;
    *waiting = 0;
    return lanes;
}

/* Returns the lanes that reach its exit. */
static ir_lane_mask run_construct(machine *m, const frame *f, const ir_instr *construct, ir_lane_mask active)
{
    cell *own = &f->cells[construct->id];
    m->depth++;
    if (construct->op == IR_OP_IF) {
        ir_lane_mask taken = lanes_where(f, ir_source(construct, 0), active);
        run_block(m, f, &construct->control->blocks[0], taken);
        run_block(m, f, &construct->control->blocks[1], active & ~taken);
    } else if (construct->op == IR_OP_LOOP) {
        if (m->is_paused)
            run_block(m, f, ir_body(construct), 0);
        else
            take_edge(m, f, construct, active);
        while (own->at_header && !m->is_paused)
            run_block(m, f, ir_body(construct), take_waiting(&own->at_header));
    } else {
        run_block(m, f, ir_body(construct), active);
    }
    m->depth--;
    return m->is_paused ? 0 : take_waiting(&own->at_exit);
}

static void start_wave(machine *m, const machine *common, unsigned first_invocation)
{
    *m = *common;
    m->first_invocation = first_invocation;
    m->frames = arena_array(m->memory, frame, m->module->functions.count);
    array_foreach (global, &m->module->globals)
        add_variable(m, global->slots);
}

static void run_wave(machine *m, unsigned invocations)
{
    run_function(m, 0, NULL, NULL, ir_first_lanes(MIN(m->wave->width, invocations - m->first_invocation)));
}

static bool run_workgroup(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)scratch;
    machine *common = context;
    common->memory = a;
    common->error = error;
    common->shared = arena_alloc(a, 1, common->module->info.shared_size);
    unsigned width = common->wave->width;
    unsigned invocations = common->wave->invocations ? common->wave->invocations : width;
    size_t count = divide_up(invocations, width);
    machine *waves = arena_array(a, machine, count);
    for (bool starts = true, any_paused = true; any_paused; starts = false) {
        any_paused = false;
        for (machine *m = waves; m < waves + count; m++) {
            if (starts)
                start_wave(m, common, (unsigned)(m - waves) * width);
            if (starts || m->is_paused)
                run_wave(m, invocations);
            if (m->failed)
                return false;
            any_paused |= m->is_paused;
        }
    }
    return true;
}

bool ir_interpret(const ir_module *module, const ir_wave *wave, tw_error *error)
{
    arena memory = {0};
    bool ok = ir_try(&memory, run_workgroup, &(machine){.module = module, .wave = wave}, error);
    arena_free(&memory);
    return ok;
}
