/* Turns a shader's file into an IR module. GLSL goes through the client's GLSL front
 * end to SPIR-V first. */
#include "cli/compiler/shader.h"

#include "base/os/file.h"
#include "client/load/scenefile/scenefile.h"
#include "ir/text/text.h"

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

static bool read_glsl(arena *a, const compiler_source *file, glsl_spirv *spirv, glsl_strings *files,
                      tw_error *error)
{
    glsl_setting_use use = {0};
    glsl_request request = {.shader.path = file->path,
                            .boundary = file->options.boundary,
                            .settings = &file->options.settings,
                            .use = &use};
    glsl_result result;
    bool ok = glsl_compile(a, &request, &result, error) &&
              overwrite_add_inputs(file->overwrites, result.files.data, result.files.count, COMPILER_PART_USE,
                                   error) &&
              glsl_settings_check_use(request.settings, &use, file->path, error);
    *spirv = result.spirv;
    *files = result.files;
    return ok;
}

bool compiler_check_nothing_is_set(const compiler_source *file, tw_error *error)
{
    return (!file->options.settings.count ||
            error_set(error, "%s: --set needs a shader in GLSL", file->path)) &&
           scene_check_options(&file->options, file->path, error);
}

bool compiler_read_spirv(arena *a, const compiler_source *file, ir_spirv_source *source, glsl_strings *files,
                         tw_error *error)
{
    glsl_spirv spirv;
    if (file_has_extension(file->path, ".spv")
            ? !compiler_check_nothing_is_set(file, error) || !read_words(a, file->path, &spirv, error)
            : !read_glsl(a, file, &spirv, files ?: &(glsl_strings){0}, error))
        return false;
    source->words = spirv.words;
    source->word_count = spirv.word_count;
    return true;
}

ir_module *compiler_read_module(arena *a, arena *scratch, const char *path, ir_spirv_source source,
                                tw_error *error)
{
    if (source.words)
        return ir_read_spirv(a, scratch, &source, error);
    const char *text = file_read_text(a, path, error);
    ir_module *module = text ? ir_parse(a, scratch, path, text, error) : NULL;
    if (module)
        module->profile = source.profile;
    return module;
}

ir_module *compiler_read_shader(arena *a, arena *scratch, const compiler_source *file,
                                const ir_profile *profile, tw_error *error)
{
    ir_spirv_source source = {.profile = profile};
    bool ok = file_has_extension(file->path, ".tir") ? compiler_check_nothing_is_set(file, error)
                                                     : compiler_read_spirv(a, file, &source, NULL, error);
    return ok ? compiler_read_module(a, scratch, file->path, source, error) : NULL;
}
