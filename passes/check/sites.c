/* Emits checks, and lowers them to bits. Each distinct cause and source line gets one bit in a row of
 * variables, which the invocation reports at each of its ends:
 *
 *   check[cause] c; ...; return   ->   word |= c ? bit : 0; ...; if (!is_helper) report word; return
 */
#include "passes/check/steps.h"

static const check_site causes[] = {
#define CAUSE(id, kind, message) {kind, message, {0}},
#include "passes/check/causes.def"
};

typedef struct numbering {
    ir_function *fn;
    check_context *context;
    hash_map numbers;
    pass_instrs words; /* variables */
} numbering;

ir_instr *check_any(ir_builder *b, ir_instr *bools)
{
    ir_instr *any = ir_extract(b, bools, 0);
    for (unsigned i = 1; i < ir_type_count(bools->type); i++)
        any = ir_or(b, any, ir_extract(b, bools, i));
    return any;
}

ir_instr *check_emit(ir_builder *b, check_cause cause, ir_instr *condition)
{
    ir_instr *holds = check_any(b, condition);
    ir_emit(b, IR_OP_CHECK, IR_VOID, holds)->imm[0] = cause;
    return holds;
}

pass_instrs check_list_ends(ir_function *fn)
{
    pass_instrs ends = {0};
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_DISCARD || instr->join == &fn->root->control->exit)
            pass_push(fn, &ends, instr);
    }
    return ends;
}

static uint32_t site_of(numbering *n, const ir_instr *check)
{
    ir_module *module = n->fn->module;
    uint32_t key[] = {check->imm[0], check->source_location.file, check->source_location.line};
    void **slot = hash_map_slot(module->scratch, &n->numbers, key, sizeof key);
    if (!*slot) {
        check_site site = causes[check->imm[0]];
        site.source_location = check->source_location;
        *slot = arena_copy(module->scratch, &(uint32_t){(uint32_t)n->context->sites.count}, sizeof(uint32_t));
        array_push(module->arena, &n->context->sites, site);
    }
    return *(const uint32_t *)*slot;
}

static void set_bit(numbering *n, ir_instr *check)
{
    uint32_t site = site_of(n, check);
    ir_builder b = instrument_builder_at_start(n->fn);
    if (site / CHECK_SITES_PER_WORD == n->words.count)
        pass_push(n->fn, &n->words, ir_local(&b, 1, 32));
    ir_instr *word = n->words.data[site / CHECK_SITES_PER_WORD];
    b = ir_builder_before(n->fn, check);
    ir_instr *bit =
        ir_select(&b, ir_source(check, 0), ir_i32(&b, 1u << site % CHECK_SITES_PER_WORD), ir_i32(&b, 0));
    ir_set(&b, word, ir_or(&b, ir_get(&b, IR_I32, word), bit));
}

static void report_before(const numbering *n, ir_instr *end)
{
    ir_builder b = ir_builder_before(n->fn, end);
    bool has_helpers = n->fn->module->info.stage == IR_STAGE_FRAGMENT;
    ir_instr *counts =
        has_helpers ? ir_not(&b, ir_emit_array(&b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL)) : ir_bool(&b, true);
    ir_instr *branch = ir_begin_if(&b, counts);
    for (uint32_t i = 0; i < n->words.count; i++)
        ir_emit(&b, IR_OP_REPORT, IR_VOID, ir_get(&b, IR_I32, n->words.data[i]))->imm[0] = i;
    ir_end(&b, branch);
}

void check_number_sites(ir_function *fn, check_context *context)
{
    numbering n = {.fn = fn, .context = context};
    ir_foreach_nested (instr, fn->root) {
        if (instr->op != IR_OP_CHECK)
            continue;
        if (!ir_is_const(ir_source(instr, 0)) || pass_bits(ir_source(instr, 0)))
            set_bit(&n, instr);
        ir_remove(instr);
    }
    pass_instrs ends = check_list_ends(fn);
    array_foreach (end, &ends)
        report_before(&n, *end);
}
