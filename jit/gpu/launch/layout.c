/* Writes a layout as comment lines at the top of a listing, parses those lines back, and builds the root
 * argument for a dispatch. */
#include "jit/gpu/launch/layout.h"

#include <ctype.h>
#include <stdlib.h>

#define GROUP_SIZE_LINE " tilewave abi 1, threads "
#define BINDING_LINE " tilewave set, binding, count "

void gpu_layout_print(const gpu_layout *layout, const char *comment, FILE *out)
{
    fprintf(out, "%s" GROUP_SIZE_LINE "%u\n", comment, layout->group_size);
    for (const gpu_binding *b = layout->bindings; b < layout->bindings + layout->binding_count; b++)
        fprintf(out, "%s" BINDING_LINE "%u %u %u\n", comment, b->set, b->binding, b->count);
}

static bool read_number(const char **cursor, uint32_t *number)
{
    char *end;
    *cursor += strspn(*cursor, " ");
    unsigned long long value = strtoull(*cursor, &end, 10);
    bool is_number = isdigit((unsigned char)**cursor) && value <= UINT32_MAX;
    *cursor = end;
    *number = (uint32_t)value;
    return is_number;
}

static bool skip_past(const char **cursor, const char *text)
{
    const char *found = strstr(*cursor, text);
    if (found)
        *cursor = found + strlen(text);
    return found;
}

bool gpu_layout_parse(const char *listing, gpu_layout *layout, tw_error *error)
{
    const char *cursor = listing;
    if (!skip_past(&cursor, GROUP_SIZE_LINE))
        return error_set(error,
                         "this was not written by 'tilewave compile --emit asm': it has no line '//%sN'",
                         GROUP_SIZE_LINE);
    if (!read_number(&cursor, &layout->group_size) || !layout->group_size ||
        layout->group_size > GPU_MAX_GROUP_SIZE)
        return error_set(error, "its number of threads is not from 1 to %d", GPU_MAX_GROUP_SIZE);
    for (layout->binding_count = 0; skip_past(&cursor, "\n//" BINDING_LINE); layout->binding_count++) {
        if (layout->binding_count == GPU_MAX_DESCRIPTORS)
            return error_set(error, "it has more than %d bindings", GPU_MAX_DESCRIPTORS);
        gpu_binding *b = &layout->bindings[layout->binding_count];
        if (!read_number(&cursor, &b->set) || !read_number(&cursor, &b->binding) ||
            !read_number(&cursor, &b->count))
            return error_set(error, "a line '//%s' is not followed by three numbers", BINDING_LINE);
    }
    return true;
}

static bool bind(const gpu_binding *binding, const ir_dispatch *dispatch, gpu_descriptor *descriptor,
                 tw_error *error)
{
    if (binding->set != 0 || binding->count != 1)
        return error_set(error, "set %u, binding %u cannot be bound: 'run' has only single buffers in set 0",
                         binding->set, binding->binding);
    const ir_buffer *buffer = ir_find_buffer(dispatch, binding->binding);
    if (!buffer)
        return error_set(error, "binding %u has no file; give it one with --buffer %u=FILE", binding->binding,
                         binding->binding);
    descriptor->address = (uintptr_t)buffer->data;
    descriptor->size = (uint32_t)buffer->size;
    return true;
}

gpu_root *gpu_root_create(arena *a, const gpu_layout *layout, const ir_dispatch *dispatch, size_t *size,
                          tw_error *error)
{
    *size = sizeof(gpu_root) + layout->binding_count * sizeof(gpu_descriptor);
    gpu_root *root = arena_alloc(a, 1, *size);
    if (!root) {
        error_format(error, "out of memory");
        return NULL;
    }
    memcpy(root->workgroup_count, dispatch->counts, sizeof root->workgroup_count);
    memcpy(root->push_constants, dispatch->push_constants, sizeof root->push_constants);
    for (uint32_t i = 0; i < layout->binding_count; i++) {
        if (!bind(&layout->bindings[i], dispatch, &root->descriptors[i], error))
            return NULL;
    }
    return root;
}
