/* A bottom-up list scheduler that balances latency against register pressure.
 *
 * The lowering emits each op for all the parts of a wave in turn. That order overlaps the parts' chains, but
 * has several times as many values live as the shader does, and most of them are spilled. LLVM's scheduler
 * goes to the other extreme: short of registers, it puts each chain in one piece. A CPU looks only about 64
 * vector instructions ahead, so it then waits on one chain at a time.
 *
 * This scheduler overlaps as many chains as keep the CPU busy, and no more:
 *
 *   a0 a1 a2 a3  b0 b1 b2 b3  c0 c1 c2 c3   ->   a0 a1 b0 b1 c0 c1  a2 a3 b2 b3 c2 c3
 *
 * It fills a block from its end, with a clock that runs backwards. An instruction is ready once all its users
 * are placed. Of the ready ones it takes the cheapest, by `cost_of_placing`.
 */
#include "jit/cpu/tune/schedule.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>

#include "jit/cpu/tune/dependences.h"

enum {
    ISSUE_TIME = JIT_CYCLE / 4,
    HIDDEN_WAIT = 4 * JIT_CYCLE, /* a wait that out-of-order execution is trusted to fill */
    SPARE_REGISTERS = 3,         /* for constants, and for values from other blocks */
    MAX_CANDIDATES = 128,        /* the newest of the ready nodes; this keeps the time linear */
    MAX_MERGED = 3,              /* how deep to look through nodes that have no unit */

    /* The weights of cost_of_placing, found by trial on the workloads and on Kodi's shaders. */
    WAIT_WEIGHT = 30,
    SPILL_WEIGHT = 100 * JIT_CYCLE,
    ORDER_WEIGHT = 3,
};

/* What is known of a node so far. */
typedef struct progress {
    unsigned users_left;
    int wanted_at; /* when the earliest of its placed users starts */
    bool is_live;
} progress;

typedef struct scheduler {
    const jit_lowering *l;
    progress *nodes; /* by index */
    jit_nodes ready;
    int clock, unit_free_at[JIT_UNIT_COUNT];
    int live_count, register_count;
} scheduler;

static progress *progress_of(const scheduler *s, const jit_node *node)
{
    return &s->nodes[node->index];
}

/* How many registers the node's operands would newly take. A node with no unit is placed along with its last
 * user, so its own operands count in its stead. */
static int registers_opened(const scheduler *s, const jit_node *node, unsigned levels)
{
    int count = 0;
    for (unsigned i = 0; i < node->operand_count; i++) {
        const jit_node *input = node->inputs.data[i];
        if (progress_of(s, input)->is_live || (i && input == node->inputs.data[i - 1]))
            continue;
        bool merges = input->timing.unit == JIT_NO_UNIT && progress_of(s, input)->users_left == 1 && levels;
        count += merges ? registers_opened(s, input, levels - 1) : input->takes_register;
    }
    return count;
}

static int start_time(const scheduler *s, const jit_node *node)
{
    return MAX(progress_of(s, node)->wanted_at + node->timing.latency, s->unit_free_at[node->timing.unit]);
}

/* Placing a node costs most if it needs a register and there is none, and next if it would make its users
 * wait. Otherwise the end of the longest chain goes last, and the original order is kept. */
static int cost_of_placing(const scheduler *s, const jit_node *node)
{
    int wait = MAX(start_time(s, node) - s->clock - HIDDEN_WAIT, 0);
    int growth =
        registers_opened(s, node, MAX_MERGED) - (progress_of(s, node)->is_live && node->takes_register);
    int spills = s->live_count + growth >= s->register_count ? growth : 0;
    return SPILL_WEIGHT * spills + WAIT_WEIGHT * wait - node->depth - ORDER_WEIGHT * (int)node->index;
}

/* A node with no unit goes right before its first user. */
static jit_node *take_next(scheduler *s)
{
    size_t best = 0;
    int least = INT_MAX;
    for (size_t i = s->ready.count; i-- > 0 && s->ready.count - i <= MAX_CANDIDATES && least > INT_MIN;) {
        const jit_node *node = s->ready.data[i];
        bool is_merged = node->timing.unit == JIT_NO_UNIT && (node->user_count || !node->takes_register);
        int cost = is_merged ? INT_MIN : cost_of_placing(s, node);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    jit_node *node = s->ready.data[best];
    memmove(&s->ready.data[best], &s->ready.data[best + 1], (--s->ready.count - best) * sizeof(jit_node *));
    return node;
}

/* Advances the clock past a node, and returns when the node starts. */
static int issue(scheduler *s, const jit_node *node)
{
    const jit_unit unit = node->timing.unit;
    if (unit == JIT_NO_UNIT)
        return start_time(s, node);
    int start = MAX(start_time(s, node), s->clock);
    s->clock = MAX(s->clock + ISSUE_TIME, start - HIDDEN_WAIT);
    if (node->timing.occupancy)
        s->unit_free_at[unit] =
            MAX(s->unit_free_at[unit], unit == JIT_DIVIDER ? start : s->clock) + node->timing.occupancy;
    return start;
}

static void make_live(scheduler *s, const jit_node *node)
{
    s->live_count += !progress_of(s, node)->is_live && node->takes_register;
    progress_of(s, node)->is_live = true;
}

static void place(scheduler *s, const jit_node *node)
{
    int start = issue(s, node);
    s->live_count -= progress_of(s, node)->is_live && node->takes_register;
    for (unsigned i = 0; i < node->inputs.count; i++) {
        jit_node *input = node->inputs.data[i];
        progress *p = progress_of(s, input);
        p->wanted_at = MAX(p->wanted_at, start);
        if (i < node->operand_count)
            make_live(s, input);
        if (!--p->users_left)
            array_push(s->l->source->scratch, &s->ready, input);
    }
}

static void move_before(LLVMBuilderRef builder, LLVMValueRef instr, LLVMValueRef next)
{
    LLVMInstructionRemoveFromParent(instr);
    LLVMPositionBuilderBefore(builder, next);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instr));
    LLVMInsertIntoBuilder(builder, instr);
}

/* AVX-512 and NEON have 32 vector registers, and SSE and AVX2 have 16. */
static int vector_registers(const jit_lowering *l)
{
#if defined(__x86_64__)
    return l->shape.is_avx512 ? 32 : 16;
#else
    (void)l;
    return 32;
#endif
}

static void schedule_block(const jit_lowering *l, LLVMBasicBlockRef block, const jit_nodes *nodes)
{
    scheduler s = {.l = l,
                   .nodes = arena_array(l->source->scratch, progress, nodes->count),
                   .register_count = vector_registers(l) - SPARE_REGISTERS};
    array_foreach (node, nodes) {
        progress_of(&s, *node)->users_left = (*node)->user_count;
        if ((*node)->is_live_out)
            make_live(&s, *node);
        if (!(*node)->user_count)
            array_push(l->source->scratch, &s.ready, *node);
    }
    for (LLVMValueRef next = LLVMGetBasicBlockTerminator(block); s.ready.count;) {
        const jit_node *node = take_next(&s);
        place(&s, node);
        move_before(l->builder, node->instr, next);
        next = node->instr;
    }
}

void jit_schedule(const jit_lowering *l)
{
    jit_graph *graph = jit_graph_create(l);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(l->function); block;
         block = LLVMGetNextBasicBlock(block))
        schedule_block(l, block, jit_find_dependences(graph, block));
}
