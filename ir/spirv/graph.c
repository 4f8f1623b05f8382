/* Builds a function's control-flow graph, computes its dominator tree, and finds the joins that the
 * structurizer needs. Dominators are found by intersecting paths up the tree in reverse postorder, as in
 * the algorithm of Cooper, Harvey and Kennedy. */
#include "ir/spirv/flow.h"
#include "ir/spirv/memory.h"

static bool ends_block(uint32_t code)
{
    return (code >= SpvOpBranch && code <= SpvOpUnreachable) || code == SpvOpTerminateInvocation;
}

/* Notes what later steps must know of an instruction before they get to translate it. */
static void scan_instruction(spirv_reader *r)
{
    const spirv_op *op = r->in.op;
    if (r->in.code == SpvOpLine || r->in.code == SpvOpNoLine)
        spirv_run(r, SPIRV_IN_BLOCK);
    else if (op && (op->value || op->formula || op->code == SpvOpFunctionParameter))
        spirv_slot(r, spirv_word(r, 1))->type_id = spirv_word(r, 0);
    spirv_note_writes(r);
}

static spirv_block *scan_block(spirv_reader *r, const spirv_function *function)
{
    spirv_block *block = arena_new(r->scratch, spirv_block);
    *block = (spirv_block){.id = spirv_word(r, 0),
                           .function = function,
                           .first = r->in.end,
                           .source_location = r->b.source_location};
    spirv_define(r, block->id, SPIRV_ID_BLOCK)->block = block;
    do {
        spirv_decode(r, r->in.end);
        spirv_require(r, r->in.code != SpvOpLabel && r->in.code != SpvOpFunctionEnd,
                      "the block before it has no end");
        scan_instruction(r);
        if (r->in.code == SpvOpLoopMerge || r->in.code == SpvOpSelectionMerge) {
            block->merge_offset = r->in.offset;
            block->merge_location = r->b.source_location;
        }
    } while (!ends_block(r->in.code));
    block->last = r->in.offset;
    return block;
}

void spirv_scan_function(spirv_reader *r)
{
    spirv_function *function = arena_new(r->scratch, spirv_function);
    *function = (spirv_function){
        .id = spirv_word(r, 1), .offset = r->in.offset, .source_location = r->b.source_location};
    spirv_define(r, function->id, SPIRV_ID_FUNCTION)->function = function;
    for (spirv_decode(r, r->in.end); r->in.code != SpvOpFunctionEnd; spirv_decode(r, r->in.end)) {
        if (r->in.code != SpvOpLabel) {
            scan_instruction(r);
            continue;
        }
        spirv_block *block = scan_block(r, function);
        if (!function->entry)
            function->entry = block;
    }
    r->b.source_location = (ir_source_location){0};
}

static spirv_block *block_operand(spirv_reader *r, const spirv_block *from, uint32_t operand)
{
    spirv_block *block = spirv_find(r, spirv_word(r, operand), SPIRV_ID_BLOCK)->block;
    spirv_require(r, block->function == from->function, "%%%u is in another function", block->id);
    return block;
}

static void read_merge(spirv_reader *r, spirv_block *block)
{
    spirv_decode(r, block->merge_offset);
    block->merge = block_operand(r, block, 0);
    block->merge->is_named = true;
    if (r->in.code != SpvOpLoopMerge)
        return;
    block->continue_target = block_operand(r, block, 1);
    block->continue_target->is_named |= block->continue_target != block;
    uint32_t control = spirv_word(r, 2);
    if (control & SpvLoopControlDontUnrollMask)
        block->loop_flags = IR_DONT_UNROLL;
    else if (control & SpvLoopControlUnrollMask)
        block->loop_flags = IR_UNROLL;
}

static void add_edge(spirv_reader *r, spirv_block *block, uint32_t operand, uint64_t literal)
{
    spirv_block *target = block_operand(r, block, operand);
    spirv_edge *edge = &block->edges[block->edge_count++];
    *edge =
        (spirv_edge){.target = target, .literal = literal, .is_duplicate = target->last_predecessor == block};
    if (edge->is_duplicate)
        target->last_edge->next_alike = edge;
    target->last_predecessor = block;
    target->last_edge = edge;
}

/* The words in each literal of a switch. */
static uint32_t literal_words(spirv_reader *r)
{
    const spirv_id *selector = spirv_slot(r, spirv_word(r, 0));
    if (selector->type_id)
        return spirv_find(r, selector->type_id, SPIRV_ID_TYPE)->type->slot_bits == 64 ? 2 : 1;
    return selector->kind == SPIRV_ID_VALUE && selector->value->type->slot_bits == 64 ? 2 : 1;
}

static void read_edges(spirv_reader *r, spirv_block *block)
{
    block->is_reachable = true;
    r->b.source_location = block->source_location;
    if (block->merge_offset)
        read_merge(r, block);
    spirv_decode(r, block->last);
    block->edges = arena_array(r->scratch, spirv_edge, r->in.count);
    if (r->in.code == SpvOpBranch) {
        add_edge(r, block, 0, 0);
    } else if (r->in.code == SpvOpBranchConditional) {
        add_edge(r, block, 1, 0);
        add_edge(r, block, 2, 0);
    } else if (r->in.code == SpvOpSwitch) {
        add_edge(r, block, 1, 0);
        uint32_t words = literal_words(r);
        for (uint32_t i = 2; i < r->in.count; i += words + 1) {
            uint64_t high = words == 2 ? spirv_word(r, i + 1) : 0;
            add_edge(r, block, i + words, high << 32 | spirv_word(r, i));
        }
    }
}

typedef ARRAY(spirv_block *) block_list;

/* The blocks that can be reached, each after all that it leads to except by a back edge. */
static block_list list_in_postorder(spirv_reader *r, spirv_block *entry)
{
    block_list list = {0}, path = {0};
    read_edges(r, entry);
    array_push(r->scratch, &path, entry);
    while (path.count) {
        spirv_block *block = path.data[path.count - 1];
        if (block->next_edge == block->edge_count) {
            block->order = (uint32_t)list.count;
            array_push(r->scratch, &list, block);
            path.count--;
            continue;
        }
        spirv_block *target = block->edges[block->next_edge++].target;
        if (!target->is_reachable) {
            read_edges(r, target);
            array_push(r->scratch, &path, target);
        }
    }
    return list;
}

static spirv_block *common_dominator(spirv_reader *r, spirv_block *a, spirv_block *b)
{
    while (a != b) {
        spirv_spend(r, 1);
        if (a->order < b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* In reverse postorder a block comes after all its forward predecessors. Back edges do not affect
 * dominators in a structured graph, so one sweep is enough. */
void spirv_analyze_flow(spirv_reader *r, const spirv_function *function)
{
    if (function->entry->is_reachable)
        return;
    block_list list = list_in_postorder(r, function->entry);
    for (size_t i = list.count; i--;) {
        spirv_block *block = list.data[i];
        if (block->predecessor_count > 1 && !block->is_named) {
            block->next_join = block->dominator->joins;
            block->dominator->joins = block;
        }
        for (const spirv_edge *edge = block->edges; edge < block->edges + block->edge_count; edge++) {
            spirv_block *target = edge->target;
            if (edge->is_duplicate || target->order >= block->order)
                continue;
            target->dominator = target->dominator ? common_dominator(r, target->dominator, block) : block;
            target->predecessor_count++;
        }
    }
}
