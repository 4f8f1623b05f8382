/* Splits values into the scalars that `observe` takes, and keeps the table of sites. */
#include "ir/observation.h"

static void add_letter(ir_observed *list, char letter)
{
    size_t length = strlen(list->types);
    if (length + 1 < sizeof list->types)
        list->types[length] = letter;
}

void ir_observed_add(ir_builder *b, ir_observed *list, ir_instr *value, bool is_signed)
{
    ir_type type = ir_type_scalar(value->type);
    bool is_wide = ir_type_bits(type) == 64, is_float = ir_type_is_float(type);
    const char *letters = type == IR_BOOL ? "b" : is_float ? "fd" : is_signed ? "il" : "uL";
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        if (observe_word_count(list->types) + 1 + is_wide > OBSERVE_MAX_WORDS ||
            strlen(list->types) + 2 >= sizeof list->types)
            return;
        ir_instr *scalar = ir_extract(b, value, c);
        if (type != IR_BOOL && ir_type_bits(type) < 32)
            scalar = ir_emit(b,
                             is_float    ? IR_OP_FCONVERT
                             : is_signed ? IR_OP_ICONVERT
                                         : IR_OP_UCONVERT,
                             is_float ? IR_F32 : IR_I32, scalar);
        list->values[list->count++] = scalar;
        add_letter(list, letters[is_wide]);
    }
}

void ir_observed_end_group(ir_observed *list)
{
    add_letter(list, ' ');
}

uint32_t ir_add_site(const ir_builder *b, ir_observations *o, observe_site site)
{
    const ir_module *module = b->fn->module;
    site.line = b->source_location.line;
    site.file = site.line ? module->files.data[b->source_location.file] : "";
    site.name = arena_strdup(module->arena, site.name ?: "");
    site.types = arena_strdup(module->arena, site.types ?: "");
    array_push(module->arena, &o->sites, site);
    return (uint32_t)o->sites.count - 1;
}

ir_instr *ir_observe(ir_builder *b, ir_observations *o, observe_kind kind, const char *name,
                     const ir_observed *list)
{
    ir_instr *observe = ir_emit(b, IR_OP_OBSERVE, IR_VOID, ir_bool(b, true));
    observe->imm[0] =
        ir_add_site(b, o, (observe_site){kind, .name = name, .types = list ? list->types : NULL});
    for (unsigned i = 0; list && i < list->count; i++)
        ir_add_source(b->fn, observe, list->values[i]);
    return observe;
}
