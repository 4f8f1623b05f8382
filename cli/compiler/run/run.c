/* `tilewave run` runs a compute shader on buffers that come from files. With --against it is a
 * differential test: each target runs on its own copy of the buffers, and the results are compared word by
 * word. */
#include "cli/compiler/run/run.h"

#include <stdio.h>

#include "base/os/file.h"
#include "base/thread/thread.h"
#include "cli/compiler/commands.h"
#include "cli/compiler/output.h"
#include "cli/compiler/profile.h"
#include "cli/compiler/run/files.h"
#include "cli/options/device_options.h"
#include "cli/options/source_options.h"
#include "ir/try.h"

enum {
    SHOWN_DIFFERENCES = 8
};

static const struct {
    const char *name;
    run_target *run;
} targets[] = {
    {"cpu", run_on_cpu},
    {"interp", run_on_interpreter},
};

typedef struct settings {
    const char *target; /* NULL if not given */
    const char *device; /* likewise */
    string_list against;
    scene_options source;
    run_files files;
    device_options driver;
} settings;

static run_target *find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return targets[i].run;
    }
    return gpu_find_target(name) ? run_on_gpu : NULL;
}

static bool check_target(const char *name, tw_error *error)
{
    return find_target(name) ||
           error_set(error, "expected cpu, interp, gfx1100, or an sm_ name such as sm_90");
}

static bool read_target(const char *value, void *field, tw_error *error)
{
    return check_target(value, error) && option_read_text(value, field, error);
}

static const option options[] = {
    {"target", 0, "NAME", read_target, offsetof(settings, target),
     "cpu (the default), interp, gfx1100 (simulated), or sm_90 and the like"},
    {"device", 0, "DEVICE", option_read_text, offsetof(settings, device),
     "run on a Vulkan device instead, such as gpu or lavapipe"},
    {"against", 0, "NAME", option_read_list, offsetof(settings, against),
     "run on this target too, and show the words that differ; may be repeated"},
    {"allow-outside", 0, NULL, option_read_flag, offsetof(settings, source.boundary.allows_outside),
     "let the shader include files outside its folder"},
    {0},
};

/* Gives the dispatch buffers of its own. */
static bool copy_buffers(arena *a, ir_dispatch *dispatch, tw_error *error)
{
    ir_buffer *buffers = arena_array(a, ir_buffer, OPTIONS_MAX_REPEATS);
    bool ok = buffers;
    for (size_t i = 0; ok && i < dispatch->buffer_count; i++) {
        buffers[i] = dispatch->buffers[i];
        buffers[i].data = arena_copy(a, buffers[i].data, buffers[i].size);
        ok = buffers[i].data;
    }
    dispatch->buffers = buffers;
    return ok || error_set(error, "tilewave: out of memory for another copy of the buffers");
}

typedef struct attempt {
    run_job *job;
    tw_error *error;
    bool ok;
} attempt;

static void *run_attempt(void *context)
{
    attempt *t = context;
    arena memory = {0};
    t->ok = ir_try(&memory, find_target(t->job->target), t->job, t->error);
    arena_free(&memory);
    return NULL;
}

/* Generated code needs the large stack of a thread of ours. */
static bool run(run_job *job, tw_error *error)
{
    attempt t = {job, error, false};
    pthread_t thread;
    if (!thread_start(&thread, run_attempt, &t))
        return error_set(error, "tilewave: cannot start a thread");
    pthread_join(thread, NULL);
    return t.ok || compiler_blame_shader(job->shader.path, error);
}

static uint32_t word_at(const ir_buffer *buffer, size_t index)
{
    uint32_t word = 0;
    memcpy(&word, buffer->data + 4 * index, MIN(sizeof word, buffer->size - 4 * index));
    return word;
}

static const char *name_of(const run_job *job)
{
    return job->device ?: job->target;
}

/* Says whether all the buffers are the same. */
static bool compare(FILE *out, const run_job *job, const run_job *other)
{
    size_t words = 0, differing = 0;
    for (size_t i = 0; i < job->dispatch.buffer_count; i++) {
        const ir_buffer *buffer = &job->dispatch.buffers[i];
        for (size_t k = 0; k < divide_up(buffer->size, 4); k++, words++) {
            uint32_t x = word_at(buffer, k), y = word_at(&other->dispatch.buffers[i], k);
            if (x != y && differing++ < SHOWN_DIFFERENCES)
                fprintf(out, "binding %u, word %zu: %s has 0x%08x (%.9g), %s has 0x%08x (%.9g)\n",
                        buffer->binding, k, name_of(job), x, float_from_bits(x), other->target, y,
                        float_from_bits(y));
        }
    }
    if (differing)
        fprintf(out, "%s and %s differ in %zu of %zu words\n", name_of(job), other->target, differing, words);
    else
        fprintf(out, "%s and %s agree in all %zu words\n", name_of(job), other->target, words);
    return !differing;
}

/* The stream for the comparison's text. That is standard error if a buffer is being written to standard
 * output. */
static FILE *report_stream(const settings *s)
{
    for (size_t i = 0; i < s->files.outputs.count; i++) {
        if (strcmp(s->files.outputs.items[i].path, "-") == 0)
            return stderr;
    }
    return s->files.printed.count ? stderr : stdout;
}

/* Counts from --target, through each --against. NULL past the last. */
static const char *target_name(const settings *s, size_t index)
{
    if (index == 0)
        return s->target ? s->target : "cpu";
    return index <= s->against.count ? s->against.items[index - 1] : NULL;
}

/* The first target of that kind, or NULL. */
static const char *find_target_of_kind(const settings *s, run_target *kind)
{
    size_t i = 0;
    while (target_name(s, i) && find_target(target_name(s, i)) != kind)
        i++;
    return target_name(s, i);
}

/* All targets run under one profile, which by default is that of the first GPU among them. */
static bool configure(const settings *s, ir_profile *profile, tw_error *error)
{
    const char *gpu = find_target_of_kind(s, run_on_gpu);
    if (!compiler_choose_profile(&s->driver, gpu ? gpu_find_target(gpu) : NULL, profile, error))
        return false;
    ir_profile_spelling spelling = ir_profile_spell(profile);
    return device_configure(&(device_options){.profile = spelling.text, .threads = s->driver.threads}, error);
}

static int run_settings(arena *a, overwrite_check *overwrites, const settings *s)
{
    tw_error error;
    ir_profile profile;
    run_job jobs[1 + OPTIONS_MAX_REPEATS] = {{{s->files.shader, s->source, overwrites},
                                              target_name(s, 0),
                                              &profile,
                                              &s->files,
                                              .device = s->device,
                                              .exact_math = s->driver.exact_math}};
    bool ok = device_declare_profile(overwrites, s->driver.profile, &error) &&
              configure(s, &profile, &error) &&
              ((find_target(jobs[0].target) == run_on_cpu && !s->against.count) ||
               run_check_no_images(&s->files, &error)) &&
              run_read_files(a, &s->files, overwrites, &jobs[0].dispatch, &error);
    for (size_t i = 1; ok && target_name(s, i); i++) {
        jobs[i] = jobs[0];
        jobs[i].target = target_name(s, i);
        jobs[i].device = NULL;
        ok = copy_buffers(a, &jobs[i].dispatch, &error);
    }
    for (size_t i = 0; ok && target_name(s, i); i++)
        ok = run(&jobs[i], &error);
    if (!ok || !run_write_files(&s->files, &jobs[0].dispatch, &error))
        return process_fail(&error);
    bool agree = true;
    for (size_t i = 1; target_name(s, i); i++)
        agree &= compare(report_stream(s), &jobs[0], &jobs[i]);
    return agree ? STATUS_DONE : STATUS_DIFFERENT;
}

/* PTX was compiled with its profile, and has one place to run. */
static bool suits_ptx(const command_line *line, const settings *s)
{
    const gpu_target *gpu = s->target ? gpu_find_target(s->target) : NULL;
    return (!s->target || (gpu && gpu->family == GPU_NVIDIA)) &&
           !options_find_other(line, "groups buffer push out print target");
}

static bool check_targets(const settings *s, tw_error *error)
{
    for (size_t i = 0; i < s->against.count; i++) {
        if (!check_target(s->against.items[i], error))
            return error_wrap(error, "--against '%s': ", s->against.items[i]);
    }
    if (s->device && (s->target || file_has_extension(s->files.shader, ".tir")))
        return error_set(error,
                         "--device takes the place of --target, and needs a shader that is not IR text");
    if (s->device && *config_read().observe)
        return error_set(error,
                         "only Tilewave's cpu target can check or explain a shader; leave out --device");
    if (s->driver.exact_math && !find_target_of_kind(s, run_on_gpu))
        return error_set(error, "--exact-math needs a GPU as a target");
    return !s->driver.threads || find_target_of_kind(s, run_on_cpu) ||
           error_set(error, "--threads needs cpu as a target");
}

int compiler_run(int argc, char **argv)
{
    settings s = {0};
    command_line line = {
        .usage = "SHADER --groups X[,Y,Z] --buffer N=FILE... --out N=FILE...",
        .about = "Runs a compute shader (.comp, .spv or .tir), or a .ptx file that 'compile' wrote.\n"
                 "Each buffer is the raw bytes of its file. A GPU target brings its own default profile.\n"
                 "The exit status is 1 if a target of --against differs from the first.",
        .examples =
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --out 0=sums.bin\n"
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --print 0=uint --device gpu\n"
            "  tilewave run blur.comp --groups 32,32 --push radius.bin --image 0=photo.png --out "
            "1=blurred.png\n"
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --profile mali --against interp\n"
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --target gfx1100 --against cpu\n",
        .groups = {{run_file_option_table, &s.files},
                   {run_image_option_table, &s.files},
                   {options, &s},
                   {source_option_table, &s.source.settings},
                   {gpu_option_table, &s.driver},
                   {device_option_table, &s.driver}},
        .operand = "SHADER",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    s.files.shader = line.operands[0];
    if (file_has_extension(s.files.shader, ".ptx"))
        return suits_ptx(&line, &s)
                   ? run_ptx(&s.files)
                   : options_usage_error(&line,
                                         "PTX runs only on an sm_ target, without --against, "
                                         "--profile, --threads, --wave, --exact-math or --allow-outside");
    tw_error error;
    if (!check_targets(&s, &error))
        return options_usage_error(&line, "%s", error.text);
    arena memory = {0};
    overwrite_check overwrites = {0};
    int status = run_settings(&memory, &overwrites, &s);
    overwrite_free(&overwrites);
    arena_free(&memory);
    return status;
}
