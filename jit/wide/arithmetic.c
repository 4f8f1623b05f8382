/* Translates componentwise arithmetic. An op on 32 bits is usually one step. A few ops on other sizes are
 * common in addresses and texels, and become a few steps on words. Whatever is left calls wide_evaluate, so
 * every componentwise op of ir/ops.def runs, whether or not it is named here. */
#include "jit/wide/run/routines.h"
#include "jit/wide/steps.h"

enum {
    EVALUATE_WORK = 30 /* cycles a lane */
};

static const uint32_t SIGN_BIT = 0x80000000;

typedef struct operation {
    wide_builder *b;
    ir_op op;
    unsigned bits, source_bits; /* of the result, and of the last source */
    const wide_pair *x;         /* the sources */
} operation;

static wide_pair one_word(wide_word word)
{
    return (wide_pair){word, WIDE_ZERO};
}

/* Clears the bits above the result's size. A bool keeps all 32. */
static wide_word trim(const operation *o, wide_word word)
{
    bool is_narrow = o->bits > 1 && o->bits < 32;
    return is_narrow ? wide_with_constant(o->b, IR_OP_AND, word, (uint32_t)bit_mask(o->bits)) : word;
}

/* An op whose result's words each depend on the same words of its sources. */
static wide_pair word_by_word(const operation *o, unsigned opcode, wide_pair first, wide_pair second,
                              wide_pair third)
{
    wide_word low = wide_compute(o->b, opcode, first.low, second.low, third.low);
    return (wide_pair){low, o->bits == 64 ? wide_compute(o->b, opcode, first.high, second.high, third.high)
                                          : WIDE_ZERO};
}

static wide_pair with_bits(const operation *o, unsigned opcode, uint64_t bits)
{
    return word_by_word(o, opcode, o->x[0], wide_constant_pair(o->b, bits), one_word(WIDE_ZERO));
}

static wide_pair convert_integer(const operation *o)
{
    wide_word low = o->x[0].low;
    if (o->bits <= o->source_bits)
        return o->bits == o->source_bits ? o->x[0] : one_word(trim(o, low));
    if (o->op == IR_OP_UCONVERT)
        return o->x[0];
    if (o->source_bits < 32) {
        low = wide_with_constant(o->b, IR_OP_SHL, low, 32 - o->source_bits);
        low = trim(o, wide_with_constant(o->b, IR_OP_ISHR, low, 32 - o->source_bits));
    }
    return (wide_pair){low, o->bits == 64 ? wide_with_constant(o->b, IR_OP_ISHR, low, 31) : WIDE_ZERO};
}

/* A comparison gives -1 where it is true, so subtracting it adds the carry. */
static wide_pair add_pairs(wide_builder *b, wide_pair x, wide_pair y)
{
    wide_word high = y.high == WIDE_ZERO ? x.high : wide_binary(b, IR_OP_IADD, x.high, y.high);
    wide_word low = wide_binary(b, IR_OP_IADD, x.low, y.low);
    return (wide_pair){low, wide_binary(b, IR_OP_ISUB, high, wide_binary(b, IR_OP_ULT, low, x.low))};
}

static wide_word compare_pairs(const operation *o)
{
    wide_word low = wide_binary(o->b, o->op, o->x[0].low, o->x[1].low);
    wide_word high = wide_binary(o->b, o->op, o->x[0].high, o->x[1].high);
    return wide_binary(o->b, o->op == IR_OP_IEQ ? IR_OP_AND : IR_OP_OR, low, high);
}

/* These try to translate an op to arithmetic steps, and say whether they did. The first takes the ops that
 * work the same way at every size. */
static bool translate_any_size(const operation *o, wide_pair *result)
{
    const wide_pair *x = o->x;
    uint64_t all = o->bits == 1 ? UINT32_MAX : bit_mask(o->bits);
    switch (o->op) {
    case IR_OP_BITCAST:
        *result = x[0];
        return true;
    case IR_OP_ICONVERT:
    case IR_OP_UCONVERT:
        *result = convert_integer(o);
        return true;
    case IR_OP_SELECT:
        *result = word_by_word(o, o->op, (wide_pair){x[0].low, x[0].low}, x[1], x[2]);
        return true;
    case IR_OP_AND:
    case IR_OP_OR:
    case IR_OP_XOR:
        *result = word_by_word(o, o->op, x[0], x[1], x[2]);
        return true;
    case IR_OP_NOT:
        *result = with_bits(o, IR_OP_XOR, all);
        return true;
    case IR_OP_FNEG:
        *result = with_bits(o, IR_OP_XOR, all ^ all >> 1);
        return true;
    case IR_OP_FABS:
        *result = with_bits(o, IR_OP_AND, all >> 1);
        return true;
    default:
        return false;
    }
}

static bool translate_64_bits(const operation *o, wide_pair *result)
{
    if (o->op == IR_OP_IADD)
        *result = add_pairs(o->b, o->x[0], o->x[1]);
    else if (o->op == IR_OP_IEQ || o->op == IR_OP_INE)
        *result = one_word(compare_pairs(o));
    else
        return false;
    return true;
}

static bool is_constant_number(const wide_builder *b, wide_word word)
{
    const wide_word_info *info = &b->words.data[word];
    return info->is_constant && (info->value & ~SIGN_BIT) <= float_to_bits(__builtin_inff());
}

/* The opcode that does an op on words that are extended with zeros, or WIDE_OPCODE_COUNT. */
static unsigned opcode_for_words(const operation *o)
{
    bool is_whole_word = o->source_bits == 32 && (o->bits == 32 || o->bits == 1);
    switch (o->op) {
    case IR_OP_FMIN:
    case IR_OP_FMAX:
        if (is_whole_word && is_constant_number(o->b, o->x[1].low))
            return o->op == IR_OP_FMIN ? WIDE_LESSER : WIDE_GREATER;
        break;
    case IR_OP_FCONVERT:
        return o->bits == o->source_bits ? WIDE_OPCODE_COUNT : o->bits == 16 ? WIDE_TO_HALF : WIDE_FROM_HALF;
    case IR_OP_IADD:
    case IR_OP_ISUB:
    case IR_OP_IMUL:
    case IR_OP_UMIN:
    case IR_OP_UMAX:
    case IR_OP_IEQ:
    case IR_OP_INE:
    case IR_OP_ULT:
    case IR_OP_ULE:
        return o->op;
    default:
        break;
    }
    return is_whole_word ? o->op : WIDE_OPCODE_COUNT;
}

static bool translate_up_to_32_bits(const operation *o, wide_pair *result)
{
    const wide_pair *x = o->x;
    if (o->op == IR_OP_INEG) {
        *result = one_word(trim(o, wide_binary(o->b, IR_OP_ISUB, WIDE_ZERO, x[0].low)));
        return true;
    }
    unsigned opcode = opcode_for_words(o);
    if (opcode == WIDE_OPCODE_COUNT || !o->b->machine->arithmetic[opcode])
        return false;
    wide_word word = wide_compute(o->b, opcode, x[0].low, x[1].low, x[2].low);
    *result = one_word(opcode == WIDE_TO_HALF ? word : trim(o, word));
    return true;
}

wide_pair wide_translate_arithmetic(wide_builder *b, ir_op op, ir_type type, ir_type source_type,
                                    const wide_pair sources[WIDE_MAX_SOURCES])
{
    const operation o = {b, op, ir_type_bits(type), ir_type_bits(source_type), sources};
    wide_pair result;
    if (translate_any_size(&o, &result) ||
        (MAX(o.bits, o.source_bits) == 64 ? translate_64_bits : translate_up_to_32_bits)(&o, &result))
        return result;

    wide_call_words words = {.result_count = wide_word_count(type), .lane_work = EVALUATE_WORK};
    for (unsigned i = 0; i < WIDE_MAX_SOURCES; i++)
        wide_pass_pair(&words, sources[i]);
    words.is_uniform = !wide_any_varying(b, words.sources, words.source_count);
    wide_add_call(b, (wide_call){wide_evaluate, op, .type = type, .source_type = source_type}, &words);
    return (wide_pair){words.results[0], words.results[1]};
}
