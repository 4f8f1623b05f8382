/* Loop peeling: removes an `if` that only tests whether this is the first iteration.
 *
 *   loop { p; if first { a } else { b }; rest }   ->   p; a; loop { rest; p; b }
 *
 * This is done by loop rotation. The head of the loop, up to and including the construct that holds the
 * `if`, is copied in front of the loop and also moved to the loop's end. A `continue` in a branch stays
 * inside the head. A new scope around both copies becomes the target of the loop's breaks.
 */
#include "passes/analysis/loops/loop.h"
#include "passes/loops/report.h"
#include "passes/passes.h"

enum {
    HEAD_SHARE = 4 /* the code that is duplicated may cost the unroll budget divided by this */
};

typedef struct candidate {
    ir_instr *branch;
    bool first_time; /* its condition in the first iteration */
} candidate;

/* Finds an `if` whose condition is `value` or, with `may_negate`, its negation. */
static candidate find_branch_on(const ir_instr *value, bool first_time, bool may_negate)
{
    ir_foreach_use (use, value) {
        if (use->user->op == IR_OP_IF)
            return (candidate){use->user, first_time};
        if (use->user->op == IR_OP_NOT && may_negate) {
            candidate negated = find_branch_on(use->user, !first_time, /*may_negate=*/false);
            if (negated.branch)
                return negated;
        }
    }
    return (candidate){0};
}

static candidate find_candidate(const ir_instr *loop)
{
    const ir_instr *repeat = loop_repeat(loop);
    candidate found = {0};
    for (unsigned i = 0; repeat && !found.branch && i < repeat->source_count; i++) {
        const ir_instr *first = ir_source(loop, i), *later = ir_source(repeat, i);
        if (first->type == IR_BOOL && ir_is_const(first) && ir_is_const(later) && first != later)
            found = find_branch_on(loop->control->header.phis.data[i], pass_bits(first), /*may_negate=*/true);
    }
    return found;
}

/* The cost of an instruction and everything nested in it, leaving out `except`. */
static uint64_t nested_cost(const ir_instr *instr, const ir_instr *except)
{
    if (instr == except)
        return 0;
    uint64_t cost = MAX(pass_cost(instr), 1);
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block)
            cost += nested_cost(inner, except);
    }
    return cost;
}

static bool can_copy(ir_range head, const ir_instr *branch, uint64_t limit)
{
    uint64_t cost = 0;
    for (const ir_instr *instr = head.first; instr != head.end; instr = instr->next) {
        /* No phi can carry a variable from the head to the rest. */
        if (instr->op == IR_OP_LOCAL || instr->op == IR_OP_GLOBAL)
            return false;
        cost += nested_cost(instr, branch);
    }
    return cost <= limit;
}

typedef struct rotation {
    ir_builder b; /* before the loop */
    ir_remap first_copy;
    ir_instr *loop;
    const ir_block *head; /* taken out of the loop */
} rotation;

static bool is_in_head(const rotation *r, const ir_instr *instr)
{
    while (instr && instr->block != r->head)
        instr = ir_parent(instr);
    return instr;
}

/* After rotation the head comes last, so a value that the rest of the loop takes from the head must travel
 * through a new header phi. */
static void carry(rotation *r, ir_instr *value)
{
    const ir_use *outside = value->uses;
    while (outside && is_in_head(r, outside->user))
        outside = outside->next;
    if (!outside)
        return;
    ir_instr *phi = ir_add_phi(r->b.fn, &r->loop->control->header, value->type);
    ir_foreach_use (use, value) {
        if (!is_in_head(r, use->user))
            ir_set_source(use->user, use - use->user->sources, phi);
    }
    ir_set_phi_source(phi, r->loop, ir_remap_get(&r->b, &r->first_copy, value));
    ir_set_phi_source(phi, loop_repeat(r->loop), value);
}

/* Returns the copy of `branch` that the first iteration runs. */
static ir_instr *rotate(ir_function *fn, ir_instr *loop, ir_range head, ir_instr *branch)
{
    rotation r = {.b = ir_builder_before(fn, loop), .loop = loop};
    ir_instr *scope = ir_begin_scope(&r.b), *repeat = loop_repeat(loop);
    ir_move_exit(loop, scope);
    ir_move(loop, r.b.cursor);
    r.b.cursor = ir_before(loop);

    pass_instrs old_phis = {0};
    array_foreach (phi, &loop->control->header.phis) {
        pass_push(fn, &old_phis, *phi);
        ir_remap_set(&r.b, &r.first_copy, *phi, ir_phi_source(*phi, loop));
    }
    ir_clone_range(&r.b, head, &r.first_copy);

    ir_block *moved = ir_extract_range(fn, head);
    r.head = moved;
    array_foreach (phi, &old_phis)
        carry(&r, *phi);
    ir_foreach_instr (instr, moved) {
        carry(&r, instr);
        for (size_t i = 0; ir_block_count(instr) && i < instr->control->exit.phis.count; i++)
            carry(&r, instr->control->exit.phis.data[i]);
    }
    ir_insert_block(moved, ir_before(repeat));
    array_foreach (phi, &old_phis)
        ir_replace(*phi, ir_phi_source(*phi, repeat));
    return ir_remap_get(&r.b, &r.first_copy, branch);
}

static bool peel(ir_function *fn, ir_instr *loop, pass_runner *runner)
{
    candidate found = find_candidate(loop);
    if (!found.branch)
        return false;
    const ir_instr *top = found.branch;
    while (ir_parent(top) != loop)
        top = ir_parent(top);
    ir_range head = {ir_body(loop)->first, top->next};
    if (!can_copy(head, found.branch, runner->target->unroll_budget / HEAD_SHARE))
        return false;

    loop_note(runner, loop, LOOP_PEELED, "a branch on the first iteration moved out");
    ir_instr *first = rotate(fn, loop, head, found.branch);
    /* Resolve both branches now. Otherwise peeling nested loops would double the code at each level. */
    ir_take_branch(found.branch, !found.first_time);
    ir_stitch(found.branch);
    ir_take_branch(first, found.first_time);
    ir_stitch(first);
    return true;
}

static unsigned height(const ir_instr *instr)
{
    unsigned tallest = 0;
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block) {
            unsigned below = height(inner) + 1;
            tallest = MAX(tallest, below);
        }
    }
    return tallest;
}

bool pass_peel(ir_function *fn, pass_runner *runner)
{
    /* Each loop may gain a scope. */
    if (2 * height(fn->root) > IR_MAX_NESTING)
        return false;
    bool progress = false;
    ir_foreach_loop_inner_first (loop, fn)
        progress |= peel(fn, loop, runner);
    return progress;
}
