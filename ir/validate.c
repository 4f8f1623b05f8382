/* The validator works in four steps. It first checks the links of a function's tree, so that the tree is
 * safe to walk and to print. It then checks each instruction's types and the visibility of its sources,
 * then the lists of uses and edges, and last the calls between functions. */
#include "ir/validate.h"

#include "ir/signature.h"

typedef struct entry {
    const ir_instr *instr; /* the one with this id */
    bool visible;          /* of a value */
    bool open;             /* of a construct: the walk is inside it */
} entry;

/* What the check of calls needs to know of a function. */
typedef struct outline {
    ARRAY(const ir_instr *) calls, params;
    size_t callers; /* calls of it that are still to be checked */
} outline;

typedef struct validator {
    const ir_module *module;
    arena memory;
    outline *outlines;

    size_t index; /* of the function being checked */
    const ir_function *fn;
    entry *entries;
    bool tree_is_sound;
    size_t unlisted_uses, unlisted_edges;

    const ir_instr *culprit;
    const char *cause;
} validator;

static bool fail(validator *v, const ir_instr *culprit, const char *cause)
{
    v->culprit = culprit;
    v->cause = cause;
    return false;
}

static bool is_known(const validator *v, const ir_instr *instr)
{
    return instr && instr->id < v->fn->id_count && v->entries[instr->id].instr == instr;
}

static bool enter(validator *v, const ir_instr *instr)
{
    if (instr->id >= v->fn->id_count || v->entries[instr->id].instr)
        return fail(v, instr, "its id is taken or out of range");
    v->entries[instr->id].instr = instr;
    return true;
}

static bool check_phis(validator *v, const ir_instr *construct, const ir_join *join)
{
    if (join->construct != construct)
        return fail(v, construct, "its join belongs to another construct");
    for (size_t i = 0; i < join->phis.count; i++) {
        const ir_instr *phi = join->phis.data[i];
        if (phi->op != IR_OP_PHI || phi->join != join || phi->imm[0] != i || phi->block || phi->source_count)
            return fail(v, construct, "a phi does not match its place in the join");
        if (!ir_type_is_valid(phi->type))
            return fail(v, construct, "a phi has no valid type");
        if (!enter(v, phi))
            return false;
    }
    return true;
}

static bool check_tree(validator *v, const ir_instr *construct, unsigned depth);

static bool check_block_links(validator *v, const ir_block *block, unsigned depth)
{
    const ir_instr *previous = NULL;
    for (const ir_instr *instr = block->first; instr; previous = instr, instr = instr->next) {
        if (instr->op >= IR_OP_COUNT)
            return fail(v, block->construct, "it holds an unknown op");
        if (instr->block != block || instr->previous != previous)
            return fail(v, instr, "it is not linked to its block");
        if (instr->op == IR_OP_CONST || instr->op == IR_OP_PHI)
            return fail(v, instr, "a constant or phi is in a block");
        if (!enter(v, instr) || (ir_has_trait(instr, IR_CONSTRUCT) && !check_tree(v, instr, depth + 1)))
            return false;
    }
    return block->last == previous || fail(v, block->construct, "its block has the wrong last instruction");
}

static bool check_tree(validator *v, const ir_instr *construct, unsigned depth)
{
    const ir_control *control = construct->control;
    if (depth > IR_MAX_NESTING)
        return fail(v, construct, "control flow is nested too deeply");
    if (construct->op != IR_OP_LOOP && (control->header.phis.count || control->header.edges))
        return fail(v, construct, "only a loop has a header");
    if (construct->op != IR_OP_IF && control->blocks[1].first)
        return fail(v, construct, "only an `if` has a second block");
    if (!check_phis(v, construct, &control->header) || !check_phis(v, construct, &control->exit))
        return false;
    ir_foreach_block (block, construct) {
        if (block->construct != construct)
            return fail(v, construct, "its block belongs to another construct");
        if (!check_block_links(v, block, depth))
            return false;
    }
    return true;
}

static bool may_take_variable(const ir_instr *instr, unsigned index)
{
    return instr->op == IR_OP_CALL ||
           (index == 0 && (instr->op == IR_OP_LOAD_LOCAL || instr->op == IR_OP_STORE_LOCAL));
}

static bool check_source(validator *v, const ir_instr *instr, unsigned index)
{
    const ir_instr *value = ir_source(instr, index);
    v->unlisted_uses++;
    if (!value || instr->sources[index].user != instr)
        return fail(v, instr, "a source is missing or belongs to another instruction");
    if (ir_is_const(value))
        return is_known(v, value) || enter(v, value);
    if (!is_known(v, value))
        return fail(v, instr, "a source is not in the function");
    if (!value->type)
        return fail(v, instr, "a source is not a value");
    if (!v->entries[value->id].visible)
        return fail(v, instr, "a source is not visible here");
    if ((value->op == IR_OP_LOCAL || value->op == IR_OP_GLOBAL) && !may_take_variable(instr, index))
        return fail(v, instr, "a variable is used as a value");
    return true;
}

static bool has_right_target(const validator *v, const ir_instr *edge)
{
    if (!edge->join || !is_known(v, edge->join->construct))
        return false;
    const ir_instr *target = edge->join->construct;
    if (edge->op == IR_OP_BREAK)
        return v->entries[target->id].open && edge->join == &target->control->exit;
    const ir_instr *loop = edge->op == IR_OP_LOOP ? edge : ir_parent(edge);
    return loop->op == IR_OP_LOOP && edge->join == &loop->control->header;
}

static bool check_edge(validator *v, const ir_instr *edge)
{
    v->unlisted_edges++;
    if (!has_right_target(v, edge))
        return fail(v, edge,
                    edge->op == IR_OP_BREAK ? "it does not leave an enclosing construct"
                                            : "it does not lead to the header of its own loop");
    if (edge->source_count != edge->join->phis.count)
        return fail(v, edge, "it does not have one source for each phi");
    array_foreach (phi, &edge->join->phis) {
        if (ir_phi_source(*phi, edge)->type != (*phi)->type)
            return fail(v, edge, "a source does not have its phi's type");
    }
    return true;
}

static bool check_instr(validator *v, const ir_instr *instr)
{
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!check_source(v, instr, i))
            return false;
    }
    const char *fault = ir_signature_fault(v->module, instr);
    if (fault)
        return fail(v, instr, fault);
    if (instr->source_location.line && instr->source_location.file >= v->module->files.count)
        return fail(v, instr, "its place is in an unknown file");
    if (instr->next && ir_is_terminator(instr))
        return fail(v, instr->next, "control cannot reach it");

    outline *own = &v->outlines[v->index];
    if (instr->op == IR_OP_PARAM)
        array_push(&v->memory, &own->params, instr);
    if (instr->op == IR_OP_CALL) {
        array_push(&v->memory, &own->calls, instr);
        v->outlines[instr->imm[0]].callers++;
    }
    if (instr->op == IR_OP_LOOP || ir_has_trait(instr, IR_JUMP))
        return check_edge(v, instr);
    return !instr->join || fail(v, instr, "it is not an edge, but leads to a join");
}

static void show_phis(validator *v, const ir_join *join, bool visible)
{
    array_foreach (phi, &join->phis)
        v->entries[(*phi)->id].visible = visible;
}

/* Shows or hides what an instruction gives to the rest of its block. */
static void show_results(validator *v, const ir_instr *instr, bool visible)
{
    v->entries[instr->id].visible = visible;
    if (ir_has_trait(instr, IR_CONSTRUCT))
        show_phis(v, &instr->control->exit, visible);
}

static bool check_contents(validator *v, const ir_instr *construct)
{
    v->entries[construct->id].open = true;
    show_phis(v, &construct->control->header, /*visible=*/true);
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block) {
            if (!check_instr(v, instr) || (ir_has_trait(instr, IR_CONSTRUCT) && !check_contents(v, instr)))
                return false;
            show_results(v, instr, /*visible=*/true);
        }
        if (!block->last || !ir_is_terminator(block->last))
            return fail(v, construct, "control falls off its block");
        ir_foreach_instr (instr, block)
            show_results(v, instr, /*visible=*/false);
    }
    show_phis(v, &construct->control->header, /*visible=*/false);
    v->entries[construct->id].open = false;
    return true;
}

static bool check_use_list(validator *v, const ir_instr *value)
{
    const ir_use *previous = NULL;
    for (const ir_use *use = value->uses; use; previous = use, use = use->next) {
        if (use->previous != previous || use->value != value)
            return fail(v, value, "its list of uses is broken");
        if (!is_known(v, use->user) ||
            (uintptr_t)use - (uintptr_t)use->user->sources >= use->user->source_count * sizeof *use)
            return fail(v, value, "it is used by something that is not in the function");
        v->unlisted_uses--;
    }
    return true;
}

static bool check_edge_list(validator *v, const ir_join *join)
{
    const ir_instr *previous = NULL;
    for (const ir_instr *edge = join->edges; edge; previous = edge, edge = edge->next_edge) {
        if (edge->previous_edge != previous || edge->join != join || !is_known(v, edge))
            return fail(v, join->construct, "its list of edges is broken");
        v->unlisted_edges--;
    }
    return true;
}

/* Checks the lists of uses and edges. If every item of a list is valid, and the total equals the number
 * that the walk counted, then no item is missing. */
static bool check_lists(validator *v)
{
    for (uint32_t id = 0; id < v->fn->id_count; id++) {
        const ir_instr *instr = v->entries[id].instr;
        if (instr && !check_use_list(v, instr))
            return false;
        if (instr && ir_has_trait(instr, IR_CONSTRUCT) &&
            !(check_edge_list(v, &instr->control->header) && check_edge_list(v, &instr->control->exit)))
            return false;
    }
    if (v->unlisted_uses)
        return fail(v, NULL, "a source is missing from its value's list of uses");
    return !v->unlisted_edges || fail(v, NULL, "a jump is missing from its join's list of edges");
}

static void select_function(validator *v, size_t index)
{
    v->index = index;
    v->fn = v->module->functions.data[index];
}

static bool check_function(validator *v)
{
    const ir_instr *root = v->fn->root;
    v->entries = arena_array(&v->memory, entry, v->fn->id_count);
    v->tree_is_sound = false;
    if (v->fn->module != v->module)
        return fail(v, NULL, "it belongs to another module");
    if (root->op != IR_OP_SCOPE || root->block || root->control->exit.phis.count)
        return fail(v, NULL, "its root is not a scope without phis");
    v->tree_is_sound = enter(v, root) && check_tree(v, root, 0);
    return v->tree_is_sound && check_contents(v, root) && check_lists(v);
}

static bool check_arguments(validator *v, const ir_instr *call)
{
    array_foreach (param, &v->outlines[call->imm[0]].params) {
        uint32_t index = (*param)->imm[0];
        if (index >= call->source_count || ir_source(call, index)->type != (*param)->type)
            return fail(v, call, "its sources do not match the function's parameters");
    }
    return true;
}

/* A topological sort of the call graph (Kahn's algorithm). It reaches every function unless there is
 * recursion. */
static bool check_calls(validator *v)
{
    size_t count = v->module->functions.count, ready_count = 0;
    size_t *ready = arena_array(&v->memory, size_t, count);
    for (size_t i = 0; i < count; i++) {
        if (!v->outlines[i].callers)
            ready[ready_count++] = i;
    }
    for (size_t i = 0; i < ready_count; i++) {
        select_function(v, ready[i]);
        array_foreach (call, &v->outlines[v->index].calls) {
            if (!check_arguments(v, *call))
                return false;
            if (--v->outlines[(*call)->imm[0]].callers == 0)
                ready[ready_count++] = (*call)->imm[0];
        }
    }
    v->fn = NULL;
    return ready_count == count || fail(v, NULL, "the functions are recursive");
}

static bool check_module(validator *v)
{
    const ir_module *module = v->module;
    if (!module->functions.count)
        return fail(v, NULL, "there is no entry function");
    array_foreach (global, &module->globals) {
        if (!global->slots || (global->slot_bits != 32 && global->slot_bits != 64))
            return fail(v, NULL, "a global has one or more slots, of 32 or 64 bits");
    }
    v->outlines = arena_array(&v->memory, outline, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++) {
        select_function(v, i);
        if (!check_function(v))
            return false;
    }
    return check_calls(v);
}

static bool run(validator *v)
{
    jmp_buf on_failure;
    v->memory.on_failure = &on_failure;
    if (setjmp(on_failure) == 0)
        check_module(v);
    else
        fail(v, NULL, "out of memory");
    arena_free(&v->memory);
    v->memory.on_failure = NULL;
    return !v->cause;
}

bool ir_find_fault(const ir_module *module, ir_fault *fault)
{
    validator v = {.module = module};
    bool is_valid = run(&v);
    *fault = (ir_fault){.cause = v.cause, .fn = v.fn, .culprit = v.culprit, .is_printable = v.tree_is_sound};
    return !is_valid;
}
