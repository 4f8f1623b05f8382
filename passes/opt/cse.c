/* Common subexpression elimination (CSE) by hash-based value numbering: replaces an instruction by an
 * equal one that dominates it. In this IR an instruction dominates another if it comes earlier in the same
 * or an enclosing block.
 *
 *   a = fadd x, y; if c { b = fadd y, x; use b }   ->   a = fadd x, y; if c { use a }
 *
 * An op that is not pure also has a memory version in its key. For a read, that counts the writes and
 * control-flow edges passed so far, so two reads merge only if neither lies between them. For a convergent
 * op it counts the edges alone. A volatile load counts as a write.
 */
#include "passes/passes.h"

enum {
    MAX_SOURCES = 6
};

/* The hash key of an instruction. It must have no padding, as it is compared byte by byte. */
typedef struct expression {
    uint32_t op, type, flags;
    uint32_t memory_version; /* 0 for a pure op */
    uint32_t imm[IR_MAX_IMMEDIATES];
    uint32_t sources[MAX_SOURCES];
} expression;

typedef struct merger {
    ir_function *fn;
    hash_map seen;
    const ir_block **open;  /* for each construct, the block of it that the walk is in */
    uint32_t edges, writes; /* how many the walk has passed; an edge counts as a write too */
} merger;

static bool merge(merger *m, ir_instr *instr)
{
    expression key = {.op = instr->op, .type = instr->type, .flags = instr->flags};
    if (!ir_is_pure(instr))
        key.memory_version = ir_has_trait(instr, IR_READS) ? m->writes : m->edges;
    memcpy(key.imm, instr->imm, sizeof key.imm);
    for (unsigned i = 0; i < instr->source_count; i++)
        key.sources[i] = ir_source(instr, i)->id;
    if (ir_has_trait(instr, IR_COMMUTES) && key.sources[0] > key.sources[1]) {
        key.sources[0] = key.sources[1];
        key.sources[1] = ir_source(instr, 0)->id;
    }

    size_t size = offsetof(expression, sources) + instr->source_count * sizeof key.sources[0];
    void **entry = hash_map_slot(m->fn->module->scratch, &m->seen, &key, size);
    ir_instr *earlier = *entry;
    if (earlier && m->open[ir_parent(earlier)->id] == earlier->block) {
        ir_replace(instr, earlier);
        return true;
    }
    *entry = instr;
    return false;
}

/* Merges the phis of one join that have the same sources. The key is only a hash of the sources, so a
 * match is verified. */
static bool merge_phis(merger *m, const ir_join *join)
{
    bool progress = false;
    for (size_t i = join->phis.count; join->edges && i-- > 0;) {
        ir_instr *phi = join->phis.data[i];
        uint64_t key[2] = {(uintptr_t)join};
        ir_foreach_edge (edge, join)
            key[1] = key[1] * 0x9e3779b97f4a7c15u + ir_phi_source(phi, edge)->id;
        void **entry = hash_map_slot(m->fn->module->scratch, &m->seen, key, sizeof key);
        ir_instr *same = *entry;
        ir_foreach_edge (edge, join) {
            if (same && ir_phi_source(same, edge) != ir_phi_source(phi, edge))
                same = NULL;
        }
        if (same)
            ir_replace(phi, same);
        else
            *entry = phi;
        progress |= same != NULL;
    }
    return progress;
}

static void pass_edge(merger *m)
{
    m->edges++;
    m->writes++;
}

static bool merge_in(merger *m, const ir_instr *construct)
{
    bool progress = false;
    ir_foreach_block (block, construct) {
        m->open[construct->id] = block;
        pass_edge(m);
        ir_foreach_instr (instr, block) {
            if (ir_has_trait(instr, IR_CONSTRUCT))
                progress |= merge_in(m, instr);
            else if (ir_has_side_effect(instr))
                m->writes++;
            else if (!ir_has_trait(instr, IR_JUMP | IR_PINNED) && instr->source_count <= MAX_SOURCES)
                progress |= merge(m, instr);
        }
    }
    m->open[construct->id] = NULL;
    pass_edge(m);
    progress |= merge_phis(m, &construct->control->header);
    return merge_phis(m, &construct->control->exit) || progress;
}

bool pass_cse(ir_function *fn)
{
    merger m = {.fn = fn, .open = pass_side_table(fn, const ir_block *)};
    return merge_in(&m, fn->root);
}
