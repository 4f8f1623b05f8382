/* Algebraic simplification: peephole rewrites of scalar ops by identities that hold for every input,
 * including -0, infinity and NaN.
 *
 *   imul x, 8   ->   shl x, 3          fadd x, -0   ->   x          but fadd x, +0 stays: -0 + 0 is +0
 *
 * The IR leaves open which NaN arithmetic produces, so `fmul x, 1` may become x. The pass also moves the
 * constant of a commutative op to the right, where the other passes look for it.
 */
#include <math.h>

#include "passes/opt/fold.h"
#include "passes/passes.h"

typedef enum operand {
    ZERO, /* for a float, +0 */
    ONE,
    MINUS_ONE, /* for a bool, true */
    MINUS_ZERO,
    SAME, /* the same value as the left operand */
    OPERAND_COUNT
} operand;

typedef enum outcome {
    UNKNOWN,
    LEFT,
    RIGHT,
    NEGATED,
    INVERTED,
    NOTHING, /* 0 or false */
    TRUE,
} outcome;

/* What `op left, right` is for a special right operand. */
static const uint8_t identities[IR_OP_COUNT][OPERAND_COUNT] = {
    [IR_OP_IADD] = {[ZERO] = LEFT},
    [IR_OP_ISUB] = {[ZERO] = LEFT, [SAME] = NOTHING},
    [IR_OP_IMUL] = {[ZERO] = NOTHING, [ONE] = LEFT, [MINUS_ONE] = NEGATED},
    [IR_OP_IDIV] = {[ONE] = LEFT, [MINUS_ONE] = NEGATED},
    [IR_OP_UDIV] = {[ONE] = LEFT},
    [IR_OP_IREM] = {[ONE] = NOTHING, [MINUS_ONE] = NOTHING},
    [IR_OP_UREM] = {[ONE] = NOTHING},
    [IR_OP_IMIN] = {[SAME] = LEFT},
    [IR_OP_IMAX] = {[SAME] = LEFT},
    [IR_OP_UMIN] = {[ZERO] = RIGHT, [MINUS_ONE] = LEFT, [SAME] = LEFT},
    [IR_OP_UMAX] = {[ZERO] = LEFT, [MINUS_ONE] = RIGHT, [SAME] = LEFT},
    [IR_OP_AND] = {[ZERO] = RIGHT, [MINUS_ONE] = LEFT, [SAME] = LEFT},
    [IR_OP_OR] = {[ZERO] = LEFT, [MINUS_ONE] = RIGHT, [SAME] = LEFT},
    [IR_OP_XOR] = {[ZERO] = LEFT, [MINUS_ONE] = INVERTED, [SAME] = NOTHING},
    [IR_OP_SHL] = {[ZERO] = LEFT},
    [IR_OP_ISHR] = {[ZERO] = LEFT},
    [IR_OP_USHR] = {[ZERO] = LEFT},
    [IR_OP_IEQ] = {[SAME] = TRUE},
    [IR_OP_INE] = {[SAME] = NOTHING},
    [IR_OP_ILT] = {[SAME] = NOTHING},
    [IR_OP_ILE] = {[SAME] = TRUE},
    [IR_OP_ULT] = {[ZERO] = NOTHING, [SAME] = NOTHING},
    [IR_OP_ULE] = {[MINUS_ONE] = TRUE, [SAME] = TRUE},
    [IR_OP_FADD] = {[MINUS_ZERO] = LEFT},
    [IR_OP_FSUB] = {[ZERO] = LEFT},
    [IR_OP_FMUL] = {[ONE] = LEFT, [MINUS_ONE] = NEGATED},
    [IR_OP_FDIV] = {[ONE] = LEFT, [MINUS_ONE] = NEGATED},
    [IR_OP_FMIN] = {[SAME] = LEFT},
    [IR_OP_FMAX] = {[SAME] = LEFT},
    [IR_OP_FLT] = {[SAME] = NOTHING},
};

/* The comparison that is the negation of each one, once the operands are swapped: !(a < b) is b <= a. */
static const ir_op opposites[IR_OP_COUNT] = {
    [IR_OP_IEQ] = IR_OP_INE, [IR_OP_INE] = IR_OP_IEQ, [IR_OP_ILT] = IR_OP_ILE, [IR_OP_ILE] = IR_OP_ILT,
    [IR_OP_ULT] = IR_OP_ULE, [IR_OP_ULE] = IR_OP_ULT, [IR_OP_FEQ] = IR_OP_FNE, [IR_OP_FNE] = IR_OP_FEQ,
};

/* OPERAND_COUNT for a value that is not special. */
static operand classify(const ir_instr *value)
{
    if (!ir_is_const(value))
        return OPERAND_COUNT;
    uint64_t bits = pass_bits(value);
    if (bits == 0)
        return ZERO;
    if (!ir_type_is_float(value->type))
        return bits == bit_mask(ir_type_bits(value->type)) ? MINUS_ONE : bits == 1 ? ONE : OPERAND_COUNT;
    double number = pass_float(value);
    return number == 0 ? MINUS_ZERO : number == 1 ? ONE : number == -1 ? MINUS_ONE : OPERAND_COUNT;
}

static ir_instr *apply_identity(ir_builder *b, const ir_instr *instr, ir_instr *x, ir_instr *y)
{
    operand right = x == y ? SAME : classify(y);
    switch (right == OPERAND_COUNT ? UNKNOWN : identities[instr->op][right]) {
    case LEFT:
        return x;
    case RIGHT:
        return y;
    case NEGATED:
        return ir_type_is_float(x->type) ? ir_fneg(b, x) : ir_ineg(b, x);
    case INVERTED:
        return ir_not(b, x);
    case NOTHING:
        return ir_const_bits(b, instr->type, 0);
    case TRUE:
        return ir_bool(b, true);
    default:
        return NULL;
    }
}

/* What `op x, y` folds to, for two constants. NULL if it meets a denormal that the profile flushes. */
static ir_instr *try_to_fold(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y)
{
    ir_instr *instr = ir_alu(b, op, x, y, NULL), *value = pass_fold_instr(b->fn, instr);
    ir_remove(instr);
    return value;
}

static ir_instr *evaluate(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y)
{
    return try_to_fold(b, op, x, y) ?: ir_alu(b, op, x, y, NULL);
}

static bool is_associative(ir_op op)
{
    return op == IR_OP_IADD || op == IR_OP_IMUL || op == IR_OP_AND || op == IR_OP_OR || op == IR_OP_XOR ||
           op == IR_OP_IMIN || op == IR_OP_IMAX || op == IR_OP_UMIN || op == IR_OP_UMAX;
}

/* The reciprocal of a power of two, where that is a number of the same type. */
static ir_instr *exact_reciprocal(ir_builder *b, const ir_instr *constant)
{
    int exponent;
    double value = pass_float(constant);
    if (fabs(frexp(value, &exponent)) != 0.5)
        return NULL;
    ir_instr *reciprocal = ir_const_float(b, constant->type, 1 / value);
    return pass_float(reciprocal) * value == 1 ? reciprocal : NULL;
}

static ir_instr *with_constant(ir_builder *b, const ir_instr *instr, ir_instr *x, ir_instr *constant)
{
    ir_op op = instr->op;
    if (is_associative(op) && x->op == op && ir_is_const(ir_source(x, 1)))
        return ir_alu(b, op, ir_source(x, 0), evaluate(b, op, ir_source(x, 1), constant), NULL);
    if (ir_type_is_bool(instr->type) && x->op == IR_OP_SELECT && ir_is_const(ir_source(x, 1)) &&
        ir_is_const(ir_source(x, 2)))
        return ir_select(b, ir_source(x, 0), evaluate(b, op, ir_source(x, 1), constant),
                         evaluate(b, op, ir_source(x, 2), constant));

    uint64_t bits = pass_bits(constant);
    bool is_power = __builtin_popcountll(bits) == 1;
    switch (op) {
    case IR_OP_ISUB:
        return ir_iadd(b, x, ir_const_bits(b, x->type, -bits));
    case IR_OP_IMUL:
        return is_power ? ir_shl(b, x, ir_const_bits(b, x->type, __builtin_ctzll(bits))) : NULL;
    case IR_OP_UDIV:
        return is_power ? ir_ushr(b, x, ir_const_bits(b, x->type, __builtin_ctzll(bits))) : NULL;
    case IR_OP_UREM:
        return is_power ? ir_and(b, x, ir_const_bits(b, x->type, bits - 1)) : NULL;
    case IR_OP_FDIV:
        constant = exact_reciprocal(b, constant);
        return constant ? ir_fmul(b, x, constant) : NULL;
    default:
        return NULL;
    }
}

/* Removes the negations from the factors of an fmul or ffma, where two cancel or a constant can absorb
 * one. */
static bool cancel_signs(ir_builder *b, ir_instr *product)
{
    const ir_instr *x = ir_source(product, 0);
    ir_instr *y = ir_source(product, 1);
    if (x->op != IR_OP_FNEG || (y->op != IR_OP_FNEG && !ir_is_const(y)))
        return false;
    ir_set_source(product, 0, ir_source(x, 0));
    ir_set_source(product, 1, ir_is_const(y) ? evaluate(b, IR_OP_FNEG, y, NULL) : ir_source(y, 0));
    return true;
}

static ir_instr *simplify_binary(ir_builder *b, ir_instr *instr)
{
    ir_instr *x = ir_source(instr, 0), *y = ir_source(instr, 1);
    ir_instr *value = apply_identity(b, instr, x, y);
    if (!value && ir_is_const(y))
        value = with_constant(b, instr, x, y);
    if (value)
        return value;
    switch (instr->op) {
    case IR_OP_FADD:
        return y->op == IR_OP_FNEG   ? ir_fsub(b, x, ir_source(y, 0))
               : x->op == IR_OP_FNEG ? ir_fsub(b, y, ir_source(x, 0))
                                     : NULL;
    case IR_OP_FSUB:
        return y->op == IR_OP_FNEG ? ir_fadd(b, x, ir_source(y, 0)) : NULL;
    case IR_OP_FMUL:
        return cancel_signs(b, instr) ? instr : NULL;
    case IR_OP_IADD:
        return y->op == IR_OP_INEG ? ir_isub(b, x, ir_source(y, 0)) : NULL;
    case IR_OP_ISUB:
        return classify(x) == ZERO ? ir_ineg(b, y) : NULL;
    default:
        return NULL;
    }
}

static ir_instr *simplify_ffma(ir_builder *b, ir_instr *instr)
{
    ir_instr *x = ir_source(instr, 0), *y = ir_source(instr, 1), *z = ir_source(instr, 2);
    if (classify(y) == ONE)
        return ir_fadd(b, x, z);
    if (classify(y) == MINUS_ONE)
        return ir_fsub(b, z, x);
    if (classify(z) == MINUS_ZERO)
        return ir_fmul(b, x, y);
    if (instr->type == IR_F32 && ir_is_const(x) && ir_is_const(y)) {
        ir_instr *product = try_to_fold(b, IR_OP_FMUL, x, y);
        if (product && pass_float(product) == pass_float(x) * pass_float(y))
            return ir_fadd(b, z, product);
    }
    return cancel_signs(b, instr) ? instr : NULL;
}

static ir_instr *simplify_select(ir_builder *b, const ir_instr *instr)
{
    ir_instr *condition = ir_source(instr, 0), *x = ir_source(instr, 1), *y = ir_source(instr, 2);
    if (x == y)
        return x;
    if (condition->op == IR_OP_NOT)
        return ir_select(b, ir_source(condition, 0), y, x);
    if (x->op == IR_OP_SELECT && ir_source(x, 0) == condition)
        return ir_select(b, condition, ir_source(x, 1), y);
    if (y->op == IR_OP_SELECT && ir_source(y, 0) == condition)
        return ir_select(b, condition, x, ir_source(y, 2));
    if (instr->type != IR_BOOL)
        return NULL;
    if (y == condition || classify(y) == ZERO)
        return ir_and(b, condition, x);
    if (x == condition || classify(x) == MINUS_ONE)
        return ir_or(b, condition, y);
    if (ir_is_const(x))
        return ir_and(b, ir_not(b, condition), y);
    return ir_is_const(y) ? ir_or(b, ir_not(b, condition), x) : NULL;
}

static bool is_from_integer(const ir_instr *value)
{
    return value->op == IR_OP_I2F || value->op == IR_OP_U2F;
}

static bool is_rounding(const ir_instr *value)
{
    return value->op == IR_OP_FFLOOR || value->op == IR_OP_FCEIL || value->op == IR_OP_FTRUNC ||
           value->op == IR_OP_FROUND;
}

static ir_instr *simplify_integer_conversion(ir_builder *b, const ir_instr *instr, ir_instr *x)
{
    if (x->type == instr->type)
        return x;
    bool narrows = ir_type_bits(instr->type) < ir_type_bits(x->type);
    if (narrows && (x->op == IR_OP_ICONVERT || x->op == IR_OP_UCONVERT))
        return ir_emit(b, x->op, instr->type, ir_source(x, 0));
    return NULL;
}

static ir_instr *simplify_unary(ir_builder *b, const ir_instr *instr)
{
    ir_instr *x = ir_source(instr, 0);
    if (is_rounding(instr))
        return is_rounding(x) || is_from_integer(x) ? x : NULL;
    switch (instr->op) {
    case IR_OP_NOT:
        if (opposites[x->op] && ir_has_one_use(x))
            return ir_alu(b, opposites[x->op], ir_source(x, 1), ir_source(x, 0), NULL);
        /* fall through */
    case IR_OP_INEG:
    case IR_OP_FNEG:
        return x->op == instr->op ? ir_source(x, 0) : NULL;
    case IR_OP_FABS:
        return x->op == IR_OP_FABS || x->op == IR_OP_FNEG ? ir_fabs(b, ir_source(x, 0)) : NULL;
    case IR_OP_FCANON:
        return x->op == IR_OP_FCANON || is_from_integer(x) ? x : NULL;
    case IR_OP_BITCAST:
        if (x->op == IR_OP_BITCAST)
            return ir_bitcast(b, instr->type, ir_source(x, 0));
        /* fall through */
    case IR_OP_FCONVERT:
        return x->type == instr->type ? x : NULL;
    case IR_OP_ICONVERT:
    case IR_OP_UCONVERT:
        return simplify_integer_conversion(b, instr, x);
    default:
        return NULL;
    }
}

/* If a `vec` only reassembles the components of one vector in order, returns that vector. Otherwise NULL. */
static ir_instr *simplify_vec(const ir_instr *vec)
{
    ir_instr *whole = NULL;
    for (unsigned i = 0; i < vec->source_count; i++) {
        const ir_instr *part = ir_source(vec, i);
        if (part->op != IR_OP_EXTRACT || part->imm[0] != i || (whole && ir_source(part, 0) != whole))
            return NULL;
        whole = ir_source(part, 0);
    }
    return whole && whole->type == vec->type ? whole : NULL;
}

static ir_instr *simplify_once(ir_builder *b, ir_instr *instr)
{
    ir_instr *folded = pass_fold_instr(b->fn, instr);
    if (folded)
        return folded;
    if (instr->op == IR_OP_VEC)
        return simplify_vec(instr);
    if (!ir_has_trait(instr, IR_COMPONENTWISE) || ir_type_count(instr->type) > 1)
        return NULL;

    ir_instr *x = ir_source(instr, 0);
    if (ir_has_trait(instr, IR_COMMUTES) && ir_is_const(x) && !ir_is_const(ir_source(instr, 1))) {
        ir_set_source(instr, 0, ir_source(instr, 1));
        ir_set_source(instr, 1, x);
        return instr;
    }
    if (instr->source_count == 3)
        return instr->op == IR_OP_SELECT ? simplify_select(b, instr) : simplify_ffma(b, instr);
    return instr->source_count == 2 ? simplify_binary(b, instr) : simplify_unary(b, instr);
}

/* Keeps simplifying what a rule has just produced, so that later instructions see the final form. */
static ir_instr *simplify(ir_builder *b, ir_instr *instr, const void *context)
{
    (void)context;
    ir_instr *result = NULL;
    uint32_t first_new = b->fn->id_count;
    for (ir_instr *value = instr; (value = simplify_once(b, value));) {
        result = value;
        if (value != instr && (value->id < first_new || ir_is_const(value)))
            break;
    }
    return result;
}

bool pass_algebra(ir_function *fn)
{
    return pass_rewrite(fn, simplify, NULL);
}
