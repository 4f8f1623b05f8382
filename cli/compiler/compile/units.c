/* Loads a scene as `render` would, and copies out each different shader that its passes draw with. */
#include "cli/compiler/compile/units.h"

#include <strings.h>

#include "base/os/file.h"
#include "client/load/load.h"
#include "client/load/scenefile/scenefile.h"
#include "client/shaders/shaders.h"

typedef struct source_text {
    char *text; /* NULL until the file is read */
    bool is_split;
    ARRAY(const char *) lines;
} source_text;

static void offer_text(compiler_texts *texts, const char *path, const char *text)
{
    source_text *own = arena_new(texts->memory, source_text);
    own->text = text ? arena_strdup(texts->memory, text) : NULL;
    *hash_map_slot(texts->memory, &texts->by_path, path, strlen(path)) = own;
}

const char *compiler_source_line(const compiler_unit *unit, const char *file, uint32_t line)
{
    arena *a = unit->texts->memory;
    source_text *own = hash_map_get(&unit->texts->by_path, file, strlen(file));
    if (own && !own->is_split) {
        own->is_split = true;
        for (char *rest = own->text ?: file_read_text(a, file, &(tw_error){0}); rest;) {
            char *text = strsep(&rest, "\n");
            text[strcspn(text, "\r")] = '\0';
            array_push(a, &own->lines, text + strspn(text, " \t"));
        }
    }
    return own && line - 1 < own->lines.count ? own->lines.data[line - 1] : "";
}

typedef struct collector {
    arena *a;
    compiler_units *units;
    size_t first;
    compiler_unit model; /* what all of the scene's units share */
} collector;

static bool is_same(const ir_spirv_source *a, const ir_spirv_source *b)
{
    return a->word_count == b->word_count && a->specialization_count == b->specialization_count &&
           memcmp(a->words, b->words, a->word_count * sizeof *a->words) == 0 &&
           memcmp(a->specializations, b->specializations,
                  a->specialization_count * sizeof *a->specializations) == 0;
}

/* A pass may draw with several shaders of a stage, which are then numbered. */
static void add_unit(const collector *c, const glsl_spirv *spirv, const scene_program *program,
                     const char *name)
{
    if (!spirv || spirv == &shader_full_screen_vert)
        return;
    compiler_unit unit = c->model;
    ir_specialization *constants = arena_array(c->a, ir_specialization, SCENE_MAX_CONSTANTS);
    for (uint32_t id = 0; id < SCENE_MAX_CONSTANTS; id++) {
        constants[id].id = id;
        constants[id].bits = program->constants[id];
    }
    unit.spirv =
        (ir_spirv_source){spirv->words, spirv->word_count, .specializations = constants,
                          .specialization_count = program->keeps_constants ? 0 : SCENE_MAX_CONSTANTS};
    unsigned number = 1;
    for (size_t i = c->first; i < c->units->count; i++) {
        if (is_same(&c->units->data[i].spirv, &unit.spirv))
            return;
        number += strncmp(c->units->data[i].name, name, strlen(name)) == 0;
    }
    unit.spirv.words = arena_copy(c->a, spirv->words, spirv->word_count * sizeof *spirv->words);
    unit.name = number > 1 ? arena_printf(c->a, "%s %u", name, number) : name;
    array_push(c->a, c->units, unit);
}

static void add_program(const collector *c, const scene_program *program, const char *pass)
{
    const struct {
        const glsl_spirv *spirv;
        const char *stage;
    } stages[] = {{program->vertex, "vertex"},
                  {program->tess_control, "tess_control"},
                  {program->tess_evaluation, "tess_evaluation"},
                  {program->geometry, "geometry"},
                  {program->fragment, "fragment"}};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        add_unit(c, stages[i].spirv, program,
                 arena_printf(c->a, "%s: %s: %s", c->model.path, pass, stages[i].stage));
}

static void collect(const collector *c, const scene *s, const char *wanted)
{
    array_foreach (path, &s->files)
        offer_text(c->model.texts, *path, NULL);
    array_foreach (source, &s->inline_sources)
        offer_text(c->model.texts, source->path, source->text);
    for (size_t i = 0; i < s->passes.count; i++) {
        const scene_pass *pass = s->passes.data[i];
        const char *name = pass->target->pass_name ?: arena_printf(c->a, "pass %zu", i + 1);
        array_foreach (draw, &pass->draws) {
            if (!wanted || strcasecmp(name, wanted) == 0 ||
                strcmp(arena_printf(c->a, "%zu", i + 1), wanted) == 0)
                add_program(c, &draw->material->program, name);
        }
    }
}

/* A jump out of here would leak the scene. */
static bool collect_catching_failure(const collector *c, const scene *s, const char *pass, tw_error *error)
{
    jmp_buf on_failure;
    if (setjmp(on_failure) != 0)
        return error_set(error, "%s: out of memory", s->path);
    c->a->on_failure = &on_failure;
    collect(c, s, pass);
    return c->units->count > c->first || error_set(error, "%s: there is no pass '%s'", s->path, pass ?: "");
}

static bool add_scene(const collector *c, const compiler_source *file, const char *pass, tw_error *error)
{
    scene loaded;
    jmp_buf *on_failure = c->a->on_failure;
    bool ok = scene_load(&loaded, file->path, &file->options, error) &&
              overwrite_add_inputs(file->overwrites, loaded.files.data, loaded.files.count, COMPILER_PART_USE,
                                   error) &&
              collect_catching_failure(c, &loaded, pass, error);
    c->a->on_failure = on_failure;
    scene_free(&loaded);
    return ok;
}

static bool has_any_extension(const char *path, const char *const *extensions)
{
    while (*extensions && !file_has_extension(path, *extensions))
        extensions++;
    return *extensions;
}

bool compiler_find_units(arena *a, const compiler_source *file, const char *pass, compiler_units *units,
                         tw_error *error)
{
    compiler_unit unit = {file->path, file->path, .texts = arena_new(a, compiler_texts)};
    unit.texts->memory = a;
    if (has_any_extension(file->path, (const char *[]){".json", ".gltf", ".glb", NULL}))
        return add_scene(&(collector){a, units, units->count, unit}, file, pass, error);
    if (pass)
        return error_set(error, "%s: --pass needs a scene", file->path);
    glsl_strings files = {0};
    if (!(file_has_extension(file->path, ".tir") ? compiler_check_nothing_is_set(file, error)
                                                 : compiler_read_spirv(a, file, &unit.spirv, &files, error)))
        return false;
    array_foreach (path, &files)
        offer_text(unit.texts, *path, NULL);
    array_push(a, units, unit);
    return true;
}

/* A .glsl file with no entry point is only included by others, and most .json files are not exports. */
bool compiler_is_shader_file(arena *a, const char *path)
{
    static const char *const kinds[] = {".vert",
                                        ".tesc",
                                        ".tese",
                                        ".geom",
                                        ".frag",
                                        ".comp",
                                        ".fs",
                                        ".hlsl",
                                        ".spv",
                                        ".tir",
                                        SCENEFILE_EXTENSION,
                                        NULL};
    bool is_glsl = file_has_extension(path, ".glsl");
    if (has_any_extension(path, kinds) || !(is_glsl || file_has_extension(path, ".json")))
        return has_any_extension(path, kinds);
    const char *text = file_read_text(a, path, &(tw_error){0});
    return !text || strstr(text, "mainImage") || (is_glsl && strstr(text, "void main"));
}
