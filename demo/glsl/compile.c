/* Reads a shader's text, runs shaderc on it, and turns shaderc's log into one message. */
#include <ctype.h>
#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdlib.h>

#include "base/file.h"
#include "demo/glsl/dialect.h"
#include "demo/glsl/glsl.h"

typedef struct compilation {
    arena *arena;
    const char *path;
    shaderc_shader_kind stage;
    glsl_spirv *spirv;
    tw_error *error;
    bool error_has_line;

    bool for_scene;
    const char *common_path, *common;
    bool states_locations;
} compilation;

static shaderc_shader_kind stage_of(const char *path)
{
    if (file_has_extension(path, ".vert") || file_has_extension(path, ".vert.glsl"))
        return shaderc_vertex_shader;
    if (file_has_extension(path, ".comp") || file_has_extension(path, ".comp.glsl"))
        return shaderc_compute_shader;
    return shaderc_fragment_shader;
}

/* The file's text without a byte-order mark, with lines parted by \n alone, and trimmed, so that an error at
 * its end has a line that exists. */
static const char *read_text(arena *a, const char *path, tw_error *error)
{
    size_t size;
    char *text = file_read(a, path, &size, error);
    if (!text)
        return NULL;
    if (strlen(text) != size) {
        error_format(error, "%s: not UTF-8 text (it holds zero bytes, as UTF-16 and binary files do)", path);
        return NULL;
    }
    char *to = text;
    for (const char *from = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    }
    while (to > text && isspace((unsigned char)to[-1]))
        to--;
    *to = '\0';
    return text;
}

/* The log has lines such as `path:12: error: 'x' : undeclared identifier`, and others with no line. */
static void report_first_error(compilation *c, const char *log)
{
    static const char marker[] = ": error: ", no_token[] = "'' :";
    const char *found = strstr(log, marker);
    const char *message = found ? found + strlen(marker) : log;
    if (strncmp(message, no_token, strlen(no_token)) == 0)
        message += strlen(no_token);
    message += strspn(message, " ");

    const char *line = found;
    while (found && line > log && isdigit((unsigned char)line[-1]))
        line--;
    c->error_has_line = line != found && line > log && line[-1] == ':';
    int length = (int)strcspn(message, "\n");
    bool in_common = c->error_has_line && memmem(log, line - log, DIALECT_COMMON, strlen(DIALECT_COMMON));
    if (c->error_has_line)
        error_format(c->error, "%s:%.*s: %.*s", in_common ? c->common_path : c->path, (int)(found - line),
                     line, length, message);
    else
        error_format(c->error, "%s: %.*s", c->path, length, message);
}

static bool keep_result(compilation *c, shaderc_compilation_result_t result)
{
    if (result && shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
        report_first_error(c, shaderc_result_get_error_message(result));
        return false;
    }
    size_t size = result ? shaderc_result_get_length(result) : 0;
    c->spirv->words = result ? arena_copy(c->arena, shaderc_result_get_bytes(result), size) : NULL;
    c->spirv->word_count = size / sizeof(uint32_t);
    return c->spirv->words || error_set(c->error, "%s: out of memory", c->path);
}

/* It is never released: glslang would parse all the built-in functions again for the next shader. */
static shaderc_compiler_t compiler;

static void start_compiler(void)
{
    compiler = shaderc_compiler_initialize();
}

static bool run_shaderc(compilation *c, const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_compiler);
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compilation_result_t result = NULL;
    if (compiler && options) {
        shaderc_compile_options_set_generate_debug_info(options);
        shaderc_compile_options_set_auto_map_locations(options, true);
        shaderc_compile_options_set_auto_bind_uniforms(options, c->for_scene);
        shaderc_compile_options_set_suppress_warnings(options);
        if (strstr(text, "GL_KHR_shader_subgroup"))
            shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                                   shaderc_env_version_vulkan_1_1);
        result = shaderc_compile_into_spv(compiler, text, strlen(text), c->stage, c->path, "main", options);
    }
    bool ok = keep_result(c, result);
    shaderc_result_release(result);
    shaderc_compile_options_release(options);

    return ok;
}

static bool compile_translated(compilation *c, const dialect *d, const char *text, bool add_main)
{
    char *translated = NULL;
    size_t size;
    FILE *out = open_memstream(&translated, &size);
    if (out) {
        dialect_translate(d, c->common, text, out);
        if (add_main)
            dialect_write_main(d, out);
    }
    bool ok = out && fclose(out) == 0 ? run_shaderc(c, translated)
                                      : error_set(c->error, "%s: out of memory", c->path);
    free(translated);
    return ok;
}

static bool compile_any_dialect(compilation *c, const char *text)
{
    dialect d = dialect_detect(c->common, text);
    d.is_vertex = c->stage == shaderc_vertex_shader;
    d.wraps_uniforms = c->for_scene;
    c->states_locations = d.states_input_locations;
    if (dialect_is_vulkan(&d))
        return run_shaderc(c, text);
    if (d.has_main || d.is_vertex)
        return compile_translated(c, &d, text, false);
    if (d.main_image_line && compile_translated(c, &d, text, true))
        return true;

    /* An error can surface in the added main. Without that, it shows where the user made it. */
    compile_translated(c, &d, text, false);
    if (c->error_has_line)
        return false;
    if (!d.main_image_line)
        return error_set(c->error, "%s: defines neither mainImage nor main", c->path);
    return error_set(
        c->error,
        "%s:%u: expected 'void mainImage(out vec4 fragColor, in vec2 fragCoord)', and a body for "
        "every function that it calls",
        c->path, d.main_image_line);
}

static bool compile(compilation *c)
{
    /* A jump out of here would leak what shaderc holds. */
    jmp_buf *on_failure = c->arena->on_failure;
    c->arena->on_failure = NULL;
    arena scratch = {0};
    const char *text = read_text(&scratch, c->path, c->error);
    if (text && c->common_path)
        c->common = read_text(&scratch, c->common_path, c->error);
    bool ok = text && (c->common || !c->common_path) &&
              (c->for_scene || c->stage == shaderc_fragment_shader ? compile_any_dialect(c, text)
                                                                   : run_shaderc(c, text));
    arena_free(&scratch);
    c->arena->on_failure = on_failure;
    return ok;
}

bool glsl_compile_file(arena *a, const char *path, glsl_spirv *spirv, tw_error *error)
{
    return compile(
        &(compilation){.arena = a, .path = path, .stage = stage_of(path), .spirv = spirv, .error = error});
}

bool glsl_compile_for_scene(arena *a, const char *path, glsl_stage stage, const char *common,
                            glsl_spirv *spirv, bool *states_locations, tw_error *error)
{
    compilation c = {.arena = a,
                     .path = path,
                     .stage = stage == GLSL_VERTEX ? shaderc_vertex_shader : shaderc_fragment_shader,
                     .spirv = spirv,
                     .error = error,
                     .for_scene = true,
                     .common_path = common};
    bool ok = compile(&c);
    *states_locations = c.states_locations;
    return ok;
}

bool glsl_is_library(const char *path)
{
    arena scratch = {0};
    tw_error ignored;
    const char *text = read_text(&scratch, path, &ignored);
    dialect d = dialect_detect(NULL, text ? text : "");
    arena_free(&scratch);
    return text && !d.has_main && !d.main_image_line;
}
