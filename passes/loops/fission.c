/* Loop fission by uniformity: takes out of a fragment shader's loop the work that differs from iteration to
 * iteration, but not from pixel to pixel.
 *
 *   for (i = 0; i < 40; i++) { light = place(i, time); sum += shine(light, pixel); }
 *
 * Hoisting cannot move `place`, and unrolling would make 40 copies of `shine`. Instead, the waves of one call
 * of the kernel share a table with a record for each iteration, and the first wave to reach an iteration
 * fills it in:
 *
 *   loop (i, n = 0) {
 *       if (n >= filled) { table[n] = place(i, time); filled = min(n + 1, capacity) }
 *       sum += shine(table[n], pixel)
 *       repeat (i + 1, min(n + 1, capacity))
 *   }
 *
 * So the trip count need not be known, and an iteration that no wave reaches costs nothing. The iterations
 * past the table's capacity share one spare record, which is computed every time. Everything is computed at
 * the top of the iteration, so only ops that are safe to speculate take part.
 *
 * The code outside all loops counts as a loop of one iteration. Hoisting takes care of most of its uniform
 * work, but cannot move a texture sample, which has branches once it is expanded.
 *
 * The table is the module's shared memory. It starts with each loop's `filled`.
 */
#include <inttypes.h>

#include "ir/clone.h"
#include "ir/sampling.h"
#include "passes/loops/report.h"

enum {
    WORD = sizeof(uint32_t),
    MOST_RECORDS = 256,
    FEWEST_RECORDS = 4,
    /* In the units of pass_cost. */
    LEAST_WEIGHT = 5,  /* of a value that is cheaper to load than to compute */
    LEAST_SAVING = 16, /* in an iteration, to pay for the test and the counter */
};

typedef struct value_facts {
    const ir_instr *loop; /* the innermost one around it, or the function's root */
    bool varies;          /* between the waves of a call, other than with that loop's iteration */
    unsigned weight;      /* the cost of computing it from that loop's phis, up to LEAST_WEIGHT */
    bool stays, is_moved; /* it is still computed where it was, and it is computed for the table */
} value_facts;

typedef struct splitter {
    ir_function *fn;
    pass_runner *runner;
    value_facts *facts;
    pass_instrs *candidates; /* by the id of a loop */
    uint32_t known_ids;
} splitter;

/* What one loop would take out. */
typedef struct slice {
    ir_instr *loop;
    pass_instrs candidates; /* in program order */
    pass_instrs stored;
    int64_t saving;
} slice;

/* A sample at the same coordinates in every lane has derivatives of zero. Without a bias, it can say so. */
static bool is_plain_sample(const ir_instr *instr)
{
    if (instr->op != IR_OP_SAMPLE)
        return false;
    const ir_instr *bias = ir_source(instr, IR_SOURCE_LOD);
    return ir_is_const(bias) && pass_bits(bias) == 0 && !ir_may_be_stale(ir_source(instr, 0)) &&
           !ir_may_be_stale(ir_source(instr, 1));
}

static bool may_take_part(const ir_instr *instr)
{
    bool has_own_input = instr->op == IR_OP_LOAD_INPUT || instr->op == IR_OP_INTERPOLATE ||
                         instr->op == IR_OP_LOAD_BUILTIN || ir_has_trait(instr, IR_WAVE);
    return !has_own_input && (ir_can_speculate(instr) || is_plain_sample(instr));
}

static void locate(const splitter *s, const ir_instr *construct, const ir_instr *loop, pass_instrs *values)
{
    loop = construct->op == IR_OP_LOOP ? construct : loop;
    array_foreach (phi, &construct->control->header.phis) {
        s->facts[(*phi)->id].loop = loop;
        pass_push(s->fn, values, *phi);
    }
    array_foreach (phi, &construct->control->exit.phis) {
        s->facts[(*phi)->id].varies = true;
        pass_push(s->fn, values, *phi);
    }
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block) {
            s->facts[instr->id] = (value_facts){loop, .varies = !may_take_part(instr)};
            pass_push(s->fn, values, instr);
            if (ir_has_trait(instr, IR_CONSTRUCT))
                locate(s, instr, loop, values);
        }
    }
}

/* An optimistic data-flow analysis. A value varies if one of its sources does, or is in an outer loop. */
static void find_what_varies(const splitter *s)
{
    pass_instrs work = {0};
    locate(s, s->fn->root, s->fn->root, &work);
    for (const ir_instr *value; (value = pass_pop(&work));) {
        const value_facts *facts = &s->facts[value->id];
        ir_foreach_use (use, value) {
            ir_instr *user = pass_phi_of_use(use) ?: use->user;
            value_facts *its = &s->facts[user->id];
            if (!its->varies && (facts->varies || (facts->loop != its->loop && facts->loop != s->fn->root))) {
                its->varies = true;
                pass_push(s->fn, &work, user);
            }
        }
    }
}

/* The facts of an instruction that could be computed for a loop's table. NULL for any other value. */
static value_facts *candidate(const splitter *s, const ir_instr *loop, const ir_instr *value)
{
    if (ir_is_const(value) || value->op == IR_OP_PHI || value->id >= s->known_ids)
        return NULL;
    value_facts *facts = &s->facts[value->id];
    return facts->loop == loop && !facts->varies ? facts : NULL;
}

static void weigh(const splitter *s, const slice *found)
{
    array_foreach (value, &found->candidates) {
        bool will_be_hoisted = found->loop == s->fn->root && ir_descriptor_count((*value)->op) != 2;
        unsigned weight = will_be_hoisted ? 0 : pass_cost(*value);
        for (unsigned i = 0; i < (*value)->source_count; i++) {
            const value_facts *source = candidate(s, found->loop, ir_source(*value, i));
            weight += source ? source->weight : 0;
        }
        s->facts[(*value)->id].weight = MIN(weight, LEAST_WEIGHT);
    }
}

static bool fits_record(const ir_instr *value)
{
    return value->type == IR_F32 || value->type == IR_I32;
}

/* Goes back from the rest of the shader through a loop's candidates, in reverse program order, and stops at
 * the first that are worth storing. Those, and all that they need, are moved. */
static void find_slice(const splitter *s, slice *found)
{
    for (size_t i = found->candidates.count; i-- > 0;) {
        ir_instr *value = found->candidates.data[i];
        value_facts *facts = &s->facts[value->id];
        bool is_needed = false;
        ir_foreach_use (use, value) {
            const value_facts *user = candidate(s, found->loop, use->user);
            is_needed |= !user || user->stays;
            facts->is_moved |= user && user->is_moved;
        }
        bool is_stored = is_needed && fits_record(value) && facts->weight == LEAST_WEIGHT;
        facts->stays = is_needed && !is_stored;
        facts->is_moved |= is_stored;
        if (is_stored)
            pass_push(s->fn, &found->stored, value);
        if (!facts->stays)
            found->saving += (int64_t)pass_cost(value) - is_stored;
    }
}

static void copy_uniformly(ir_builder *b, const ir_instr *instr, ir_remap *remap)
{
    if (instr->op != IR_OP_SAMPLE) {
        ir_clone_instr(b, instr, remap);
        return;
    }
    ir_instr *sample = ir_emit_array(b, IR_OP_SAMPLE_GRAD, instr->type, 0, NULL);
    memcpy(sample->imm, instr->imm, sizeof sample->imm);
    sample->flags = instr->flags;
    unsigned axes = ir_type_count(ir_source(instr, IR_SOURCE_COORDINATES)->type) -
                    ((instr->imm[0] & IR_IMAGE_ARRAYED) != 0);
    ir_instr *zero = ir_const_bits(b, ir_type_vector(IR_F32, axes), 0);
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (i == IR_SOURCE_LOD)
            ir_add_source(b->fn, sample, zero);
        ir_add_source(b->fn, sample, i == IR_SOURCE_LOD ? zero : ir_remap_get(b, remap, ir_source(instr, i)));
    }
    ir_remap_set(b, remap, instr, sample);
}

static void split(const splitter *s, const slice *found, uint32_t capacity)
{
    ir_instr *loop = found->loop;
    ir_builder b = ir_builder_before(s->fn, ir_body(loop)->first);
    b.flags = 0;
    uint32_t *size = &s->fn->module->info.shared_size, record_size = (uint32_t)found->stored.count * WORD;
    uint32_t start = MAX(*size, PASS_TABLE_HEADER);
    *size = start + (capacity + 1) * record_size;

    ir_instr *n = loop == s->fn->root ? ir_i32(&b, 0) : ir_add_phi(s->fn, &loop->control->header, IR_I32);
    ir_instr *next = ir_umin(&b, ir_iadd(&b, n, ir_i32(&b, 1)), ir_i32(&b, capacity));
    if (loop != s->fn->root)
        ir_set_phi_source(n, loop_repeat(loop), next);
    ir_instr *record = ir_imul(&b, n, ir_i32(&b, record_size)),
             *filled = ir_i32(&b, s->runner->split_loops * WORD);
    pass_instrs offsets = {0};
    for (uint32_t offset = start; offset < start + record_size; offset += WORD)
        pass_push(s->fn, &offsets, ir_iadd(&b, record, ir_i32(&b, offset)));

    ir_instr *is_new = ir_begin_if(&b, ir_ule(&b, ir_emit(&b, IR_OP_LOAD_SHARED, IR_I32, filled), n));
    ir_remap remap = {0};
    array_foreach (value, &found->candidates) {
        if (s->facts[(*value)->id].is_moved)
            copy_uniformly(&b, *value, &remap);
    }
    for (size_t i = 0; i < offsets.count; i++)
        ir_emit(&b, IR_OP_STORE_SHARED, IR_VOID, offsets.data[i],
                ir_remap_get(&b, &remap, found->stored.data[i]));
    ir_emit(&b, IR_OP_STORE_SHARED, IR_VOID, filled, next);
    ir_end(&b, is_new);

    for (size_t i = 0; i < offsets.count; i++) {
        ir_instr *value = found->stored.data[i];
        b = ir_builder_before(s->fn, value);
        ir_replace(value, ir_emit(&b, IR_OP_LOAD_SHARED, value->type, offsets.data[i]));
    }
}

static bool try_loop(splitter *s, ir_instr *loop)
{
    slice found = {.loop = loop, .candidates = s->candidates[loop->id]};
    weigh(s, &found);
    find_slice(s, &found);
    if (found.saving < LEAST_SAVING || !found.stored.count ||
        s->runner->split_loops * WORD == PASS_TABLE_HEADER)
        return false;
    /* A loop takes at most half of what is left, so that the later ones get some. */
    uint32_t room = (PASS_TABLE_SIZE - MAX(s->fn->module->info.shared_size, PASS_TABLE_HEADER)) / 2;
    uint64_t records = MIN(room / (found.stored.count * WORD), MOST_RECORDS);
    if (records < FEWEST_RECORDS)
        return false;
    uint64_t last = loop == s->fn->root ? 0 : loop->control->loop_info->last.latest;
    split(s, &found, (uint32_t)MIN(records - 2, last) + 1);
    s->runner->split_loops++;
    if (loop != s->fn->root)
        loop_note(s->runner, loop, LOOP_SPLIT,
                  "%" PRId64 " ops of each iteration are the same for all pixels, and are computed once",
                  found.saving);
    return true;
}

bool pass_fission(ir_function *fn, pass_runner *runner)
{
    splitter s = {fn, runner, pass_side_table(fn, value_facts), pass_side_table(fn, pass_instrs),
                  .known_ids = fn->id_count};
    find_what_varies(&s);
    ir_foreach_nested (instr, fn->root) {
        if (!s.facts[instr->id].varies)
            pass_push(fn, &s.candidates[s.facts[instr->id].loop->id], instr);
    }
    bool progress = false;
    ir_foreach_loop_inner_first (loop, fn)
        progress |= loop_repeat(loop) && try_loop(&s, loop);
    return try_loop(&s, fn->root) || progress;
}
