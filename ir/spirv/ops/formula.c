/* Runs a formula, which is a handler that maps numbers to a number (see spirv_op), after checking its
 * operands against its signature. The helpers that formulas share are here too. */
#include "ir/spirv/reader.h"

enum {
    MAX_OPERANDS = 4
};

static unsigned kinds_of(char letter)
{
    if (strchr("fFSVw", letter))
        return IR_KIND_FLOAT;
    if (strchr("iIk", letter))
        return IR_KIND_INT;
    if (letter == 's')
        return IR_KIND_FLOAT | IR_KIND_BOOL;
    return strchr("bB", letter) ? IR_KIND_BOOL : IR_KIND_FLOAT | IR_KIND_INT;
}

/* `common` is the signature's T. */
static bool fits(char letter, ir_type type, ir_type common)
{
    if (!(type & kinds_of(letter)))
        return false;
    if (strchr("FIB", letter))
        return ir_type_count(type) == ir_type_count(common);
    if (strchr("Sk", letter))
        return ir_type_count(type) == 1;
    if (letter == 's')
        return type == ir_type_scalar(common);
    return strchr("NV", letter) || (type == common && (letter != 'w' || ir_type_bits(type) <= 32));
}

const spirv_value *spirv_apply_formula(spirv_reader *r)
{
    const spirv_op *op = r->in.op;
    const char result = op->text[0], *letters = spirv_operand_letters(op);
    ir_type type = spirv_is_numeric(r->in.type) ? r->in.type->ir : IR_VOID;
    ir_type common =
        spirv_operand(r, 0)->type->ir; /* the first operand is always a T, or else there is none */
    ir_type wide = ir_type_vector(IR_F32, ir_type_count(common));
    spirv_require(r, fits(result, type, common), "its result has the wrong type");
    const uint32_t *rounding = spirv_decoration(r, r->in.result, SPIRV_WHOLE, SpvDecorationFPRoundingMode);
    spirv_require(r, !rounding || *rounding == SpvFPRoundingModeRTE || op->code == SpvOpFConvert,
                  "only a conversion between floats can round other than to nearest");

    ir_instr *x[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; letters[i]; i++) {
        x[i] = spirv_number(r, i, kinds_of(letters[i]));
        spirv_require(r, fits(letters[i], x[i]->type, common), "%%%u has the wrong type", spirv_word(r, i));
        if (letters[i] == 'w')
            x[i] = spirv_convert(&r->b, IR_OP_FCONVERT, wide, x[i]);
    }
    spirv_args args = {
        x[0], x[1], x[2], x[3], result == 'w' ? wide : type, op->variant, rounding ? rounding : r->rounding};
    ir_instr *value = op->formula(&r->b, &args);
    if (r->has_float_controls && r->in.code == SpvOpExtInst)
        value = spirv_keep_special_values(&r->b, op->code, &args, value);
    return spirv_leaf(r, r->in.type,
                      result == 'w' ? spirv_convert(&r->b, IR_OP_FCONVERT, type, value) : value);
}

ir_instr *spirv_plain(ir_builder *b, const spirv_args *a)
{
    return ir_alu(b, a->variant, a->x, a->y, a->z);
}

ir_instr *spirv_splat(ir_builder *b, ir_instr *scalar, ir_type like)
{
    return ir_vec(b, ir_type_count(like), (ir_instr *[]){scalar, scalar, scalar, scalar});
}

ir_instr *spirv_convert(ir_builder *b, ir_op op, ir_type type, ir_instr *x)
{
    return x->type == type ? x : ir_emit(b, op, type, x);
}

ir_instr *spirv_slice(ir_builder *b, ir_instr *x, unsigned first, unsigned count)
{
    if (count == ir_type_count(x->type))
        return x;
    ir_instr *components[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        components[i] = ir_extract(b, x, first + i);
    return ir_vec(b, count, components);
}

ir_instr *spirv_reduce(ir_builder *b, ir_op op, ir_instr *x)
{
    ir_instr *result = ir_extract(b, x, 0);
    for (unsigned i = 1; i < ir_type_count(x->type); i++)
        result = ir_alu(b, op, result, ir_extract(b, x, i), NULL);
    return result;
}

ir_instr *spirv_clamp(ir_builder *b, ir_instr *x, double low, double high)
{
    return ir_fmin(b, ir_fmax(b, x, ir_const_float(b, x->type, low)), ir_const_float(b, x->type, high));
}

ir_instr *spirv_inverse_sqrt(ir_builder *b, ir_instr *x)
{
    if (ir_type_bits(x->type) == 64)
        return ir_fdiv(b, ir_const_float(b, x->type, 1), ir_fsqrt(b, x));
    ir_instr *wide = spirv_convert(b, IR_OP_FCONVERT, ir_type_vector(IR_F32, ir_type_count(x->type)), x);
    return spirv_convert(b, IR_OP_FCONVERT, x->type, ir_frsqrt(b, wide));
}
