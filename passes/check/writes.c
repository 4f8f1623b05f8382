/* Tracks which slots of each variable have been written, in a second variable of flags. Each load is
 * wrapped in a `shadow` op, which shadow.c then follows:
 *
 *   store v, x; y = load v   ->   store v, x; store flags, true; y = shadow (load v), !(load flags)
 *
 * The flags of a vertex shader's outputs reach the fragment shader as extra varyings, 1 or 0. The flags of
 * location N travel in the "mirror" location 31 - N, if the shader leaves that free. A varying that
 * nothing stores reads as 0, which means unwritten. The fragment shader does not read a flag that is always
 * 1, since all that it computes from that varying would then need a shadow value.
 */
#include "passes/check/steps.h"

enum {
    LAST_LOCATION = 31
};

typedef struct variable {
    ir_instr *flags;
    ir_source_location last_write;
    check_cause cause; /* of a read of an unwritten slot */
} variable;

typedef struct tracker {
    ir_function *fn;
    variable *variables; /* by id */
    const check_varyings *varyings;
    bool is_uninitialising; /* between a pair of IR_ANNOTATION_UNINITIALISE */
} tracker;

static bool has_free_mirror(const tracker *t, const ir_instr *access)
{
    return access->imm[0] <= LAST_LOCATION && !(t->varyings->stored >> (LAST_LOCATION - access->imm[0]) & 1);
}

static ir_instr *mirror(ir_instr *flag_access, const ir_instr *access, unsigned component)
{
    flag_access->imm[0] = LAST_LOCATION - access->imm[0];
    flag_access->imm[1] = access->imm[1] + component;
    flag_access->imm[2] = access->imm[2];
    return flag_access;
}

static bool is_always_written(const tracker *t, const ir_instr *load, unsigned component)
{
    unsigned place = load->imm[1] + component;
    return place < IR_MAX_COMPONENTS && t->varyings->always_written[place] >> load->imm[0] & 1;
}

static void track_store(const tracker *t, ir_builder *b, const ir_instr *store)
{
    variable *v = &t->variables[ir_source(store, 0)->id];
    const ir_instr *value = ir_source(store, 2);
    const ir_instr *whole = value->op == IR_OP_EXTRACT ? ir_source(value, 0) : value;
    ir_instr *is_written = ir_bool(b, !t->is_uninitialising);
    unsigned component = whole == value ? 0 : value->imm[0];
    if (whole->op == IR_OP_LOAD_INPUT && t->fn->module->info.stage == IR_STAGE_FRAGMENT &&
        has_free_mirror(t, whole) && !is_always_written(t, whole, component)) {
        ir_instr *flag = ir_emit_array(b, IR_OP_LOAD_INPUT, IR_F32, 0, NULL);
        is_written = ir_not(b, ir_flt(b, mirror(flag, whole, component), ir_f32(b, 1)));
        v->cause = CHECK_UNWRITTEN_VARYING;
    }
    ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, v->flags, ir_source(store, 1), is_written);
    v->last_write = store->source_location;
}

static void track_uninitialise(tracker *t, ir_instr *annotation)
{
    t->is_uninitialising = pass_bits(ir_source(annotation, 0));
    ir_remove(annotation);
}

static void track_no_result(const tracker *t, ir_instr *annotation)
{
    t->variables[ir_source(annotation, 0)->id].cause = CHECK_NO_RESULT;
    ir_remove(annotation);
}

static void track_load(const tracker *t, ir_builder *b, ir_instr *load)
{
    const variable *v = &t->variables[ir_source(load, 0)->id];
    ir_instr *slot = ir_source(load, 1);
    ir_instr *value = ir_emit(b, IR_OP_LOAD_LOCAL, load->type, ir_source(load, 0), slot);
    ir_instr *is_unwritten = ir_not(b, ir_emit(b, IR_OP_LOAD_LOCAL, IR_BOOL, v->flags, slot));
    ir_instr *shadowed = ir_emit(b, IR_OP_SHADOW, load->type, value, is_unwritten);
    shadowed->imm[0] = v->cause;
    ir_replace(load, shadowed);
}

/* Checks that an output was written. The load that feeds the store was added by the SPIR-V reader, so it
 * is not reported as the user's read. A varying is reported only where the fragment shader reads it. Of a
 * colour we check the first component, since the attachment may lack the others, and the alpha, which the
 * host counts if blending reads it. */
static void track_output(const tracker *t, ir_builder *b, const ir_instr *store)
{
    bool is_varying = store->op == IR_OP_STORE_OUTPUT && ir_is_pre_rasterization(t->fn->module->info.stage);
    ir_instr *lacks_alpha = ir_bool(b, true), *has_nothing = ir_bool(b, false);
    for (unsigned c = 0; c < ir_type_count(ir_source(store, 0)->type); c++) {
        ir_instr *value = ir_extract(b, ir_source(store, 0), c), *is_unwritten = ir_bool(b, false);
        if (value->op == IR_OP_SHADOW && ir_source(value, 0)->op == IR_OP_LOAD_LOCAL) {
            ir_instr *load = ir_source(value, 0);
            is_unwritten = ir_source(value, 1);
            b->source_location = t->variables[ir_source(load, 0)->id].last_write;
            ir_replace(value, load);
        }
        if (is_varying && has_free_mirror(t, store)) {
            ir_instr *flag = ir_select(b, is_unwritten, ir_f32(b, 0), ir_f32(b, 1));
            mirror(ir_emit(b, IR_OP_STORE_OUTPUT, IR_VOID, flag), store, c);
        } else if (!is_varying && (c == 0 || store->op == IR_OP_STORE_BUILTIN)) {
            check_emit(b, CHECK_UNWRITTEN_OUTPUT, is_unwritten);
            has_nothing = is_unwritten;
        }
        lacks_alpha = store->imm[1] + c == 3 ? is_unwritten : lacks_alpha;
    }
    if (is_varying || store->op == IR_OP_STORE_BUILTIN || store->imm[1])
        return;
    ir_instr *check = ir_emit(b, IR_OP_CHECK, IR_VOID, ir_and(b, lacks_alpha, ir_not(b, has_nothing)));
    check->imm[0] = CHECK_UNWRITTEN_ALPHA;
    check->imm[1] = store->imm[0];
}

void check_track_writes(ir_function *fn, check_context *context)
{
    bool makes_vertices = ir_is_pre_rasterization(fn->module->info.stage);
    if (makes_vertices)
        context->varyings = (check_varyings){0};
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_STORE_OUTPUT && makes_vertices && instr->imm[0] <= LAST_LOCATION)
            context->varyings.stored |= 1u << instr->imm[0];
    }
    tracker t = {fn, pass_side_table(fn, variable), &context->varyings, false};
    ir_foreach_nested (instr, fn->root) {
        ir_builder b = check_builder_before(fn, instr);
        if (instr->op == IR_OP_LOCAL)
            t.variables[instr->id] =
                (variable){ir_local(&b, instr->imm[0], 32), .cause = CHECK_UNINITIALISED};
        else if (instr->op == IR_OP_STORE_LOCAL)
            track_store(&t, &b, instr);
        else if (instr->op == IR_OP_LOAD_LOCAL)
            track_load(&t, &b, instr);
        else if (instr->op == IR_OP_STORE_OUTPUT || instr->op == IR_OP_STORE_BUILTIN)
            track_output(&t, &b, instr);
        else if (check_is_annotation(instr, IR_ANNOTATION_UNINITIALISE))
            track_uninitialise(&t, instr);
        else if (check_is_annotation(instr, IR_ANNOTATION_NO_RESULT))
            track_no_result(&t, instr);
    }
}

/* Only in these two stages is each output stored once, as the invocation ends. */
void check_note_written_varyings(const ir_function *fn, check_varyings *varyings)
{
    ir_stage stage = fn->module->info.stage;
    if (stage != IR_STAGE_VERTEX && stage != IR_STAGE_TESS_EVALUATION)
        return;
    ir_foreach_nested (instr, fn->root) {
        bool is_flag = instr->op == IR_OP_STORE_OUTPUT && instr->imm[0] <= LAST_LOCATION &&
                       instr->imm[1] < IR_MAX_COMPONENTS && !(varyings->stored >> instr->imm[0] & 1);
        if (is_flag && ir_is_const(ir_source(instr, 0)) && pass_bits(ir_source(instr, 0)))
            varyings->always_written[instr->imm[1]] |= 1u << (LAST_LOCATION - instr->imm[0]);
    }
}
