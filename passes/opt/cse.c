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

typedef struct merger {
    ir_function *fn;
    hash_set seen;
    const ir_block **open;     /* for each construct, the block of it that the walk is in */
    uint32_t *memory_versions; /* by id, for the ops that are not pure */
    uint32_t edges, writes;    /* how many the walk has passed; an edge counts as a write too */
} merger;

typedef struct expression {
    const ir_instr *instr;
    const uint32_t *memory_versions;
} expression;

static bool have_same_sources(const ir_instr *x, const ir_instr *y)
{
    bool are_swapped = ir_has_trait(x, IR_COMMUTES) && ir_source(x, 0) == ir_source(y, 1) &&
                       ir_source(x, 1) == ir_source(y, 0);
    for (unsigned i = are_swapped ? 2 : 0; i < x->source_count; i++) {
        if (ir_source(x, i) != ir_source(y, i))
            return false;
    }
    return true;
}

static bool is_same_expression(const void *item, const void *wanted)
{
    const expression *key = wanted;
    const ir_instr *x = item, *y = key->instr;
    return x->op == y->op && x->type == y->type && x->flags == y->flags &&
           x->source_count == y->source_count && memcmp(x->imm, y->imm, sizeof x->imm) == 0 &&
           key->memory_versions[x->id] == key->memory_versions[y->id] && have_same_sources(x, y);
}

/* The first two sources are summed, so that their order does not matter. */
static uint64_t hash_expression(const ir_instr *instr, uint32_t memory_version)
{
    uint64_t first_two = 0, hash = hash_mix(instr->op, (uint64_t)instr->type << 32 | memory_version);
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (i < 2)
            first_two += hash_mix(0, (uintptr_t)ir_source(instr, i));
        else
            hash = hash_mix(hash, (uintptr_t)ir_source(instr, i));
    }
    return hash_mix(hash + first_two,
                    (uint64_t)(instr->imm[1] + (instr->imm[2] << 16)) << 32 | instr->imm[0]);
}

static bool merge(merger *m, ir_instr *instr)
{
    uint32_t version = ir_is_pure(instr) ? 0 : ir_has_trait(instr, IR_READS) ? m->writes : m->edges;
    m->memory_versions[instr->id] = version;
    void **entry = hash_set_slot(m->fn->module->scratch, &m->seen, hash_expression(instr, version),
                                 is_same_expression, &(expression){instr, m->memory_versions});
    ir_instr *earlier = *entry;
    if (earlier && m->open[ir_parent(earlier)->id] == earlier->block) {
        ir_replace(instr, earlier);
        return true;
    }
    *entry = instr;
    return false;
}

static bool is_same_phi(const void *item, const void *wanted)
{
    const ir_instr *x = item, *y = wanted;
    if (x->op != IR_OP_PHI || x->join != y->join)
        return false;
    ir_foreach_edge (edge, y->join) {
        if (ir_phi_source(x, edge) != ir_phi_source(y, edge))
            return false;
    }
    return true;
}

/* Merges the phis of one join that have the same sources. */
static bool merge_phis(merger *m, const ir_join *join)
{
    bool progress = false;
    for (size_t i = join->phis.count; join->edges && i-- > 0;) {
        ir_instr *phi = join->phis.data[i];
        uint64_t hash = hash_mix(0, (uintptr_t)join);
        ir_foreach_edge (edge, join)
            hash = hash_mix(hash, (uintptr_t)ir_phi_source(phi, edge));
        void **entry = hash_set_slot(m->fn->module->scratch, &m->seen, hash, is_same_phi, phi);
        if (*entry) {
            ir_replace(phi, *entry);
            progress = true;
        } else {
            *entry = phi;
        }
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
    merger m = {.fn = fn,
                .open = pass_side_table(fn, const ir_block *),
                .memory_versions = pass_side_table(fn, uint32_t)};
    return merge_in(&m, fn->root);
}
