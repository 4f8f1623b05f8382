/* Memory is divided into regions: each alloca is one, and all that the kernel reaches through integer
 * addresses is another. Loads may pass each other, and accesses to different regions may too. Anything else
 * that touches memory, such as a call, an atomic or a volatile access, is a barrier to all accesses.
 *
 * The only alloca whose address becomes an integer is the sink of inactive lanes, whose contents never
 * matter.
 */
#include "jit/cpu/tune/dependences.h"

/* The accesses to one region since the last barrier. */
typedef struct region {
    LLVMValueRef alloca; /* NULL for the memory outside the stack frame */
    unsigned epoch;      /* the rest is stale unless this is the graph's */
    jit_node *last_store;
    jit_nodes loads; /* since that store */
} region;

struct jit_graph {
    const jit_lowering *l;
    arena *scratch;
    hash_set nodes, regions; /* by their first field */
    jit_nodes in_order;
    unsigned epoch; /* counts blocks and barriers */
    jit_node *barrier;
    jit_nodes accesses; /* since that barrier */
};

jit_graph *jit_graph_create(const jit_lowering *l)
{
    jit_graph *graph = arena_new(l->source->scratch, jit_graph);
    *graph = (jit_graph){.l = l, .scratch = l->source->scratch};
    return graph;
}

static bool starts_with_value(const void *item, const void *value)
{
    return *(const LLVMValueRef *)item == value;
}

/* The item of a set for an LLVM value. A new one is zeroed, apart from that value. */
static void *item_of(const jit_graph *g, hash_set *set, LLVMValueRef value, size_t size)
{
    void **slot = hash_set_slot(g->scratch, set, hash_mix(0, (uintptr_t)value), starts_with_value, value);
    if (!*slot) {
        *slot = arena_alloc(g->scratch, 1, size);
        *(LLVMValueRef *)*slot = value;
    }
    return *slot;
}

static void follow(const jit_graph *g, jit_node *node, jit_node *earlier)
{
    if (!earlier)
        return;
    array_push(g->scratch, &node->inputs, earlier);
    earlier->user_count++;
    node->depth = MAX(node->depth, earlier->depth + node->timing.latency);
}

static void follow_all(const jit_graph *g, jit_node *node, jit_nodes *earlier)
{
    array_foreach (each, earlier)
        follow(g, node, *each);
    earlier->count = 0;
}

/* NULL if the pointer could be into any region. */
static region *region_of(jit_graph *g, LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    if (LLVMIsAInstruction(pointer) && !LLVMIsAAllocaInst(pointer) && !LLVMIsAIntToPtrInst(pointer))
        return NULL;
    region *r = item_of(g, &g->regions, LLVMIsAAllocaInst(pointer), sizeof *r);
    if (r->epoch != g->epoch)
        *r = (region){.alloca = r->alloca, .epoch = g->epoch};
    return r;
}

/* The region of a plain load, store or prefetch. NULL for any other instruction. */
static region *region_accessed(jit_graph *g, LLVMValueRef instr)
{
    if (jit_calls(instr, "llvm.prefetch"))
        return region_of(g, LLVMGetOperand(instr, 0));
    bool is_store = LLVMIsAStoreInst(instr);
    bool is_plain = (is_store || LLVMIsALoadInst(instr)) && !LLVMGetVolatile(instr) &&
                    LLVMGetOrdering(instr) == LLVMAtomicOrderingNotAtomic;
    return is_plain ? region_of(g, LLVMGetOperand(instr, is_store)) : NULL;
}

/* Of the intrinsics that the lowering uses, only those that return nothing touch memory. */
static bool touches_memory(LLVMValueRef instr)
{
    return LLVMGetTypeKind(LLVMTypeOf(instr)) == LLVMVoidTypeKind || LLVMIsALoadInst(instr) ||
           LLVMIsAAtomicRMWInst(instr) || LLVMIsAAtomicCmpXchgInst(instr) ||
           (LLVMIsACallInst(instr) && !jit_calls(instr, "llvm."));
}

static void set_barrier(jit_graph *g, jit_node *barrier)
{
    g->barrier = barrier;
    g->accesses.count = 0;
    g->epoch++;
}

static void order_access(jit_graph *g, jit_node *node)
{
    follow(g, node, g->barrier);
    region *r = region_accessed(g, node->instr);
    if (!r) {
        follow_all(g, node, &g->accesses);
        set_barrier(g, node);
        return;
    }
    array_push(g->scratch, &g->accesses, node);
    follow(g, node, r->last_store);
    if (LLVMIsAStoreInst(node->instr)) {
        follow_all(g, node, &r->loads);
        r->last_store = node;
    } else {
        array_push(g->scratch, &r->loads, node);
    }
}

static bool is_live_out(LLVMValueRef instr, LLVMBasicBlockRef block)
{
    for (LLVMUseRef use = LLVMGetFirstUse(instr); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) || LLVMGetInstructionParent(user) != block)
            return true;
    }
    return false;
}

static void add_node(jit_graph *g, LLVMValueRef instr, LLVMBasicBlockRef block)
{
    jit_node *node = item_of(g, &g->nodes, instr, sizeof *node);
    node->block = block;
    node->index = (unsigned)g->in_order.count;
    node->timing = jit_timing_of(g->l, instr);
    node->depth = node->timing.latency;
    node->is_live_out = is_live_out(instr, block);
    for (int i = 0; i < LLVMGetNumOperands(instr); i++) {
        LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(instr, (unsigned)i));
        jit_node *input = operand ? item_of(g, &g->nodes, operand, sizeof *input) : NULL;
        follow(g, node, input && input->block == block ? input : NULL);
    }
    node->operand_count = (unsigned)node->inputs.count;
    bool is_made_here = node->timing.unit != JIT_NO_UNIT || LLVMIsALoadInst(instr);
    array_foreach (input, &node->inputs)
        is_made_here |= (*input)->takes_register || !jit_needs_vector_register((*input)->instr);
    node->takes_register = is_made_here && jit_needs_vector_register(instr);
    if (touches_memory(instr))
        order_access(g, node);
    array_push(g->scratch, &g->in_order, node);
}

const jit_nodes *jit_find_dependences(jit_graph *graph, LLVMBasicBlockRef block)
{
    graph->in_order.count = 0;
    set_barrier(graph, NULL);
    for (LLVMValueRef instr = LLVMGetFirstInstruction(block); instr != LLVMGetBasicBlockTerminator(block);
         instr = LLVMGetNextInstruction(instr)) {
        if (!LLVMIsAPHINode(instr) && !LLVMIsAAllocaInst(instr))
            add_node(graph, instr, block);
    }
    return &graph->in_order;
}
