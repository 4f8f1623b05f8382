/* Random loops. Each ends: its counter has been run in the evaluator, or counts towards a bounded limit, or
 * has a second counter beside it that does. */
#include "ir/eval/eval.h"
#include "tests/passes/generator.h"

enum {
    USUAL_TRIPS = 6,
    MOST_TRIPS = 60,
    TRIES = 8,
};

/* for (i = start; compare(i, limit) != leaves_when; i = advance(i, step)) */
typedef struct counter {
    ir_type type;
    ir_instr *start, *step, *limit;
    ir_op advance, compare;
    bool step_first, limit_first; /* the order of their sources */
    bool leaves_when;
    bool tests_last; /* as in do-while, after the step */
    bool ends;       /* within the loop's share of iterations */

    ir_instr *variable;
    unsigned slot; /* it may be one component of a vector */
} counter;

static uint64_t evaluate(ir_op op, ir_type result, const counter *c, uint64_t value, const ir_instr *other,
                         bool other_first)
{
    uint64_t sources[3] = {0};
    sources[other_first] = value;
    sources[!other_first] = other->constant->bits[0];
    return ir_eval_scalar(op, result, c->type, sources);
}

static uint64_t next_value(const counter *c, uint64_t value)
{
    return evaluate(c->advance, c->type, c, value, c->step, c->step_first);
}

static bool ends_within(const counter *c, unsigned trips)
{
    uint64_t value = c->start->constant->bits[0];
    for (unsigned trip = 0; trip <= trips; trip++, value = next_value(c, value)) {
        if ((trip || !c->tests_last) &&
            evaluate(c->compare, IR_BOOL, c, value, c->limit, c->limit_first) == c->leaves_when)
            return true;
        bool divides = c->advance == IR_OP_IDIV || c->advance == IR_OP_UDIV;
        if (divides && (c->step_first ? value : c->step->constant->bits[0]) == 0)
            return false; /* what comes next is up to the profile */
    }
    return false;
}

static void choose_ops(generator *g, counter *c)
{
    static const ir_op int_advances[] = {IR_OP_IADD, IR_OP_IADD, IR_OP_IADD, IR_OP_IADD, IR_OP_IADD,
                                         IR_OP_ISUB, IR_OP_ISUB, IR_OP_IMUL, IR_OP_SHL,  IR_OP_ISHR,
                                         IR_OP_USHR, IR_OP_IDIV, IR_OP_UDIV};
    static const ir_op int_compares[] = {IR_OP_ILT, IR_OP_ILE, IR_OP_ULT, IR_OP_ULE, IR_OP_IEQ, IR_OP_INE};
    static const ir_op float_advances[] = {IR_OP_FADD, IR_OP_FADD, IR_OP_FSUB, IR_OP_FMUL};
    static const ir_op float_compares[] = {IR_OP_FLT, IR_OP_FLE, IR_OP_FLT, IR_OP_FLE, IR_OP_FEQ, IR_OP_FNE};
    bool is_float = ir_type_is_float(c->type);
    c->advance = is_float ? GEN_PICK(g, float_advances) : GEN_PICK(g, int_advances);
    c->compare = is_float ? GEN_PICK(g, float_compares) : GEN_PICK(g, int_compares);
    c->step_first = gen_chance(g, 10);
    c->limit_first = gen_chance(g, 50);
    c->leaves_when = gen_chance(g, 50);
}

/* The limit is at or next to a value that the counter takes. Most tries that end at once are drawn again. */
static void choose_constants(generator *g, counter *c, unsigned trips)
{
    for (unsigned try = 0; try < TRIES; try++) {
        choose_ops(g, c);
        c->start = ir_const_bits(g->b, c->type, gen_number(g, c->type));
        c->step = ir_const_bits(g->b, c->type, gen_number(g, c->type));
        uint64_t limit = c->start->constant->bits[0];
        for (unsigned steps = 1 + gen_below(g, trips); steps; steps--)
            limit = next_value(c, limit);
        c->limit = ir_const_bits(g->b, c->type, gen_chance(g, 30) ? limit + gen_below(g, 3) - 1 : limit);
        c->ends = ends_within(c, trips);
        if (c->ends && (!ends_within(c, 1) || gen_chance(g, 10)))
            return;
    }
}

/* An integer counter whose count is known only at run time. */
static void choose_bounded(generator *g, counter *c, unsigned trips)
{
    ir_builder *b = g->b;
    ir_instr *zero = ir_const_bits(b, c->type, 0), *most = ir_const_bits(b, c->type, trips);
    ir_instr *count = gen_expression(g, c->type, gen_below(g, 2));
    bool goes_up = gen_chance(g, 70);
    c->advance = goes_up ? IR_OP_IADD : IR_OP_ISUB;
    c->step = ir_const_bits(b, c->type, 1);
    c->ends = true;
    if (gen_chance(g, 25)) {
        c->start = gen_expression(g, c->type, 0);
        count = ir_iadd(b, ir_urem(b, count, most), c->step);
        c->limit = ir_alu(b, c->advance, c->start, count, NULL);
        c->compare = IR_OP_INE;
        return;
    }
    count = gen_chance(g, 50) ? ir_imin(b, count, most) : ir_urem(b, count, most);
    if (!goes_up)
        count = ir_imax(b, count, zero);
    c->step = ir_const_bits(b, c->type, gen_chance(g, 70) ? 1 : 2 + gen_below(g, 2));
    c->start = goes_up ? zero : count;
    c->limit = goes_up ? count : zero;
    c->compare = gen_chance(g, 75) ? IR_OP_ILT : IR_OP_ILE;
    c->limit_first = !goes_up;
}

static void choose_anything(generator *g, counter *c)
{
    choose_ops(g, c);
    c->start = gen_expression(g, c->type, gen_below(g, 2));
    c->step = gen_expression(g, c->type, 0);
    c->limit = gen_expression(g, c->type, gen_below(g, 2));
}

static void declare_counter(generator *g, counter *c)
{
    ir_instr *parts[] = {c->start, c->start};
    c->slot = gen_chance(g, 10);
    gen_variable *variable = gen_declare(g, ir_vec(g->b, 1 + c->slot, parts));
    variable->is_counter = true;
    variable->is_fixed = c->ends;
    c->variable = variable->handle;
}

static ir_instr *read_counter(generator *g, const counter *c)
{
    return ir_extract(g->b, ir_get(g->b, ir_type_vector(c->type, 1 + c->slot), c->variable), c->slot);
}

static ir_instr *apply(generator *g, ir_op op, ir_instr *value, ir_instr *other, bool other_first)
{
    return other_first ? ir_alu(g->b, op, other, value, NULL) : ir_alu(g->b, op, value, other, NULL);
}

static void step_counter(generator *g, const counter *c)
{
    ir_type type = ir_type_vector(c->type, 1 + c->slot);
    ir_instr *step = ir_vec(g->b, 1 + c->slot, (ir_instr *[]){c->step, c->step});
    ir_set(g->b, c->variable, apply(g, c->advance, ir_get(g->b, type, c->variable), step, c->step_first));
}

/* A further condition may end the loop sooner; it may keep it going only if something else ends it. */
static void test_counter(generator *g, const counter *c, ir_instr *loop)
{
    ir_builder *b = g->b;
    ir_instr *condition = apply(g, c->compare, read_counter(g, c), c->limit, c->limit_first);
    bool leaves_when = c->leaves_when;
    if (gen_chance(g, 30)) {
        condition = ir_not(b, condition);
        leaves_when = !leaves_when;
    }
    if (gen_chance(g, 15)) {
        bool is_or = c->ends ? leaves_when : gen_chance(g, 50);
        condition = ir_alu(b, is_or ? IR_OP_OR : IR_OP_AND, condition, gen_condition(g), NULL);
    }
    ir_instr *branch = ir_begin_if(b, condition);
    if (!leaves_when)
        ir_begin_else(b, branch);
    ir_break(b, loop);
    ir_end(b, branch);
}

static counter choose_counter(generator *g, unsigned trips)
{
    counter c = {.type = gen_chance(g, 40) ? IR_I32 : GEN_PICK(g, g->types)};
    c.tests_last = gen_chance(g, 25);
    unsigned kind = gen_below(g, 100);
    if (kind < 15)
        choose_anything(g, &c);
    else if (kind < 45 && ir_type_is_int(c.type))
        choose_bounded(g, &c, trips);
    else
        choose_constants(g, &c, trips);
    return c;
}

/* for (i = 0; i < trips; i++) */
static counter plain_counter(generator *g, unsigned trips)
{
    return (counter){IR_I32,     ir_i32(g->b, 0), ir_i32(g->b, 1), ir_i32(g->b, trips),
                     IR_OP_IADD, IR_OP_ILT,       .ends = true};
}

/* if (first) { ... } else { ... }, which can be peeled. */
static void branch_on_first(generator *g, ir_instr *first)
{
    ir_instr *branch = ir_begin_if(g->b, ir_get(g->b, IR_BOOL, first));
    if (gen_chance(g, 50))
        gen_block(g);
    ir_begin_else(g->b, branch);
    gen_block(g);
    ir_end(g->b, branch);
}

/* if (i == start + step) continue; if (i + 1 == limit) break; and the like, which the analysis can time. */
static void jump_on_counter(generator *g, const counter *c, ir_instr *target)
{
    ir_instr *limits[] = {c->limit, c->start, apply(g, IR_OP_IADD, c->start, c->step, false)};
    static const ir_op compares[] = {IR_OP_ILT, IR_OP_ULE, IR_OP_IEQ, IR_OP_INE};
    ir_instr *value = read_counter(g, c);
    if (gen_chance(g, 30))
        value = apply(g, gen_chance(g, 50) ? IR_OP_AND : IR_OP_IADD, value, c->step, false);
    ir_instr *limit = GEN_PICK(g, limits);
    ir_op compare = GEN_PICK(g, compares);
    ir_instr *branch = ir_begin_if(g->b, apply(g, compare, value, limit, gen_chance(g, 50)));
    ir_break(g->b, target);
    ir_end(g->b, branch);
}

static void run_body(generator *g, ir_instr *loop, const counter *c, ir_instr *first)
{
    gen_scope outer = g->scope;
    array_push(g->arena, &g->scope.exits, loop);
    ir_instr *body = ir_begin_scope(g->b);
    array_push(g->arena, &g->scope.exits, body);
    if (ir_type_is_int(c->type) && gen_chance(g, 20)) {
        for (unsigned continues = 1 + gen_below(g, 2); continues; continues--)
            jump_on_counter(g, c, body);
        jump_on_counter(g, c, loop);
    }
    if (first)
        branch_on_first(g, first);
    gen_block(g);
    if (gen_is_open(g) && gen_chance(g, 30))
        gen_conditional_jump(g);
    gen_restore(g, &outer);
    ir_end(g->b, body);
}

/* The first iteration's branch may come before the tests, where it can leave the loop but not skip them. */
static void fill_loop(generator *g, ir_instr *loop, const counter *counters, unsigned count, ir_instr *first)
{
    bool branches_early = first && gen_chance(g, 50);
    if (branches_early) {
        array_push(g->arena, &g->scope.exits, loop);
        branch_on_first(g, first);
    }
    for (unsigned i = 0; i < count && gen_is_open(g); i++) {
        if (!counters[i].tests_last)
            test_counter(g, &counters[i], loop);
    }
    if (gen_is_open(g))
        run_body(g, loop, counters, branches_early ? NULL : first);
    if (!gen_is_open(g))
        return;
    if (first)
        ir_set(g->b, first, ir_bool(g->b, false));
    for (unsigned i = 0; i < count; i++) {
        step_counter(g, &counters[i]);
        if (counters[i].tests_last)
            test_counter(g, &counters[i], loop);
    }
}

void gen_loop(generator *g)
{
    static const uint8_t hints[] = {0, 0, 0, 0, 0, IR_UNROLL, IR_DONT_UNROLL, IR_DONT_UNROLL};
    /* Only a long loop with a hint or a tiny body is unrolled in part. */
    unsigned runs = g->runs_left;
    bool is_long = runs >= MOST_TRIPS && gen_chance(g, 20);
    unsigned trips =
        is_long ? MOST_TRIPS - gen_below(g, MOST_TRIPS / 2) : 1 + gen_below(g, MIN(USUAL_TRIPS, runs));
    size_t first_counter = g->scope.variables.count;

    counter counters[3];
    unsigned count = 0;
    counters[count++] = gen_chance(g, is_long ? 40 : 10) ? plain_counter(g, trips) : choose_counter(g, trips);
    if (gen_chance(g, 10))
        counters[count++] = choose_counter(g, trips);
    if (!counters[0].ends && !counters[count - 1].ends)
        counters[count++] = plain_counter(g, trips);
    for (unsigned i = 0; i < count; i++)
        declare_counter(g, &counters[i]);
    ir_instr *first = gen_chance(g, 15) ? ir_variable(g->b, ir_bool(g->b, true)) : NULL;

    gen_scope outer = g->scope;
    ir_instr *loop = ir_begin_loop(g->b);
    loop->flags = is_long && gen_chance(g, 40) ? IR_UNROLL : GEN_PICK(g, hints);
    int held_back = is_long && gen_chance(g, 60) ? g->statements_left : 0;
    g->statements_left -= held_back;
    g->runs_left = runs / trips;
    fill_loop(g, loop, counters, count, first);
    g->statements_left += held_back;
    g->runs_left = runs;
    gen_restore(g, &outer);
    ir_end(g->b, loop);

    /* A counter that is dead after its loop can be replaced; one that lives on must leave with its value. */
    if (gen_chance(g, 60))
        g->scope.variables.count = first_counter;
    for (size_t i = first_counter; i < g->scope.variables.count; i++)
        g->scope.variables.data[i].is_counter = g->scope.variables.data[i].is_fixed = false;
}
