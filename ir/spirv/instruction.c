/* Decoding one instruction and running its handler, with every word and id checked on the way. */
#include <stdarg.h>
#include <stdio.h>

#include "ir/spirv/reader.h"

enum {
    OPCODE_LIMIT = 8192,
    MAX_STEPS = 1 << 27,
};

void spirv_fail(spirv_reader *r, const char *format, ...)
{
    char cause[sizeof r->error->text];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);

    const char *location = ir_source_location_prefix(r->module, r->b.source_location);
    const char *name = r->in.op ? r->in.op->name : arena_printf(r->scratch, "opcode %u", r->in.code);
    if (!r->in.offset)
        error_format(r->error, "%s", cause);
    else if (*location)
        error_format(r->error, "%s%s: %s", location, name, cause);
    else
        error_format(r->error, "%s at word %zu: %s", name, r->in.offset, cause);
    longjmp(r->on_error, 1);
}

void spirv_spend(spirv_reader *r, size_t steps)
{
    r->steps += steps;
    spirv_require(r, r->steps <= MAX_STEPS, "the shader is too complex");
}

static const spirv_op **index_tables(spirv_reader *r, const spirv_op *const *tables, size_t limit)
{
    const spirv_op **index = arena_array(r->scratch, const spirv_op *, limit);
    for (; *tables; tables++) {
        for (const spirv_op *op = *tables; op->name; op++)
            index[op->code] = op;
    }
    return index;
}

static const spirv_value *read_extended(spirv_reader *r)
{
    static const char non_semantic[] = "NonSemantic.";
    const char *set = spirv_find(r, spirv_word(r, 0), SPIRV_ID_IMPORT)->text;
    uint32_t code = spirv_word(r, 1);
    if (strncmp(set, non_semantic, strlen(non_semantic)) == 0 || strcmp(set, "OpenCL.DebugInfo.100") == 0) {
        spirv_observe_print(r, set);
        return NULL;
    }
    spirv_require(r, strcmp(set, "GLSL.std.450") == 0, "the instruction set %s is not supported", set);
    spirv_require(r, r->body.fn, "it is outside any function");
    spirv_require(r, code < GLSLstd450Count && r->glsl_ops[code], "GLSL.std.450 has no instruction %u", code);
    return spirv_delegate(r, r->glsl_ops[code], 2);
}

void spirv_index_ops(spirv_reader *r)
{
    static const spirv_op extended[] = {
        SPIRV_OP(ExtInst, SPIRV_ANYWHERE, .value = read_extended),
        SPIRV_OP(ExtInstWithForwardRefsKHR, SPIRV_ANYWHERE, .value = read_extended),
        {0}};
    static const spirv_op *const core[] = {
        spirv_metadata_ops, spirv_type_ops,        spirv_constant_ops,
        spirv_variable_ops, spirv_geometry_ops,    spirv_memory_ops,
        spirv_pointer_ops,  spirv_conversion_ops,  spirv_function_ops,
        spirv_control_ops,  spirv_composite_ops,   spirv_arithmetic_ops,
        spirv_bit_ops,      spirv_matrix_ops,      spirv_image_ops,
        spirv_texel_ops,    spirv_subgroup_ops,    spirv_atomic_ops,
        extended,           spirv_unsupported_ops, NULL,
    };
    static const spirv_op *const glsl[] = {spirv_glsl_math_ops, spirv_glsl_bit_ops, spirv_glsl_matrix_ops,
                                           spirv_glsl_interpolation_ops, NULL};
    r->ops = index_tables(r, core, OPCODE_LIMIT);
    r->glsl_ops = index_tables(r, glsl, GLSLstd450Count);
}

const spirv_op *spirv_find_op(const spirv_reader *r, uint32_t code)
{
    return code < OPCODE_LIMIT ? r->ops[code] : NULL;
}

void spirv_decode(spirv_reader *r, size_t offset)
{
    spirv_spend(r, 1);
    spirv_require(r, offset < r->source->word_count, "the module is cut off");
    const uint32_t *words = r->source->words + offset;
    uint32_t code = words[0] & SpvOpCodeMask, length = words[0] >> SpvWordCountShift;
    r->in =
        (spirv_instr){code, spirv_find_op(r, code), words + 1, length - 1, offset, offset + length, 0, NULL};
    spirv_require(r, length, "its length is zero");
    spirv_require(r, r->in.end <= r->source->word_count, "the module is cut off");
    if (r->listing_lines)
        r->b.source_location = (ir_source_location){0, r->listing_lines[offset]};
}

static void require_support(spirv_reader *r)
{
    const spirv_op *op = r->in.op;
    spirv_require(r, op, "this instruction is not supported");
    spirv_require(r, op->formula || !op->text, "there is no support for %s", op->text);
}

const spirv_value *spirv_delegate(spirv_reader *r, const spirv_op *op, uint32_t skipped)
{
    r->in.op = op;
    r->in.operands += skipped;
    r->in.count -= skipped;
    require_support(r);
    if (op->code == SpvOpBitcast && r->in.type->kind == SPIRV_POINTER && !spirv_is_address(r->in.type))
        return spirv_cast_pointer(r);
    const spirv_value *value = op->formula ? spirv_apply_formula(r) : op->value(r);
    if (value)
        spirv_require_shape(r, value->type, r->in.type);
    return value;
}

/* A mediump variable may hold no more than an f16, even if nothing computes with it. A conversion to its own
 * type carries the flag that says so. */
static const spirv_value *flag_mediump(spirv_reader *r, const spirv_value *value)
{
    ir_type type = value->type->ir;
    if (ir_type_scalar(type) != IR_F32)
        return value;
    return spirv_leaf(r, value->type, ir_fconvert(&r->b, type, value->leaf));
}

void spirv_run(spirv_reader *r, spirv_level level)
{
    require_support(r);
    const spirv_op *op = r->in.op;
    spirv_require(r, op->level & level, "it is out of place");
    if (op->statement) {
        op->statement(r);
        spirv_annotate(r, NULL);
        if (r->source->observations)
            spirv_observe(r, NULL);
        return;
    }
    r->in.type = spirv_type_operand(r, 0);
    uint32_t id = r->in.result = spirv_word(r, 1);
    bool precise = r->is_precise || spirv_decoration(r, id, SPIRV_WHOLE, SpvDecorationNoContraction) ||
                   spirv_decoration(r, id, SPIRV_WHOLE, SpvDecorationFPFastMathMode);
    bool is_mediump = spirv_decoration(r, id, SPIRV_WHOLE, SpvDecorationRelaxedPrecision);
    r->b.flags = (precise ? IR_PRECISE : 0) | (is_mediump ? IR_MEDIUMP : 0);
    const spirv_value *value = ir_wants(r->source->observations, OBSERVE_NUDGE) && r->body.fn
                                   ? spirv_nudge(r, op)
                                   : spirv_delegate(r, op, 2);
    if (value && is_mediump && r->in.code == SpvOpLoad)
        value = flag_mediump(r, value);
    r->b.flags &= ~IR_MEDIUMP;
    spirv_annotate(r, value);
    if (is_mediump)
        value = spirv_narrow_result(r, value);
    if (r->source->observations && value)
        spirv_observe(r, value);
    if (value)
        spirv_define(r, id, SPIRV_ID_VALUE)->value = value;
}

uint32_t spirv_word(spirv_reader *r, uint32_t operand)
{
    spirv_require(r, operand < r->in.count, "it has too few operands");
    return r->in.operands[operand];
}

const char *spirv_string(spirv_reader *r, uint32_t operand)
{
    spirv_word(r, operand);
    const char *text = (const char *)&r->in.operands[operand];
    spirv_require(r, memchr(text, 0, (r->in.count - operand) * sizeof(uint32_t)), "its string has no end");
    return text;
}

spirv_id *spirv_slot(spirv_reader *r, uint32_t id)
{
    spirv_require(r, id && id < r->id_bound, "the id %u is out of range", id);
    if (!r->ids[id])
        r->ids[id] = arena_new(r->scratch, spirv_id);
    return r->ids[id];
}

/* A function may be translated more than once, so its values last only as long as one translation. */
static bool is_defined(const spirv_reader *r, const spirv_id *slot)
{
    return slot->kind != SPIRV_ID_UNDEFINED && (!slot->owner || slot->owner == r->body.fn);
}

spirv_id *spirv_find(spirv_reader *r, uint32_t id, spirv_id_kind kind)
{
    static const char *const names[] = {
        [SPIRV_ID_TYPE] = "a type",         [SPIRV_ID_VALUE] = "a value",   [SPIRV_ID_BLOCK] = "a block",
        [SPIRV_ID_FUNCTION] = "a function", [SPIRV_ID_STRING] = "a string", [SPIRV_ID_IMPORT] = "an import",
    };
    spirv_id *slot = spirv_slot(r, id);
    spirv_require(r, is_defined(r, slot), "%%%u is not defined", id);
    spirv_require(r, slot->kind == kind, "%%%u is not %s", id, names[kind]);
    return slot;
}

spirv_id *spirv_define(spirv_reader *r, uint32_t id, spirv_id_kind kind)
{
    spirv_id *slot = spirv_slot(r, id);
    spirv_require(r, !is_defined(r, slot), "%%%u is defined twice", id);
    slot->kind = kind;
    slot->owner = r->body.fn;
    return slot;
}
