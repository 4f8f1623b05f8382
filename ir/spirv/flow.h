/* The control-flow graphs (CFGs) of SPIR-V functions. graph.c builds them, and structurize.c turns them
 * into IR. */
#pragma once

#include "ir/spirv/reader.h"

typedef struct spirv_edge {
    spirv_block *target;
    uint64_t literal;              /* of a switch's case */
    struct spirv_edge *next_alike; /* another edge of the same branch to the same target */
    bool is_duplicate;             /* an earlier edge of the same branch has this target */
} spirv_edge;

struct spirv_block {
    uint32_t id;
    const spirv_function *function;
    size_t first, merge_offset, last; /* word offsets; `merge_offset` is 0 if it is not a header */
    ir_source_location source_location, merge_location;

    /* Set by spirv_analyze_flow, for the blocks that can be reached. */
    bool is_reachable;
    spirv_edge *edges; /* true and false, or the default and then the cases */
    uint32_t edge_count;
    spirv_block *merge, *continue_target;
    uint8_t loop_flags;
    /* The list of joins that this block immediately dominates, the last in program order first. A join is
     * a block with several forward predecessors that no merge instruction names. */
    spirv_block *joins, *next_join;

    /* Working state of spirv_analyze_flow. */
    uint32_t order, next_edge, predecessor_count;
    bool is_named; /* as a merge or continue target */
    spirv_block *dominator;
    const spirv_block *last_predecessor;
    spirv_edge *last_edge;

    /* While its function is translated. */
    ir_instr *exit; /* the open construct whose follower this block is; a branch here breaks from it */
    const struct spirv_row *row; /* or the row of joins in which this block is still to come */
    ir_instr *loop;              /* the open loop whose header this block is */
    const ir_function *emitted_in;
};

struct spirv_function {
    uint32_t id;
    size_t offset;
    ir_source_location source_location;
    spirv_block *entry; /* NULL if it is only declared */
    hash_map instances; /* its translations, by signature */
};

/* graph.c */

/* Indexes the function that the current instruction begins, and leaves its OpFunctionEnd current. */
void spirv_scan_function(spirv_reader *r);
void spirv_analyze_flow(spirv_reader *r, const spirv_function *function);

/* structurize.c */

/* Translates a function's blocks at the cursor. */
void spirv_emit_body(spirv_reader *r, const spirv_function *function);

/* functions.c */

/* Translates the entry point's function and all that it calls. Returns its index in the module. */
uint32_t spirv_translate_functions(spirv_reader *r);
/* Points the reader at the end of an IR function. */
void spirv_begin_body(spirv_reader *r, ir_function *fn);
