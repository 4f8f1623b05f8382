/* Describes a loop's induction variables as text, for the loop report. */
#include "ir/text/words.h"
#include "passes/loops/report.h"

static const char *const update_signs[IR_OP_COUNT] = {
    [IR_OP_IADD] = "+", [IR_OP_ISUB] = "-",  [IR_OP_IMUL] = "*",  [IR_OP_IDIV] = "/", [IR_OP_UDIV] = "/",
    [IR_OP_SHL] = "<<", [IR_OP_ISHR] = ">>", [IR_OP_USHR] = ">>", [IR_OP_FADD] = "+", [IR_OP_FSUB] = "-",
    [IR_OP_FMUL] = "*", [IR_OP_FDIV] = "/",  [IR_OP_FFMA] = "+",
};

static const char INVARIANT[] = "(invariant)";

static const char *number_text(arena *a, bool is_known, ir_type type, uint64_t bits)
{
    return is_known ? arena_strdup(a, ir_number_word(type, bits & bit_mask(ir_type_bits(type))).text)
                    : INVARIANT;
}

static const char *value_text(arena *a, const ir_instr *value)
{
    return value && ir_is_const(value) ? number_text(a, /*is_known=*/true, value->type, pass_bits(value))
                                       : INVARIANT;
}

static const char *basic_formula(arena *a, const loop_induction *var, const char *name)
{
    return arena_printf(a, "%s, then %s %s %s", value_text(a, var->start), name,
                        update_signs[var->update->op], value_text(a, var->step));
}

static const char *derived_formula(arena *a, const loop_induction *var, const char *basis)
{
    ir_type type = var->value->type;
    if (ir_type_is_float(type))
        return arena_printf(a, "a linear function of %s", basis);
    return arena_printf(a, "%s * %s + %s", number_text(a, var->has_scale, type, var->scale), basis,
                        number_text(a, var->has_offset, type, var->offset));
}

void loop_report_describe(const ir_module *source, const loop_info *info, loop_entry *entry)
{
    arena *a = source->arena;
    hash_map names = {0}; /* of the induction variables, with "" for those that are not listed */
    array_foreach (var, &info->inductions)
        *hash_map_slot(a, &names, &(*var)->value, sizeof(ir_instr *)) = arena_strdup(a, "");
    array_foreach (each, &info->inductions) {
        const loop_induction *var = *each;
        bool is_basic = var->basis == var, is_listed = is_basic;
        /* The steps on the way to a derived variable, and a counter's own update, would only be noise. */
        ir_foreach_use (use, var->value)
            is_listed |=
                var->value != var->basis->update && !hash_map_get(&names, &use->user, sizeof(ir_instr *));
        if (!is_listed)
            continue;
        char *name = var->value->name ? arena_strdup(a, source->names.data[var->value->name - 1])
                                      : arena_printf(a, "v%zu", entry->inductions.count);
        *hash_map_slot(a, &names, &var->value, sizeof(ir_instr *)) = name;
        const char *basis = hash_map_get(&names, &var->basis->value, sizeof(ir_instr *));
        array_push(a, &entry->inductions,
                   (loop_variable){
                       .name = name,
                       .type = arena_strdup(a, ir_type_word(var->value->type).text),
                       .formula = is_basic ? basic_formula(a, var, name) : derived_formula(a, var, basis),
                       .is_basic = is_basic,
                       .line = (is_basic ? var->update : var->value)->source_location.line,
                   });
    }
}
