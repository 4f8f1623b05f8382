/* Random expressions. The ops come from the op table, so a new one is drawn without being named here. */
#include "ir/float.h"
#include "ir/signature.h"
#include "tests/passes/generator.h"

ir_type gen_type(generator *g)
{
    ir_type scalar = gen_chance(g, 10) ? IR_BOOL : GEN_PICK(g, g->types);
    return gen_chance(g, 15) ? ir_type_vector(scalar, 2 + gen_below(g, 3)) : scalar;
}

uint64_t gen_number(generator *g, ir_type type)
{
    static const double floats[] = {0, 1, 1, 2, -1, 0.5, 0.1, 0.3, -0.25, 3, 7.5};
    if (gen_chance(g, 10))
        return test_edge_value(type, gen_below(g, test_edge_count(type)));
    if (gen_chance(g, 15))
        return test_random_value(&g->seed, type);
    if (ir_type_is_float(type))
        return ir_float_encode(GEN_PICK(g, floats), ir_type_bits(type));
    return ((uint64_t)gen_below(g, 11) - 2) & bit_mask(ir_type_bits(type));
}

static ir_instr *constant(generator *g, ir_type type)
{
    ir_value value = {0};
    for (unsigned i = 0; i < ir_type_count(type); i++)
        value.bits[i] = gen_number(g, ir_type_scalar(type));
    return ir_constant(g->b->fn, type, value);
}

/* Between two scalar types. */
static ir_instr *convert(generator *g, ir_instr *value, ir_type type)
{
    static const ir_op conversions[2][2][2] = {
        {{IR_OP_ICONVERT, IR_OP_UCONVERT}, {IR_OP_I2F, IR_OP_U2F}},
        {{IR_OP_F2I, IR_OP_F2U}, {IR_OP_FCONVERT, IR_OP_FCONVERT}},
    };
    ir_builder *b = g->b;
    if (value->type == type)
        return value;
    if (value->type == IR_BOOL) {
        ir_instr *if_true = constant(g, type);
        return ir_select(b, value, if_true, constant(g, type));
    }
    if (type == IR_BOOL)
        return ir_alu(b, ir_type_is_float(value->type) ? IR_OP_FLT : IR_OP_ILT, value,
                      constant(g, value->type), NULL);
    ir_op op = GEN_PICK(g, conversions[ir_type_is_float(value->type)][ir_type_is_float(type)]);
    return ir_emit(b, op, type, value);
}

/* Any value as one of `type`. */
static ir_instr *adapt(generator *g, ir_instr *value, ir_type type)
{
    if (value->type == type)
        return value;
    ir_instr *parts[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(type); i++) {
        ir_instr *part = ir_extract(g->b, value, gen_below(g, ir_type_count(value->type)));
        parts[i] = convert(g, part, ir_type_scalar(type));
    }
    return ir_vec(g->b, ir_type_count(type), parts);
}

static ir_instr *read_variable(generator *g, gen_variable variable)
{
    return ir_emit(g->b, IR_OP_LOAD_LOCAL, variable.type, variable.handle, gen_slot(g, variable));
}

/* Tries a few times for one that needs no conversion. */
static ir_instr *some_variable(generator *g, ir_type type)
{
    gen_variable variable;
    unsigned tries = 0;
    do
        variable = g->scope.variables.data[gen_below(g, g->scope.variables.count)];
    while (variable.type != type && ++tries < 4);
    return read_variable(g, variable);
}

static ir_instr *earlier_value(generator *g, ir_type type)
{
    ir_instr *value;
    unsigned tries = 0;
    do
        value = g->scope.values.data[gen_below(g, g->scope.values.count)];
    while (value->type != type && ++tries < 4);
    return value;
}

/* The innermost counter is the likeliest. NULL outside loops. */
static ir_instr *some_counter(generator *g)
{
    const gen_variable *chosen = NULL;
    array_foreach (variable, &g->scope.variables) {
        if (variable->is_counter && (!chosen || gen_chance(g, 70)))
            chosen = variable;
    }
    return chosen ? read_variable(g, *chosen) : NULL;
}

static ir_instr *leaf(generator *g, ir_type type)
{
    unsigned choice = gen_below(g, 100);
    ir_instr *counter = choice < 20 ? some_counter(g) : NULL;
    if (counter)
        return adapt(g, counter, type);
    if (choice < 55 && g->scope.variables.count)
        return adapt(g, some_variable(g, type), type);
    return choice < 80 ? adapt(g, earlier_value(g, type), type) : constant(g, type);
}

/* counter * a + b, in the forms that loop analysis follows. */
static ir_instr *derived(generator *g, ir_type type)
{
    static const ir_op int_steps[] = {IR_OP_IMUL, IR_OP_IMUL, IR_OP_IADD, IR_OP_IADD, IR_OP_ISUB, IR_OP_SHL};
    static const ir_op float_steps[] = {IR_OP_FMUL, IR_OP_FADD, IR_OP_FSUB};
    ir_instr *counter = some_counter(g);
    ir_instr *value = counter ? adapt(g, counter, type) : leaf(g, type);
    for (unsigned steps = ir_type_is_bool(type) ? 0 : 1 + gen_below(g, 3); steps; steps--) {
        ir_op op = ir_type_is_float(type) ? GEN_PICK(g, float_steps) : GEN_PICK(g, int_steps);
        ir_instr *other = gen_chance(g, 65) ? constant(g, type) : adapt(g, earlier_value(g, type), type);
        value =
            gen_chance(g, 80) ? ir_alu(g->b, op, value, other, NULL) : ir_alu(g->b, op, other, value, NULL);
    }
    return value;
}

static ir_instr *some_index(generator *g)
{
    ir_instr *counter = gen_chance(g, 50) ? some_counter(g) : NULL;
    if (counter)
        return adapt(g, counter, IR_I32);
    return gen_chance(g, 50) ? derived(g, IR_I32) : adapt(g, earlier_value(g, IR_I32), IR_I32);
}

ir_instr *gen_slot(generator *g, gen_variable variable)
{
    unsigned stride = ir_type_count(variable.type);
    if (variable.length == 1 || gen_chance(g, 30))
        return ir_i32(g->b, gen_below(g, variable.length) * stride);
    /* An index has no array in it, so this ends. */
    gen_scope outer = g->scope;
    g->scope.variables = (__typeof__(outer.variables)){0};
    array_foreach (other, &outer.variables) {
        if (other->length == 1)
            array_push(g->arena, &g->scope.variables, *other);
    }
    ir_instr *index = some_index(g);
    g->scope.variables = outer.variables;
    if (gen_chance(g, 40))
        index = ir_urem(g->b, index, ir_i32(g->b, variable.length));
    return stride == 1 ? index : ir_imul(g->b, index, ir_i32(g->b, stride));
}

ir_instr *gen_area_offset(generator *g, unsigned size)
{
    ir_builder *b = g->b;
    ir_instr *area = ir_imul(b, ir_emit(b, IR_OP_LANE_ID, IR_I32), ir_i32(b, GEN_AREA_SIZE));
    if (g->sees_wave && gen_chance(g, 30) && g->may_race)
        area = ir_i32(b, 0);
    ir_instr *index = gen_chance(g, 50) ? ir_i32(b, gen_below(g, 2)) : ir_and(b, some_index(g), ir_i32(b, 3));
    return ir_iadd(b, area, ir_imul(b, index, ir_i32(b, size)));
}

ir_instr *gen_quad_offset(generator *g, ir_type scalar)
{
    return ir_imul(g->b, ir_emit(g->b, IR_OP_QUAD_ID, IR_I32), ir_i32(g->b, 4 * ir_type_bits(scalar) / 8));
}

/* The area is loaded as integers only, since what is stored there would seldom make a useful float. */
static ir_instr *load_memory(generator *g)
{
    ir_builder *b = g->b;
    if (gen_chance(g, 40)) {
        ir_instr *offset = gen_area_offset(g, sizeof(uint32_t));
        return ir_load(b, IR_I32, g->output, offset, 0, gen_volatility(g));
    }
    static const unsigned flag_sets[] = {0, IR_READ_ONLY, IR_READ_ONLY | IR_SAFE, IR_VOLATILE | IR_SAFE};
    unsigned row = gen_below(g, GEN_TYPE_COUNT), size = ir_type_bits(g->types[row]) / 8;
    ir_instr *index = ir_and(b, some_index(g), ir_i32(b, IR_MAX_WIDTH / 2 - 1));
    index = ir_iadd(b, index, ir_i32(b, gen_below(g, IR_MAX_WIDTH / 2)));
    return ir_load(b, g->types[row], g->input, ir_imul(b, index, ir_i32(b, size)), row * GEN_ROW_SIZE,
                   GEN_PICK(g, flag_sets));
}

/* A shuffle, a reduction or a scan. */
static ir_instr *subgroup_op(generator *g, unsigned depth)
{
    static const ir_op ops[] = {IR_OP_SHUFFLE, IR_OP_REDUCE, IR_OP_SCAN};
    ir_op op = GEN_PICK(g, ops);
    ir_combiner combiner = gen_below(g, IR_COMBINE_EXCHANGE);
    ir_type type = combiner >= IR_COMBINE_FADD ? IR_F32 : gen_chance(g, 20) ? IR_I64 : IR_I32;
    ir_instr *value = gen_expression(g, type, depth);
    if (op == IR_OP_SHUFFLE) {
        ir_instr *lane = gen_expression(g, IR_I32, 0);
        return ir_emit(g->b, op, type, value, lane);
    }
    ir_instr *result = ir_emit(g->b, op, type, value);
    result->imm[0] = combiner;
    result->imm[1] = gen_chance(g, 50) ? 0 : op == IR_OP_SCAN ? 1 : 2u << gen_below(g, 3);
    return result;
}

static ir_instr *wave_op(generator *g, unsigned depth)
{
    static const ir_op derivatives[] = {IR_OP_DDX_COARSE, IR_OP_DDY_COARSE, IR_OP_DDX_FINE, IR_OP_DDY_FINE};
    if (gen_chance(g, 40))
        return subgroup_op(g, depth);
    if (gen_chance(g, 50)) {
        ir_op op = GEN_PICK(g, derivatives);
        ir_instr *value = gen_expression(g, IR_F32, depth);
        return ir_emit(g->b, op, IR_F32, value);
    }
    ir_instr *condition = gen_expression(g, IR_BOOL, depth);
    ir_instr *ballot = ir_emit(g->b, IR_OP_BALLOT, IR_I64, condition);
    return gen_chance(g, 50) ? ir_bit_count(g->b, ballot) : ballot;
}

static ir_op some_op(generator *g)
{
    static const ir_op common[] = {IR_OP_IADD, IR_OP_ISUB, IR_OP_IMUL,   IR_OP_XOR, IR_OP_AND, IR_OP_FADD,
                                   IR_OP_FMUL, IR_OP_FSUB, IR_OP_SELECT, IR_OP_ILT, IR_OP_IEQ, IR_OP_FLT};
    if (gen_chance(g, 8))
        return GEN_PICK(g, common);
    ir_op op = gen_below(g, IR_OP_COUNT);
    /* These are slow to compile. */
    return (ir_ops[op].traits & IR_MATH) && gen_chance(g, 75) ? IR_OP_FMUL : op;
}

/* The op with sources of `source` where its signature leaves a choice, or NULL if that is not valid. */
static ir_instr *try_op(generator *g, ir_op op, ir_type type, ir_type source, unsigned depth)
{
    ir_builder *b = g->b;
    ir_instr *sources[3];
    unsigned count = 0;
    for (char letter; count < COUNT_OF(sources) && (letter = ir_source_letter(op, count)); count++)
        sources[count] =
            ir_const_bits(b, letter == 'b' ? ir_type_vector(IR_BOOL, ir_type_count(type)) : source, 0);
    ir_instr *trial = ir_emit_array(b, op, type, count, sources);
    bool is_valid = !ir_signature_fault(b->fn->module, trial);
    ir_remove(trial);
    if (!is_valid)
        return NULL;

    for (unsigned i = 0; i < count; i++) {
        bool repeats = i && sources[i - 1]->type == sources[i]->type && gen_chance(g, 5);
        sources[i] = repeats ? sources[i - 1] : gen_expression(g, sources[i]->type, gen_below(g, depth + 1));
    }
    if (op == IR_OP_BITCAST && ir_type_is_float(source) && g->is_exact)
        sources[0] = ir_fcanon(b, sources[0]);
    return ir_emit_array(b, op, type, count, sources);
}

/* x * y + z, which may be fused. */
static ir_instr *multiply_add(generator *g, ir_type type, unsigned depth)
{
    ir_instr *factor = gen_expression(g, type, depth), *term = leaf(g, type);
    ir_instr *product = ir_fmul(g->b, factor, leaf(g, type));
    ir_op op = gen_chance(g, 60) ? IR_OP_FADD : IR_OP_FSUB;
    return gen_chance(g, 50) ? ir_alu(g->b, op, product, term, NULL) : ir_alu(g->b, op, term, product, NULL);
}

static ir_instr *operation(generator *g, ir_type type, unsigned depth)
{
    if (ir_type_is_float(type) && gen_chance(g, 20))
        return multiply_add(g, type, depth);
    for (;;) {
        ir_op op = some_op(g);
        if (!(ir_ops[op].traits & IR_COMPONENTWISE))
            continue;
        bool is_generic = ir_letter_is_generic(ir_result_letter(op));
        ir_type source = is_generic ? type : ir_type_vector(GEN_PICK(g, g->types), ir_type_count(type));
        ir_instr *result = try_op(g, op, type, source, depth);
        if (result)
            return result;
    }
}

ir_instr *gen_expression(generator *g, ir_type type, unsigned depth)
{
    if (!depth)
        return leaf(g, type);
    unsigned choice = gen_below(g, 100);
    ir_instr *value = choice < 12                   ? derived(g, type)
                      : choice < 17                 ? load_memory(g)
                      : choice < 27 && g->sees_wave ? wave_op(g, depth - 1)
                                                    : operation(g, type, depth - 1);
    array_push(g->arena, &g->scope.values, value);
    return adapt(g, value, type);
}

/* A random comparison is nearly always the same in all lanes; a low bit is not. */
ir_instr *gen_condition(generator *g)
{
    if (gen_chance(g, 45))
        return gen_expression(g, IR_BOOL, gen_below(g, 3));
    ir_instr *value = gen_expression(g, IR_I32, gen_below(g, 2));
    if (gen_chance(g, 35))
        value = ir_iadd(g->b, value, ir_emit(g->b, IR_OP_LANE_ID, IR_I32));
    if (gen_chance(g, 40))
        value = ir_iadd(g->b, value, some_index(g));
    ir_instr *low = ir_and(g->b, value, ir_i32(g->b, 3));
    return ir_ieq(g->b, low, ir_i32(g->b, gen_below(g, 4)));
}
