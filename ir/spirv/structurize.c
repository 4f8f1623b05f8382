/* The structurizer: turns SPIR-V's control-flow graph into the IR's tree of constructs.
 *
 * The IR has no goto, only `break`, which jumps to the end of an enclosing construct. So a block that
 * several paths lead to must be emitted right after a construct that encloses all those paths. That block
 * is the construct's "follower", and while the construct is open, each branch to the follower becomes a
 * break. A block with a single predecessor is simply emitted where the branch to it is.
 *
 * Most followers are named by SPIR-V's merge instructions: merge blocks and continue targets. The others,
 * such as a switch case that another case falls through to, are "joins". graph.c attaches each join to its
 * immediate dominator, and here the dominator's branch is wrapped in one scope for each of its joins.
 *
 *   selection     if { ... } else { ... }  merge
 *   loop          loop { scope { header and body }  continue section }  merge
 *
 * For example, in `switch (x) { case a: A; case b: B; break; default: D; }` the block B is a join:
 *
 *   scope outer {
 *       scope inner {
 *           if (x == a) { A; break inner }
 *           if (x == b) { break inner }
 *           D; break outer
 *       }
 *       B
 *   }
 *   merge
 *
 * A switch in which hundreds of cases fall through would nest deeper than the IR allows. The module is then
 * read again, with the joins in a row. A branch to a join notes its target in a variable and leaves the
 * current construct, and each join runs for the lanes that have noted it:
 *
 *   scope { if (x == a) { A; next = B; break }; if (x == b) { next = B; break }; next = C }
 *   if (next == B) { B; next = C }
 *   C
 *
 * The lanes reconverge at the same points in both forms.
 *
 * Each block is emitted once. Reaching a block a second time means that the graph is not structured, which
 * is an error. An OpPhi becomes a local that each incoming edge stores to, and pass_promote_locals later
 * rebuilds the phis.
 */
#include "ir/spirv/flow.h"
#include "ir/spirv/memory.h"

/* A construct that is being emitted. The frames form a stack. */
typedef struct spirv_frame {
    struct spirv_frame *outer;
    unsigned depth;
    ir_instr *construct;
    spirv_block *follower; /* the block that is emitted after the construct, or NULL */
    ir_instr *shadowed;    /* the follower's `exit` before this frame opened, restored on closing */
    bool ends_at_merge;
} spirv_frame;

/* The joins of one block, while they are emitted in a row. */
typedef struct spirv_row {
    ir_instr *next;      /* a variable: the id of the join that the lane is on its way to */
    ir_instr *construct; /* the one that a branch to any of the joins breaks from */
} spirv_row;

static void emit_region(spirv_reader *r, spirv_block *block);

/* The construct that a branch to the block breaks from, or NULL. */
static ir_instr *exit_to(const spirv_block *block)
{
    return block->row ? block->row->construct : block->exit;
}

static void open_frame(spirv_reader *r, spirv_frame *frame, ir_instr *construct, spirv_block *follower)
{
    spirv_frame *outer = r->body.frame;
    *frame = (spirv_frame){.outer = outer, .depth = outer ? outer->depth + 1 : 1, construct, follower};
    r->is_too_deep = frame->depth >= IR_MAX_NESTING;
    spirv_require(r, !r->is_too_deep, "control flow is nested more than %d deep", IR_MAX_NESTING - 1);
    r->body.frame = frame;
    if (follower) {
        frame->shadowed = follower->exit;
        follower->exit = construct;
    }
}

static void open_merge_frame(spirv_reader *r, spirv_frame *frame, ir_instr *construct,
                             const spirv_block *header)
{
    open_frame(r, frame, construct, header->merge);
    frame->ends_at_merge = true;
}

/* Ends a construct. This function and the emit_ functions return the block to emit next, or NULL if
 * control cannot get past what they emitted. */
static spirv_block *close_frame(spirv_reader *r, const spirv_frame *frame)
{
    ir_end(&r->b, frame->construct);
    r->body.frame = frame->outer;
    if (frame->follower)
        frame->follower->exit = frame->shadowed;
    return ir_is_terminator(frame->construct) ? NULL : frame->follower;
}

static spirv_pointer phi_variable(spirv_reader *r, uint32_t id, const spirv_type *type)
{
    void **slot = hash_map_slot(r->scratch, &r->body.phis, &id, sizeof id);
    if (!*slot)
        *slot = spirv_local(r, type);
    return spirv_slots_pointer(type, *slot);
}

static const spirv_value *read_phi(spirv_reader *r)
{
    return spirv_load(r, phi_variable(r, r->in.result, r->in.type));
}

static void store_phi(spirv_reader *r, const spirv_block *from)
{
    spirv_spend(r, r->in.count);
    for (uint32_t i = 2; i < r->in.count; i += 2) {
        if (spirv_word(r, i + 1) == from->id) {
            spirv_pointer variable = phi_variable(r, spirv_word(r, 1), spirv_type_operand(r, 0));
            spirv_store(r, variable, spirv_operand(r, i));
            return;
        }
    }
    spirv_fail(r, "it has no value for the edge from %%%u", from->id);
}

/* Emits the stores for the target's OpPhis along an edge, and returns the target. */
static spirv_block *take_edge(spirv_reader *r, const spirv_block *from, const spirv_edge *edge)
{
    for (size_t offset = edge->target->first;; offset = r->in.end) {
        spirv_decode(r, offset);
        uint32_t code = r->in.code;
        if (code == SpvOpPhi)
            store_phi(r, from);
        else if (code != SpvOpLine && code != SpvOpNoLine && code != SpvOpExtInst)
            return edge->target;
    }
}

/* Emits `if (condition == taken) { the code that the edge leads to }`. */
static void emit_side_exit(spirv_reader *r, const spirv_block *from, const spirv_edge *edge,
                           ir_instr *condition, bool taken)
{
    ir_source_location location = r->b.source_location;
    spirv_frame frame;
    open_frame(r, &frame, ir_begin_if(&r->b, condition), NULL);
    if (!taken)
        ir_begin_else(&r->b, frame.construct);
    emit_region(r, take_edge(r, from, edge));
    r->b.source_location = location;
    close_frame(r, &frame);
}

/* Emits a conditional branch that has no merge instruction, such as a loop's test. The side that leaves
 * goes inside an `if`, and the other side continues at the current depth. */
static spirv_block *emit_fork(spirv_reader *r, const spirv_block *block)
{
    ir_instr *condition = spirv_typed(r, 0, IR_BOOL);
    const spirv_edge *edges = block->edges;
    if (edges[1].is_duplicate)
        return take_edge(r, block, edges);
    /* `side` is the condition's value for the edge that goes inside the `if`. A break goes there, in
     * preference to an edge that goes on. Of two breaks, one from the innermost construct stays outside,
     * where it ends that construct's block. A back edge stays outside too, because `repeat` must end the
     * loop's own block. */
    const spirv_block *yes = edges[0].target, *no = edges[1].target;
    bool yes_leaves = exit_to(yes) && (!exit_to(no) || exit_to(yes) != r->b.cursor.block->construct);
    bool side = yes_leaves || (no->loop && !exit_to(no));
    emit_side_exit(r, block, &edges[!side], condition, side);
    return take_edge(r, block, &edges[side]);
}

static spirv_block *emit_switch(spirv_reader *r, const spirv_block *block)
{
    ir_builder *b = &r->b;
    ir_instr *selector = spirv_number(r, 0, IR_KIND_INT);
    spirv_require(r, ir_type_count(selector->type) == 1, "its selector is not a scalar");
    for (uint32_t i = 1; i < block->edge_count; i++) {
        if (block->edges[i].is_duplicate)
            continue;
        ir_instr *matches = NULL;
        for (const spirv_edge *edge = &block->edges[i]; edge; edge = edge->next_alike) {
            ir_instr *equal = ir_ieq(b, selector, ir_const_bits(b, selector->type, edge->literal));
            matches = matches ? ir_or(b, matches, equal) : equal;
        }
        emit_side_exit(r, block, &block->edges[i], matches, /*taken=*/true);
    }
    return take_edge(r, block, block->edges);
}

static void require_fragment(spirv_reader *r)
{
    spirv_require(r, r->module->info.stage == IR_STAGE_FRAGMENT, "it needs a fragment shader");
}

static void emit_discard(spirv_reader *r, bool may_end)
{
    require_fragment(r);
    ir_emit_imm(&r->b, IR_OP_DISCARD, IR_VOID, may_end);
}

/* The construct that an OpKill breaks from. A killed lane rejoins its quad at the nearest merge block, as
 * a helper, so that the other lanes' derivatives stay correct. */
static ir_instr *kill_target(const spirv_reader *r)
{
    for (const spirv_frame *frame = r->body.frame; frame; frame = frame->outer) {
        if (frame->ends_at_merge && frame->follower->is_reachable)
            return frame->construct;
    }
    return r->b.fn->root;
}

static spirv_block *emit_branch(spirv_reader *r, const spirv_block *block)
{
    spirv_decode(r, block->last);
    switch (r->in.code) {
    case SpvOpBranch:
        return take_edge(r, block, block->edges);
    case SpvOpBranchConditional:
        return emit_fork(r, block);
    case SpvOpSwitch:
        return emit_switch(r, block);
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        emit_discard(r, /*may_end=*/true);
        ir_break(&r->b, kill_target(r));
        return NULL;
    case SpvOpReturnValue:
        spirv_require(r, r->body.result, "the function has no result");
        if (r->source->wants_annotations && spirv_slot(r, spirv_word(r, 0))->is_undef)
            spirv_annotate_point(r, IR_ANNOTATION_NO_RESULT, r->body.result);
        else
            spirv_store(r, spirv_slots_pointer(r->body.result_type, r->body.result), spirv_operand(r, 0));
        spirv_observe_named(r, "return", spirv_operand(r, 0));
        break;
    default:
        break;
    }
    ir_break(&r->b, r->b.fn->root);
    return NULL;
}

/* Emits the block's branch and then its joins, one after another. Returns the last join, which every lane
 * that is left has noted. */
static spirv_block *emit_joins_in_row(spirv_reader *r, const spirv_block *block)
{
    spirv_row row = {ir_local(&r->b, 1, 32), ir_begin_scope(&r->b)};
    ARRAY(spirv_block *) joins = {0};
    for (spirv_block *join = block->joins; join; join = join->next_join) {
        join->row = &row;
        array_push(r->scratch, &joins, join);
    }
    spirv_frame frame;
    open_frame(r, &frame, row.construct, NULL);
    emit_region(r, emit_branch(r, block));
    close_frame(r, &frame);

    bool goes_on = !ir_is_terminator(row.construct);
    while (joins.count) {
        spirv_block *join = joins.data[--joins.count];
        join->row = NULL;
        if (!goes_on || !joins.count)
            continue;
        ir_instr *is_next = ir_ieq(&r->b, ir_get(&r->b, IR_I32, row.next), ir_i32(&r->b, join->id));
        row.construct = ir_begin_if(&r->b, is_next);
        open_frame(r, &frame, row.construct, NULL);
        emit_region(r, join);
        close_frame(r, &frame);
    }
    return goes_on ? block->joins : NULL;
}

/* Emits the block's branch inside one scope for each join in the list that starts at `join`, and each join
 * after its scope. */
static spirv_block *emit_joins(spirv_reader *r, const spirv_block *block, spirv_block *join)
{
    if (!join)
        return emit_branch(r, block);
    if (r->puts_joins_in_rows)
        return emit_joins_in_row(r, block);
    spirv_frame frame;
    open_frame(r, &frame, ir_begin_scope(&r->b), join);
    emit_region(r, emit_joins(r, block, join->next_join));
    return close_frame(r, &frame);
}

static spirv_block *emit_selection(spirv_reader *r, const spirv_block *block)
{
    spirv_frame frame;
    spirv_decode(r, block->last);
    if (r->in.code != SpvOpBranchConditional || block->edges[1].is_duplicate || block->joins) {
        open_merge_frame(r, &frame, ir_begin_scope(&r->b), block);
        emit_region(r, emit_joins(r, block, block->joins));
        return close_frame(r, &frame);
    }
    open_merge_frame(r, &frame, ir_begin_if(&r->b, spirv_typed(r, 0, IR_BOOL)), block);
    emit_region(r, take_edge(r, block, &block->edges[0]));
    ir_begin_else(&r->b, frame.construct);
    r->b.source_location = frame.construct->source_location;
    emit_region(r, take_edge(r, block, &block->edges[1]));
    return close_frame(r, &frame);
}

static void emit_instructions(spirv_reader *r, const spirv_block *block)
{
    r->b.source_location = block->source_location;
    for (size_t offset = block->first; offset < block->last; offset = r->in.end) {
        spirv_decode(r, offset);
        if (offset != block->merge_offset)
            spirv_run(r, SPIRV_IN_BLOCK);
    }
}

static spirv_block *emit_loop(spirv_reader *r, spirv_block *header)
{
    spirv_frame loop, body;
    bool has_continue_section = header->continue_target != header;
    r->b.source_location = header->merge_location;
    open_merge_frame(r, &loop, ir_begin_loop(&r->b), header);
    header->loop = loop.construct;
    header->loop->flags = header->loop_flags;
    if (has_continue_section)
        open_frame(r, &body, ir_begin_scope(&r->b), header->continue_target);
    emit_instructions(r, header);
    emit_region(r, emit_joins(r, header, header->joins));
    if (has_continue_section)
        emit_region(r, close_frame(r, &body));
    header->loop = NULL;
    return close_frame(r, &loop);
}

static spirv_block *emit_block(spirv_reader *r, spirv_block *block)
{
    if (block->row)
        ir_set(&r->b, block->row->next, ir_i32(&r->b, block->id));
    if (exit_to(block)) {
        ir_break(&r->b, exit_to(block));
        return NULL;
    }
    if (block->loop && r->b.cursor.block == ir_body(block->loop))
        return NULL; /* the back edge: closing the loop adds its `repeat` */
    spirv_require(r, block->emitted_in != r->b.fn, "the control flow into %%%u is not structured", block->id);
    block->emitted_in = r->b.fn;
    if (block->continue_target)
        return emit_loop(r, block);
    emit_instructions(r, block);
    return block->merge ? emit_selection(r, block) : emit_joins(r, block, block->joins);
}

static void emit_region(spirv_reader *r, spirv_block *block)
{
    while (block)
        block = emit_block(r, block);
}

void spirv_emit_body(spirv_reader *r, const spirv_function *function)
{
    spirv_analyze_flow(r, function);
    emit_region(r, function->entry);
}

static void read_demote(spirv_reader *r)
{
    emit_discard(r, /*may_end=*/false);
}

static const spirv_value *read_is_helper(spirv_reader *r)
{
    require_fragment(r);
    return spirv_leaf(r, r->in.type, ir_emit_array(&r->b, IR_OP_IS_HELPER, IR_BOOL, 0, NULL));
}

const spirv_op spirv_control_ops[] = {
    SPIRV_VALUE(Phi, read_phi, 0),
    SPIRV_STATEMENT(DemoteToHelperInvocation, read_demote),
    SPIRV_VALUE(IsHelperInvocationEXT, read_is_helper, 0),
    SPIRV_STRUCTURE(Label),
    SPIRV_STRUCTURE(LoopMerge),
    SPIRV_STRUCTURE(SelectionMerge),
    SPIRV_STRUCTURE(Branch),
    SPIRV_STRUCTURE(BranchConditional),
    SPIRV_STRUCTURE(Switch),
    SPIRV_STRUCTURE(Kill),
    SPIRV_STRUCTURE(TerminateInvocation),
    SPIRV_STRUCTURE(Return),
    SPIRV_STRUCTURE(ReturnValue),
    SPIRV_STRUCTURE(Unreachable),
    {0},
};
