/* Chooses which observations report, and from which invocations. */
#include "passes/observe/steps.h"

enum {
    LONGEST_STATEMENT = 8 /* in lines */
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The user may leave out a file's folders, or name a Shadertoy tab alone. */
static bool is_shown_line(arena *scratch, const observe_site *site, const observe_request *request)
{
    const char *file = request->shown_file;
    return site->line == request->shown_line && site->kind <= OBSERVE_READ &&
           (strcmp(site->file, file) == 0 || ends_with(site->file, arena_printf(scratch, "/%s", file)) ||
            ends_with(site->file, arena_printf(scratch, "(%s)", file)));
}

/* The higher the better; 0 if it will not do. Without a name we want the line's result rather than a loop
 * counter. */
static int suitability(const observe_site *site, const char *name)
{
    if (!*name)
        return site->kind == OBSERVE_ASSIGN ? 1 + (strchr(site->types, 'f') != NULL) : 0;
    size_t length = strlen(name);
    bool has_name = strncmp(site->name, name, length) == 0 && strchr("[", site->name[length]);
    return !has_name ? 0 : site->kind == OBSERVE_ASSIGN ? 2 : 1;
}

/* A statement of several lines has its assignment in the last. Makes it count as being in the shown line too,
 * if that is where the statement's reads start. */
static void join_statement(arena *scratch, const observe_request *request, ir_observations *o)
{
    bool is_open = false;
    array_foreach (site, &o->sites) {
        bool is_shown = is_shown_line(scratch, site, request);
        if (is_open && site->kind == OBSERVE_ASSIGN && site->line > request->shown_line &&
            site->line - request->shown_line < LONGEST_STATEMENT &&
            strcmp(site->name, request->shown_name) == 0)
            site->line = request->shown_line;
        is_open = site->kind == OBSERVE_READ && (is_open || is_shown);
    }
}

void observe_choose_shown(ir_function *fn, const observe_request *request, ir_observations *o)
{
    join_statement(fn->module->scratch, request, o);
    observe_site best = {.name = ""};
    int best_suitability = 0;
    array_foreach (site, &o->sites) {
        int each =
            is_shown_line(fn->module->scratch, site, request) ? suitability(site, request->shown_name) : 0;
        if (each && each >= best_suitability) {
            best = *site;
            best_suitability = each;
        }
    }
    array_foreach (site, &o->sites) {
        if (!is_shown_line(fn->module->scratch, site, request))
            site->line = site->kind <= OBSERVE_READ ? 0 : site->line;
        else if (site->kind == best.kind && strcmp(site->name, best.name) == 0)
            site->kind = OBSERVE_SHOW;
    }
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_OBSERVE && o->sites.data[instr->imm[0]].kind <= OBSERVE_READ)
            ir_remove(instr);
    }
}

static ir_instr *load_builtin(ir_builder *b, ir_builtin builtin, ir_type type, unsigned count,
                              unsigned component)
{
    return ir_extract(b, ir_emit_imm(b, IR_OP_LOAD_BUILTIN, ir_type_vector(type, count), builtin), component);
}

static ir_instr *load_index(ir_builder *b, ir_builtin builtin)
{
    return load_builtin(b, builtin, IR_I32, 1, 0);
}

static ir_instr *pixel_coordinate(ir_builder *b, unsigned axis)
{
    return ir_f2u(b, IR_I32, load_builtin(b, IR_BUILTIN_FRAG_COORD, IR_F32, 4, axis));
}

static ir_instr *global_coordinate(ir_builder *b, unsigned axis)
{
    const uint32_t *size = b->fn->module->info.workgroup_size;
    ir_instr *local = ir_udiv(b, load_index(b, IR_BUILTIN_LOCAL_INDEX),
                              ir_i32(b, (axis > 0 ? size[0] : 1) * (axis > 1 ? size[1] : 1)));
    return ir_iadd(
        b, ir_imul(b, load_builtin(b, IR_BUILTIN_WORKGROUP_ID, IR_I32, 3, axis), ir_i32(b, size[axis])),
        ir_urem(b, local, ir_i32(b, size[axis])));
}

/* From the most significant word to the least. raster/observe/print.c puts them into words. */
static void load_id(ir_builder *b, ir_instr *id[OBSERVE_ID_WORDS])
{
    ir_stage stage = b->fn->module->info.stage;
    for (unsigned i = 0; i < OBSERVE_ID_WORDS; i++)
        id[i] = ir_i32(b, 0);
    if (stage == IR_STAGE_VERTEX) {
        id[0] = load_index(b, IR_BUILTIN_INSTANCE_INDEX);
        id[1] = load_index(b, IR_BUILTIN_VERTEX_INDEX);
    } else if (stage == IR_STAGE_COMPUTE) {
        for (unsigned axis = 0; axis < 3; axis++)
            id[2 - axis] = global_coordinate(b, axis);
    } else if (stage == IR_STAGE_FRAGMENT) {
        id[0] = pixel_coordinate(b, 1);
        id[1] = pixel_coordinate(b, 0);
        id[2] = load_index(b, IR_BUILTIN_PRIMITIVE_ID);
        id[3] = load_index(b, IR_BUILTIN_SAMPLE_INDEX);
    } else if (stage == IR_STAGE_TESS_EVALUATION) {
        id[0] = load_index(b, IR_BUILTIN_PRIMITIVE_ID);
        for (unsigned axis = 0; axis < 2; axis++)
            id[1 + axis] = ir_bitcast(b, IR_I32, load_builtin(b, IR_BUILTIN_TESS_COORD, IR_F32, 3, axis));
    } else {
        id[0] = load_index(b, IR_BUILTIN_PRIMITIVE_ID);
        id[1] = load_index(b, IR_BUILTIN_INVOCATION_ID);
    }
}

static void add_print_key(ir_builder *b, ir_instr *observe, ir_instr *print_count)
{
    ir_instr *key[OBSERVE_PRINT_KEY_WORDS];
    load_id(b, key);
    key[OBSERVE_ID_WORDS] = ir_get(b, IR_I32, print_count);
    ir_set(b, print_count, ir_iadd(b, key[OBSERVE_ID_WORDS], ir_i32(b, 1)));
    for (unsigned i = 0; i < OBSERVE_PRINT_KEY_WORDS; i++)
        ir_add_source(b->fn, observe, key[i]);
}

void observe_add_pixel(ir_function *fn, ir_instr *observe)
{
    ir_builder b = ir_builder_before(fn, observe);
    for (unsigned axis = 0; axis < 2; axis++)
        ir_add_source(fn, observe, pixel_coordinate(&b, axis));
}

/* In a fragment shader it is the kernel builder that picks the traced pixel. */
void observe_identify(ir_function *fn, const observe_request *request, const ir_observations *o)
{
    ir_builder b = instrument_builder_at_start(fn);
    ir_instr *print_count = ir_local(&b, 1, 32), *is_traced = ir_bool(&b, true);
    for (unsigned axis = 0;
         axis < 3 && fn->module->info.stage == IR_STAGE_COMPUTE && ir_wants(o, OBSERVE_ASSIGN); axis++)
        is_traced =
            ir_and(&b, is_traced, ir_ieq(&b, global_coordinate(&b, axis), ir_i32(&b, request->traced[axis])));
    ir_foreach_nested (instr, fn->root) {
        if (instr->op != IR_OP_OBSERVE)
            continue;
        b = ir_builder_before(fn, instr);
        observe_kind kind = o->sites.data[instr->imm[0]].kind;
        if (kind == OBSERVE_PRINT)
            add_print_key(&b, instr, print_count);
        else if (kind == OBSERVE_SHOW)
            observe_add_pixel(fn, instr);
        else
            ir_observe_only_if(&b, instr, is_traced);
    }
}

void observe_skip_other_quads(ir_function *fn, ir_instr *scope, const observe_request *request)
{
    ir_builder b = {.fn = fn, .cursor = ir_at_start(ir_body(scope))};
    ir_instr *differing = ir_i32(&b, 0);
    for (unsigned axis = 0; axis < 2; axis++)
        differing =
            ir_or(&b, differing, ir_xor(&b, pixel_coordinate(&b, axis), ir_i32(&b, request->traced[axis])));
    ir_break_if(&b, ir_ult(&b, ir_i32(&b, 1), differing), scope);
}
