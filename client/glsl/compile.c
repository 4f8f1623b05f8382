/* The steps from a user's GLSL to SPIR-V:
 *
 *   read -> preprocess -> detect the dialect -> translate to GLSL 4.60 for Vulkan -> glslang
 *
 * A shader that was written for Vulkan skips the translation. We preprocess before we detect and
 * translate, so that those steps see only the code that is compiled, with its includes and macros
 * expanded. */
#include <stdio.h>

#include "base/os/file.h"
#include "client/glsl/dialect.h"
#include "client/glsl/unset.h"

enum {
    SCRATCH_LIMIT = 512 << 20
};

static const char preamble[] = "#version 460\n#define HW_PERFORMANCE 1\n#define TILEWAVE_ES 1\n";

static glsl_stage stage_of(const char *path)
{
    static const char *const stages[] = {
        [GLSL_VERTEX] = ".vert",   [GLSL_TESS_CONTROL] = ".tesc", [GLSL_TESS_EVALUATION] = ".tese",
        [GLSL_GEOMETRY] = ".geom", [GLSL_FRAGMENT] = ".frag",     [GLSL_COMPUTE] = ".comp"};
    static const char *const languages[] = {"", ".glsl", ".hlsl", ".spv"};
    for (glsl_stage stage = GLSL_VERTEX; stage <= GLSL_COMPUTE; stage++) {
        for (size_t i = 0; i < COUNT_OF(languages); i++) {
            char extension[16];
            snprintf(extension, sizeof extension, "%s%s", stages[stage], languages[i]);
            if (file_has_extension(path, extension))
                return stage;
        }
    }
    return GLSL_FRAGMENT;
}

/* Reports errors for which glslang's own messages are poor or missing: brackets that are nested too deep, a
 * string, and an invalid character. The preprocessor writes "<bad token>" in place of such a character. */
static bool check_tokens(glsl_unit *u, const char *expanded)
{
    int depth = 0;
    glsl_token callee = {"", 0};
    for (glsl_token token = glsl_code_at(expanded); token.length; token = glsl_code_after(token)) {
        depth += glsl_token_nesting(token);
        if (depth > GLSL_MAX_NESTING)
            return error_set(u->error, "%s: brackets are nested more than the limit of %d deep",
                             dialect_location(u, expanded, token.start), GLSL_MAX_NESTING);
        if (glsl_is_hidden_string(token) && !glsl_token_is(callee, "debugPrintfEXT"))
            return error_set(u->error,
                             "%s: a quotation mark, which GLSL allows only in comments and in debugPrintfEXT",
                             dialect_location(u, expanded, token.start));
        callee = glsl_token_is(token, "(") ? callee : token;
        if (strncmp(token.start, "<bad token>", strlen("<bad token>")) == 0)
            return error_set(u->error, "%s: a character that GLSL allows only in comments",
                             dialect_location(u, expanded, token.start));
    }
    return true;
}

static const char *expand(glsl_unit *u, const char *text)
{
    const char *expanded = glsl_preprocess(u, text);
    const char *mended =
        expanded || u->is_vulkan || u->error_is_final ? NULL : glsl_mend_macro_calls(u, text);
    if (mended)
        expanded = glsl_preprocess(u, mended);
    return expanded && check_tokens(u, expanded) ? expanded : NULL;
}

/* Compiles with the markers of unset.h. If there are none, or that fails, it compiles `text` without them,
 * so that an error quotes the user's own code. `expanded` is `text` after preprocessing. */
static bool generate(glsl_unit *u, const char *text, const char *expanded)
{
    const char *marked = unset_mark_text(u, expanded);
    bool ok = marked && glsl_generate(u, marked, marked);
    if (!ok && (u->error_is_final || !glsl_generate(u, text, expanded)))
        return false;
    unset_rewrite_spirv(u);
    return true;
}

static bool compile_for_vulkan(glsl_unit *u, const char *text)
{
    u->is_vulkan = true;
    const char *expanded = expand(u, text);
    if (!expanded)
        return false;
    u->result.states_locations = dialect_detect(u, expanded).states_input_locations;
    return generate(u, text, expanded);
}

static const char *read_source(glsl_unit *u, glsl_source source)
{
    if (!source.text)
        array_push(&u->scratch, &u->result.files, source.path);
    return glsl_read_source(u, source);
}

static void append_source(glsl_unit *u, const char *path, const char *text, text_buffer *out)
{
    /* The blank line stands between the directive and a backslash at the end of what came before. */
    text_print(&u->scratch, out, "\n\n#line 1 \"%s\"\n", glsl_line_name(&u->scratch, path));
    glsl_write_source(u, text, out);
}

static bool join_sources(glsl_unit *u, const char *text, text_buffer *out)
{
    glsl_source common = u->request->common;
    text_print(&u->scratch, out, "%s", preamble);
    if (common.path) {
        const char *common_text = read_source(u, common);
        if (!common_text)
            return false;
        append_source(u, common.path, common_text, out);
    }
    append_source(u, u->request->shader.path, text, out);
    return true;
}

typedef enum entry_point {
    OWN_MAIN,
    ADD_MAIN /* one that calls mainImage */
} entry_point;

static bool translate_and_generate(glsl_unit *u, const dialect *d, entry_point entry)
{
    text_buffer translated = {0};
    u->result.warnings.count = 0;
    if (!dialect_translate(u, d, &translated)) {
        u->error_has_line = true;
        return false;
    }
    if (entry == ADD_MAIN)
        dialect_write_main(u, d, &translated);
    if (!generate(u, translated.data, translated.data))
        return false;
    if (entry == ADD_MAIN && u->request->settings && u->request->settings->asks_webgl)
        glsl_list_webgl_errors(u, translated.data, d->has_loose_uniforms || d->unfolds_constants);
    return true;
}

/* glslang cannot work out some built-in functions, such as transpose(), in a constant's initialiser. */
static bool compile_translated(glsl_unit *u, dialect *d, entry_point entry)
{
    if (translate_and_generate(u, d, entry))
        return true;
    if (d->unfolds_constants || !strstr(u->error->text, "global const initializers must be constant"))
        return false;
    d->unfolds_constants = true;
    return translate_and_generate(u, d, entry);
}

/* When a shader defines a function with a built-in's name, such as inverse(), we first assume that it
 * replaces the built-in, and rename it. If that does not compile, we try again on the assumption that it
 * is an overload. */
static bool compile_either_way(glsl_unit *u, dialect d, entry_point entry)
{
    if (compile_translated(u, &d, entry))
        return true;
    if (u->error_is_final || !u->error_has_line || !d.has_own_functions)
        return false;
    tw_error first = *u->error;
    d.overloads_functions = true;
    if (compile_translated(u, &d, entry))
        return true;
    /* One of the two errors may come of the wrong guess. */
    if (!strstr(first.text, "no matching overloaded") || strstr(u->error->text, "overloaded functions must"))
        *u->error = first;
    u->error_has_line = true;
    return false;
}

/* Whether a statement that names the channel also has the number 32, the side of the site's noise volumes. */
static bool is_used_as_noise(const char *text, const char *channel)
{
    bool has_channel = false, has_side = false;
    for (glsl_token token = glsl_code_at(text); token.length && !(has_channel && has_side);
         token = glsl_code_after(token)) {
        has_channel = glsl_token_is(token, channel) || (has_channel && !glsl_token_is(token, ";"));
        has_side = glsl_token_is(token, "32") || (has_side && !glsl_token_is(token, ";"));
    }
    return has_channel && has_side;
}

/* A shader that is pasted from Shadertoy does not say which channels are cube maps or volumes. If it fails to
 * compile with 2D ones, we try the other kinds on each channel in turn, and keep a kind that lessens the
 * errors. That lets glslang's own type checking follow a channel through functions and macros. */
static bool compile_inferring_channels(glsl_unit *u, const dialect *d, entry_point entry)
{
    if (compile_either_way(u, *d, entry))
        return true;
    if (u->request->knows_channel_kinds || u->error_is_final || !u->error_has_line || !u->error_count)
        return false;
    tw_error best = *u->error;
    unsigned fewest = u->error_count;
    for (int i = 0; i < BINDING_CHANNEL_COUNT && !u->error_is_final; i++) {
        const char *name = arena_printf(&u->scratch, "iChannel%d", i);
        glsl_sampler_kind kept = u->channel_kinds[i], hint = u->request->channel_kinds[i];
        bool prefers_volume = hint ? hint == GLSL_SAMPLER_3D : is_used_as_noise(d->text, name);
        for (int attempt = 0; attempt < 2 && strstr(d->text, name); attempt++) {
            u->channel_kinds[i] = attempt != prefers_volume ? GLSL_SAMPLER_3D : GLSL_SAMPLER_CUBE;
            if (compile_either_way(u, *d, entry))
                return true;
            if (u->error_count && u->error_count < fewest) {
                best = *u->error;
                fewest = u->error_count;
                kept = u->channel_kinds[i];
            }
        }
        u->channel_kinds[i] = kept;
    }
    *u->error = best;
    u->error_has_line = true;
    return false;
}

static bool compile_main_image(glsl_unit *u, const dialect *d)
{
    if (d->main_image && compile_inferring_channels(u, d, ADD_MAIN))
        return true;
    if (u->error_is_final)
        return false;

    /* An error may be reported inside the main() that we added. Compiling without that main() shows the
     * error at the user's own line. */
    compile_either_way(u, *d, OWN_MAIN);
    if (u->error_has_line || u->error_is_final)
        return false;
    if (!d->main_image)
        return error_set(u->error, "%s: defines neither %s nor main", u->request->shader.path,
                         dialect_entry_name(u));
    return error_set(u->error,
                     "%s: expected 'void %s(out vec4 fragColor, in vec2 fragCoord%s)', and a body for "
                     "every function that it calls",
                     dialect_location(u, d->text, d->main_image), dialect_entry_name(u),
                     u->request->draws_cube_face ? ", in vec3 rayOri, in vec3 rayDir" : "");
}

static bool compile_for_web(glsl_unit *u, const char *text, const dialect *as_written)
{
    text_buffer joined = {0};
    const char *expanded = join_sources(u, text, &joined) ? expand(u, joined.data) : NULL;
    if (!expanded)
        return false;
    dialect d = dialect_detect(u, expanded);
    if (dialect_is_vulkan(u, &d, text) && !u->request->common.path)
        return compile_for_vulkan(u, text);
    if (!d.main && !d.main_image && as_written->defines_main_image) {
        /* Very short shaders make mainImage a macro, which only a call brings to light. */
        dialect_write_main(u, as_written, &joined);
        expanded = expand(u, joined.data);
        if (!expanded)
            return false;
        d = dialect_detect(u, expanded);
    }
    u->result.states_locations = d.states_input_locations;
    u->result.is_for_opengl = dialect_is_opengl(&d, text);
    u->has_es_precision = d.main && dialect_is_es(text);
    return d.main || u->stage < GLSL_FRAGMENT ? compile_inferring_channels(u, &d, OWN_MAIN)
                                              : compile_main_image(u, &d);
}

static bool compile(glsl_unit *u)
{
    const char *path = u->request->shader.path;
    if (file_has_extension(path, ".spv"))
        return glsl_read_binary(u);
    const char *text = read_source(u, u->request->shader);
    if (!text)
        return false;
    u->use->has_source = true;
    if (file_has_extension(path, ".hlsl"))
        return glsl_compile_hlsl(u, text);
    u->uses_subgroups = strstr(text, "GL_KHR_shader_subgroup");
    u->draws_buffers = strstr(text, "BUFFER_");
    if (u->request->knows_channel_kinds)
        memcpy(u->channel_kinds, u->request->channel_kinds, sizeof u->channel_kinds);
    dialect as_written = dialect_detect(u, text);
    bool ok = dialect_is_vulkan(u, &as_written, text) ? compile_for_vulkan(u, text)
                                                      : compile_for_web(u, text, &as_written);
    if (!ok)
        glsl_explain_foreign((glsl_source){path, text}, u->error);
    return ok;
}

static void copy_strings(arena *a, const glsl_strings *from, glsl_strings *to)
{
    array_foreach (text, from)
        array_push(a, to, arena_strdup(a, *text));
}

static bool compile_or_catch(glsl_unit *u, arena *a, glsl_result *result)
{
    if (setjmp(*a->on_failure))
        return error_set(u->error, "%s: out of memory", u->request->shader.path);
    bool ok = compile(u);
    *result = u->result;
    result->spirv.words = arena_copy(a, result->spirv.words, result->spirv.word_count * sizeof(uint32_t));
    result->files = result->warnings = result->webgl_errors = (glsl_strings){0};
    copy_strings(a, &u->result.files, &result->files);
    copy_strings(a, &u->result.warnings, &result->warnings);
    copy_strings(a, &u->result.webgl_errors, &result->webgl_errors);
    return ok;
}

bool glsl_compile(arena *a, const glsl_request *request, glsl_result *result, tw_error *error)
{
    glsl_setting_use unwanted = {0};
    glsl_unit u = {.scratch.limit = SCRATCH_LIMIT,
                   .request = request,
                   .boundary = request->boundary,
                   .stage = request->stage ? request->stage : stage_of(request->shader.path),
                   .use = request->use ? request->use : &unwanted,
                   .error = error};
    if (!u.boundary.anchor)
        u.boundary.anchor = request->shader.path;
    *result = (glsl_result){0};
    jmp_buf out_of_memory, *on_failure = a->on_failure;
    u.scratch.on_failure = a->on_failure = &out_of_memory;
    bool ok = compile_or_catch(&u, a, result);
    a->on_failure = on_failure;
    arena_free(&u.scratch);
    return ok;
}

bool glsl_compile_file(arena *a, const char *path, glsl_spirv *spirv, tw_error *error)
{
    glsl_result result;
    bool ok = glsl_compile(a, &(glsl_request){.shader.path = path}, &result, error);
    *spirv = result.spirv;
    return ok;
}

bool glsl_is_library(const char *path)
{
    arena scratch = {0};
    tw_error ignored;
    const char *text = file_read_text(&scratch, path, &ignored);
    glsl_token token = glsl_token_at(text ? text : "");
    while (token.length && !glsl_token_in(token, "main mainImage"))
        token = glsl_token_after(token);
    arena_free(&scratch);
    return text && !token.length;
}
