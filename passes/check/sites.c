/* Emits checks, and lowers them to bits. Each distinct cause and source line gets one bit in a row of
 * variables, which the invocation reports at each of its ends:
 *
 *   check[cause] c; ...; return   ->   word |= c ? bit : 0; ...; if (!is_helper) report word; return
 */
#include "passes/check/steps.h"

const check_cause_text check_causes[CHECK_CAUSE_COUNT] = {
#define CAUSE(id, kind, message) {kind, message},
#include "passes/check/causes.def"
};

typedef struct numbering {
    ir_function *fn;
    check_context *context;
    hash_map numbers;
    pass_instrs words;   /* variables */
    finding_calls calls; /* that lead to the instruction at hand */
    uint32_t depth;      /* which may be more than their count */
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

ir_instr *check_emit_probe(ir_builder *b, check_context *context, check_probe probe, ir_instr *condition,
                           ir_instr *base, unsigned count, ir_instr *const *words)
{
    ir_instr *sources[2 + CHECK_MAX_PROBE_WORDS] = {condition, base ?: ir_const_bits(b, IR_I64, 0)};
    for (unsigned i = 0; i < count; i++)
        sources[2 + i] = words[i]->type == IR_I32 ? words[i] : ir_bitcast(b, IR_I32, words[i]);
    ir_instr *instr = ir_emit_array(b, IR_OP_PROBE, IR_I32, 2 + count, sources);
    instr->imm[0] = (uint32_t)context->probes.count;
    probe.source_location = b->source_location;
    array_push(b->fn->module->arena, &context->probes, probe);
    return instr;
}

static uint32_t find_site(numbering *n, check_site site)
{
    ir_module *module = n->fn->module;
    uint32_t key[] = {site.cause, site.output, site.source_location.file, site.source_location.line};
    void **slot = hash_map_slot(module->scratch, &n->numbers, key, sizeof key);
    if (!*slot) {
        *slot = arena_copy(module->scratch, &(uint32_t){(uint32_t)n->context->sites.count}, sizeof(uint32_t));
        array_push(module->arena, &n->context->sites, site);
    }
    uint32_t number = *(const uint32_t *)*slot;
    finding_calls *known = &n->context->sites.data[number].calls;
    if (memcmp(known, &site.calls, sizeof *known) != 0)
        *known = (finding_calls){0};
    ir_builder b = instrument_builder_at_start(n->fn);
    if (number / CHECK_SITES_PER_WORD == n->words.count)
        pass_push(n->fn, &n->words, ir_local(&b, 1, 32));
    return number;
}

/* Only the first failure of an invocation hands its operands over. */
static void probe_operands(numbering *n, ir_builder *b, const ir_instr *check, uint32_t site,
                           ir_instr *is_first)
{
    check_probe probe = {CHECK_PROBE_OPERANDS, .calls = n->calls, .size = check->source_count - 1,
                         .site = site};
    ir_instr *words[CHECK_MAX_PROBE_WORDS];
    for (unsigned i = 0; i < probe.size; i++) {
        words[i] = ir_source(check, 1 + i);
        probe.flags |= (uint32_t)(words[i]->type == IR_F32) << i;
    }
    check_emit_probe(b, n->context, probe, ir_and(b, ir_source(check, 0), is_first), NULL, probe.size, words);
}

static void set_bit(numbering *n, ir_instr *check)
{
    bool is_fact = !check_causes[check->imm[0]].kind;
    uint32_t site =
        find_site(n, (check_site){check->imm[0], is_fact ? (ir_source_location){0} : check->source_location,
                                  check->imm[1], n->calls});
    ir_builder b = ir_builder_before(n->fn, check);
    ir_instr *word = n->words.data[site / CHECK_SITES_PER_WORD], *bits = ir_get(&b, IR_I32, word);
    ir_instr *bit = ir_i32(&b, 1u << site % CHECK_SITES_PER_WORD), *zero = ir_i32(&b, 0);
    if (check->source_count > 1)
        probe_operands(n, &b, check, site, ir_ieq(&b, ir_and(&b, bits, bit), zero));
    ir_set(&b, word, ir_or(&b, bits, ir_select(&b, ir_source(check, 0), bit, zero)));
}

/* A call that has no line is the reader's own. */
static void follow_call(numbering *n, const ir_instr *annotation)
{
    uint32_t line = annotation->source_location.line;
    bool starts = pass_bits(ir_source(annotation, 0));
    if (!line)
        return;
    n->depth -= !starts && n->depth;
    if (n->depth < FINDING_MAX_CALLS)
        n->calls.lines[n->depth] = starts ? line : 0;
    n->depth += starts;
    n->calls.count = MIN(n->depth, FINDING_MAX_CALLS);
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
    for (check_cause fact = CHECK_IS_DISCARDED;
         fn->module->info.stage == IR_STAGE_FRAGMENT && fact < CHECK_CAUSE_COUNT; fact++)
        find_site(&n, (check_site){.cause = fact});
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_PROBE)
            context->probes.data[instr->imm[0]].calls = n.calls;
        if (instr->op == IR_OP_ANNOTATE)
            follow_call(&n, instr);
        if (instr->op == IR_OP_CHECK && (!ir_is_const(ir_source(instr, 0)) || pass_bits(ir_source(instr, 0))))
            set_bit(&n, instr);
        if (instr->op == IR_OP_CHECK || instr->op == IR_OP_ANNOTATE)
            ir_remove(instr);
    }
    pass_instrs ends = check_list_ends(fn);
    array_foreach (end, &ends)
        report_before(&n, *end);
}
