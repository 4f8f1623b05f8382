/* Turns a shader's file into an IR module. GLSL and Shadertoy exports go through the client's GLSL front
 * end to SPIR-V first. */
#include "cli/compiler/shader.h"

#include "base/os/file.h"
#include "client/load/scenefile/scenefile.h"
#include "ir/text/text.h"

static const char part_use[] = "the shader reads this file";

static bool read_words(arena *a, const char *path, glsl_spirv *spirv, tw_error *error)
{
    size_t size;
    spirv->words = (const uint32_t *)file_read(a, path, &size, error);
    if (!spirv->words)
        return false;
    spirv->word_count = size / sizeof(uint32_t);
    return size % sizeof(uint32_t) == 0 ||
           error_set(error, "%s: this is not a SPIR-V module, or it is cut off", path);
}

/* Of an export's tabs, the Image is drawn last. */
static bool read_export(arena *a, const compiler_source *file, glsl_spirv *spirv, tw_error *error)
{
    scene loaded;
    bool ok = scene_load(&loaded, file->path, &file->options, error) &&
              overwrite_add_inputs(file->overwrites, loaded.files.data, loaded.files.count, part_use, error);
    if (ok) {
        /* A jump out of here would leak the scene. */
        jmp_buf *on_failure = a->on_failure;
        a->on_failure = NULL;
        *spirv = *loaded.materials.data[loaded.materials.count - 1]->program.fragment;
        spirv->words = arena_copy(a, spirv->words, spirv->word_count * sizeof *spirv->words);
        a->on_failure = on_failure;
        ok = spirv->words || error_set(error, "%s: out of memory", file->path);
    }
    scene_free(&loaded);
    return ok;
}

static bool read_glsl(arena *a, const compiler_source *file, glsl_spirv *spirv, tw_error *error)
{
    glsl_setting_use use = {0};
    glsl_request request = {.shader.path = file->path,
                            .boundary = file->options.boundary,
                            .settings = &file->options.settings,
                            .use = &use};
    glsl_result result;
    bool ok =
        glsl_compile(a, &request, &result, error) &&
        overwrite_add_inputs(file->overwrites, result.files.data, result.files.count, part_use, error) &&
        glsl_settings_check_use(request.settings, &use, file->path, error);
    *spirv = result.spirv;
    return ok;
}

static bool check_nothing_is_set(const compiler_source *file, tw_error *error)
{
    return (!file->options.settings.count ||
            error_set(error, "%s: --set needs a shader in GLSL", file->path)) &&
           scene_check_options(&file->options, file->path, error);
}

static bool read_any(arena *a, const compiler_source *file, glsl_spirv *spirv, tw_error *error)
{
    if (file_has_extension(file->path, ".spv"))
        return check_nothing_is_set(file, error) && read_words(a, file->path, spirv, error);
    bool is_export =
        file_has_extension(file->path, ".json") && !file_has_extension(file->path, SCENEFILE_EXTENSION);
    return (is_export ? read_export : read_glsl)(a, file, spirv, error);
}

bool compiler_read_spirv(arena *a, const compiler_source *file, ir_spirv_source *source, tw_error *error)
{
    glsl_spirv spirv;
    if (!read_any(a, file, &spirv, error))
        return false;
    source->words = spirv.words;
    source->word_count = spirv.word_count;
    return true;
}

ir_module *compiler_read_shader(arena *a, arena *scratch, const compiler_source *file,
                                const ir_profile *profile, tw_error *error)
{
    if (file_has_extension(file->path, ".tir")) {
        const char *text = check_nothing_is_set(file, error) ? file_read_text(a, file->path, error) : NULL;
        ir_module *module = text ? ir_parse(a, scratch, file->path, text, error) : NULL;
        if (module)
            module->profile = profile;
        return module;
    }
    ir_spirv_source source = {.profile = profile};
    return compiler_read_spirv(a, file, &source, error) ? ir_read_spirv(a, scratch, &source, error) : NULL;
}
