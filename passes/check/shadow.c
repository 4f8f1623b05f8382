/* Shadow values (taint tracking, as in MemorySanitizer): follows each uninitialised value from the read
 * that produced it to a use that matters, which is a branch, an output or a store to memory. A value that
 * is only copied, or computed with and then dropped, is not reported.
 *
 * Every value that may depend on such a read gets a shadow value: an integer with one bit for each source
 * line whose uninitialised read the value depends on at run time. An op's shadow is the union of its sources'
 * shadows, but a select passes on only the side that it takes. A use that matters adds the shadow to the
 * variable `used`, whose bits are checked at the end. So a finding names the line of the read.
 *
 *   x = shadow v, is_unwritten        x_shadow = is_unwritten ? bit : 0
 *   y = x * 2                    ->   y = v * 2; y_shadow = x_shadow
 *   store y                           used |= y_shadow; store y
 *   return                            check[uninitialised] used & bit; return
 */
#include "passes/check/steps.h"

enum {
    MAX_SEARCH_STEPS = 128, /* to show that one union includes another */
    MAX_ORIGINS = 64        /* the last origin stands for all further lines, and has no source location */
};

_Static_assert(CHECK_UNDEFINED_VALUE - IR_UNDEFINED_VALUE == 0 &&
                   CHECK_INACTIVE_LANE - IR_UNDEFINED_LANE == 0,
               "the reader's shadows name their causes");

typedef struct origin {
    check_cause cause;
    ir_source_location source_location;
} origin;

typedef struct tracer {
    ir_function *fn;
    uint32_t id_count; /* of the instructions that the tables cover */
    bool *has_shadow;
    ir_instr **shadows; /* by id; the shadow of a local is another local */
    ir_type type;       /* of a shadow value: i32, or i64 for more origins than that has bits */
    ir_instr *clean;    /* zero: the shadow of every other value */
    ir_instr *used;     /* a variable: the union of the shadows that reached a use that matters */
    origin origins[MAX_ORIGINS];
    unsigned origin_count;
} tracer;

static bool has_shadow(const tracer *t, const ir_instr *value)
{
    return value->id < t->id_count && t->has_shadow[value->id];
}

static ir_instr *shadow(const tracer *t, const ir_instr *value)
{
    return has_shadow(t, value) ? t->shadows[value->id] : t->clean;
}

/* The value, phi or local that depends on a value through this use, or NULL. */
static ir_instr *dependent(const ir_use *use)
{
    ir_instr *user = use->user;
    if (user->op == IR_OP_STORE_LOCAL)
        return use == &user->sources[2] ? ir_source(user, 0) : NULL;
    return user->type && !ir_has_trait(user, IR_WRITES) ? user : pass_phi_of_use(use);
}

/* Returns the number of the read's bit, and gives it one if it has none. */
static unsigned find_origin(tracer *t, const ir_instr *read)
{
    origin wanted = {read->imm[0], read->source_location};
    unsigned i = 0;
    while (i < MIN(t->origin_count, MAX_ORIGINS - 1) && memcmp(&t->origins[i], &wanted, sizeof wanted) != 0)
        i++;
    t->origins[i] = i < MAX_ORIGINS - 1 ? wanted : (origin){.cause = CHECK_UNINITIALISED};
    t->origin_count = MAX(t->origin_count, i + 1);
    return i;
}

static void find_shadowed_values(tracer *t)
{
    pass_instrs work = {0};
    ir_foreach_nested (instr, t->fn->root) {
        if (instr->op != IR_OP_SHADOW)
            continue;
        if (ir_is_const(ir_source(instr, 1)) && !pass_bits(ir_source(instr, 1)))
            ir_replace(instr, ir_source(instr, 0));
        else
            pass_push(t->fn, &work, instr);
    }
    array_foreach (read, &work)
        find_origin(t, *read);
    for (ir_instr *value; (value = pass_pop(&work));) {
        if (t->has_shadow[value->id])
            continue;
        t->has_shadow[value->id] = true;
        ir_foreach_use (use, value) {
            if (dependent(use))
                pass_push(t->fn, &work, dependent(use));
        }
    }
}

/* Whether the union `all` is seen to have every term of `part`, within so many steps. */
static bool includes(const ir_instr *all, const ir_instr *part, unsigned *steps)
{
    if (all == part || !*steps)
        return all == part;
    --*steps;
    if (part->op == IR_OP_OR)
        return includes(all, ir_source(part, 0), steps) && includes(all, ir_source(part, 1), steps);
    return all->op == IR_OP_OR &&
           (includes(ir_source(all, 1), part, steps) || includes(ir_source(all, 0), part, steps));
}

/* Most operands derive from the same few reads, so most unions need no instruction. */
static ir_instr *unite(const tracer *t, ir_builder *b, ir_instr *x, ir_instr *y)
{
    if (y == t->clean || includes(x, y, &(unsigned){MAX_SEARCH_STEPS}))
        return x;
    return x == t->clean || includes(y, x, &(unsigned){MAX_SEARCH_STEPS}) ? y : ir_or(b, x, y);
}

static ir_instr *union_of_sources(const tracer *t, ir_builder *b, const ir_instr *instr)
{
    ir_instr *all = t->clean;
    for (unsigned i = 0; i < instr->source_count; i++) {
        ir_instr *source = ir_source(instr, i);
        if (has_shadow(t, source) && source->op != IR_OP_LOCAL)
            all = unite(t, b, all, shadow(t, source));
    }
    return all;
}

/* Whether one source of a boolean `and` or `or` is initialised and decides the result alone, as in `false
 * && x`. */
static ir_instr *decides_alone(const tracer *t, ir_builder *b, const ir_instr *instr, unsigned index)
{
    ir_instr *value = ir_source(instr, index);
    return ir_and(b, ir_ieq(b, shadow(t, value), t->clean), instr->op == IR_OP_OR ? value : ir_not(b, value));
}

static ir_instr *compute_shadow(tracer *t, ir_builder *b, const ir_instr *instr)
{
    if (instr->op == IR_OP_LOCAL)
        return ir_local(b, instr->imm[0], ir_type_bits(t->type));
    ir_instr *x = ir_source(instr, 0), *y = ir_source(instr, instr->source_count > 1);
    if (instr->op == IR_OP_SHADOW)
        return ir_select(b, y, ir_const_bits(b, t->type, (uint64_t)1 << find_origin(t, instr)), shadow(t, x));
    if (instr->op == IR_OP_SELECT && shadow(t, y) != shadow(t, ir_source(instr, 2)))
        return ir_or(b, shadow(t, x), ir_select(b, x, shadow(t, y), shadow(t, ir_source(instr, 2))));
    if (instr->op == IR_OP_SHUFFLE)
        return ir_or(b, shadow(t, y), ir_emit(b, IR_OP_SHUFFLE, t->type, shadow(t, x), y));
    if (instr->op == IR_OP_LOAD_LOCAL && has_shadow(t, x))
        return ir_or(b, shadow(t, y), ir_emit(b, IR_OP_LOAD_LOCAL, t->type, shadow(t, x), y));
    ir_instr *all = union_of_sources(t, b, instr);
    if (instr->type != IR_BOOL || (instr->op != IR_OP_AND && instr->op != IR_OP_OR))
        return all;
    return ir_select(b, ir_or(b, decides_alone(t, b, instr, 0), decides_alone(t, b, instr, 1)), t->clean,
                     all);
}

static void note_use(const tracer *t, ir_builder *b, ir_instr *bits)
{
    if (bits != t->clean)
        ir_set(b, t->used, ir_or(b, ir_get(b, t->type, t->used), bits));
}

/* Tells an annotation's checks to skip the lanes where an operand is uninitialised. Whatever the operation
 * makes of such an operand is a consequence, and not a second finding. */
static void mark_if_tainted(const tracer *t, ir_builder *b, const ir_instr *annotation)
{
    ir_instr *bits = union_of_sources(t, b, annotation);
    if (bits != t->clean)
        ir_emit(b, IR_OP_ANNOTATE, IR_VOID, ir_ine(b, bits, t->clean))->imm[0] = IR_ANNOTATION_TAINTED;
}

/* An optimizer fills the components that nothing needs with OpUndef, and the attachment may lack all but the
 * first. So that counts only in a colour's first component. A varying has flags of its own. */
static void note_output(const tracer *t, ir_builder *b, const ir_instr *store)
{
    uint64_t fillers = 0;
    for (unsigned i = 0; i < t->origin_count; i++)
        fillers |= (uint64_t)(t->origins[i].cause == CHECK_UNDEFINED_VALUE) << i;
    ir_instr *value = ir_source(store, 0), *bits = shadow(t, value);
    if (bits != t->clean)
        note_use(t, b,
                 ir_and(b, bits, ir_const_bits(b, t->type, ~fillers & bit_mask(ir_type_bits(t->type)))));
    if (t->fn->module->info.stage == IR_STAGE_FRAGMENT && store->imm[0] == 0 && store->imm[1] == 0)
        note_use(t, b, shadow(t, value->op == IR_OP_VEC ? ir_source(value, 0) : value));
}

static void trace(tracer *t, ir_instr *instr)
{
    ir_builder b = ir_builder_before(t->fn, instr);
    if (has_shadow(t, instr)) {
        t->shadows[instr->id] = compute_shadow(t, &b, instr);
    } else if (instr->join) {
        array_foreach (phi, &instr->join->phis) {
            if (has_shadow(t, *phi))
                ir_set_phi_source(shadow(t, *phi), instr, shadow(t, ir_phi_source(*phi, instr)));
        }
    } else if (instr->op == IR_OP_STORE_LOCAL) {
        ir_instr *slot = ir_source(instr, 1);
        note_use(t, &b, shadow(t, slot));
        if (has_shadow(t, ir_source(instr, 0)))
            ir_emit(&b, IR_OP_STORE_LOCAL, IR_VOID, shadow(t, ir_source(instr, 0)), slot,
                    shadow(t, ir_source(instr, 2)));
    } else if (instr->op == IR_OP_STORE_OUTPUT) {
        note_output(t, &b, instr);
    } else if (instr->op == IR_OP_ANNOTATE) {
        mark_if_tainted(t, &b, instr);
    } else if (instr->op != IR_OP_PROBE) {
        note_use(t, &b, union_of_sources(t, &b, instr));
    }
}

static void check_origins(const tracer *t, ir_instr *end)
{
    ir_builder b = ir_builder_before(t->fn, end);
    for (unsigned i = 0; i < t->origin_count; i++) {
        ir_instr *bit =
            ir_and(&b, ir_get(&b, t->type, t->used), ir_const_bits(&b, t->type, (uint64_t)1 << i));
        b.source_location = t->origins[i].source_location;
        check_emit(&b, t->origins[i].cause, ir_ine(&b, bit, t->clean));
    }
}

void check_propagate_shadows(ir_function *fn)
{
    tracer t = {.fn = fn, .id_count = fn->id_count};
    t.has_shadow = pass_side_table(fn, bool);
    t.shadows = pass_side_table(fn, ir_instr *);
    find_shadowed_values(&t);
    ir_builder b = instrument_builder_at_start(fn);
    t.type = t.origin_count <= ir_type_bits(IR_I32) ? IR_I32 : IR_I64;
    t.clean = ir_const_bits(&b, t.type, 0);
    t.used = ir_local(&b, 1, ir_type_bits(t.type));

    pass_instrs phis = pass_list_phis(fn), ends = check_list_ends(fn);
    array_foreach (phi, &phis) {
        if (has_shadow(&t, *phi))
            t.shadows[(*phi)->id] = ir_add_phi(fn, (*phi)->join, t.type);
    }
    ir_foreach_nested (instr, fn->root)
        trace(&t, instr);
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_SHADOW)
            ir_replace(instr, ir_source(instr, 0));
    }
    array_foreach (end, &ends)
        check_origins(&t, *end);
}
