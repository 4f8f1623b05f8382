/* Loop rerolling for copies of large arrays, which the SPIR-V reader spells out slot by slot.
 *
 *   x0 = a[0]; x1 = a[1]; ...; b[0] = x0; b[1] = x1; ...   ->   for (i = 0; i < n; i++) b[i] = a[i]
 *
 * The long form is right while slots may still become SSA values. For arrays that stay in memory it only
 * costs compile time, and has every slot live at once. A constant that fills an array is rolled too. An array
 * of structs repeats with a period of several slots, which may have different types.
 */
#include "ir/signature.h"
#include "passes/passes.h"

enum {
    MIN_SLOTS = 48,
    MAX_PERIOD = 24,
};

typedef struct roller {
    ir_function *fn;
    uint32_t *times; /* by id: when the walk passed a load, or a local's latest store */
    uint32_t now;
    pass_instrs stores; /* neighbours in a block, which write consecutive slots of one local */
    bool progress;
} roller;

static uint32_t slot_of(const ir_instr *access)
{
    return (uint32_t)pass_bits(ir_source(access, 1));
}

static bool is_fixed_access(const ir_instr *instr, ir_op op)
{
    return instr->op == op && ir_is_const(ir_source(instr, 1)) && ir_type_count(ir_data_type(instr)) == 1;
}

/* Whether the value of a store could as well be made where the store is. */
static bool can_move_source(const roller *r, const ir_instr *store)
{
    const ir_instr *value = ir_source(store, 2);
    if (!is_fixed_access(value, IR_OP_LOAD_LOCAL))
        return ir_is_const(value);
    const ir_instr *from = ir_source(value, 0);
    return value->block == store->block && from != ir_source(store, 0) &&
           r->times[from->id] < r->times[value->id];
}

/* Whether a store does the same as the one `period` slots before it, that many slots further on. */
static bool repeats(const roller *r, size_t index, unsigned period)
{
    const ir_instr *store = r->stores.data[index], *earlier = r->stores.data[index - period];
    const ir_instr *x = ir_source(earlier, 2), *y = ir_source(store, 2);
    if (!can_move_source(r, earlier) || !can_move_source(r, store))
        return false;
    if (ir_is_const(x) || ir_is_const(y))
        return x == y;
    return x->type == y->type && ir_source(x, 0) == ir_source(y, 0) && slot_of(y) - slot_of(x) == period;
}

static void roll(roller *r, ir_instr *const *stores, unsigned period, size_t count)
{
    ir_builder builder = ir_builder_before(r->fn, stores[0]), *b = &builder;
    ir_instr *loop = ir_begin_loop(b), *done = ir_add_phi(r->fn, &loop->control->header, IR_I32);
    loop->flags = IR_DONT_UNROLL;
    for (unsigned i = 0; i < period; i++) {
        ir_instr *value = ir_source(stores[i], 2);
        if (!ir_is_const(value))
            value = ir_emit(b, IR_OP_LOAD_LOCAL, value->type, ir_source(value, 0),
                            ir_iadd(b, done, ir_source(value, 1)));
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, ir_source(stores[i], 0),
                ir_iadd(b, done, ir_source(stores[i], 1)), value);
    }
    ir_instr *next = ir_iadd(b, done, ir_i32(b, period));
    ir_break_if(b, ir_ieq(b, next, ir_i32(b, (uint32_t)count)), loop);
    ir_end(b, loop);
    ir_set_phi_source(done, ir_body(loop)->last, next);
    for (size_t i = 0; i < count; i++)
        ir_remove(stores[i]);
    r->progress = true;
}

/* Rolls the stores from `first` on for as long as they repeat. Returns how many it has dealt with. */
static size_t roll_from(roller *r, size_t first)
{
    for (unsigned period = 1; period <= MAX_PERIOD; period++) {
        size_t count = period;
        while (first + count < r->stores.count && repeats(r, first + count, period))
            count++;
        count -= count % period;
        if (count >= MIN_SLOTS) {
            roll(r, r->stores.data + first, period, count);
            return count;
        }
    }
    return 1;
}

static void end_run(roller *r)
{
    for (size_t first = 0; first + MIN_SLOTS <= r->stores.count;)
        first += roll_from(r, first);
    r->stores.count = 0;
}

static bool continues_run(const roller *r, const ir_instr *instr)
{
    const ir_instr *last = r->stores.data[r->stores.count - 1];
    return is_fixed_access(instr, IR_OP_STORE_LOCAL) && ir_source(instr, 0) == ir_source(last, 0) &&
           slot_of(instr) == slot_of(last) + 1;
}

/* A jump ends every block, and so every run. */
bool pass_roll_copies(ir_function *fn)
{
    roller r = {.fn = fn, .times = pass_side_table(fn, uint32_t)};
    ir_foreach_nested (instr, fn->root) {
        if (r.stores.count && !continues_run(&r, instr))
            end_run(&r);
        if (instr->op == IR_OP_LOAD_LOCAL)
            r.times[instr->id] = ++r.now;
        else if (instr->op == IR_OP_STORE_LOCAL)
            r.times[ir_source(instr, 0)->id] = ++r.now;
        if (is_fixed_access(instr, IR_OP_STORE_LOCAL))
            pass_push(fn, &r.stores, instr);
    }
    return r.progress;
}
