/* tilewave run: a compute shader on files, on one target or on two. */
#include <stdio.h>

#include "base/file.h"
#include "base/thread.h"
#include "cli/compiler/commands.h"
#include "cli/compiler/run.h"
#include "cli/compiler/shader.h"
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

typedef struct binding_file {
    uint32_t binding;
    const char *path;
} binding_file;

typedef struct binding_files {
    binding_file items[OPTIONS_MAX_REPEATS];
    size_t count;
} binding_files;

typedef struct settings {
    const char *shader, *target, *against;
    uint32_t groups[3];
    binding_files buffers, outputs;
    driver_options driver;
} settings;

static run_target *find_target(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return targets[i].run;
    }
    return NULL;
}

static bool read_target(const char *value, void *field, tw_error *error)
{
    if (find_target(value))
        return option_read_text(value, field, error);
    error_format(error, "or %s", targets[COUNT_OF(targets) - 1].name);
    for (size_t i = COUNT_OF(targets) - 1; i-- > 0;)
        error_prepend(error, "%s%s ", targets[i].name, i + 2 < COUNT_OF(targets) ? "," : "");
    return error_wrap(error, "expected ");
}

static bool read_groups(const char *value, void *field, tw_error *error)
{
    uint32_t *counts = field;
    counts[1] = counts[2] = 1;
    for (unsigned i = 0; i < 3 && option_scan_unsigned(&value, &counts[i]) && counts[i]; i++) {
        if (!*value)
            return true;
        if (*value++ != ',')
            break;
    }
    return error_set(error, "expected X, X,Y or X,Y,Z, each 1 or more");
}

static bool read_binding_file(const char *value, void *field, tw_error *error)
{
    binding_files *files = field;
    uint32_t binding;
    if (!option_scan_unsigned(&value, &binding) || value[0] != '=' || !value[1])
        return error_set(error, "expected N=FILE, where N is a binding");
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].binding == binding)
            return error_set(error, "binding %u has a file already", binding);
    }
    if (files->count == COUNT_OF(files->items))
        return error_set(error, "at most %zu may be given", COUNT_OF(files->items));
    files->items[files->count++] = (binding_file){binding, value + 1};
    return true;
}

static const option options[] = {
    {"groups", 0, "X[,Y,Z]", read_groups, offsetof(settings, groups), "how many workgroups (default: 1)"},
    {"buffer", 0, "N=FILE", read_binding_file, offsetof(settings, buffers),
     "the bytes of the buffer at set 0, binding N"},
    {"out", 0, "N=FILE", read_binding_file, offsetof(settings, outputs),
     "write that buffer here afterwards; - is standard output"},
    {"target", 0, "NAME", read_target, offsetof(settings, target),
     "cpu (the default), or interp for the reference interpreter"},
    {"against", 0, "NAME", read_target, offsetof(settings, against),
     "run on this target too, and show the first words that differ"},
    {0},
};

static bool read_buffers(arena *a, const binding_files *files, ir_buffer *buffers, tw_error *error)
{
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        buffers[i].binding = files->items[i].binding;
        buffers[i].data = (uint8_t *)file_read(a, path, &buffers[i].size, error);
        if (!buffers[i].data)
            return false;
        if (buffers[i].size > INT32_MAX)
            return error_set(error, "%s: a buffer must be smaller than 2 GiB", path);
    }
    return true;
}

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

static bool check_outputs(const settings *s, const ir_dispatch *dispatch, tw_error *error)
{
    for (const binding_file *out = s->outputs.items; out < s->outputs.items + s->outputs.count; out++) {
        if (!ir_find_buffer(dispatch, out->binding))
            return error_set(error, "%s: binding %u has no bytes to start from; give it --buffer %u=FILE",
                             out->path, out->binding, out->binding);
        if (!compiler_check_output(s->shader, out->path, error))
            return false;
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
    return t.ok || compiler_blame_shader(job->shader, error);
}

static bool write_outputs(const settings *s, const ir_dispatch *dispatch, tw_error *error)
{
    for (const binding_file *out = s->outputs.items; out < s->outputs.items + s->outputs.count; out++) {
        const ir_buffer *buffer = ir_find_buffer(dispatch, out->binding);
        if (!compiler_write_output(out->path, buffer->data, buffer->size, error))
            return false;
    }
    return true;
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
    for (size_t i = 0; i < s->outputs.count; i++) {
        if (strcmp(s->outputs.items[i].path, "-") == 0)
            return stderr;
    }
    return stdout;
}

static int run_settings(arena *a, const settings *s)
{
    tw_error error;
    ir_profile profile;
    ir_buffer buffers[OPTIONS_MAX_REPEATS], copies[OPTIONS_MAX_REPEATS];
    run_job job = {s->shader,
                   s->target,
                   &profile,
                   {{s->groups[0], s->groups[1], s->groups[2]}, buffers, s->buffers.count}};
    run_job other = job;
    other.target = s->against;
    other.dispatch.buffers = copies;
    bool ok = driver_configure(&s->driver, &error) && ir_profile_from_environment(&profile, &error) &&
              read_buffers(a, &s->buffers, buffers, &error) && check_outputs(s, &job.dispatch, &error) &&
              (!s->against || copy_buffers(a, &job.dispatch, copies, &error)) && run(&job, &error) &&
              (!s->against || run(&other, &error)) && write_outputs(s, &job.dispatch, &error);
    if (!ok)
        return options_fail(&error);
    return !s->against || compare(report_stream(s), &job, &other) ? STATUS_DONE : STATUS_DIFFERENT;
}

int compiler_run(int argc, char **argv)
{
    settings s = {.target = "cpu", .groups = {1, 1, 1}};
    command_line line = {
        .usage = "SHADER --groups X[,Y,Z] --buffer N=FILE... --out N=FILE...",
        .about = "Runs a compute shader (.comp, .spv or .tir). Each buffer is the raw bytes of its file.\n"
                 "The exit status is 1 if the two targets of --against differ.",
        .examples =
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --out 0=sums.bin\n"
            "  tilewave run scan.comp --groups 16 --buffer 0=numbers.bin --profile mali --against interp\n",
        .groups = {{options, &s}, {driver_option_table, &s.driver}},
        .operand = "SHADER",
        .min_operands = 1,
        .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    s.shader = line.operands[0];
    arena memory = {0};
    int status = run_settings(&memory, &s);
    arena_free(&memory);
    return status;
}
