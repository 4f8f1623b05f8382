/* The definition of each componentwise op, in portable C. Integers are computed in 64 bits and then
 * truncated. Floats are computed as doubles and then rounded. */
#include "ir/eval/eval.h"

#include <assert.h>
#include <math.h>

#include "ir/eval/math.h"
#include "ir/float.h"

static uint64_t reverse_bits(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static uint64_t saturate_to_signed(double value, unsigned bits)
{
    double limit = ldexp(1, (int)bits - 1);
    uint64_t highest = bit_mask(bits - 1);
    return isnan(value)      ? 0
           : value >= limit  ? highest
           : value <= -limit ? ~highest
                             : (uint64_t)(int64_t)value;
}

static uint64_t saturate_to_unsigned(double value, unsigned bits)
{
    return value >= ldexp(1, (int)bits) ? UINT64_MAX : value > 0 ? (uint64_t)value : 0;
}

/* An op on integers or bools. Bits beyond the result's size may be anything. */
static uint64_t eval_int(ir_op op, unsigned result_bits, unsigned bits, uint64_t a, uint64_t b)
{
    int64_t signed_a = sign_extend(a, bits), signed_b = sign_extend(b, bits);
    unsigned shift = b & (bits - 1);
    /* clang-format off */
    switch (op) {
    case IR_OP_IADD:        return a + b;
    case IR_OP_ISUB:        return a - b;
    case IR_OP_IMUL:        return a * b;
    case IR_OP_IMUL_HIGH:   return (uint64_t)((__int128)signed_a * signed_b >> bits);
    case IR_OP_UMUL_HIGH:   return (uint64_t)((unsigned __int128)a * b >> bits);
    case IR_OP_IDIV:        return !signed_b ? UINT64_MAX : signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
    case IR_OP_UDIV:        return b ? a / b : UINT64_MAX;
    case IR_OP_IREM:        return !signed_b ? a : signed_b == -1 ? 0 : (uint64_t)(signed_a % signed_b);
    case IR_OP_UREM:        return b ? a % b : a;
    case IR_OP_INEG:        return -a;
    case IR_OP_IABS:        return signed_a < 0 ? -a : a;
    case IR_OP_IMIN:        return MIN(signed_a, signed_b);
    case IR_OP_IMAX:        return MAX(signed_a, signed_b);
    case IR_OP_UMIN:        return MIN(a, b);
    case IR_OP_UMAX:        return MAX(a, b);
    case IR_OP_AND:         return a & b;
    case IR_OP_OR:          return a | b;
    case IR_OP_XOR:         return a ^ b;
    case IR_OP_NOT:         return ~a;
    case IR_OP_SHL:         return a << shift;
    case IR_OP_ISHR:        return signed_a >> shift;
    case IR_OP_USHR:        return a >> shift;
    case IR_OP_BIT_COUNT:   return __builtin_popcountll(a);
    case IR_OP_BIT_REVERSE: return reverse_bits(a, bits);
    case IR_OP_CLZ:         return a ? __builtin_clzll(a) - (64 - bits) : bits;
    case IR_OP_IEQ:         return a == b;
    case IR_OP_INE:         return a != b;
    case IR_OP_ILT:         return signed_a < signed_b;
    case IR_OP_ILE:         return signed_a <= signed_b;
    case IR_OP_ULT:         return a < b;
    case IR_OP_ULE:         return a <= b;
    case IR_OP_ICONVERT:    return signed_a;
    case IR_OP_UCONVERT:    return a;
    /* Going through a double would round a 64-bit integer twice. */
    case IR_OP_I2F: return ir_float_encode(result_bits == 64 ? (double)signed_a : (float)signed_a, result_bits);
    case IR_OP_U2F: return ir_float_encode(result_bits == 64 ? (double)a : (float)a, result_bits);
    default:        assert(!"not an integer op"); return 0;
    }
    /* clang-format on */
}

/* A double has more than twice the digits of a float, so rounding its sum, product, quotient or square root
 * again gives the correctly rounded float. */
static double eval_rounded(ir_op op, unsigned bits, double a, double b, double c)
{
    /* clang-format off */
    switch (op) {
    case IR_OP_FADD:     return a + b;
    case IR_OP_FSUB:     return a - b;
    case IR_OP_FMUL:     return a * b;
    case IR_OP_FDIV:     return a / b;
    case IR_OP_FFMA:     return bits == 64 ? a * b + c : fmaf((float)a, (float)b, (float)c);
    case IR_OP_FSQRT:    return sqrt(a);
    case IR_OP_FFLOOR:   return floor(a);
    case IR_OP_FCEIL:    return ceil(a);
    case IR_OP_FTRUNC:   return trunc(a);
    case IR_OP_FROUND:   return rint(a);
    case IR_OP_FCONVERT: return a;
    default:             assert(!"not a float op"); return 0;
    }
    /* clang-format on */
}

static uint64_t eval_float(ir_op op, unsigned result_bits, unsigned bits, const uint64_t sources[3])
{
    double a = ir_float_decode(sources[0], bits), b = ir_float_decode(sources[1], bits);
    uint64_t magnitude = bit_mask(bits - 1);
    /* clang-format off */
    switch (op) {
    case IR_OP_FNEG:   return sources[0] ^ ~magnitude;
    case IR_OP_FABS:   return sources[0] & magnitude;
    case IR_OP_FMIN:   return sources[a < b || isnan(b) ? 0 : 1];
    case IR_OP_FMAX:   return sources[a > b || isnan(b) ? 0 : 1];
    case IR_OP_FCANON: return isnan(a) ? ir_float_canonical_nan(bits) : sources[0];
    case IR_OP_FEQ:    return a == b;
    case IR_OP_FNE:    return a != b;
    case IR_OP_FLT:    return a < b;
    case IR_OP_FLE:    return a <= b;
    case IR_OP_F2I:    return saturate_to_signed(a, result_bits);
    case IR_OP_F2U:    return saturate_to_unsigned(a, result_bits);
    default:           break;
    }
    /* clang-format on */
    return ir_float_encode(eval_rounded(op, bits, a, b, ir_float_decode(sources[2], bits)), result_bits);
}

uint64_t ir_eval_scalar(ir_op op, ir_type type, ir_type source_type, const uint64_t sources[3])
{
    if (op == IR_OP_SELECT)
        return sources[0] ? sources[1] : sources[2];
    if (op == IR_OP_BITCAST)
        return sources[0];
    if (ir_ops[op].traits & IR_MATH)
        return ir_eval_math(op, (uint32_t)sources[0], (uint32_t)sources[1]);
    unsigned result_bits = ir_type_bits(type), bits = ir_type_bits(source_type);
    uint64_t result = ir_type_is_float(source_type) ? eval_float(op, result_bits, bits, sources)
                                                    : eval_int(op, result_bits, bits, sources[0], sources[1]);
    return result & bit_mask(result_bits);
}

ir_value ir_eval(const ir_instr *instr, const ir_value *sources)
{
    if (instr->op == IR_OP_EXTRACT)
        return (ir_value){{sources[0].bits[instr->imm[0]]}};
    ir_value result = {0};
    ir_type source_type = ir_type_scalar(ir_source(instr, instr->source_count - 1)->type);
    for (unsigned component = 0; component < ir_type_count(instr->type); component++) {
        if (instr->op == IR_OP_VEC) {
            result.bits[component] = sources[component].bits[0];
            continue;
        }
        uint64_t scalars[3] = {0};
        for (unsigned i = 0; i < instr->source_count; i++)
            scalars[i] = sources[i].bits[component];
        result.bits[component] = ir_eval_scalar(instr->op, ir_type_scalar(instr->type), source_type, scalars);
    }
    return result;
}
