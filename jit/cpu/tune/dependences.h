/* The dependence graph of a basic block of LLVM IR: what must stay before what, whatever the order. */
#pragma once

#include "jit/cpu/tune/timing.h"

typedef struct jit_node jit_node;
typedef ARRAY(jit_node *) jit_nodes;

/* An instruction. Phis, allocas and the terminator have none, and stay where they are. */
struct jit_node {
    LLVMValueRef instr;
    LLVMBasicBlockRef block;
    unsigned index; /* in the block's original order */
    jit_timing timing;
    int depth; /* the latency of the longest chain that ends with it */
    /* The nodes that it must follow: first its operands, and then earlier accesses to the same memory. */
    jit_nodes inputs;
    unsigned operand_count;
    unsigned user_count; /* how often it is among the `inputs` of other nodes */
    /* Its result takes a vector register. A cast or a broadcast of a value from another block does not, since
     * it can wait in memory at no cost. */
    bool takes_register;
    bool is_live_out; /* a phi or another block uses it */
};

/* It lives in the lowering's scratch arena. */
typedef struct jit_graph jit_graph;

jit_graph *jit_graph_create(const jit_lowering *l);
/* The nodes of a block, in its order. The list is valid until the next call. */
const jit_nodes *jit_find_dependences(jit_graph *graph, LLVMBasicBlockRef block);
