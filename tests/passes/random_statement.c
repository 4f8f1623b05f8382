/* Random statements, other than loops. */
#include "tests/passes/generator.h"

enum {
    MAX_DEPTH = 5,
    MAX_CASES = 4,
    RUNS_FOR_A_CALL = 4,
};

static ir_instr *some_value(generator *g, ir_type type)
{
    return gen_expression(g, type, 1 + gen_below(g, 3));
}

static gen_variable *add_variable(generator *g, gen_variable variable)
{
    array_push(g->arena, &g->scope.variables, variable);
    return &g->scope.variables.data[g->scope.variables.count - 1];
}

gen_variable *gen_declare(generator *g, ir_instr *initial)
{
    return add_variable(g, (gen_variable){ir_variable(g->b, initial), initial->type, .length = 1});
}

void gen_show(generator *g, ir_instr *value)
{
    ir_builder *b = g->b;
    for (unsigned i = 0; i < ir_type_count(value->type); i++) {
        ir_instr *part = ir_extract(b, value, i);
        if (part->type == IR_BOOL)
            part = ir_select(b, part, ir_i32(b, 1), ir_i32(b, 2));
        if (ir_type_is_float(part->type))
            part = ir_fcanon(b, part);
        ir_instr *start = ir_const_bits(b, IR_I64, GEN_FIRST_OUTPUT_ROW + g->output_rows++ * GEN_ROW_SIZE);
        ir_instr *row = ir_iadd(b, g->output, start), *offset = gen_quad_offset(g, part->type);
        ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, row, offset, part, ir_bool(b, true));
    }
}

static void declare_variable(generator *g)
{
    gen_declare(g, some_value(g, gen_type(g)));
}

static void declare_array(generator *g)
{
    ir_type type = gen_type(g);
    unsigned length = 2 + gen_below(g, 5);
    ir_instr *handle = ir_local(g->b, length * ir_type_count(type), MAX(32, ir_type_bits(type)));
    for (unsigned i = 0; i < length; i++) {
        if (gen_chance(g, 30))
            continue;
        ir_instr *value = gen_expression(g, type, 0);
        ir_emit(g->b, IR_OP_STORE_LOCAL, IR_VOID, handle, ir_i32(g->b, i * ir_type_count(type)), value);
    }
    add_variable(g, (gen_variable){handle, type, .length = length});
}

/* Every function starts with a variable that may be changed, so this ends. */
static gen_variable some_target(generator *g)
{
    gen_variable variable;
    do
        variable = g->scope.variables.data[gen_below(g, g->scope.variables.count)];
    while (variable.is_fixed);
    return variable;
}

/* Most assignments keep something of the old value, so that a mistake shows at the end. */
static void assign(generator *g)
{
    ir_builder *b = g->b;
    gen_variable variable = some_target(g);
    ir_type type = variable.type;
    ir_instr *slot = gen_slot(g, variable), *value = some_value(g, type);
    if (gen_chance(g, 70)) {
        ir_instr *old = ir_emit(b, IR_OP_LOAD_LOCAL, type, variable.handle, slot);
        if (ir_type_is_int(type) && gen_chance(g, 40))
            old = ir_imul(b, old, ir_const_bits(b, type, 3));
        ir_op op = ir_type_is_float(type) ? IR_OP_FADD : ir_type_is_int(type) ? IR_OP_IADD : IR_OP_XOR;
        value = ir_alu(b, op, old, value, NULL);
    }
    ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, variable.handle, slot, value);
}

static void show_value(generator *g)
{
    gen_show(g, some_value(g, gen_type(g)));
}

static void store_memory(generator *g)
{
    ir_instr *offset = gen_area_offset(g, sizeof(uint32_t));
    ir_instr *store = ir_store(g->b, g->output, offset, 0, some_value(g, IR_I32));
    store->flags = gen_volatility(g);
}

/* Loads of one word and its neighbour, which tempt a pass to merge or remove them, or a loop that polls a
 * word. */
static void poll_memory(generator *g)
{
    ir_builder *b = g->b;
    ir_instr *offset = gen_area_offset(g, sizeof(uint32_t));
    if (gen_chance(g, 50)) {
        for (unsigned count = 2 + gen_below(g, 2); count; count--)
            ir_load(b, IR_I32, g->output, offset, gen_below(g, 2) * sizeof(uint32_t), IR_VOLATILE);
        return;
    }
    ir_instr *tries = ir_variable(b, ir_i32(b, 1 + gen_below(g, 3))), *loop = ir_begin_loop(b);
    ir_instr *word = ir_load(b, IR_I32, g->output, offset, 0, IR_VOLATILE);
    ir_break_if(b, ir_ine(b, word, ir_i32(b, 0)), loop);
    ir_instr *left = ir_isub(b, ir_get(b, IR_I32, tries), ir_i32(b, 1));
    ir_set(b, tries, left);
    ir_break_if(b, ir_ieq(b, left, ir_i32(b, 0)), loop);
    ir_end(b, loop);
}

static void jump_out(generator *g)
{
    size_t outwards = gen_below(g, gen_chance(g, 50) ? MIN(2, g->scope.exits.count) : g->scope.exits.count);
    ir_break(g->b, g->scope.exits.data[g->scope.exits.count - 1 - outwards]);
}

static void branch(generator *g)
{
    ir_instr *construct = ir_begin_if(g->b, gen_condition(g));
    gen_block(g);
    ir_begin_else(g->b, construct);
    if (gen_chance(g, 50))
        gen_block(g);
    ir_end(g->b, construct);
}

/* A store before it shows a lane that comes round again by mistake. */
void gen_conditional_jump(generator *g)
{
    if (gen_chance(g, 30))
        show_value(g);
    ir_instr *construct = ir_begin_if(g->b, gen_condition(g));
    if (gen_chance(g, 25))
        ir_begin_else(g->b, construct);
    if (gen_chance(g, 30))
        gen_block(g);
    if (gen_is_open(g))
        jump_out(g);
    ir_end(g->b, construct);
}

/* condition ? x : y, as a branch with a phi. */
static void choose_value(generator *g)
{
    ir_type type = gen_type(g);
    ir_instr *construct = ir_begin_if(g->b, gen_condition(g)), *sides[2];
    gen_scope outer = g->scope;
    for (unsigned i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = some_value(g, type);
        gen_restore(g, &outer);
        ir_begin_else(g->b, construct);
    }
    ir_end(g->b, construct);
    gen_declare(g, ir_if_phi(g->b, construct, sides[0], sides[1]));
}

/* Each case follows the scope that its label breaks from, and may fall through. */
static void switch_on_value(generator *g)
{
    ir_builder *b = g->b;
    ir_instr *selector = ir_and(b, gen_expression(g, IR_I32, 1), ir_i32(b, 3));
    ir_instr *whole = ir_begin_scope(b), *cases[MAX_CASES];
    unsigned count = 2 + gen_below(g, MAX_CASES - 1), first_label = gen_below(g, 4);
    for (unsigned i = count; i-- > 0;)
        cases[i] = ir_begin_scope(b);
    for (unsigned i = 0; i < count; i++)
        ir_break_if(b, ir_ieq(b, selector, ir_i32(b, i ^ first_label)), cases[i]);
    ir_break(b, gen_chance(g, 50) ? whole : cases[gen_below(g, count)]);
    array_push(g->arena, &g->scope.exits, whole);
    for (unsigned i = 0; i < count; i++) {
        ir_end(b, cases[i]);
        gen_block(g);
        if (gen_is_open(g) && gen_chance(g, 60))
            ir_break(b, whole);
    }
    g->scope.exits.count--;
    ir_end(b, whole);
}

static void call(generator *g)
{
    if (!g->functions.count || g->runs_left < RUNS_FOR_A_CALL)
        return;
    gen_function callee = g->functions.data[gen_below(g, g->functions.count)];
    gen_variable result = some_target(g);
    if (result.type != callee.result || result.length > 1)
        result = *gen_declare(g, gen_expression(g, callee.result, 0));
    ir_instr *sources[3 + GEN_MAX_ARGUMENTS] = {g->input, g->output, result.handle};
    for (unsigned i = 0; i < GEN_MAX_ARGUMENTS; i++)
        sources[3 + i] = gen_expression(g, callee.arguments[i], gen_below(g, 2));
    ir_emit_array(g->b, IR_OP_CALL, IR_VOID, COUNT_OF(sources), sources)->imm[0] = callee.index;
}

static void statement(generator *g)
{
    static const struct {
        void (*emit)(generator *g);
        unsigned percent;
        bool nests;
    } kinds[] = {
        {assign, 29, false},       {declare_variable, 4, false},
        {declare_array, 4, false}, {show_value, 3, false},
        {store_memory, 3, false},  {call, 7, false},
        {choose_value, 3, false},  {gen_conditional_jump, 12, true},
        {branch, 10, true},        {switch_on_value, 3, true},
        {gen_loop, 20, true},      {poll_memory, 2, false},
    };
    size_t kind = 0;
    for (unsigned choice = gen_below(g, 100); choice >= kinds[kind].percent; kind++)
        choice -= kinds[kind].percent;
    if (kinds[kind].nests && (g->depth >= MAX_DEPTH || g->statements_left <= 0))
        kind = 0;
    g->statements_left--;
    g->depth++;
    kinds[kind].emit(g);
    g->depth--;
}

void gen_statements(generator *g, unsigned count)
{
    for (unsigned i = 0; i < count && gen_is_open(g) && (i == 0 || g->statements_left > 0); i++)
        statement(g);
}

void gen_restore(generator *g, const gen_scope *outer)
{
    g->scope.variables.count = outer->variables.count;
    g->scope.values.count = outer->values.count;
    g->scope.exits.count = outer->exits.count;
}

void gen_block(generator *g)
{
    gen_scope outer = g->scope;
    gen_statements(g, 1 + gen_below(g, 3));
    /* What a block's own variables hold would otherwise go unseen. */
    for (size_t i = outer.variables.count; i < g->scope.variables.count && gen_is_open(g); i++) {
        gen_variable variable = g->scope.variables.data[i];
        if (!gen_chance(g, 60))
            continue;
        ir_instr *slot = gen_slot(g, variable);
        gen_show(g, ir_emit(g->b, IR_OP_LOAD_LOCAL, variable.type, variable.handle, slot));
    }
    if (gen_is_open(g) && gen_chance(g, 3))
        jump_out(g);
    gen_restore(g, &outer);
}
