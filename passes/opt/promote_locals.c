/* SSA construction (mem2reg): turns the locals whose indices are all constant into SSA values. Each slot
 * is promoted on its own, so this is also scalar replacement of aggregates.
 *
 *   store v, 1; if c { store v, 2 }; x = load v   ->   x = if c { break 2 } else { break 1 }
 *
 * The construction is demand-driven, and needs no dominance frontiers because control flow is a tree.
 * Instructions are numbered in program order, and each variable keeps its stores sorted by that number. A
 * load finds the last store before it by binary search, and then:
 *
 * - If that store is directly in the load's block, its value is the answer.
 * - If it is nested in an earlier construct of that block, the answer is a phi at that construct's exit.
 * - If the block has no such store but declares the local, the answer is zero.
 * - If the block is the body of a loop that stores to the variable, the answer is a phi at the loop's
 *   header.
 * - Otherwise the search goes on from the enclosing construct.
 *
 * A new phi gets its sources later, by the same search from each of its edges. In the example, the load
 * finds `store v, 2` inside the `if`, and makes an exit phi. From the `then` edge the search finds 2. From
 * the `else` edge it finds no store, goes on from the `if`, and finds 1.
 *
 * Phis are made only where a load needs them, so many variables among many breaks do not cost their
 * product.
 */
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

/* The unit of promotion: one slot of one local, accessed as one type. */
typedef struct variable {
    const ir_instr *local;
    ir_type type;
    uint16_t name;
    pass_instrs stores; /* in program order */
} variable;

typedef struct open_phi {
    ir_instr *phi;
    const variable *var;
} open_phi;

/* The positions, in program order, of an instruction and of the last one inside it. */
typedef struct span {
    uint32_t first, last;
} span;

typedef struct promoter {
    ir_function *fn;
    arena *scratch;
    span *spans;
    hash_map variables, phis;
    ARRAY(open_phi) open; /* the phis whose sources are still to be found */
} promoter;

static bool is_access(const ir_instr *instr)
{
    return instr->op == IR_OP_LOAD_LOCAL || instr->op == IR_OP_STORE_LOCAL;
}

static ir_type accessed_type(const ir_instr *access)
{
    return access->op == IR_OP_LOAD_LOCAL ? access->type : ir_source(access, 2)->type;
}

static bool can_promote(const ir_instr *local)
{
    ir_foreach_use (use, local) {
        if (!is_access(use->user) || !ir_is_const(ir_source(use->user, 1)))
            return false;
    }
    return true;
}

static uint32_t number(span *spans, const ir_instr *instr, uint32_t position)
{
    spans[instr->id].first = position;
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block)
            position = number(spans, inner, position + 1);
    }
    return spans[instr->id].last = position;
}

static variable *variable_of(promoter *p, const ir_instr *access)
{
    const ir_instr *local = ir_source(access, 0);
    uint32_t slot = (uint32_t)MIN(pass_bits(ir_source(access, 1)), local->imm[0] - 1);
    uint32_t key[] = {local->id, slot, accessed_type(access)};
    void **entry = hash_map_slot(p->scratch, &p->variables, key, sizeof key);
    if (!*entry) {
        variable var = {local, accessed_type(access), .name = local->name ? local->name + slot : 0};
        *entry = arena_copy(p->scratch, &var, sizeof var);
    }
    return *entry;
}

/* The variable's last store before a position, or NULL. */
static ir_instr *store_before(const promoter *p, const variable *var, uint32_t position)
{
    size_t low = 0, high = var->stores.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (p->spans[var->stores.data[middle]->id].first < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? var->stores.data[low - 1] : NULL;
}

/* Whether `store` exists and comes no earlier than `start`. */
static bool is_from(const promoter *p, const ir_instr *store, const ir_instr *start)
{
    return store && p->spans[store->id].first >= p->spans[start->id].first;
}

static ir_instr *phi_at(promoter *p, const variable *var, ir_join *join)
{
    const void *key[] = {var, join};
    void **entry = hash_map_slot(p->scratch, &p->phis, key, sizeof key);
    if (!*entry) {
        ir_instr *phi = ir_add_phi(p->fn, join, var->type);
        phi->name = var->name;
        array_push(p->scratch, &p->open, (open_phi){phi, var});
        *entry = phi;
    }
    return *entry;
}

/* The value that a variable has just before `instr`. */
static ir_instr *value_before(promoter *p, const variable *var, const ir_instr *instr)
{
    for (;; instr = ir_parent(instr)) {
        const ir_block *block = instr->block;
        ir_instr *store = store_before(p, var, p->spans[instr->id].first);
        if (is_from(p, store, block->first)) {
            if (store->block == block)
                return ir_source(store, 2);
            while (store->block != block)
                store = ir_parent(store);
            return phi_at(p, var, &store->control->exit);
        }
        if (block == var->local->block)
            return ir_constant(p->fn, var->type, (ir_value){0});
        ir_instr *loop = block->construct;
        if (loop->op == IR_OP_LOOP && is_from(p, store_before(p, var, p->spans[loop->id].last + 1), loop))
            return phi_at(p, var, &loop->control->header);
    }
}

static void replace_load(promoter *p, ir_instr *load)
{
    ir_replace_uses(load, value_before(p, variable_of(p, load), load));
}

static void close_phis(promoter *p)
{
    while (p->open.count) {
        open_phi open = p->open.data[--p->open.count];
        ir_foreach_edge (edge, open.phi->join)
            ir_set_phi_source(open.phi, edge, value_before(p, open.var, edge));
    }
}

static void note_store(promoter *p, ir_instr *store)
{
    variable *var = variable_of(p, store);
    pass_push(p->fn, &var->stores, store);
    ir_instr *value = ir_source(store, 2);
    if (!value->name)
        value->name = var->name;
}

static void promote(ir_function *fn, const pass_instrs *accesses)
{
    promoter p = {.fn = fn, .scratch = fn->module->scratch, .spans = pass_side_table(fn, span)};
    number(p.spans, fn->root, 0);
    array_foreach (access, accesses) {
        if ((*access)->op == IR_OP_STORE_LOCAL)
            note_store(&p, *access);
    }
    /* Go in program order. A store's value may be an earlier load, which must have been replaced by the
     * time that the value is used. */
    array_foreach (access, accesses) {
        if ((*access)->op == IR_OP_LOAD_LOCAL)
            replace_load(&p, *access);
    }
    close_phis(&p);
    array_foreach (access, accesses)
        ir_remove(*access);
}

/* The accesses to these locals in program order, split into scalars. */
static pass_instrs list_accesses(ir_function *fn, const pass_instrs *locals)
{
    bool *chosen = pass_side_table(fn, bool);
    array_foreach (local, locals) {
        chosen[(*local)->id] = true;
        ir_foreach_use (use, *local) {
            if (ir_type_count(accessed_type(use->user)) > 1)
                pass_split_local_access(fn, use->user);
        }
    }
    pass_instrs accesses = {0};
    ir_foreach_nested (instr, fn->root) {
        if (is_access(instr) && chosen[ir_source(instr, 0)->id])
            pass_push(fn, &accesses, instr);
    }
    return accesses;
}

bool pass_promote_locals(ir_function *fn)
{
    pass_instrs locals = {0};
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_LOCAL && can_promote(instr))
            pass_push(fn, &locals, instr);
    }
    if (!locals.count)
        return false;

    pass_instrs accesses = list_accesses(fn, &locals);
    promote(fn, &accesses);
    array_foreach (local, &locals)
        ir_remove(*local);

    /* A store on a path that jumps away never reaches the exit that got a phi for it, so some phis have
     * only one value. */
    pass_instrs constructs = pass_list_constructs(fn);
    array_foreach (construct, &constructs) {
        ir_remove_trivial_phis(&(*construct)->control->header);
        ir_remove_trivial_phis(&(*construct)->control->exit);
    }
    return true;
}
