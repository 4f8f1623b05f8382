#include "cli/compiler/shader.h"

#include "base/file.h"
#include "demo/glsl/glsl.h"
#include "ir/text.h"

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

static ir_module *read_text(arena *a, arena *scratch, const char *path, tw_error *error)
{
    size_t size;
    const char *text = file_read(a, path, &size, error);
    if (text && strlen(text) != size) {
        error_format(error, "%s: this is not a text file", path);
        return NULL;
    }
    return text ? ir_parse(a, scratch, path, text, error) : NULL;
}

bool compiler_read_spirv(arena *a, const char *path, ir_spirv_source *source, tw_error *error)
{
    glsl_spirv spirv;
    if (!(file_has_extension(path, ".spv") ? read_words : glsl_compile_file)(a, path, &spirv, error))
        return false;
    source->words = spirv.words;
    source->word_count = spirv.word_count;
    return true;
}

ir_module *compiler_read_shader(arena *a, arena *scratch, const char *path, const ir_profile *profile,
                                tw_error *error)
{
    if (file_has_extension(path, ".tir")) {
        ir_module *module = read_text(a, scratch, path, error);
        if (module)
            module->profile = profile;
        return module;
    }
    ir_spirv_source source = {.profile = profile};
    return compiler_read_spirv(a, path, &source, error) ? ir_read_spirv(a, scratch, &source, error) : NULL;
}
