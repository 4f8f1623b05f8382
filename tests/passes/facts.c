/* Formats the results of the divergence and loop analyses as text, to compare with a directive. */
#include "tests/passes/facts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "passes/analysis/loops/loop.h"

enum {
    EXTRA_EFFORT = 1 << 20,
    MANY = 10000,
};

static const char *number(const ir_module *module, uint64_t value)
{
    return arena_printf(module->arena, "%" PRIu64, value);
}

static const char *count_divergent(const ir_module *module)
{
    const ir_instr *root = ir_entry(module)->root;
    unsigned count = root->control->is_divergent;
    ir_foreach_nested (instr, root)
        count += ir_has_trait(instr, IR_CONSTRUCT) && instr->control->is_divergent;
    return number(module, count);
}

static const char *output_divergence(const ir_module *module, unsigned long location)
{
    static const char *const levels[] = {"uniform", "per_quad", "varying"};
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (instr->op == IR_OP_STORE_OUTPUT && instr->imm[0] == location)
            return levels[ir_source(instr, 0)->divergence];
    }
    return "not an output";
}

static const char *range_text(const ir_module *module, loop_trip_range range)
{
    if (range.earliest == range.latest)
        return range.latest == LOOP_NEVER ? "never" : number(module, range.latest);
    if (range.earliest > MANY && range.latest == LOOP_NEVER)
        return "many..";
    return arena_printf(module->arena, "%" PRIu64 "..%s", range.earliest,
                        range.latest == LOOP_NEVER ? "" : number(module, range.latest));
}

static const char *coefficient(const ir_module *module, bool is_known, uint64_t bits)
{
    return is_known ? arena_printf(module->arena, "%d", (int)bits) : "?";
}

static const char *loop_fact(const ir_module *module, const loop_info *info, const char *name)
{
    size_t basic = 0;
    const loop_induction *last = NULL;
    array_foreach (var, &info->inductions) {
        last = *var;
        basic += last->basis == last;
    }
    const struct {
        const char *name, *value;
    } facts[] = {
        {"last", range_text(module, info->last)},
        {"limit", info->limit ? number(module, info->limit - info->exits.data) : "none"},
        {"exits", number(module, info->exits.count)},
        {"invariants", number(module, info->invariants.count)},
        {"arrays", number(module, info->arrays.count)},
        {"basic", number(module, basic)},
        {"derived", number(module, info->inductions.count - basic)},
        {"cost", number(module, info->cost)},
        {"constant_cost", number(module, info->constant_cost)},
        {"affine",
         last ? arena_printf(module->arena, "%s %s", coefficient(module, last->has_scale, last->scale),
                             coefficient(module, last->has_offset, last->offset))
              : "none"},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (strcmp(facts[i].name, name) == 0)
            return facts[i].value;
    }
    return "not a fact";
}

static const char *analyze_loop(const ir_module *module, unsigned long index, const char *name)
{
    loop_analyze_with(ir_entry(module), EXTRA_EFFORT);
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (instr->op == IR_OP_LOOP && index-- == 0)
            return loop_fact(module, instr->control->loop_info, name);
    }
    return "not a loop";
}

bool facts_check(ir_module *module, const pass_target *target, const char *directive, tw_error *error)
{
    (void)target;
    char *rest = arena_strdup(module->arena, directive);
    const char *kind = strsep(&rest, " "), *found = NULL;
    unsigned long index = rest && strcmp(kind, "divergent") != 0 ? strtoul(strsep(&rest, " "), NULL, 10) : 0;
    if (strcmp(kind, "divergent") == 0)
        found = count_divergent(module);
    else if (strcmp(kind, "output") == 0)
        found = output_divergence(module, index);
    else if (rest && strcmp(kind, "loop") == 0)
        found = analyze_loop(module, index, strsep(&rest, " "));
    if (!found || !rest)
        return error_set(error, "unknown directive `%s`", directive);
    return strcmp(found, rest) == 0 || error_set(error, "`%s` fails: it is %s", directive, found);
}
