/* The instructions by which a graphics shader meets the fixed function: exports, and loads of the parameters
 * that it interpolates. */
#include "jit/gpu/sim/instruction.h"

enum {
    EXPORT_TARGET_SHIFT = 4, /* in the encoding, above a bit for each channel */
    EXPORT_TARGET_BITS = 6,
    /* In the encoding of lds_param_load. */
    CHANNEL_SHIFT = 8,
    ATTRIBUTE_SHIFT = 10,
    ATTRIBUTE_BITS = 6,
};

/* The variant is the target, and the modifier says whether the export is the last of its kind. */
static bool export(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_plain *p = &instruction->plain;
    rdna_exports *exports = w->group->exports;
    bool is_of_pixels = p->variant < RDNA_EXPORT_POSITION;
    if (!exports || p->variant >= RDNA_EXPORT_COUNT || is_of_pixels != (w->group->pixels != NULL))
        return error_set(w->group->error, "this stage has no such export");
    if (exports->is_done && p->variant != RDNA_EXPORT_PRIMITIVE)
        return error_set(w->group->error, "an earlier export was marked as the last");
    uint64_t active = rdna_mask(w, RDNA_EXEC);
    for (unsigned c = 0; c < 4; c++) {
        if (!rdna_is_register(&p->operands[c]))
            continue;
        exports->channels[p->variant] |= 1u << c;
        foreach_lane (lane, active)
            exports->values[p->variant][c][lane] = (uint32_t)rdna_read(w, &p->operands[c], lane);
    }
    if (p->modifier && p->variant != RDNA_EXPORT_PRIMITIVE) {
        exports->is_done = true;
        exports->live = active;
    }
    return true;
}

/* Each quad with an active lane gets the parameter's three values in its first three lanes. */
static bool load_parameter(rdna_wave *w, const rdna_instruction *instruction)
{
    const rdna_pixel_wave *wave = w->group->pixels;
    unsigned attribute = instruction->encoding >> ATTRIBUTE_SHIFT & bit_mask(ATTRIBUTE_BITS);
    unsigned channel = instruction->encoding >> CHANNEL_SHIFT & 3;
    if (!wave || attribute >= RDNA_MAX_ATTRIBUTES)
        return error_set(w->group->error, "this stage has no such parameter");
    if (w->scalars[RDNA_M0] != rdna_primitive_mask(wave))
        return error_set(w->group->error, "M0 does not hold the primitive mask");
    uint64_t active = rdna_mask(w, RDNA_EXEC);
    for (unsigned quad = 0, primitive = 0; quad < w->lanes / 4; quad++) {
        primitive += quad && (wave->new_primitives >> quad & 1);
        for (unsigned i = 0; (active >> 4 * quad & 0xf) && i < 4; i++)
            rdna_write(w, &instruction->plain.operands[0], 4 * quad + i,
                       i < 3 ? wave->parameters[primitive][attribute][channel][i] : 0);
    }
    return true;
}

static void decode_export(rdna_syntax *s, rdna_instruction *instruction)
{
    rdna_plain *p = &instruction->plain;
    rdna_take_word(s);
    for (unsigned c = 0; c < 4; c++)
        p->operands[c] = rdna_take_operand(s);
    p->variant = instruction->encoding >> EXPORT_TARGET_SHIFT & bit_mask(EXPORT_TARGET_BITS);
    p->modifier = rdna_take_flag(s, "done");
    instruction->timing.event = RDNA_EXPORT;
    /* The last position lets pixel shaders start, and read the attribute ring. */
    instruction->timing.needs_stores =
        p->modifier && p->variant >= RDNA_EXPORT_POSITION && p->variant < RDNA_EXPORT_PRIMITIVE;
    instruction->execute = export;
}

static void decode_parameter_load(rdna_syntax *s, rdna_instruction *instruction)
{
    instruction->plain.operands[0] = rdna_take_destination(s);
    rdna_take_word(s);
    rdna_take_flag(s, "wait_vdst");
    instruction->timing.event = RDNA_PARAMETER_LOAD;
    instruction->execute = load_parameter;
}

bool rdna_decode_graphics(rdna_syntax *s, rdna_instruction *instruction)
{
    if (strcmp(s->mnemonic, "exp") == 0)
        decode_export(s, instruction);
    else if (strcmp(s->mnemonic, "lds_param_load") == 0)
        decode_parameter_load(s, instruction);
    else
        return false;
    return true;
}
