/* Translates structured control flow to labels, jumps and execution masks. The method is that of
 * jit/lower/flow.c, whose comment explains it: a divergent `if` runs both sides, a break to a divergent
 * construct parks its lanes and goes to `resume`, and code never runs under an empty mask.
 *
 * Here a mask is an ordinary bool word, and the builder knows at each point which word is the execution mask.
 * Where that depends on the path taken, the construct has a mask word that each path writes, like a phi.
 */
#include "ir/control.h"
#include "jit/wide/steps.h"
#include "passes/analysis/breaks.h"

enum {
    NO_MASK = WIDE_ZERO,
    WORDS_WORTH_SKIPPING = 3, /* to park fewer costs less than to test whether any lane parks */
};

typedef struct construct_state {
    wide_label header, exit;
    wide_word
        looping; /* the lanes that are still in a loop, or NO_MASK if none can leave before the others */
    wide_word arrived; /* the lanes at the exit, or NO_MASK if all that enter get there */
    bool has_arrival;  /* a break to it has been translated */
} construct_state;

typedef struct flow {
    wide_builder *b;
    const bool *has_nonlocal_exit; /* by id */
    construct_state **constructs;  /* by id */
    wide_label resume;
    const ir_instr *unsupported;
} flow;

static void translate_block(flow *f, const ir_block *block);

static bool is_divergent(const ir_instr *construct)
{
    return construct->control->is_divergent;
}

/* Lists the words of a value, and returns how many there are. */
static unsigned list_words(wide_builder *b, const ir_instr *value, wide_word *words)
{
    const wide_pair *components = wide_value(b, value);
    unsigned count = 0;
    for (unsigned c = 0; c < ir_type_count(value->type); c++) {
        words[count++] = components[c].low;
        if (wide_word_count(value->type) == 2)
            words[count++] = components[c].high;
    }
    return count;
}

/* With `starts_as_zero`, the phis get a first value here. */
static void declare_phis(wide_builder *b, const ir_join *join, bool starts_as_zero)
{
    array_foreach (phi, &join->phis) {
        wide_pair *components = wide_define(b, *phi);
        unsigned each = wide_word_count((*phi)->type);
        for (unsigned i = 0; i < ir_type_count((*phi)->type) * each; i++) {
            wide_word word = wide_new_word(b, (*phi)->divergence != IR_UNIFORM);
            b->words.data[word].phi_join = join;
            *(i % each ? &components[i / each].high : &components[i / each].low) = word;
            if (starts_as_zero)
                wide_move(b, word, WIDE_ZERO);
        }
    }
}

typedef struct phi_write {
    wide_word phi, source;
    bool is_last_use; /* the source was deferred until this edge, so nothing else uses it */
} phi_write;

/* Writes an edge's values to the phis of its join, in the lanes of `mask`. A header's phis may be each
 * other's sources, so those are copied before any is written. */
static void write_phis(wide_builder *b, const ir_instr *edge, wide_word mask)
{
    ARRAY(phi_write) writes = {0};
    for (unsigned i = 0; i < edge->source_count; i++) {
        wide_word phis[2 * IR_MAX_COMPONENTS], sources[2 * IR_MAX_COMPONENTS] = {0};
        size_t first_new_word = b->words.count;
        unsigned count = list_words(b, edge->join->phis.data[i], phis);
        list_words(b, ir_source(edge, i), sources);
        for (unsigned k = 0; k < count; k++) {
            wide_word source = sources[k];
            if (source != phis[k] && b->words.data[source].phi_join == edge->join)
                source = wide_compute(b, WIDE_MOVE, source, WIDE_ZERO, WIDE_ZERO);
            array_push(b->scratch, &writes,
                       (phi_write){phis[k], source, count == 1 && source >= first_new_word});
        }
    }
    for (size_t i = writes.count; i--;) {
        const phi_write *w = &writes.data[i];
        if (mask != WIDE_ALL_ONES)
            wide_compute_into(b, w->phi, IR_OP_SELECT, mask, w->source, w->phi);
        else
            (w->is_last_use ? wide_move_last_use : wide_move)(b, w->phi, w->source);
    }
}

/* Records that the lanes of `mask` take a break to a divergent construct. The first to arrive can overwrite
 * the phis whole. */
static void park_lanes(flow *f, const ir_instr *jump, wide_word mask)
{
    construct_state *target = f->constructs[jump->join->construct->id];
    write_phis(f->b, jump, target->has_arrival || pass_jump_can_run_twice(jump) ? mask : WIDE_ALL_ONES);
    target->has_arrival = true;
    if (target->arrived != NO_MASK)
        wide_compute_into(f->b, target->arrived, IR_OP_OR, mask, target->arrived, WIDE_ZERO);
}

static const wide_watched_loop *describe_loop(const wide_builder *b, const ir_instr *loop)
{
    const char *location = ir_source_location_prefix(b->module, loop->source_location);
    const wide_watched_loop watched = {ir_loop_depth(loop), arena_strdup(b->kept, location)};
    return arena_copy(b->kept, &watched, sizeof watched);
}

static void translate_jump(flow *f, const ir_instr *jump)
{
    wide_builder *b = f->b;
    const ir_instr *construct = jump->join->construct;
    const construct_state *target = f->constructs[construct->id];
    if (jump->op == IR_OP_BREAK && is_divergent(construct)) {
        park_lanes(f, jump, b->exec);
        wide_jump_if_none(b, WIDE_ZERO, f->resume);
        return;
    }
    wide_word mask = jump->op == IR_OP_BREAK ? target->arrived : target->looping;
    if (mask != NO_MASK)
        wide_move(b, mask, b->exec);
    write_phis(b, jump, WIDE_ALL_ONES);
    if (jump->op == IR_OP_BREAK)
        wide_jump_if_none(b, WIDE_ZERO, target->exit);
    else
        wide_repeat(b, target->header, construct->flags & IR_WATCHED ? describe_loop(b, construct) : NULL);
}

/* The side of an `if` that is nothing but the only break to its exit, or NULL. This is how `if (c) break;`
 * looks. The lanes that go on are then simply those of that side. */
static const ir_block *find_only_way_on(const ir_instr *construct)
{
    const ir_instr *edge = construct->op == IR_OP_IF ? ir_only_edge(&construct->control->exit) : NULL;
    return edge && edge->block->construct == construct && edge->block->first == edge ? edge->block : NULL;
}

static wide_word side_mask(wide_builder *b, wide_word entry, wide_word condition, bool is_else)
{
    return is_else ? wide_binary(b, WIDE_AND_NOT, entry, condition) : wide_where(b, entry, condition);
}

static void translate_side(flow *f, const ir_block *side, wide_word entry, wide_word condition)
{
    wide_builder *b = f->b;
    const ir_instr *first = side->first;
    bool is_small_break = first->op == IR_OP_BREAK && first->source_count < WORDS_WORTH_SKIPPING;
    if (is_small_break && !first->source_count &&
        f->constructs[first->join->construct->id]->arrived == NO_MASK)
        return;
    b->exec = side_mask(b, entry, condition, side != ir_body(side->construct));
    if (is_small_break) {
        park_lanes(f, first, b->exec);
        return;
    }
    wide_label after = f->resume = wide_new_label(b);
    wide_jump_if_none(b, b->exec, after);
    translate_block(f, side);
    wide_place_label(b, after);
}

static void translate_if(flow *f, const ir_instr *branch)
{
    wide_builder *b = f->b;
    const wide_word entry = b->exec, condition = wide_source(b, branch, 0).low;
    if (is_divergent(branch)) {
        ir_foreach_block (side, branch)
            translate_side(f, side, entry, condition);
        return;
    }
    wide_label otherwise = wide_new_label(b);
    wide_jump_if_none(b, condition, otherwise);
    translate_block(f, &branch->control->blocks[0]);
    wide_place_label(b, otherwise);
    b->exec = entry;
    translate_block(f, &branch->control->blocks[1]);
}

static void translate_loop(flow *f, const ir_instr *loop, construct_state *state)
{
    wide_builder *b = f->b;
    declare_phis(b, &loop->control->header, /*starts_as_zero=*/false);
    write_phis(b, loop, WIDE_ALL_ONES);
    if (is_divergent(loop) || f->has_nonlocal_exit[loop->id]) {
        state->looping = wide_new_word(b, /*is_varying=*/true);
        wide_move(b, state->looping, b->exec);
        b->exec = state->looping;
    }
    state->header = wide_new_label(b);
    wide_place_label(b, state->header);
    translate_block(f, ir_body(loop));
}

/* A break that can run twice blends into the phis, so they need a value from before the loop. */
static bool has_break_in_loop(const ir_instr *construct)
{
    ir_foreach_edge (edge, &construct->control->exit) {
        if (pass_jump_can_run_twice(edge))
            return true;
    }
    return false;
}

static void translate_construct(flow *f, const ir_instr *construct)
{
    wide_builder *b = f->b;
    const bool divergent = is_divergent(construct), loses_lanes = f->has_nonlocal_exit[construct->id];
    const ir_block *only_way_on = divergent && loses_lanes ? find_only_way_on(construct) : NULL;
    const wide_word entry = b->exec;
    const wide_label outer_resume = f->resume;
    construct_state *state = f->constructs[construct->id] = arena_new(b->scratch, construct_state);

    declare_phis(b, &construct->control->exit,
                 divergent && construct->control->exit.phis.count && has_break_in_loop(construct));
    state->exit = wide_new_label(b);
    if (divergent)
        f->resume = state->exit;
    if (loses_lanes && !only_way_on) {
        state->arrived = wide_new_word(b, /*is_varying=*/true);
        if (divergent)
            wide_move(b, state->arrived, WIDE_ZERO);
    }

    if (construct->op == IR_OP_LOOP)
        translate_loop(f, construct, state);
    else if (construct->op == IR_OP_IF)
        translate_if(f, construct);
    else
        translate_block(f, ir_body(construct));

    wide_place_label(b, state->exit);
    f->resume = outer_resume;
    b->exec = loses_lanes ? state->arrived : entry;
    if (only_way_on)
        b->exec = side_mask(b, entry, wide_source(b, construct, 0).low, only_way_on != ir_body(construct));
    if (divergent && loses_lanes)
        wide_jump_if_none(b, b->exec, outer_resume);
}

static void translate_block(flow *f, const ir_block *block)
{
    ir_foreach_instr (instr, block) {
        if (f->unsupported)
            return;
        if (ir_has_trait(instr, IR_CONSTRUCT))
            translate_construct(f, instr);
        else if (ir_has_trait(instr, IR_JUMP))
            translate_jump(f, instr);
        else if (!wide_translate_instr(f->b, instr))
            f->unsupported = instr;
    }
}

bool wide_translate_body(wide_builder *b, tw_error *error)
{
    const ir_function *fn = ir_entry(b->module);
    flow f = {b, pass_find_nonlocal_exits(fn),
              .constructs = arena_array(b->scratch, construct_state *, fn->id_count)};
    translate_construct(&f, fn->root);
    return !f.unsupported || error_set(error, "%s'%s' is not supported on this target",
                                       ir_source_location_prefix(b->module, f.unsupported->source_location),
                                       ir_ops[f.unsupported->op].name);
}
