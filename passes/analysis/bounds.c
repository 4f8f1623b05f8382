/* Range analysis by interval arithmetic. The bounds of an op's result are computed from the bounds of its
 * sources in 128 bits, where nothing overflows. If the result does not fit the op's type, the value may
 * have wrapped, and gets the full range of the type. For example, (x & 15) * 4 + 1 lies in [1, 61].
 *
 * A query recurses through at most MAX_DEPTH ops, or stops sooner at a value that is in the table.
 */
#include "passes/analysis/bounds.h"

#include "passes/analysis/walk.h"

enum {
    MAX_DEPTH = 6
};

static pass_bounds bounds_at(const pass_bounds_table *table, const ir_instr *value, bool is_signed,
                             unsigned depth);

pass_bounds pass_type_bounds(unsigned bits, bool is_signed)
{
    pass_integer high = bit_mask(bits - is_signed);
    return (pass_bounds){is_signed ? -high - 1 : 0, high};
}

pass_bounds pass_bits_bounds(uint64_t value, unsigned bits, bool is_signed)
{
    pass_integer number =
        is_signed ? (pass_integer)sign_extend(value, bits) : (pass_integer)(value & bit_mask(bits));
    return (pass_bounds){number, number};
}

pass_bounds pass_bounds_within(pass_bounds found, pass_bounds any)
{
    return found.low >= any.low && found.high <= any.high ? found : any;
}

static pass_bounds of_product(pass_bounds x, pass_bounds y)
{
    pass_integer a = x.low * y.low, b = x.low * y.high, c = x.high * y.low, d = x.high * y.high;
    return (pass_bounds){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

/* The bounds of a binary op's mathematical result, before it wraps to its type. False if the op has no
 * rule here. */
static bool of_binary(const pass_bounds_table *table, const ir_instr *value, bool is_signed, unsigned depth,
                      pass_bounds *result)
{
    ir_op op = value->op;
    if (op == IR_OP_IMIN || op == IR_OP_IMAX || op == IR_OP_ISHR || op == IR_OP_IREM)
        is_signed = true;
    else if (op != IR_OP_IADD && op != IR_OP_ISUB && op != IR_OP_IMUL && op != IR_OP_SHL)
        is_signed = false;
    pass_bounds x = bounds_at(table, ir_source(value, 0), is_signed, depth + 1);
    pass_bounds y = bounds_at(table, ir_source(value, 1), is_signed, depth + 1);
    unsigned bits = ir_type_bits(value->type), shift = (unsigned)y.low & (bits - 1);

    if (op == IR_OP_IADD)
        *result = (pass_bounds){x.low + y.low, x.high + y.high};
    else if (op == IR_OP_ISUB)
        *result = (pass_bounds){x.low - y.high, x.high - y.low};
    else if (op == IR_OP_IMUL && bits < 64)
        *result = of_product(x, y);
    else if (op == IR_OP_SHL && bits < 64 && y.low == y.high)
        *result = of_product(x, (pass_bounds){1ll << shift, 1ll << shift});
    else if ((op == IR_OP_USHR || op == IR_OP_ISHR) && y.low == y.high)
        *result = (pass_bounds){x.low >> shift, x.high >> shift};
    else if (op == IR_OP_IMIN || op == IR_OP_UMIN)
        *result = (pass_bounds){MIN(x.low, y.low), MIN(x.high, y.high)};
    else if (op == IR_OP_IMAX || op == IR_OP_UMAX)
        *result = (pass_bounds){MAX(x.low, y.low), MAX(x.high, y.high)};
    else if (op == IR_OP_AND)
        *result = (pass_bounds){0, MIN(x.high, y.high)};
    else if (op == IR_OP_OR || op == IR_OP_XOR)
        *result = (pass_bounds){0, x.high + y.high};
    else if (op == IR_OP_UDIV && y.low > 0)
        *result = (pass_bounds){x.low / y.high, x.high / y.low};
    else if ((op == IR_OP_UREM || op == IR_OP_IREM) && y.low > 0)
        *result = (pass_bounds){x.low < 0 ? 1 - y.high : 0, y.high - 1};
    else
        return false;
    return true;
}

static pass_bounds of_op(const pass_bounds_table *table, const ir_instr *value, bool is_signed,
                         unsigned depth, pass_bounds any)
{
    pass_bounds x, y;
    switch (value->op) {
    case IR_OP_LANE_ID:
        return (pass_bounds){0, IR_MAX_WIDTH - 1};
    case IR_OP_QUAD_ID:
        return (pass_bounds){0, IR_MAX_WIDTH / 4 - 1};
    case IR_OP_WAVE_WIDTH:
        return (pass_bounds){1, IR_MAX_WIDTH};
    case IR_OP_ICONVERT:
    case IR_OP_UCONVERT:
        return bounds_at(table, ir_source(value, 0), value->op == IR_OP_ICONVERT, depth + 1);
    case IR_OP_SELECT:
        x = bounds_at(table, ir_source(value, 1), is_signed, depth + 1);
        y = bounds_at(table, ir_source(value, 2), is_signed, depth + 1);
        return (pass_bounds){MIN(x.low, y.low), MAX(x.high, y.high)};
    default:
        if (ir_has_trait(value, IR_COMPONENTWISE) && value->source_count == 2 &&
            of_binary(table, value, is_signed, depth, &x))
            return x;
        return any;
    }
}

static pass_bounds bounds_at(const pass_bounds_table *table, const ir_instr *value, bool is_signed,
                             unsigned depth)
{
    unsigned bits = ir_type_bits(value->type);
    if (ir_is_const(value))
        return pass_bits_bounds(pass_bits(value), bits, is_signed);
    if (table && value->id < table->count && table->values[value->id].is_known)
        return table->values[value->id].by_sign[is_signed];
    pass_bounds any = pass_type_bounds(bits, is_signed);
    return depth < MAX_DEPTH ? pass_bounds_within(of_op(table, value, is_signed, depth, any), any) : any;
}

pass_bounds pass_value_bounds(const ir_instr *value, bool is_signed)
{
    return bounds_at(NULL, value, is_signed, 0);
}

pass_bounds pass_known_bounds(const pass_bounds_table *table, const ir_instr *value, bool is_signed)
{
    return bounds_at(table, value, is_signed, 0);
}
