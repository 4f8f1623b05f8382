/* Copying instructions, within a function or into another. */
#pragma once

#include "ir/builder.h"

/* A map from the values and constructs of the original to those of the copy. A zeroed map is empty. Its
 * memory is in the scratch arena of the builder's module. */
typedef struct ir_remap {
    struct ir_remap_entry *entries;
    size_t count, capacity;
} ir_remap;

void ir_remap_set(const ir_builder *b, ir_remap *remap, const ir_instr *original, ir_instr *copy);
/* The copy of `original`. A constant maps to the same constant in the builder's function, and a value with
 * no entry maps to itself. */
ir_instr *ir_remap_get(const ir_builder *b, const ir_remap *remap, ir_instr *original);

/* Copies an instruction and everything nested in it to the cursor, and records the copies in `remap`. A
 * copied jump goes to the copy of its target, if there is one, which must have the same phis. */
ir_instr *ir_clone_instr(ir_builder *b, const ir_instr *original, ir_remap *remap);

/* Replaces all of a function's instructions by copies, which lie together in program order and have dense
 * ids. */
void ir_renew_function(ir_function *fn);

/* A copy of a whole module that shares no memory with it. */
ir_module *ir_clone_module(arena *a, arena *scratch, const ir_module *original);
