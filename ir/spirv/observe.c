/* Emits the observations that need the SPIR-V's names: assignments, calls, debugPrintfEXT, and arithmetic
 * that gives a NaN.
 *
 * A store is named by the access chains that lead to it, as in `lights[#].color`. A module without source
 * lines has often been optimized into SSA form and has few stores, so there every result counts as an
 * assignment to its id. */
#include "ir/spirv/memory.h"

enum {
    FIRST_INSTRUCTION = 5, /* after the header */
    MAX_PATH_INDICES = 3,
    DEBUG_PRINTF = 1 /* the only instruction of its set */
};

static const char printf_set[] = "NonSemantic.DebugPrintf";

typedef struct spirv_path {
    const char *name;
    uint32_t indices[MAX_PATH_INDICES], index_count; /* the ids that the name has a # for */
    /* If its last step is to a component: the path and type of the vector, and the index if it is a constant.
     */
    const struct spirv_path *whole;
    const spirv_type *vector;
    uint32_t component;
} spirv_path;

bool ir_spirv_prints(const ir_spirv_source *source)
{
    for (size_t at = FIRST_INSTRUCTION; at + 2 + sizeof printf_set / 4 <= source->word_count;
         at = spirv_next_offset(source, at)) {
        SpvOp op = source->words[at] & SpvOpCodeMask;
        if (op == SpvOpMemoryModel)
            return false;
        if (op == SpvOpExtInstImport && memcmp(&source->words[at + 2], printf_set, sizeof printf_set) == 0)
            return true;
    }
    return false;
}

void spirv_start_listing(spirv_reader *r)
{
    const ir_spirv_source *source = r->source;
    if (!source->listing)
        return;
    uint32_t *lines = arena_array(r->scratch, uint32_t, source->word_count), count = 0;
    for (size_t at = FIRST_INSTRUCTION; at < source->word_count; at = spirv_next_offset(source, at)) {
        if ((source->words[at] & SpvOpCodeMask) == SpvOpLine)
            return;
        lines[at] = ++count;
    }
    r->listing_lines = lines;
    array_push(r->module->arena, &r->module->files, arena_strdup(r->module->arena, source->listing));
}

void spirv_read_member_name(spirv_reader *r)
{
    if (r->source->observations && r->in.count > 2)
        *hash_map_slot(r->scratch, &r->member_names, r->in.operands, 2 * sizeof(uint32_t)) =
            (void *)spirv_string(r, 2);
}

void spirv_note_resource(spirv_reader *r, ir_binding binding, uint32_t variable)
{
    const char *name = r->source->observations ? spirv_slot(r, variable)->name : NULL;
    if (name)
        *hash_map_slot(r->module->arena, &r->source->observations->resource_names, &binding, sizeof binding) =
            (void *)name;
}

static spirv_path path_of(spirv_reader *r, uint32_t id)
{
    const spirv_id *slot = spirv_slot(r, id);
    if (slot->path)
        return *slot->path;
    return (spirv_path){.name = slot->name ?: r->listing_lines ? arena_printf(r->scratch, "%%%u", id) : ""};
}

static spirv_path step_path(spirv_reader *r, spirv_path path, const spirv_type **type, uint32_t index_id)
{
    const ir_instr *index = spirv_value_of(r, index_id)->leaf;
    const spirv_type *from = *type;
    uint32_t key[] = {from->id, ir_is_const(index) ? (uint32_t)index->constant->bits[0] : UINT32_MAX};
    spirv_path next = path;
    next.whole = NULL;
    *type = from->kind == SPIRV_STRUCT ? from->members[key[1]].type : from->element;
    if (from->kind == SPIRV_NUMBER) {
        next.whole = arena_copy(r->scratch, &path, sizeof path);
        next.vector = from;
        next.component = MIN(key[1], from->length - 1);
    }
    const char *member = hash_map_get(&r->member_names, key, sizeof key);
    if (member && from->kind == SPIRV_STRUCT) {
        next.name = arena_printf(r->scratch, "%s%s%s", path.name, *path.name ? "." : "", member);
    } else if (ir_is_const(index)) {
        next.name = next.whole ? arena_printf(r->scratch, "%s.%c", path.name, "xyzw"[next.component])
                               : arena_printf(r->scratch, "%s[%u]", path.name, key[1]);
    } else {
        bool has_room = next.index_count < MAX_PATH_INDICES;
        next.name = arena_printf(r->scratch, "%s[%s]", path.name, has_room ? "#" : "");
        if (has_room)
            next.indices[next.index_count++] = index_id;
    }
    return next;
}

static void note_access_chain(spirv_reader *r)
{
    spirv_path path = path_of(r, spirv_word(r, 0));
    const spirv_type *type = spirv_find(r, spirv_word(r, 0), SPIRV_ID_VALUE)->value->type->element;
    for (uint32_t i = 1; i < r->in.count; i++)
        path = step_path(r, path, &type, spirv_word(r, i));
    spirv_slot(r, r->in.result)->path = arena_copy(r->scratch, &path, sizeof path);
}

static void add_leaves(spirv_reader *r, ir_observed *list, const spirv_value *value)
{
    const spirv_type *type = value->type;
    if (type->kind == SPIRV_NUMBER)
        ir_observed_add(&r->b, list, spirv_use(r, value->leaf), (type->element ?: type)->is_signed);
    bool has_parts = type->kind == SPIRV_MATRIX || type->kind == SPIRV_ARRAY || type->kind == SPIRV_STRUCT;
    for (uint32_t i = 0;
         has_parts && i < MIN(type->length, OBSERVE_MAX_WORDS) && list->count < OBSERVE_MAX_WORDS; i++)
        add_leaves(r, list, value->parts[i]);
}

static void add_group(spirv_reader *r, ir_observed *list, const spirv_value *value)
{
    add_leaves(r, list, value);
    ir_observed_end_group(list);
}

/* Returns the site, or NULL if there is nothing to observe. */
static observe_site *observe_value(spirv_reader *r, observe_kind kind, const spirv_path *path,
                                   const spirv_value *value)
{
    ir_observations *o = r->source->observations;
    if (!ir_wants(o, kind) || !spirv_is_authors_name(path->name))
        return NULL;
    ir_observed list = {0};
    for (uint32_t i = 0; i < path->index_count; i++)
        add_group(r, &list, spirv_value_of(r, path->indices[i]));
    add_group(r, &list, value);
    if (list.count == path->index_count)
        return NULL;
    uint32_t site = ir_observe(&r->b, o, kind, path->name, &list)->imm[0];
    return &o->sites.data[site];
}

/* An access to one component of a variable is shown as one to the whole vector. */
static void observe_access(spirv_reader *r, observe_kind kind, const spirv_value *value)
{
    if (!ir_wants(r->source->observations, kind))
        return;
    spirv_path path = path_of(r, spirv_word(r, 0));
    spirv_pointer pointer = spirv_pointer_operand(r, 0);
    bool is_partial = path.whole && pointer.to.space == SPIRV_SLOTS;
    if (is_partial) {
        pointer.offset -= pointer.component ? 0 : path.component;
        pointer.component = NULL;
        pointer.to.type = path.vector;
        value = spirv_load(r, pointer);
    }
    observe_site *site = observe_value(r, kind, is_partial ? path.whole : &path, value);
    if (site)
        site->is_partial = is_partial;
}

static void observe_nan(spirv_reader *r, const spirv_value *result)
{
    ir_observed results = {0}, operands = {0};
    add_leaves(r, &results, result);
    for (uint32_t i = 0; i < r->in.count; i++)
        add_group(r, &operands, spirv_operand(r, i));
    ir_instr *has_nan = ir_bool(&r->b, false);
    r->b.flags = IR_PRECISE;
    for (unsigned i = 0; i < results.count; i++)
        has_nan = ir_or(&r->b, has_nan, ir_fne(&r->b, results.values[i], results.values[i]));
    ir_set_source(ir_observe(&r->b, r->source->observations, OBSERVE_NAN, r->in.op->name, &operands), 0,
                  has_nan);
}

void spirv_observe(spirv_reader *r, const spirv_value *result)
{
    uint32_t code = r->in.code;
    if (!r->body.fn)
        return;
    if (code == SpvOpStore && !spirv_slot(r, spirv_word(r, 1))->is_undef)
        observe_access(r, OBSERVE_ASSIGN, spirv_operand(r, 1));
    if (code == SpvOpAccessChain || code == SpvOpInBoundsAccessChain)
        note_access_chain(r);
    if (!result || result->type->kind == SPIRV_POINTER)
        return;
    if (code == SpvOpLoad)
        observe_access(r, OBSERVE_READ, result);
    if (ir_wants(r->source->observations, OBSERVE_NAN) && spirv_is_arithmetic(r))
        observe_nan(r, result);
    spirv_path own = path_of(r, r->in.result);
    observe_value(r, OBSERVE_ASSIGN, &own, result);
}

void spirv_observe_named(spirv_reader *r, const char *name, const spirv_value *value)
{
    if (!name || !ir_wants(r->source->observations, OBSERVE_ASSIGN))
        return;
    const spirv_pointer *pointer = value->pointer;
    if (pointer && pointer->to.space == SPIRV_SLOTS && pointer->to.type &&
        pointer->to.type->slots <= OBSERVE_MAX_WORDS)
        value = spirv_load(r, spirv_pointer_of(r, value));
    observe_value(r, OBSERVE_ASSIGN, &(spirv_path){.name = name}, value);
}

/* SPIR-V does not mark an `out` parameter, whose first value means nothing. We tell one by a store that comes
 * before any other use, in the function's first block. */
static bool is_overwritten(const spirv_reader *r, uint32_t parameter)
{
    const ir_spirv_source *source = r->source;
    unsigned labels = 0;
    for (size_t at = r->in.end; labels < 2 && at + 3 < source->word_count;
         at = spirv_next_offset(source, at)) {
        const uint32_t *words = &source->words[at];
        SpvOp op = words[0] & SpvOpCodeMask;
        labels += op == SpvOpLabel;
        if (op == SpvOpStore && words[1] == parameter)
            return true;
        if ((op == SpvOpLoad || op == SpvOpAccessChain) && words[3] == parameter)
            return false;
    }
    return false;
}

void spirv_observe_parameter(spirv_reader *r, uint32_t id, const spirv_value *value)
{
    if (ir_wants(r->source->observations, OBSERVE_ASSIGN) && !is_overwritten(r, id))
        spirv_observe_named(r, spirv_slot(r, id)->name, value);
}

void spirv_observe_point(spirv_reader *r, observe_kind kind, const char *name)
{
    if (ir_wants(r->source->observations, kind))
        ir_observe(&r->b, r->source->observations, kind, name, NULL);
}

void spirv_observe_print(spirv_reader *r, const char *set)
{
    if (!ir_wants(r->source->observations, OBSERVE_PRINT) || !r->body.fn || strcmp(set, printf_set) != 0 ||
        spirv_word(r, 1) != DEBUG_PRINTF)
        return;
    ir_observed list = {0};
    for (uint32_t i = 3; i < r->in.count; i++)
        add_group(r, &list, spirv_operand(r, i));
    ir_observe(&r->b, r->source->observations, OBSERVE_PRINT,
               spirv_find(r, spirv_word(r, 2), SPIRV_ID_STRING)->text, &list);
}
