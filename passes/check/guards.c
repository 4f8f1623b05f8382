/* A `select` computes both of its sides, so `select(w != 0, x / w, 0)` divides by zero and then drops the
 * result. That is safe on every GPU. Where a result only goes to one side of a select, its annotation is
 * moved under the condition:
 *
 *   r = x / w; annotate r, x, w; select c, r, 0   ->   r = x / w; if (c) annotate r, x, w; select c, r, 0
 */
#include "ir/invoke.h"
#include "passes/check/steps.h"

enum {
    MAX_DISTANCE = 256 /* instructions from an annotation to its select */
};

/* A vector is built for an annotation alone, once arithmetic has been scalarized. */
static bool is_only_annotated(const ir_instr *user)
{
    bool is_so = user->op == IR_OP_ANNOTATE || user->op == IR_OP_VEC;
    ir_foreach_use (use, user)
        is_so &= use->user->op == IR_OP_ANNOTATE;
    return is_so;
}

/* NULL if the value has no use, or several. */
static const ir_use *find_only_use(const ir_instr *value)
{
    const ir_use *only = NULL;
    ir_foreach_use (use, value) {
        if (is_only_annotated(use->user))
            continue;
        if (only)
            return NULL;
        only = use;
    }
    return only;
}

/* Returns the side of a select that is all that the value goes to, through any arithmetic; or NULL. The
 * select must follow in the same block and the same call, so that the finding keeps its chain of calls. */
static const ir_use *find_guard(const ir_instr *annotation, const ir_instr *value)
{
    const ir_use *use = ir_is_const(value) ? NULL : find_only_use(value);
    const ir_instr *at = annotation;
    for (unsigned i = 0; use && i < MAX_DISTANCE; i++) {
        at = at->next;
        if (!at || check_is_annotation(at, IR_ANNOTATION_CALL))
            break;
        if (at != use->user)
            continue;
        if (at->op == IR_OP_SELECT && use != &at->sources[0])
            return use;
        use = ir_has_trait(at, IR_COMPONENTWISE) ? find_only_use(at) : NULL;
    }
    return NULL;
}

static ir_instr *component(ir_instr *value, unsigned index)
{
    return value->op == IR_OP_VEC ? ir_source(value, index) : value;
}

/* Plain arithmetic keeps its operands whole, since it covers `cross` and the like, which mix their
 * components. */
static void annotate_component(ir_function *fn, ir_instr *annotation, unsigned index, const ir_use *guard)
{
    ir_builder b = check_builder_before(fn, guard ? guard->user : annotation);
    b.source_location = annotation->source_location;
    bool splits_operands = annotation->imm[0] != IR_ANNOTATION_ARITHMETIC;
    ir_instr *sources[IR_INVOKE_MAX_SOURCES], *branch = NULL;
    for (unsigned i = 0; i < annotation->source_count; i++) {
        ir_instr *source = ir_source(annotation, i);
        bool splits = (i == 0 || splits_operands) && ir_type_count(source->type) > 1;
        sources[i] = splits ? ir_extract(&b, source, index) : source;
    }
    if (guard) {
        ir_instr *condition = ir_source(guard->user, 0);
        branch = ir_begin_if(&b, guard == &guard->user->sources[1] ? condition : ir_not(&b, condition));
    }
    memcpy(ir_emit_array(&b, IR_OP_ANNOTATE, IR_VOID, annotation->source_count, sources)->imm,
           annotation->imm, sizeof annotation->imm);
    if (branch)
        ir_end(&b, branch);
}

static bool is_by_component(const ir_instr *annotation)
{
    ir_annotation kind = annotation->imm[0];
    return kind <= IR_ANNOTATION_BIT_FIELD && kind != IR_ANNOTATION_NORMALIZE && kind != IR_ANNOTATION_LENGTH;
}

void check_guard_annotations(ir_function *fn)
{
    pass_instrs annotations = {0};
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_ANNOTATE && is_by_component(instr))
            pass_push(fn, &annotations, instr);
    }
    array_foreach (each, &annotations) {
        ir_instr *result = ir_source(*each, 0);
        const ir_use *guards[IR_MAX_COMPONENTS];
        unsigned count = ir_type_count(result->type), guarded = 0;
        for (unsigned c = 0; c < count; c++) {
            guards[c] =
                count == 1 || result->op == IR_OP_VEC ? find_guard(*each, component(result, c)) : NULL;
            guarded += guards[c] != NULL;
        }
        for (unsigned c = 0; guarded && c < count; c++)
            annotate_component(fn, *each, c, guards[c]);
        if (guarded)
            ir_remove(*each);
    }
}
