/* Inlining: inlines every call, so that the other passes see all the code and the lowering needs no calls.
 *
 *   call f(a)   ->   scope { the body of f, with a for its parameter }
 *
 * A return becomes a break from that scope. With one function left, each global becomes a local at its
 * top.
 */
#include "passes/passes.h"

enum {
    MAX_INSTRUCTIONS = 1000000
};

typedef struct inliner {
    ir_function *fn;
    pass_runner *runner;
    ir_instr **globals; /* the local for each, once it is used */
    size_t copied;
    bool progress;
} inliner;

static bool fail(const inliner *in, ir_source_location location, const char *cause, unsigned limit)
{
    in->runner->failed = true;
    return error_set(in->runner->error, "%swith its calls inlined, the shader has more than %u %s",
                     ir_source_location_prefix(in->fn->module, location), limit, cause);
}

static void inline_call(inliner *in, ir_instr *call)
{
    const ir_function *callee = in->fn->module->functions.data[call->imm[0]];
    ir_builder b = ir_builder_before(in->fn, call);
    ir_remap remap = {0};
    ir_instr *scope = ir_clone_instr(&b, callee->root, &remap);
    scope->source_location = call->source_location;
    ir_foreach_nested (instr, scope) {
        in->copied++;
        if (instr->op == IR_OP_PARAM)
            ir_replace(instr, ir_source(call, instr->imm[0]));
    }
    ir_remove(call);
    /* Most functions return only at their end. Dissolving their scopes keeps a chain of calls from adding
     * nesting. */
    ir_tidy_construct(scope);
    arena_reset(in->fn->module->scratch);
}

static void replace_global(inliner *in, ir_instr *global)
{
    ir_instr **local = &in->globals[global->imm[0]];
    if (!*local) {
        const ir_global *shape = &in->fn->module->globals.data[global->imm[0]];
        ir_builder b = {.fn = in->fn, .cursor = ir_at_start(ir_body(in->fn->root))};
        *local = ir_local(&b, shape->slots, shape->slot_bits);
    }
    ir_replace(global, *local);
}

static bool inline_block(inliner *in, ir_block *block, unsigned depth)
{
    if (depth > IR_MAX_NESTING)
        return fail(in, block->construct->source_location, "levels of nested control flow", IR_MAX_NESTING);
    for (ir_instr *instr = block->first, *next; instr; instr = next) {
        next = instr->next;
        if (instr->op == IR_OP_CALL) {
            if (in->copied > MAX_INSTRUCTIONS)
                return fail(in, instr->source_location, "instructions", MAX_INSTRUCTIONS);
            const ir_instr *previous = instr->previous;
            inline_call(in, instr);
            next = previous ? previous->next : block->first;
            in->progress = true;
        } else if (instr->op == IR_OP_GLOBAL) {
            replace_global(in, instr);
            in->progress = true;
        } else if (ir_has_trait(instr, IR_CONSTRUCT)) {
            ir_foreach_block (inner, instr) {
                if (!inline_block(in, inner, depth + 1))
                    return false;
            }
            /* A callee that never returns takes with it the breaks that followed its call. */
            in->progress |= ir_drop_unreachable(instr);
            next = instr->next;
        }
    }
    return true;
}

bool pass_inline(ir_function *fn, pass_runner *runner)
{
    ir_module *module = fn->module;
    inliner in = {fn, runner, arena_array(module->arena, ir_instr *, module->globals.count),
                  .progress = module->functions.count > 1 || module->globals.count};
    if (!inline_block(&in, ir_body(fn->root), 1))
        return false;
    module->functions.count = 1;
    module->globals.count = 0;
    return in.progress;
}
