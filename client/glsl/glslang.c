/* Runs glslang, through shaderc and in a process of its own.
 *
 * The child's answer is the digest of what it included; the files that it opened, each with a NUL after it;
 * another NUL; a byte that is 1 for success; and then the product or the log.
 *
 * Products go in the disk cache. Everything else, such as translating, warnings and the checks on included
 * paths, is done afresh each time. A product depends on the text, the options and what was included. Only the
 * preprocessor can tell what a text includes, so it always runs on a text that includes anything. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <shaderc/shaderc.h>

#include "base/os/cache.h"
#include "base/os/clock.h"
#include "base/process/subprocess.h"
#include "client/glsl/builtins.h"
#include "client/glsl/token.h"
#include "client/glsl/unit.h"

/* Of processor time. Real shaders take a few hundredths of a second, and a MiB of code about one. */
static const double base_seconds = 1, seconds_per_byte = 8.0 / (1 << 20);
/* Where warming up takes longer than this, as in an emulator, the time allowed grows in step. */
static const double usual_warm_up_seconds = 0.15;
/* A job that ran out of time is tried again only on a machine that is at least this much slower. */
static const double slowness_to_retry = 2;

typedef struct job {
    glsl_includer includer;
    const char *text, *name;
    const char *expanded; /* the text once it is preprocessed; NULL if that is the job */
    digest included;      /* the paths and texts of the includes, in order; zero for none */
    shaderc_compile_options_t options;
} job;

/* The compiler is never released, because glslang would then lose the tables that warm_up has built. The lock
 * keeps us from forking while another thread holds one of glslang's own locks. */
static shaderc_compiler_t compiler;
static double slowness = 1;
static pthread_mutex_t compiler_lock = PTHREAD_MUTEX_INITIALIZER;

static shaderc_include_result *resolve_include(void *context, const char *name, int type, const char *from,
                                               size_t depth)
{
    (void)type;
    job *j = context;
    glsl_includer *in = &j->includer;
    glsl_unit *u = in->unit;
    const glsl_request *request = u->request;
    bool is_common =
        request->common.path && strcmp(from, glsl_line_name(&u->scratch, request->common.path)) == 0;
    glsl_source found =
        glsl_include(in, name, is_common ? request->common.path : request->shader.path, depth);
    const char *found_name = found.text ? glsl_line_name(&u->scratch, found.path) : "";
    const char *text = found.text ? found.text : arena_strdup(&u->scratch, u->error->text);
    digest_add_text(&j->included, found_name);
    digest_add_text(&j->included, text);
    shaderc_include_result result = {found_name, strlen(found_name), text, strlen(text), NULL};
    return arena_copy(&u->scratch, &result, sizeof result);
}

static void keep_include(void *context, shaderc_include_result *result)
{
    (void)context;
    (void)result;
}

static shaderc_compilation_result_t run_shaderc(const job *j, const char *text)
{
    static const shaderc_shader_kind kinds[] = {[GLSL_VERTEX] = shaderc_vertex_shader,
                                                [GLSL_TESS_CONTROL] = shaderc_tess_control_shader,
                                                [GLSL_TESS_EVALUATION] = shaderc_tess_evaluation_shader,
                                                [GLSL_GEOMETRY] = shaderc_geometry_shader,
                                                [GLSL_FRAGMENT] = shaderc_fragment_shader,
                                                [GLSL_COMPUTE] = shaderc_compute_shader};
    return (j->expanded ? shaderc_compile_into_spv : shaderc_compile_into_preprocessed_text)(
        compiler, text, strlen(text), kinds[j->includer.unit->stage], j->name,
        j->includer.unit->hlsl_entry ?: "main", j->options);
}

static void answer(void *context, FILE *out)
{
    job *j = context;
    jmp_buf out_of_memory;
    j->includer.unit->scratch.on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return;
    /* The preprocessor looks up no function at all. */
    if (!j->includer.unit->hlsl_entry)
        builtins_prune(&j->includer.unit->scratch, j->expanded ? j->text : "",
                       j->expanded ? j->expanded : "");
    j->included = (digest){0};
    shaderc_compilation_result_t result = run_shaderc(j, j->text);
    shaderc_compilation_status status =
        result ? shaderc_result_get_compilation_status(result) : shaderc_compilation_status_internal_error;
    bool ok = status == shaderc_compilation_status_success;
    if (!ok && (!result || !*shaderc_result_get_error_message(result)))
        return;
    fwrite(&j->included, sizeof j->included, 1, out);
    array_foreach (path, &j->includer.opened)
        fwrite(*path, 1, strlen(*path) + 1, out);
    fputc('\0', out);
    fputc(ok, out);
    if (ok)
        fwrite(shaderc_result_get_bytes(result), 1, shaderc_result_get_length(result), out);
    else
        fputs(shaderc_result_get_error_message(result), out);
}

/* Has glslang parse all built-in functions of the text's version here, where every later child finds them.
 * The time that this takes tells how slow the machine is. */
static void warm_up(const job *j)
{
    char text[128];
    glsl_token version = glsl_token_directive(glsl_token_at(j->text), "version");
    snprintf(text, sizeof text, "%.*s\nvoid main() {}\n", (int)MIN(version.length, 64), version.start);
    double start = clock_thread_seconds();
    shaderc_result_release(run_shaderc(j, text));
    slowness = fmax(slowness, (clock_thread_seconds() - start) / usual_warm_up_seconds);
}

static bool binds_uniforms(const glsl_unit *u)
{
    return !u->is_vulkan || u->request->purpose == GLSL_FOR_SCENE_FILE;
}

/* The settings' macros, then the request's own. NULL past the last. */
static const char *macro_at(const glsl_unit *u, size_t index)
{
    const glsl_settings *settings = u->request->settings;
    size_t count = settings ? settings->macros.count : 0;
    return index < count ? settings->macros.items[index] : index == count ? u->request->macro : NULL;
}

static void define_macros(job *j)
{
    const char *macro;
    for (size_t i = 0; (macro = macro_at(j->includer.unit, i)); i++) {
        size_t length = strcspn(macro, "=");
        const char *value = macro[length] ? macro + length + 1 : "1";
        shaderc_compile_options_add_macro_definition(j->options, macro, length, value, strlen(value));
    }
}

/* An option that varies must be in cache_key too. */
static void set_options(job *j)
{
    const glsl_unit *u = j->includer.unit;
    shaderc_compile_options_set_generate_debug_info(j->options);
    shaderc_compile_options_set_auto_map_locations(j->options, true);
    shaderc_compile_options_set_auto_bind_uniforms(j->options, binds_uniforms(u));
    shaderc_compile_options_set_suppress_warnings(j->options);
    shaderc_compile_options_set_include_callbacks(j->options, resolve_include, keep_include, j);
    /* Text that has been preprocessed must not have its words replaced a second time. */
    if (j->text != j->expanded)
        define_macros(j);
    if (u->hlsl_entry) {
        shaderc_compile_options_set_source_language(j->options, shaderc_source_language_hlsl);
        shaderc_compile_options_set_hlsl_io_mapping(j->options, true);
        shaderc_compile_options_set_auto_combined_image_sampler(j->options, true);
    }
    if (u->uses_subgroups)
        shaderc_compile_options_set_target_env(j->options, shaderc_target_env_vulkan,
                                               shaderc_env_version_vulkan_1_1);
}

static subprocess_outcome run_child(job *j, double seconds, text_buffer *output)
{
    *output = (text_buffer){0};
    return subprocess_run(&j->includer.unit->scratch, answer, j,
                          (subprocess_budget){seconds, SUBPROCESS_MEMORY}, output);
}

/* Warming up takes far longer than a child with pruned tables does. So we put it off until a child runs out
 * of time, and we need to know whether the machine is to blame. */
static subprocess_outcome run_in_time(job *j, double *seconds, text_buffer *output)
{
    if (!builtins_can_prune())
        warm_up(j);
    double usual_seconds = *seconds;
    *seconds = usual_seconds * slowness;
    subprocess_outcome outcome = run_child(j, *seconds, output);
    if (outcome != SUBPROCESS_OUT_OF_TIME)
        return outcome;
    warm_up(j);
    if (usual_seconds * slowness < *seconds * slowness_to_retry)
        return outcome;
    *seconds = usual_seconds * slowness;
    return run_child(j, *seconds, output);
}

static subprocess_outcome run_job(job *j, double *seconds, text_buffer *output)
{
    pthread_mutex_lock(&compiler_lock);
    if (!compiler)
        compiler = shaderc_compiler_initialize();
    j->options = shaderc_compile_options_initialize();
    subprocess_outcome outcome = SUBPROCESS_CRASHED;
    if (compiler && j->options) {
        set_options(j);
        outcome = run_in_time(j, seconds, output);
    }
    shaderc_compile_options_release(j->options);
    pthread_mutex_unlock(&compiler_lock);
    return outcome;
}

static void report_outcome(const job *j, subprocess_outcome outcome, double seconds)
{
    const glsl_unit *u = j->includer.unit;
    const char *path = u->request->shader.path;
    if (outcome == SUBPROCESS_NOT_STARTED)
        error_format(u->error, "%s: cannot start the GLSL compiler: %s", path, strerror(errno));
    else if (outcome == SUBPROCESS_OUT_OF_TIME)
        error_format(u->error, "%s: the shader is too large: %s passes the limit of %.1f s of processor time",
                     path, j->expanded ? "compiling its types and expressions" : "expanding its macros",
                     seconds);
    else
        error_format(
            u->error,
            "%s: the shader is too large or too deeply nested: the GLSL compiler ran out of stack or memory",
            path);
}

/* The product, with a NUL after it, or NULL. It sets the job's `included` to what the child really read. */
static char *run_uncached(glsl_unit *u, job *j, size_t *size)
{
    double seconds = base_seconds + (double)strlen(j->expanded ? j->expanded : j->text) * seconds_per_byte;
    text_buffer output = {0};
    subprocess_outcome outcome = run_job(j, &seconds, &output);
    if (outcome != SUBPROCESS_DONE || !output.count) {
        report_outcome(j, outcome, seconds);
        u->error_is_final = true;
        return NULL;
    }
    memcpy(&j->included, output.data, sizeof j->included);
    char *at = output.data + sizeof j->included;
    for (; *at; at += strlen(at) + 1) {
        if (!j->expanded)
            array_push(&u->scratch, &u->result.files, at);
    }
    char *product = at + 2;
    *size = output.count - (size_t)(product - output.data);
    if (at[1])
        return product;
    glsl_report_log(u, product);
    return NULL;
}

/* A function of glslang's, which may be in another library than shaderc's functions are. */
int glslang_initialize(void) __asm__("ShInitialize") __attribute__((weak));

/* False if a build of the compiler cannot be told from another. */
static bool cache_key(const job *j, digest *key)
{
    const glsl_unit *u = j->includer.unit;
    const int options[] = {j->expanded != NULL, j->text == j->expanded, u->stage, binds_uniforms(u),
                           u->uses_subgroups};
    *key = j->included;
    digest_add(key, options, sizeof options);
    for (size_t i = 0; macro_at(u, i); i++)
        digest_add_text(key, macro_at(u, i));
    digest_add_text(key, u->hlsl_entry ?: "");
    digest_add_text(key, j->name);
    digest_add_text(key, j->text);
    return digest_add_build(key, (uintptr_t)cache_key) &&
           digest_add_build(key, (uintptr_t)shaderc_compile_into_spv) &&
           (!glslang_initialize || digest_add_build(key, (uintptr_t)glslang_initialize));
}

/* The same as run_uncached. The job's `included` comes in as what the text is expected to include. */
static char *run(glsl_unit *u, job *j, size_t *size)
{
    j->includer = (glsl_includer){.unit = u, .chain = {u->request->shader.path}};
    j->name = glsl_line_name(&u->scratch, u->request->shader.path);
    u->error_has_line = false;
    u->error_count = 0;
    tw_config config = config_read();
    tw_error reported_by_the_driver;
    cache disk;
    digest key, expected = j->included;
    if (!cache_init(&disk, &config, &reported_by_the_driver) || !cache_key(j, &key))
        return run_uncached(u, j, size);
    const char *found = cache_load(&disk, key, &u->scratch, size);
    if (found)
        return memcpy(arena_array(&u->scratch, char, *size + 1), found, *size);
    char *product = run_uncached(u, j, size);
    if (product && digest_equal(j->included, expected))
        cache_store(&disk, key, product, *size);
    return product;
}

char *glsl_preprocess(glsl_unit *u, const char *text)
{
    size_t size;
    job j = {.text = text};
    char *expanded = run(u, &j, &size);
    u->included = j.included;
    if (!expanded)
        return NULL;
    if (size > GLSL_MAX_SIZE) {
        error_format(u->error,
                     "%s: the shader is too large: its includes and macros expand past the limit of %d MiB",
                     u->request->shader.path, GLSL_MAX_SIZE >> 20);
        return NULL;
    }
    while (size && isspace((unsigned char)expanded[size - 1]))
        expanded[--size] = '\0';
    u->uses_subgroups |= strstr(expanded, "GL_KHR_shader_subgroup") != NULL;
    return expanded;
}

bool glsl_generate(glsl_unit *u, const char *text, const char *expanded)
{
    size_t size;
    job j = {.text = text, .expanded = expanded};
    if (strcmp(text, expanded) != 0)
        j.included = u->included;
    const char *words = run(u, &j, &size);
    if (words)
        u->result.spirv = (glsl_spirv){.words = arena_copy(&u->scratch, words, size),
                                       .word_count = size / sizeof(uint32_t)};
    return words != NULL;
}
