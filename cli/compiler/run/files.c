/* Parses the options that name files, reads and writes the buffers' files, and launches PTX through the
 * CUDA driver. */
#include "cli/compiler/run/files.h"

#include "base/os/file.h"
#include "base/picture/picture.h"
#include "cli/compiler/output.h"
#include "cli/compiler/run/print.h"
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

const char *run_find_file(const run_file_list *list, uint32_t binding)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].binding == binding)
            return list->items[i].path;
    }
    return NULL;
}

bool run_is_image(const run_files *files, uint32_t binding)
{
    const char *out = run_find_file(&files->outputs, binding);
    return !run_find_file(&files->buffers, binding) &&
           (run_find_file(&files->images, binding) ||
            (out && strchr(basename(out), '.') && picture_codec_for_name(out)));
}

static bool read_file_name(const char *value, void *field, tw_error *error)
{
    run_file_list *files = field;
    uint32_t binding;
    if (!option_scan_unsigned(&value, &binding) || value[0] != '=' || !value[1])
        return error_set(error, "expected N=FILE, where N is a binding");
    if (run_find_file(files, binding))
        return error_set(error, "binding %u has a file already", binding);
    if (files->count == COUNT_OF(files->items))
        return error_set(error, "at most %zu may be given", COUNT_OF(files->items));
    files->items[files->count++] = (run_file){binding, value + 1};
    return true;
}

static bool read_printed(const char *value, void *field, tw_error *error)
{
    const char *type = strchr(value, '=');
    return type && run_print_knows(type + 1)
               ? read_file_name(value, field, error)
               : error_set(error, "expected N=TYPE, where TYPE is float, int, uint, hex, half, double, or a "
                                  "vector such as vec4 or uvec2");
}

const option run_file_option_table[] = {
    {"groups", 0, "X[,Y,Z]", read_groups, offsetof(run_files, groups), "how many workgroups (default: 1)"},
    {"buffer", 0, "N=FILE", read_file_name, offsetof(run_files, buffers),
     "the bytes of the buffer at set 0, binding N"},
    {"push", 0, "FILE", option_read_text, offsetof(run_files, push), "the bytes of the push constants"},
    {"out", 0, "N=FILE", read_file_name, offsetof(run_files, outputs),
     "write that binding here afterwards; - is standard output"},
    {"print", 0, "N=TYPE", read_printed, offsetof(run_files, printed),
     "print that buffer afterwards, as float, int, uint, hex, vec4 and so on"},
    {0},
};

const option run_image_option_table[] = {
    {"image", 0, "N=FILE", read_file_name, offsetof(run_files, images),
     "the picture of the image or sampler at binding N"},
    {0},
};

static bool read_push(arena *a, const char *path, ir_dispatch *dispatch, tw_error *error)
{
    size_t size;
    const char *bytes = file_read(a, path, &size, error);
    if (bytes && size > sizeof dispatch->push_constants)
        return error_set(error, "%s: push constants have at most %zu bytes", path,
                         sizeof dispatch->push_constants);
    return bytes && memcpy(dispatch->push_constants, bytes, size);
}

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

/* An input may be replaced where `--out N=FILE` names it for its own binding. */
static bool declare_inputs(const run_files *files, const run_file_list *list, const char *use,
                           overwrite_check *overwrites, tw_error *error)
{
    for (const run_file *in = list->items; in < list->items + list->count; in++) {
        if (strcmp(run_find_file(&files->outputs, in->binding) ?: "", in->path) != 0 &&
            !overwrite_add_input(overwrites, in->path, use, error))
            return false;
    }
    return true;
}

static bool check_outputs(const run_files *files, overwrite_check *overwrites, const ir_dispatch *dispatch,
                          tw_error *error)
{
    if (!overwrite_add_input(overwrites, files->shader, COMPILER_SHADER_USE, error) ||
        !overwrite_add_inputs(overwrites, &files->push, 1, "--push reads this file", error) ||
        !declare_inputs(files, &files->buffers, "--buffer reads this file", overwrites, error) ||
        !declare_inputs(files, &files->images, "--image reads this file", overwrites, error))
        return false;
    for (const run_file *out = files->outputs.items; out < files->outputs.items + files->outputs.count;
         out++) {
        if (!ir_find_buffer(dispatch, out->binding) && !run_is_image(files, out->binding))
            return error_set(error, "%s: binding %u has no bytes to start from; give it --buffer %u=FILE",
                             out->path, out->binding, out->binding);
        if (!compiler_declare_output(overwrites, out->path, error))
            return false;
    }
    for (size_t i = 0; i < files->printed.count; i++) {
        if (!ir_find_buffer(dispatch, files->printed.items[i].binding))
            return error_set(error, "--print: binding %u has no --buffer", files->printed.items[i].binding);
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
           (!files->push || read_push(a, files->push, dispatch, error)) &&
           check_outputs(files, overwrites, dispatch, error);
}

bool run_write_files(const run_files *files, const ir_dispatch *dispatch, tw_error *error)
{
    for (const run_file *out = files->outputs.items; out < files->outputs.items + files->outputs.count;
         out++) {
        const ir_buffer *buffer = ir_find_buffer(dispatch, out->binding);
        if (buffer && !compiler_write_output(out->path, buffer->data, buffer->size, error))
            return false;
    }
    for (size_t i = 0; i < files->printed.count; i++) {
        const ir_buffer *buffer = ir_find_buffer(dispatch, files->printed.items[i].binding);
        run_print(files->printed.items[i].path, buffer->data, buffer->size);
    }
    return true;
}

bool run_check_no_images(const run_files *files, tw_error *error)
{
    bool has_images = files->images.count;
    for (size_t i = 0; i < files->outputs.count; i++)
        has_images |= run_is_image(files, files->outputs.items[i].binding);
    return !has_images ||
           error_set(error, "%s: images need cpu or a device as the only target", files->shader);
}

int run_ptx(const run_files *files)
{
    arena memory = {0};
    tw_error error;
    ir_dispatch dispatch;
    overwrite_check overwrites = {0};
    const char *ptx = file_read(&memory, files->shader, NULL, &error);
    bool ok =
        ptx && run_check_no_images(files, &error) &&
        run_read_files(&memory, files, &overwrites, &dispatch, &error) &&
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
