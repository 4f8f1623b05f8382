/* Barrier splitting: turns a compute shader into a coroutine that returns at each barrier and can be
 * resumed there.
 *
 * A CPU thread runs the waves of a workgroup one after another, so a wave cannot wait for the others at a
 * barrier. Instead it records the barrier's number in its state and returns. When every wave has done so,
 * the caller runs each again, and passes that number as the "resume point", called `from` here. On the first
 * call the resume point is 0.
 *
 *   x = load p                if (from <= 0) { x = load p; store_shared x; spill x }
 *   store_shared x            if (from < 1) { state = 1; return }
 *   barrier              ->   x = reload
 *   y = load_shared           y = load_shared
 *   store x + y               store x + y
 *
 * The barriers, and the constructs (ifs, loops and scopes) that hold one, cut the code into "phases". No
 * code is duplicated: a resuming wave walks down from the top, skipping each phase that comes before its
 * resume point. Barriers are numbered from 1 in program order, so one comparison with `from` decides that.
 *
 * A construct that holds a barrier is entered again on the way down. An `if` reloads its condition, so
 * that each lane takes the same side as before. A loop gets a header phi that is `from` on entry and 0 on
 * the back edge, so that only the interrupted iteration skips anything. The phis of such constructs move
 * into the state: each edge stores its values, and each use reloads them.
 *
 * Registers do not survive a return, so a value that another phase uses is spilled to the state right
 * after its definition. A uniform value is stored once for the wave. A local array that crosses a barrier
 * moves into the state as a whole.
 *
 * Two kinds of value are rematerialized (computed again) instead, because a reload would hide what they are:
 * resources, and varying integers and bools that follow from the lane's id and uniform values in at most
 * MAX_REMATERIALIZED ops. Float arithmetic and uniform arithmetic are spilled, however cheap.
 */
#include "passes/lower/split_barriers.h"

#include "passes/passes.h"

enum {
    MAX_REMATERIALIZED = 24, /* the most ops that are computed again to save one spill */
    MAX_SOURCES = 3,         /* of such an op */
};

typedef struct value_info {
    /* The phase that defines it; NULL for a phi of a construct that holds a barrier. */
    const ir_instr *phase;
    ir_instr *sources[MAX_SOURCES]; /* as they were before the split */
    unsigned rematerialize_cost;    /* the number of ops that recompute it, or 0 if it must be spilled */
    /* Its offset in one lane's share of the state, in bytes; 0 until it has one. */
    uint64_t slot;
    /* Of a barrier, its number; of a construct, that of the last barrier inside, or 0. */
    uint32_t last_barrier;
} value_info;

typedef struct splitter {
    ir_function *fn;
    bool together;
    uint32_t id_count; /* before the split */
    value_info *values;
    uint64_t state_size;
    uint32_t barriers_passed;
    ir_instr *phase;        /* a dummy instruction that identifies the current phase; reloads go before it */
    ir_instr *before_phase; /* the instruction before the current phase in its block, or NULL */
    hash_map reloads;       /* by phase and value */
    pass_instrs phis, locals; /* those that have moved into the state */
} splitter;

static ir_instr *nullary(ir_builder *b, ir_op op)
{
    return ir_emit_array(b, op, IR_I32, 0, NULL);
}

static ir_instr *state_address(ir_builder *b)
{
    return ir_emit_imm(b, IR_OP_PARAM, IR_I64, PASS_STATE_PARAM);
}

/* The byte offset of a lane's element of a slot. The state is a structure of arrays: a slot holds all the
 * lanes side by side, `stride` bytes apart. With a stride of 0 all the lanes share one element. */
static ir_instr *slot_offset(ir_builder *b, ir_instr *slot, unsigned stride)
{
    ir_instr *start = ir_imul(b, slot, nullary(b, IR_OP_WAVE_WIDTH));
    return stride ? ir_iadd(b, start, ir_imul(b, nullary(b, IR_OP_LANE_ID), ir_i32(b, stride))) : start;
}

static ir_type stored_type(ir_type type)
{
    return ir_type_is_bool(type) ? IR_I32 : ir_type_scalar(type);
}

static ir_instr *to_stored(ir_builder *b, ir_instr *value)
{
    return ir_type_is_bool(value->type) ? ir_select(b, value, ir_i32(b, 1), ir_i32(b, 0)) : value;
}

static ir_instr *from_stored(ir_builder *b, ir_instr *stored, ir_type type)
{
    return ir_type_is_bool(type) ? ir_ine(b, stored, ir_i32(b, 0)) : stored;
}

static uint64_t take_slot(splitter *s, const ir_instr *value, uint64_t size)
{
    value_info *info = &s->values[value->id];
    if (!info->slot) {
        info->slot = s->state_size;
        s->state_size += size;
    }
    return info->slot;
}

static ir_instr *component_offset(splitter *s, ir_builder *b, const ir_instr *owner, unsigned component)
{
    unsigned size = ir_type_size(stored_type(owner->type));
    uint64_t slot = take_slot(s, owner, (uint64_t)size * ir_type_count(owner->type));
    return slot_offset(b, ir_i32(b, (uint32_t)slot + component * size),
                       owner->divergence == IR_UNIFORM ? 0 : size);
}

static void spill(splitter *s, ir_builder *b, const ir_instr *owner, ir_instr *value)
{
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        ir_instr *offset = component_offset(s, b, owner, c), *stored = to_stored(b, ir_extract(b, value, c));
        ir_store(b, state_address(b), offset, 0, stored)->flags = IR_SAFE;
    }
}

/* Emits a load of a value from the state. The first reload of a value also adds its spill, after its
 * definition. */
static ir_instr *reload(splitter *s, ir_builder *b, ir_instr *value)
{
    if (s->values[value->id].phase && !s->values[value->id].slot) {
        ir_instr *maker = value->op == IR_OP_PHI ? value->join->construct : value;
        ir_builder after = {
            .fn = s->fn, .cursor = ir_after(maker), .source_location = maker->source_location};
        spill(s, &after, value, value);
    }
    ir_instr *components[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        ir_instr *offset = component_offset(s, b, value, c);
        components[c] = from_stored(
            b, ir_load(b, stored_type(value->type), state_address(b), offset, 0, IR_SAFE), value->type);
    }
    return ir_vec(b, ir_type_count(value->type), components);
}

/* The number of ops that would rematerialize a value, or 0 if it must be spilled. A resource is always
 * rematerialized, so that its users still see which binding it is. So is an index that follows from the
 * lane's id and uniform values, so that the lowering still sees an affine value and not an opaque load. */
static unsigned find_rematerialize_cost(const splitter *s, const ir_instr *value)
{
    if (value->op == IR_OP_RESOURCE || (ir_is_pure(value) && !value->source_count))
        return 1;
    if (value->op == IR_OP_EXTRACT)
        return ir_is_const(ir_source(value, 0)) ? 1 : s->values[ir_source(value, 0)->id].rematerialize_cost;
    if (!ir_has_trait(value, IR_COMPONENTWISE) || ir_type_is_float(value->type) ||
        value->divergence == IR_UNIFORM)
        return 0;
    unsigned total = 1;
    for (unsigned i = 0; i < value->source_count; i++) {
        const ir_instr *source = ir_source(value, i);
        if (source->divergence == IR_UNIFORM)
            continue;
        if (!s->values[source->id].rematerialize_cost)
            return 0;
        total += s->values[source->id].rematerialize_cost;
    }
    return total <= MAX_REMATERIALIZED ? total : 0;
}

static ir_instr *in_phase(splitter *s, ir_instr *value);

static ir_instr *rematerialize(splitter *s, ir_builder *b, const ir_instr *value)
{
    ir_instr *sources[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < value->source_count; i++)
        sources[i] = in_phase(s, s->values[value->id].sources[i]);
    ir_instr *copy = ir_emit_array(b, value->op, value->type, value->source_count, sources);
    memcpy(copy->imm, value->imm, sizeof copy->imm);
    copy->flags = value->flags;
    return copy;
}

/* Returns the value to use for `value` in the current phase: itself, a reload, or a rematerialized copy. */
static ir_instr *in_phase(splitter *s, ir_instr *value)
{
    if (ir_is_const(value) || s->values[value->id].phase == s->phase)
        return value;
    if (value->op == IR_OP_LOCAL) {
        if (!s->values[value->id].slot)
            pass_push(s->fn, &s->locals, value);
        take_slot(s, value, (uint64_t)value->imm[0] * value->imm[1] / 8);
        return value;
    }
    uint32_t key[] = {s->phase->id, value->id};
    ir_instr *copy = hash_map_get(&s->reloads, key, sizeof key);
    if (!copy) {
        ir_builder b = ir_builder_before(s->fn, s->phase);
        copy = s->values[value->id].rematerialize_cost ? rematerialize(s, &b, value) : reload(s, &b, value);
        *hash_map_slot(s->fn->module->scratch, &s->reloads, key, sizeof key) = copy;
    }
    return copy;
}

/* Makes an instruction's sources available in the current phase. An edge into a construct that holds a
 * barrier also spills the values that it gives to that construct's phis. */
static void take_sources(splitter *s, ir_instr *instr)
{
    for (unsigned i = 0; i < instr->source_count; i++)
        ir_set_source(instr, i, in_phase(s, ir_source(instr, i)));
    if (!instr->join || !s->values[instr->join->construct->id].last_barrier)
        return;
    ir_builder b = ir_builder_before(s->fn, instr);
    array_foreach (phi, &instr->join->phis) {
        if ((*phi)->id < s->id_count)
            spill(s, &b, *phi, ir_phi_source(*phi, instr));
    }
}

static void define_phis(const splitter *s, const ir_join *join)
{
    array_foreach (phi, &join->phis)
        s->values[(*phi)->id].phase = s->phase;
}

/* Adds an instruction that holds no barrier to the current phase. */
static void add_to_phase(splitter *s, ir_instr *instr)
{
    s->values[instr->id].rematerialize_cost = find_rematerialize_cost(s, instr);
    for (unsigned i = 0; i < MIN(instr->source_count, MAX_SOURCES); i++)
        s->values[instr->id].sources[i] = ir_source(instr, i);
    take_sources(s, instr);
    s->values[instr->id].phase = s->phase;
    if (!ir_has_trait(instr, IR_CONSTRUCT))
        return;
    define_phis(s, &instr->control->header);
    define_phis(s, &instr->control->exit);
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block)
            add_to_phase(s, inner);
    }
}

static void begin_phase(splitter *s, ir_instr *first)
{
    ir_builder b = ir_builder_before(s->fn, first);
    s->before_phase = first->previous;
    s->phase = nullary(&b, IR_OP_WAVE_WIDTH);
}

/* Wraps a range in an `if`, so that a wave that resumes from a barrier after number `last` skips it. */
static void skip_when_resuming(const splitter *s, ir_range range, ir_instr *from, uint32_t last)
{
    ir_builder b = ir_builder_before(s->fn, range.first);
    ir_instr *branch = ir_begin_if(&b, ir_ule(&b, from, ir_i32(&b, last)));
    ir_move_range(range, b.cursor);
    ir_end(&b, branch);
}

/* Replaces barrier number n by `if (from < n) { state = n; return }`. So a wave that arrives from earlier
 * code stops here, and one that is on its way down to resume point n or a later one goes past. */
static void stop_at(splitter *s, ir_instr *barrier, ir_instr *from)
{
    ir_builder b = ir_builder_before(s->fn, barrier);
    ir_instr *number = ir_i32(&b, ++s->barriers_passed), *branch = ir_begin_if(&b, ir_ult(&b, from, number));
    ir_instr *offset = slot_offset(&b, ir_i32(&b, 0), s->together ? 0 : sizeof(uint32_t));
    ir_store(&b, state_address(&b), offset, 0, number)->flags = IR_SAFE;
    ir_break(&b, s->fn->root);
    ir_end(&b, branch);
    ir_remove(barrier);
}

static void split_block(splitter *s, ir_block *block, ir_instr *from);

static void split_construct(splitter *s, ir_instr *construct, ir_instr *from)
{
    ir_control *control = construct->control;
    if (!ir_is_terminator(construct))
        skip_when_resuming(s, (ir_range){construct, construct->next}, from,
                           s->values[construct->id].last_barrier);
    array_foreach (phi, &control->header.phis)
        pass_push(s->fn, &s->phis, *phi);
    array_foreach (phi, &control->exit.phis)
        pass_push(s->fn, &s->phis, *phi);
    if (construct->op == IR_OP_IF) {
        begin_phase(s, construct);
        take_sources(s, construct);
    } else if (construct->op == IR_OP_LOOP) {
        ir_instr *first_time = ir_add_phi(s->fn, &control->header, IR_I32);
        ir_set_phi_source(first_time, construct, from);
        from = first_time;
    }
    ir_foreach_block (block, construct)
        split_block(s, block, from);
}

static void split_block(splitter *s, ir_block *block, ir_instr *from)
{
    ir_instr *instr = block->first;
    begin_phase(s, instr);
    for (ir_instr *next; instr; instr = next) {
        next = instr->next;
        if (!s->values[instr->id].last_barrier) {
            add_to_phase(s, instr);
            continue;
        }
        if (instr->op == IR_OP_LOOP)
            take_sources(s, instr);
        ir_instr *first = s->before_phase ? s->before_phase->next : block->first;
        skip_when_resuming(s, (ir_range){first, instr}, from, s->barriers_passed);
        if (instr->op == IR_OP_BARRIER)
            stop_at(s, instr, from);
        else
            split_construct(s, instr, from);
        if (next)
            begin_phase(s, next);
    }
}

static ir_instr *local_offset(const splitter *s, ir_builder *b, const ir_instr *local, ir_instr *index)
{
    unsigned size = local->imm[1] / 8;
    ir_instr *element = ir_imul(b, ir_umin(b, index, ir_i32(b, local->imm[0] - 1)), ir_i32(b, size));
    ir_instr *slot = ir_iadd(b, element, ir_i32(b, (uint32_t)s->values[local->id].slot));
    return slot_offset(b, slot, size);
}

/* Moves a local array into the state: each access to it becomes a load or a store there. The `local` op
 * also sets its array to zeros each time it runs, so the op itself is replaced by a loop that stores
 * zeros. */
static void move_local(const splitter *s, ir_instr *local)
{
    ir_foreach_use (use, local) {
        ir_instr *access = use->user, *loaded = NULL;
        ir_builder b = ir_builder_before(s->fn, access);
        ir_instr *offset = local_offset(s, &b, local, ir_source(access, 1));
        if (access->type)
            loaded =
                from_stored(&b, ir_load(&b, stored_type(access->type), state_address(&b), offset, 0, IR_SAFE),
                            access->type);
        else
            ir_store(&b, state_address(&b), offset, 0, to_stored(&b, ir_source(access, 2)))->flags = IR_SAFE;
        ir_replace(access, loaded);
    }
    ir_builder b = ir_builder_before(s->fn, local);
    ir_instr *loop = ir_begin_loop(&b), *index = ir_add_phi(s->fn, &loop->control->header, IR_I32);
    ir_instr *zero = ir_const_bits(&b, IR_KIND_INT | local->imm[1], 0),
             *next = ir_iadd(&b, index, ir_i32(&b, 1));
    ir_store(&b, state_address(&b), local_offset(s, &b, local, index), 0, zero);
    ir_break_if(&b, ir_ieq(&b, next, ir_i32(&b, local->imm[0])), loop);
    ir_end(&b, loop);
    ir_set_phi_source(index, ir_body(loop)->last, next);
    ir_remove(local);
}

static uint32_t number_barriers(const splitter *s)
{
    uint32_t count = 0;
    ir_foreach_nested (instr, s->fn->root) {
        count += instr->op == IR_OP_BARRIER;
        for (const ir_instr *around = instr; instr->op == IR_OP_BARRIER && around; around = ir_parent(around))
            s->values[around->id].last_barrier = count;
    }
    return count;
}

bool pass_barriers_are_uniform(ir_function *fn)
{
    pass_analyze_divergence(fn);
    ir_foreach_nested (instr, fn->root) {
        for (const ir_instr *around = ir_parent(instr); instr->op == IR_OP_BARRIER && around;
             around = ir_parent(around)) {
            if (around->control->is_divergent)
                return false;
        }
    }
    return true;
}

uint64_t pass_split_barriers(ir_function *fn, bool together)
{
    splitter s = {.fn = fn,
                  .together = together,
                  .id_count = fn->id_count,
                  .values = pass_side_table(fn, value_info),
                  .state_size = sizeof(uint32_t)};
    if (!number_barriers(&s))
        return 0;
    pass_analyze_divergence(fn);
    ir_instr *from = ir_create(fn, IR_OP_PARAM, IR_I32);
    from->imm[0] = PASS_RESUME_PARAM;
    split_block(&s, ir_body(fn->root), from);
    ir_move(from, ir_at_start(ir_body(fn->root)));
    array_foreach (local, &s.locals)
        move_local(&s, *local);
    array_foreach (phi, &s.phis)
        ir_remove_phi(*phi);
    fn->valid_analyses = 0;
    return s.state_size;
}
