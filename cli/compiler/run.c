/* tilewave run: a compute shader on files, on one target or on two. */
#include <stdio.h>

#include "base/file.h"
#include "base/thread.h"
#include "cli/compiler/commands.h"
#include "cli/compiler/gpu_options.h"
#include "cli/compiler/output.h"
#include "cli/compiler/run.h"
#include "cli/compiler/run_files.h"
#include "cli/driver_options.h"
#include "ir/guard.h"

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
    const char *target, *against; /* NULL where not given */
    bool allows_outside;
    run_files files;
    driver_options driver;
    compiler_gpu_options gpu;
} settings;

static run_target *find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return targets[i].run;
    }
    return gpu_find_target(name) ? run_on_gpu : NULL;
}

static bool read_target(const char *value, void *field, tw_error *error)
{
    return find_target(value)
               ? option_read_text(value, field, error)
               : error_set(error, "expected cpu, interp, gfx1100, or an sm_ name such as sm_90");
}

static const option options[] = {
    {"target", 0, "NAME", read_target, offsetof(settings, target),
     "cpu (the default), interp, gfx1100 (simulated), or sm_90 and the like"},
    {"against", 0, "NAME", read_target, offsetof(settings, against),
     "run on this target too, and show the first words that differ"},
    {"allow-outside", 0, NULL, option_read_flag, offsetof(settings, allows_outside),
     "let the shader include files outside its folder"},
    {0},
};

static bool copy_buffers(arena *a, const ir_dispatch *from, ir_buffer *buffers, tw_error *error)
{
    for (size_t i = 0; i < from->buffer_count; i++) {
        buffers[i] = from->buffers[i];
        buffers[i].data = arena_copy(a, buffers[i].data, buffers[i].size);
        if (!buffers[i].data)
            return error_set(error, "tilewave: out of memory for a second copy of the buffers");
    }
    return true;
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
    t->ok = ir_guard(&memory, find_target(t->job->target), t->job, t->error);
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
                        buffer->binding, k, job->target, x, float_from_bits(x), other->target, y,
                        float_from_bits(y));
        }
    }
    if (differing)
        fprintf(out, "%s and %s differ in %zu of %zu words\n", job->target, other->target, differing, words);
    else
        fprintf(out, "%s and %s agree in all %zu words\n", job->target, other->target, words);
    return !differing;
}

/* Where words may go without getting into a buffer's bytes. */
static FILE *report_stream(const settings *s)
{
    for (size_t i = 0; i < s->files.outputs.count; i++) {
        if (strcmp(s->files.outputs.items[i].path, "-") == 0)
            return stderr;
    }
    return stdout;
}

/* Both targets run under one profile, which by default is that of the first GPU among them. */
static bool configure(const settings *s, ir_profile *profile, tw_error *error)
{
    const gpu_target *gpu = s->target ? gpu_find_target(s->target) : NULL;
    if (!gpu && s->against)
        gpu = gpu_find_target(s->against);
    if (!compiler_choose_profile(s->driver.profile, gpu, &s->gpu, profile, error))
        return false;
    ir_profile_spelling spelling = ir_profile_spell(profile);
    return driver_configure(&(driver_options){spelling.text, s->driver.threads}, error);
}

static int run_settings(arena *a, const settings *s)
{
    tw_error error;
    ir_profile profile;
    run_job job = {{s->files.shader, {.fence.is_open = s->allows_outside}},
                   s->target ? s->target : "cpu",
                   &profile,
                   .exact_math = s->gpu.exact_math};
    if (!configure(s, &profile, &error) || !run_read_files(a, &s->files, &job.dispatch, &error))
        return options_fail(&error);
    ir_buffer copies[OPTIONS_MAX_REPEATS];
    run_job other = job;
    other.target = s->against;
    other.dispatch.buffers = copies;
    bool ok = (!s->against || copy_buffers(a, &job.dispatch, copies, &error)) && run(&job, &error) &&
              (!s->against || run(&other, &error)) && run_write_files(&s->files, &job.dispatch, &error);
    if (!ok)
        return options_fail(&error);
    return !s->against || compare(report_stream(s), &job, &other) ? STATUS_DONE : STATUS_DIFFERENT;
}

/* PTX was compiled with its profile, and has one place to run. */
static bool suits_ptx(const settings *s)
{
    const gpu_target *gpu = s->target ? gpu_find_target(s->target) : NULL;
    return (!s->target || (gpu && gpu->family == GPU_NVIDIA)) && !s->against && !s->driver.profile &&
           !s->gpu.wave && !s->gpu.exact_math;
}

int compiler_run(int argc, char **argv)
{
    settings s = {0};
    command_line line = {
        .usage = "SHADER --groups X[,Y,Z] --buffer N=FILE... --out N=FILE...",
        .about = "Runs a compute shader (.comp, .spv or .tir), or a .ptx file that 'compile' wrote.\n"
                 "Each buffer is the raw bytes of its file. A GPU target brings its own default profile.\n"
                 "The exit status is 1 if the two targets of --against differ.",
        .examples =
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --out 0=sums.bin\n"
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --profile mali --against interp\n"
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --target gfx1100 --against cpu\n",
        .groups = {{run_file_option_table, &s.files},
                   {options, &s},
                   {compiler_gpu_option_table, &s.gpu},
                   {driver_option_table, &s.driver}},
        .operand = "SHADER",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    s.files.shader = line.operands[0];
    if (file_has_extension(s.files.shader, ".ptx"))
        return suits_ptx(&s)
                   ? run_ptx(&s.files)
                   : options_usage_error(&line, "PTX runs only on an sm_ target, without --against, "
                                                "--profile, --wave or --exact-math");
    compiler_catch_llvm_failure(s.files.shader);
    arena memory = {0};
    int status = run_settings(&memory, &s);
    arena_free(&memory);
    return status;
}
