/* Parses --groups, --buffer and --out, reads and writes the buffers' files, and launches PTX through the
 * CUDA driver. */
#include "cli/compiler/run_files.h"

#include "base/os/file.h"
#include "cli/compiler/output.h"
#include "jit/gpu/launch/cuda.h"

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

static bool read_file_name(const char *value, void *field, tw_error *error)
{
    run_file_list *files = field;
    uint32_t binding;
    if (!option_scan_unsigned(&value, &binding) || value[0] != '=' || !value[1])
        return error_set(error, "expected N=FILE, where N is a binding");
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].binding == binding)
            return error_set(error, "binding %u has a file already", binding);
    }
    if (files->count == COUNT_OF(files->items))
        return error_set(error, "at most %zu may be given", COUNT_OF(files->items));
    files->items[files->count++] = (run_file){binding, value + 1};
    return true;
}

const option run_file_option_table[] = {
    {"groups", 0, "X[,Y,Z]", read_groups, offsetof(run_files, groups), "how many workgroups (default: 1)"},
    {"buffer", 0, "N=FILE", read_file_name, offsetof(run_files, buffers),
     "the bytes of the buffer at set 0, binding N"},
    {"out", 0, "N=FILE", read_file_name, offsetof(run_files, outputs),
     "write that buffer here afterwards; - is standard output"},
    {0},
};

static bool read_buffers(arena *a, const run_file_list *files, ir_buffer *buffers, tw_error *error)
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

/* `--buffer N=FILE --out N=FILE` asks for just that. */
static bool is_updated_in_place(const run_files *files, const run_file *buffer)
{
    for (size_t i = 0; i < files->outputs.count; i++) {
        const run_file *out = &files->outputs.items[i];
        if (out->binding == buffer->binding && strcmp(out->path, buffer->path) == 0)
            return true;
    }
    return false;
}

static bool check_outputs(const run_files *files, overwrite_check *overwrites, const ir_dispatch *dispatch,
                          tw_error *error)
{
    if (!overwrite_add_input(overwrites, files->shader, COMPILER_SHADER_USE, error))
        return false;
    for (size_t i = 0; i < files->buffers.count; i++) {
        const run_file *buffer = &files->buffers.items[i];
        if (!is_updated_in_place(files, buffer) &&
            !overwrite_add_input(overwrites, buffer->path, "--buffer reads this file", error))
            return false;
    }
    for (const run_file *out = files->outputs.items; out < files->outputs.items + files->outputs.count;
         out++) {
        if (!ir_find_buffer(dispatch, out->binding))
            return error_set(error, "%s: binding %u has no bytes to start from; give it --buffer %u=FILE",
                             out->path, out->binding, out->binding);
        if (!compiler_declare_output(overwrites, out->path, error))
            return false;
    }
    return true;
}

bool run_read_files(arena *a, const run_files *files, overwrite_check *overwrites, ir_dispatch *dispatch,
                    tw_error *error)
{
    ir_buffer *buffers = arena_array(a, ir_buffer, OPTIONS_MAX_REPEATS);
    if (!buffers)
        return error_set(error, "tilewave: out of memory");
    *dispatch = (ir_dispatch){.buffers = buffers, .buffer_count = files->buffers.count};
    for (size_t i = 0; i < COUNT_OF(dispatch->counts); i++)
        dispatch->counts[i] = MAX(files->groups[i], 1);
    return read_buffers(a, &files->buffers, buffers, error) &&
           check_outputs(files, overwrites, dispatch, error);
}

bool run_write_files(const run_files *files, const ir_dispatch *dispatch, tw_error *error)
{
    for (const run_file *out = files->outputs.items; out < files->outputs.items + files->outputs.count;
         out++) {
        const ir_buffer *buffer = ir_find_buffer(dispatch, out->binding);
        if (!compiler_write_output(out->path, buffer->data, buffer->size, error))
            return false;
    }
    return true;
}

int run_ptx(const run_files *files)
{
    arena memory = {0};
    tw_error error;
    ir_dispatch dispatch;
    overwrite_check overwrites = {0};
    const char *ptx = file_read(&memory, files->shader, NULL, &error);
    bool ok =
        ptx && run_read_files(&memory, files, &overwrites, &dispatch, &error) &&
        (gpu_run_ptx(&memory, ptx, &dispatch, &error) || compiler_blame_shader(files->shader, &error)) &&
        run_write_files(files, &dispatch, &error);
    overwrite_free(&overwrites);
    arena_free(&memory);
    return ok ? STATUS_DONE : process_fail(&error);
}

static bool read_ptx_target(const char *value, void *field, tw_error *error)
{
    (void)field;
    return strncmp(value, "sm_", strlen("sm_")) == 0 ||
           error_set(error, "this build runs only on an sm_ target");
}

int run_ptx_command(int argc, char **argv)
{
    static const option options[] = {
        {"target", 0, "NAME", read_ptx_target, 0, "any sm_ name; the PTX says which GPUs it runs on"},
        {0},
    };
    run_files files = {0};
    command_line line = {.usage = "FILE.ptx --groups X[,Y,Z] --buffer N=FILE... --out N=FILE...",
                         .about =
                             "Runs PTX on an NVIDIA GPU. Each buffer is the raw bytes of its file.\n"
                             "A full build writes the PTX: tilewave compile SHADER --target sm_90 --emit asm",
                         .groups = {{run_file_option_table, &files}, {options, &files}},
                         .operand = "FILE.ptx",
                         .min_operands = 1,
                         .max_operands = 1};
    if (!options_parse(&line, argc, argv))
        return line.status;
    files.shader = line.operands[0];
    if (!file_has_extension(files.shader, ".ptx"))
        return options_usage_error(&line, "%s: this build has no compiler, and runs only a .ptx file",
                                   files.shader);
    return run_ptx(&files);
}
