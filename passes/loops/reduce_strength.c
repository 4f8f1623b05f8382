/* Strength reduction: turns a multiplication by an induction variable into a running sum. If the counter
 * is then needed only for the exit test, the test moves to the sum (linear function test replacement).
 *
 *   loop { if i == 8 break; j = i * 12 + base; ...; i += 1 }
 *   ->   j = base; loop { if j == base + 96 break; ...; j += 12 }
 *
 * Integers only: a running float sum rounds differently from the product.
 */
#include "passes/analysis/loops/loop.h"
#include "passes/loops/report.h"
#include "passes/passes.h"

enum {
    MAX_SUMS = 8 /* in one loop, as each takes a register */
};

/* One linear induction variable. */
typedef struct term {
    const ir_instr *loop;
    bool multiplies;        /* there is a product between it and the nearest phi */
    bool is_chosen;         /* to become a phi */
    ir_instr *start, *step; /* computed before the loop */
} term;

typedef struct reducer {
    ir_function *fn;
    term *terms; /* by id */
    uint32_t term_count;
    ir_instr *loop;
    const loop_info *info;
} reducer;

/* NULL for anything but a linear induction variable of the current loop. */
static term *term_of(const reducer *r, const ir_instr *value)
{
    return value->id < r->term_count && r->terms[value->id].loop == r->loop ? &r->terms[value->id] : NULL;
}

/* Chooses the values that become running sums, and returns how many. A product whose only user is another
 * induction variable is left to that user, so i * 12 + base becomes one sum and not two. */
static unsigned choose(const reducer *r)
{
    array_foreach (var, &r->info->inductions) {
        if (loop_is_linear(*var))
            r->terms[(*var)->value->id].loop = r->loop;
    }
    unsigned count = 0;
    array_foreach (var, &r->info->inductions) {
        const ir_instr *value = (*var)->value;
        term *t = term_of(r, value);
        if (!t)
            continue;
        t->multiplies = value->op == IR_OP_IMUL || value->op == IR_OP_SHL;
        for (unsigned i = 0; i < value->source_count; i++) {
            const term *source = term_of(r, ir_source(value, i));
            t->multiplies |= source && source->multiplies && !source->is_chosen;
        }
        bool is_inner = !value->uses || (ir_has_one_use(value) && term_of(r, value->uses->user));
        t->is_chosen = t->multiplies && !is_inner && count < MAX_SUMS;
        count += t->is_chosen;
    }
    return count;
}

/* Emits a variable's start and step before the loop. A derived variable's start is its op applied to its
 * sources' starts. Its step is the op applied to their steps, where an invariant addend has a step of 0. */
static void emit_start_and_step(const reducer *r, ir_builder *b, const loop_induction *var)
{
    const ir_instr *value = var->value;
    term *t = term_of(r, value);
    if (var->basis == var) {
        t->start = ir_phi_source(value, r->loop);
        t->step = ir_source(var->update, ir_source(var->update, 0) == value);
        if (var->update->op == IR_OP_ISUB)
            t->step = ir_ineg(b, t->step);
        return;
    }
    ir_instr *starts[2] = {0}, *steps[2] = {0};
    bool adds = value->op == IR_OP_IADD || value->op == IR_OP_ISUB;
    for (unsigned i = 0; i < value->source_count; i++) {
        ir_instr *source = ir_source(value, i);
        const term *known = term_of(r, source);
        starts[i] = known ? known->start : source;
        steps[i] = known ? known->step : adds ? ir_const_bits(b, value->type, 0) : source;
    }
    t->start = ir_emit_array(b, value->op, value->type, value->source_count, starts);
    t->step = ir_emit_array(b, value->op, value->type, value->source_count, steps);
}

static ir_instr *replace_with_running_sum(const reducer *r, ir_instr *value)
{
    const term *t = term_of(r, value);
    ir_instr *repeat = loop_repeat(r->loop), *sum = ir_add_phi(r->fn, &r->loop->control->header, value->type);
    ir_builder b = ir_builder_before(r->fn, repeat);
    ir_set_phi_source(sum, r->loop, t->start);
    ir_set_phi_source(sum, repeat, ir_iadd(&b, sum, t->step));
    sum->divergence = value->divergence;
    ir_replace_uses(value, sum);
    return sum;
}

static void remove_unused_terms(const reducer *r)
{
    for (size_t i = r->info->inductions.count; i-- > 0;) {
        ir_instr *value = r->info->inductions.data[i]->value;
        if (value->op != IR_OP_PHI && term_of(r, value) && !value->uses)
            ir_remove(value);
    }
}

/* Whether nothing but the exit's comparison needs a counter. */
static bool only_counts(const loop_induction *counter, const ir_instr *comparison)
{
    bool is_compared = false;
    const ir_instr *parts[] = {counter->value, counter->update};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ir_foreach_use (use, parts[i]) {
            bool renews = use->user->op == IR_OP_REPEAT && pass_phi_of_use(use) == counter->value;
            if (use->user != comparison && use->user != counter->update && !renews)
                return false;
            is_compared |= use->user == comparison;
        }
    }
    return is_compared && ir_has_one_use(comparison);
}

/* Linear function test replacement: makes the exit compare the running sum with its final value. That is
 * valid only if the sum does not wrap onto that value earlier, and worthwhile only if the exit gets no
 * more divergent. */
static void move_exit_test(const reducer *r, const loop_induction *var, ir_instr *sum)
{
    const loop_exit *exit = r->info->limit;
    const loop_branch *branch = exit ? loop_last_branch(exit) : NULL;
    uint64_t step;
    if (!branch || !loop_is_exact(exit->range) || !loop_constant_step(var, &step) || !step)
        return;
    ir_instr *comparison = ir_source(branch->instr, 0);
    uint64_t last = exit->range.latest, distinct = bit_mask(ir_type_bits(sum->type) - __builtin_ctzll(step));
    if (last > distinct || sum->divergence > comparison->divergence || !only_counts(var->basis, comparison))
        return;
    ir_builder b = ir_builder_before(r->fn, r->loop);
    ir_instr *end = ir_iadd(&b, ir_phi_source(sum, r->loop), ir_const_bits(&b, sum->type, last * step));
    b = ir_builder_before(r->fn, branch->instr);
    ir_replace(comparison, ir_alu(&b, branch->taken_when ? IR_OP_IEQ : IR_OP_INE, sum, end, NULL));
}

static void reduce(const reducer *r)
{
    ir_builder b = ir_builder_before(r->fn, r->loop);
    array_foreach (invariant, &r->info->invariants)
        ir_move(*invariant, b.cursor);
    array_foreach (var, &r->info->inductions) {
        if (term_of(r, (*var)->value))
            emit_start_and_step(r, &b, *var);
    }

    const loop_induction *chosen[MAX_SUMS];
    ir_instr *sums[MAX_SUMS];
    unsigned count = 0;
    array_foreach (var, &r->info->inductions) {
        const term *t = term_of(r, (*var)->value);
        if (t && t->is_chosen) {
            chosen[count] = *var;
            sums[count++] = replace_with_running_sum(r, (*var)->value);
        }
    }
    remove_unused_terms(r);
    for (unsigned i = 0; i < count; i++)
        move_exit_test(r, chosen[i], sums[i]);
}

bool pass_reduce_strength(ir_function *fn, pass_runner *runner)
{
    reducer r = {.fn = fn, .terms = pass_side_table(fn, term), .term_count = fn->id_count};
    bool progress = false;
    ir_foreach_loop_inner_first (loop, fn) {
        r.loop = loop;
        r.info = loop->control->loop_info;
        if (choose(&r)) {
            loop_note(runner, loop, LOOP_REDUCED, "a product of its counter became a running sum");
            reduce(&r);
            progress = true;
        }
    }
    return progress;
}
